// The projection optimiser that all four methods share. A method gives it an index: a function of the
// projected rows XV, with its derivatives by them. Xᵀ carries those back to the directions V.
import type { Plan } from '../core/plan.ts';
import { createRandom } from '../core/random.ts';
import { gather } from '../core/table.ts';
import { type Minimum, minimiseLbfgs, type Objective, type SearchLimits } from '../numeric/lbfgs.ts';
import { columnOf, crossInto, multiplyInto, splitColumns } from '../numeric/products.ts';
import { createWorkspace, f64s, releaseWorkspace, type Slot } from '../numeric/simd/workspace.ts';
import { addScaled, dot, normalise } from '../numeric/vectors.ts';
import { binnedLayout, MOST_NODES } from './binned.ts';

/** Room for a search over `count` directions, with `channels` binned sums and any arrays of the method's own. */
export function createSearch<Own extends Record<string, Slot>>(
  columns: readonly Float64Array[],
  count: number,
  channels: number,
  own: Own,
) {
  const [rows, width] = [columns[0].length, columns.length];
  const arrays = createWorkspace({
    ...binnedLayout(rows, MOST_NODES * channels),
    data: f64s(rows * width, 'unfilled'),
    weights: f64s(width * count),
    /** XV, a column for each direction. */
    projected: f64s(rows * count),
    /** The derivatives of the index by `projected`. */
    slopes: f64s(rows * count),
    ...own,
  });
  const search = { ...arrays, rows, width, count };
  for (const [j, column] of columns.entries()) (search.data as Float64Array).set(column, j * rows);
  return search;
}

export type Search = ReturnType<typeof createSearch<Record<never, Slot>>>;

/** Gives up the memory of searches that are done with. */
export function release(...searches: Search[]): void {
  for (const { data } of searches) releaseWorkspace(data);
}

/** What a method minimises. */
export interface Criterion {
  /** Reads the search's `projected`, writes its `slopes`, and gives the value. */
  index(): number;
  /** A further term in the directions themselves. It adds its derivatives to `gradient`. */
  penalty?: Objective;
  /** Whether each direction is brought to length 1 first. */
  unit: boolean;
}

/** Fills the search's `projected`. */
export function projectRows(
  { data, weights, projected, rows, width, count }: Search,
  directions: Float64Array,
) {
  weights.set(directions);
  multiplyInto(projected, data, weights, rows, width, count);
}

/** Xᵀ times the search's `slopes`. The next projection overwrites the result. */
export function backProject({ data, weights, slopes, rows, width, count }: Search): Float64Array {
  crossInto(weights, data, slopes, rows, width, count);
  return weights;
}

/** A criterion as a function of the directions. */
export function objectiveOf(search: Search, { index, penalty, unit }: Criterion): Objective {
  return (point, gradient) => {
    const directions = point.slice();
    const lengths = unit ? splitColumns(directions, search.width).map(normalise) : [];
    projectRows(search, directions);
    const value = index();
    if (!Number.isFinite(value)) return Infinity;
    gradient.set(backProject(search));
    const total = value + (penalty?.(directions, gradient) ?? 0);
    for (const [k, length] of lengths.entries()) {
      const [direction, part] = [directions, gradient].map((all) => columnOf(all, search.width, k));
      addScaled(part, -dot(part, direction), direction);
      addScaled(part, 1 / length - 1, part);
    }
    return total;
  };
}

/** A stage of a fit, and the fractions of the whole fit at which it starts and ends. */
export type Stage = readonly [name: string, from: number, to: number];

/** Minimises a criterion from some starting directions, and leaves the search projected on the best. */
export function* pursue(
  search: Search,
  criterion: Criterion,
  start: Float64Array,
  limits: SearchLimits,
  [stage, from, to]: Stage,
): Plan<Minimum> {
  const objective = objectiveOf(search, criterion);
  let last: Float64Array | undefined;
  const remembering: Objective = (point, gradient) => {
    last = point;
    return objective(point, gradient);
  };
  const progress = (steps: number) => ({
    stage,
    fraction: from + (to - from) * Math.sqrt(steps / limits.maxIterations),
  });
  const minimum = yield* minimiseLbfgs(remembering, start, { ...limits, progress });
  if (criterion.unit) splitColumns(minimum.point, search.width).forEach(normalise);
  if (minimum.point !== last) projectRows(search, minimum.point);
  return minimum;
}

/** The warning of a fit that ran out of steps. */
export function convergenceWarnings(converged: boolean): string[] {
  return converged ? [] : ['The search stopped before it converged. Raise maxIterations.'];
}

/** Takes the same `most` rows of any column, one at random from each run of rows. A shorter column is left as it is. */
export function sampler(
  rowCount: number,
  most: number,
  seed: number,
): (column: Float64Array) => Float64Array {
  const run = rowCount / most;
  if (run <= 1) return (column) => column;
  const random = createRandom(seed);
  const rows = new Int32Array(most).map((_, i) => (i + random.uniform()) * run);
  return (column) => gather(column, rows);
}
