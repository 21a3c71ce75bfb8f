// Mean shift's centres, and the choice of the bandwidth and of the modes that are kept.
import type { Plan } from '../../core/plan.ts';
import { gather } from '../../core/table.ts';
import type { Points } from '../../numeric/spatial-index.ts';
import { nearestIn, numberBySize } from '../points.ts';
import { confirm, type Reference, searchRadius, type Trial, trialOf } from '../search.ts';
import { FEWEST_ROWS } from '../tree/constants.ts';
import { type Climb, planModes } from './modes.ts';

/** Centres by falling size, and the rows that are nearest to each. */
export interface Partition {
  bandwidth: number;
  converged: boolean;
  centers: Float64Array[];
  labels: Int32Array;
  sizes: Float64Array;
}

/** A bandwidth that was tried. */
export interface MeanShiftCandidate {
  bandwidth: number;
  /** How many clusters it gives, with this number as `maxClusters`. */
  clusters: number;
  /** From 0 to 1: how well its clusters match the cluster tree's. */
  agreement: number;
}

/** By how much all the modes must agree better than the largest few to be kept, for each doubling of their number. Tuned. */
const MODE_PENALTY = 0.05;
/**
 * A mode is kept, even if the sample missed it, if it has the rows of the tree's least group and no other within so
 * many radii: its window then stands a whole window clear of any other.
 */
const APART = 4;

export function* planCentres(climb: Climb, maxClusters = Infinity): Plan<Partition> {
  const { points, bandwidth } = climb;
  const { modes, converged } = yield* planModes(climb);
  return keepLargest({ bandwidth, converged, ...assign(points, modes, bandwidth) }, points, maxClusters);
}

function assign({ columns, weights }: Points, modes: Float64Array[], bandwidth: number) {
  const { labels, sizes, groups } = numberBySize(nearestIn(modes, columns, bandwidth), weights);
  return { labels, sizes, centers: modes.map((column) => gather(column, groups)) };
}

function keepLargest(all: Partition, points: Points, count: number): Partition {
  if (count >= all.sizes.length) return all;
  return { ...all, ...assign(points, firstOf(all.centers, count), all.bandwidth) };
}

const firstOf = (columns: Float64Array[], count: number) =>
  columns.map((column) => column.subarray(0, count));

/** Searches on the sample by the flat window's radius, of which the bandwidth is `ratio` times. */
export function* chooseCentres(
  reference: Reference,
  climb: Climb,
  ratio: number,
  maxClusters: number,
): Plan<{ fit: Partition; candidates: MeanShiftCandidate[] }> {
  const sample: Points = { columns: reference.sample.table.columns, unit: climb.bandwidth };
  /** Keeps all the modes, or as many as the tree has clusters, whichever agrees better. */
  function* attempt(radius: number, rows: Partial<Climb>): Plan<Trial & { all: Partition }> {
    yield { stage: 'choosing a bandwidth', fraction: 0 };
    const all = yield* planCentres({ ...climb, ...rows, bandwidth: ratio * radius });
    const [few, every] = [Math.max(reference.clusters, countApart(all, radius)), Infinity].map((most) => {
      const clusters = Math.min(most, maxClusters, all.sizes.length);
      const labels = nearestIn(firstOf(all.centers, clusters), sample.columns, all.bandwidth);
      return { ...trialOf(reference, labels), radius, clusters, all };
    });
    // Dropping modes hides a window that is too narrow.
    const tooNarrow = all.sizes.length > reference.clusters && every.tooNarrow;
    return {
      ...(every.agreement > few.agreement + MODE_PENALTY * Math.log2(every.clusters / few.clusters)
        ? every
        : few),
      tooNarrow,
    };
  }

  const starts = reference.histogram.candidates.map(({ bandwidth }) => bandwidth);
  // A window that holds under an eighth of the usual cluster finds only chance modes.
  const finest = reference.radiusFor(Math.ceil(sample.columns[0].length / reference.clusters / 8) + 1);
  const trials = yield* searchRadius(
    (radius) => attempt(radius, { points: sample, exhaustive: false, order: undefined }),
    starts,
    finest,
    reference.isSmall,
  );
  const fits = yield* confirm(reference, trials, ({ radius }) => attempt(radius, {}));
  const candidates = fits.map(({ all, clusters, agreement }) => ({
    bandwidth: all.bandwidth,
    clusters,
    agreement,
  }));
  return { fit: keepLargest(fits[0].all, climb.points, fits[0].clusters), candidates };
}

/** How many of the largest modes take in every one that stands apart; at least 1. */
function countApart({ centers, sizes }: Partition, radius: number): number {
  const isNear = (a: number, b: number) =>
    centers.reduce((sum, column) => sum + ((column[a] - column[b]) / radius) ** 2, 0) < APART ** 2;
  const isApart = (size: number, mode: number) =>
    size >= FEWEST_ROWS && !sizes.some((_, other) => other !== mode && isNear(mode, other));
  return Math.max(1, sizes.findLastIndex(isApart) + 1);
}
