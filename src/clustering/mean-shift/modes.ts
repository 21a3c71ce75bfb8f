import { inPieces, type Plan, type Task } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { gather } from '../../core/table.ts';
import { indexOf, type Points, withIndex } from '../../numeric/spatial-index.ts';
import { compareLists } from '../order.ts';

export type Window = 'flat' | 'gaussian';

export interface Climb {
  points: Points;
  bandwidth: number;
  kernel: Window;
  /** Whether every row is a seed that climbs to its very end. */
  exhaustive: boolean;
  /** The order in which the rows are offered as spaced seeds, if not their own. */
  order?: Int32Array | undefined;
}

/** Where some seeds ended. */
interface Modes {
  positions: Float64Array[];
  /** The weight in the window at each. */
  heights: number[];
  converged: boolean;
}

/**
 * A climb ends at a step shorter than this many bandwidths, or after so many steps. The flat window's are
 * scikit-learn's. A Gaussian one slows down long before its end, so it gets a digit more.
 */
const TOLERANCE = { flat: 1e-3, gaussian: 1e-4 };
const MOST_STEPS = { flat: 300, gaussian: 2000 };
/** A climb that comes within this many bandwidths of an earlier one's path would end where that did. Tuned. */
const CAPTURE = 0.2;
/** Seeds are set closer than they must be while that takes no more than this many. A budget. */
const AMPLE_SEEDS = 256;
/** The seeds that one thread takes at a time. It is fixed, so that the result is the same on any number of threads. */
const SEEDS_IN_PIECE = 64;

/** Moves each seed to the mean of its window until it stops. */
export const climbTask: Task<Climb, Int32Array, Modes> = {
  name: 'mean shift',
  prepare: ({ points, bandwidth, kernel, exhaustive }) => {
    const index = indexOf(points);
    const within = (a: Float64Array, b: Float64Array, bandwidths: number) => {
      let sum = 0;
      for (let j = 0; j < a.length && sum <= bandwidths ** 2; j++) sum += ((a[j] - b[j]) / bandwidth) ** 2;
      return sum <= bandwidths ** 2;
    };
    return (seeds) => {
      const found: Modes = { positions: [], heights: [], converged: true };
      const visited: Float64Array[] = [];
      const previous = new Float64Array(points.columns.length);
      for (const seed of seeds) {
        const position = new Float64Array(previous.length);
        for (let j = 0; j < position.length; j++) position[j] = points.columns[j][seed];
        const path: Float64Array[] = [];
        for (let step = 1; !visited.some((place) => within(place, position, CAPTURE)); step++) {
          previous.set(position);
          const height = index.shift(position, bandwidth, kernel === 'gaussian');
          const still = within(previous, position, TOLERANCE[kernel]);
          const last = still || step > MOST_STEPS[kernel];
          if (last || path.length === 0 || !within(path[path.length - 1], position, CAPTURE))
            path.push(position.slice());
          if (!last) continue;
          found.positions.push(position);
          found.heights.push(height);
          found.converged &&= still;
          break;
        }
        if (!exhaustive) visited.push(...path);
      }
      return found;
    };
  },
};

/** The modes of the density, as columns, highest first and no two within a bandwidth of each other. */
export function* planModes(climb: Climb): Plan<{ modes: Float64Array[]; converged: boolean }> {
  const seeds = seedsOf(climb);
  const pieces = Array.from({ length: Math.ceil(seeds.length / SEEDS_IN_PIECE) }, (_, piece) =>
    seeds.slice(piece * SEEDS_IN_PIECE, (piece + 1) * SEEDS_IN_PIECE),
  );
  const results = yield* inPieces(climbTask, climb, pieces);
  const positions = results.flatMap((result) => result.positions);
  const heights = results.flatMap((result) => result.heights);
  const order = sequence(heights.length).sort(
    (a, b) => heights[b] - heights[a] || compareLists(positions[b], positions[a]),
  );
  const columns = climb.points.columns.map((_, j) => Float64Array.from(order, (i) => positions[i][j]));
  const kept = withIndex({ columns, unit: climb.bandwidth }, (index) => index.cover(climb.bandwidth));
  return {
    modes: columns.map((column) => gather(column, kept)),
    converged: results.every((result) => result.converged),
  };
}

/** Rows such that every row has one within its window. Unlike the bins of a grid, they stay few in many columns. */
function seedsOf({ points, bandwidth, kernel, exhaustive, order }: Climb): Int32Array {
  const { columns, weights } = points;
  if (exhaustive) return sequence(columns[0].length).filter((row) => !weights || weights[row] > 0);
  const index = indexOf(points);
  const spacing = kernel === 'flat' ? bandwidth : 2 * bandwidth;
  const spacings = [spacing / 2, spacing];
  // In many columns a Gaussian window reaches much further than two bandwidths.
  if (kernel === 'gaussian' && columns.length > 2) spacings.push(bandwidth * Math.sqrt(columns.length + 2));
  for (const each of spacings) {
    const seeds = index.cover(each, AMPLE_SEEDS, order);
    if (seeds.length <= AMPLE_SEEDS) return Int32Array.from(seeds);
  }
  return Int32Array.from(index.cover(spacing, Infinity, order));
}
