// The search for the minimum-density hyperplane: several starts on a sample of the rows, and the best on them all.
import type { Plan } from '../../core/plan.ts';
import { principalComponents } from '../../numeric/principal-components.ts';
import { splitColumns } from '../../numeric/products.ts';
import { descendingOrder } from '../../numeric/vectors.ts';
import { narrowestBandwidth, silverman } from '../binned.ts';
import { createSearch, projectRows, pursue, type Search, type Stage, sampler } from '../search.ts';
import { type Valley, valleyCriterion, valleyOf } from './valley.ts';

/** A split starts near the mean, where it cannot slip into a tail, and is let out to each of these in turn. */
const REACHES = [0.1, 0.4, 0.7, 1, 1.5, 2];
/** The starts are compared on a sample of this many rows. Empirical. */
const SAMPLE_ROWS = 2000;
/** The search stops at gains in log density below the tolerance. Steps are in radians. Empirical. */
const LIMITS = { tolerance: 1e-3, patience: 2, maxStep: 0.3 };

const STAGE = 'Searching for a valley';

interface Limits {
  bandwidth: number;
  reach: number;
  maxIterations: number;
}

interface Split extends Limits {
  point: Float64Array;
  valley: Valley;
  converged: boolean;
}

/** The deepest valley that a search from any start meets. `scales` are what standardised the columns. */
export function* deepestSplit(
  columns: readonly Float64Array[],
  scales: Float64Array,
  settings: { bandwidth?: number; reach: number; maxIterations: number; seed: number },
): Plan<Split> {
  const sample = columns.map(sampler(columns[0].length, SAMPLE_ROWS, settings.seed));
  const { directions, deviations } = principalComponents(sample, 2);
  const limitsFor = ({ rows }: Search, reach: number) => {
    const bandwidth = settings.bandwidth ?? silverman(deviations[0] ?? 1, rows);
    return { bandwidth, reach, maxIterations: settings.maxIterations };
  };
  const search = createSearch(sample, 1, 2, {});
  const starts = [...splitColumns(directions, columns.length), deepestColumn(search, sample, scales)];
  const splits: Split[] = [];
  for (const [k, start] of starts.entries()) {
    let point = start;
    for (const reach of [...REACHES.filter((each) => each < settings.reach), settings.reach]) {
      const split = yield* descend(search, point, limitsFor(search, reach), [STAGE, k / 4, k / 4]);
      splits.push(split);
      point = split.point;
    }
  }
  // Without a clear valley the split stays near the mean, since further out it would only cut off a tail.
  const clear = splits.filter(({ valley }) => valley.depth > chanceDepth(search.rows, search.width));
  const candidates = clear.length > 0 ? clear : splits.filter(({ reach }) => reach < 1);
  const best = candidates.reduce((a, b) => (b.valley.depth > a.valley.depth ? b : a));
  if (sample[0] === columns[0]) return best;
  const whole = createSearch(columns, 1, 2, {});
  return yield* descend(whole, best.point, limitsFor(whole, best.reach), [STAGE, 0.75, 1]);
}

/** About the deepest valley that the search finds in normal noise of this size. */
export function chanceDepth(rows: number, columns: number): number {
  // The sampling error of a density at Silverman's bandwidth falls as rows^−0.4. Empirical.
  return Math.max(0.2, Math.min(0.7, 0.8 * Math.sqrt(columns / rows ** 0.8) + 0.05));
}

function* descend(search: Search, start: Float64Array, limits: Limits, stage: Stage): Plan<Split> {
  const { reach, maxIterations } = limits;
  projectRows(search, start);
  const bandwidth = Math.max(limits.bandwidth, narrowestBandwidth(search, search.projected));
  const criterion = valleyCriterion(search, bandwidth, reach);
  const found = yield* pursue(search, criterion, start, { ...LIMITS, maxIterations }, stage);
  return { ...limits, ...found, bandwidth, valley: valleyOf(search, bandwidth, reach) };
}

/** The axis of the column that has the deepest valley by itself. Principal components miss it among noise. */
function deepestColumn(search: Search, columns: readonly Float64Array[], scales: Float64Array): Float64Array {
  const depths = columns.map((column, j) => {
    search.projected.set(column);
    return scales[j] ? valleyOf(search, search.rows ** -0.2, 1).depth : -1;
  });
  const axis = new Float64Array(columns.length);
  axis[descendingOrder(depths)[0]] = 1;
  return axis;
}
