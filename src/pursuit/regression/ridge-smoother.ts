// The objective of one term of a pursuit regression: the leave-one-out squared error of a kernel smooth of
// the responses along a direction.
import {
  addResponseSlopes,
  addResponses,
  leaveOneOutLoss,
  leaveOneOutSquares,
} from '../../numeric/simd/generated/pursuit-ridges.ts';
import { f64s } from '../../numeric/simd/workspace.ts';
import { cover, MOST_NODES, type Nodes, OWN_WEIGHT, smooth } from '../binned.ts';
import type { Curve } from '../saved.ts';
import { type Criterion, createSearch, pursue, type Stage } from '../search.ts';

/** Sums at a node: of 1 and y, of x and xy, of x², and a spare channel. x counts nodes from 0. */
const MOMENTS = 6;
/** Where rows are few, the level is drawn to 0 as by this many rows, and the slope as by this spread in steps². Empirical. */
const [PRIOR_ROWS, SLOPE_RIDGE] = [0.05, 8];

/**
 * A search for one direction, with a response for each row. `degree` is that of the local polynomial, and
 * `penalties` multiply the squares of the direction's weights.
 */
export function createRidgeSearch(columns: readonly Float64Array[], degree: number, penalties: Float64Array) {
  const moments = f64s(MOST_NODES * MOMENTS, 'unfilled');
  const own = {
    responses: f64s(columns[0].length),
    binned: f64s(MOST_NODES * 2, 'unfilled'),
    moments,
    local: moments,
  };
  return { ...createSearch(columns, 1, MOMENTS, own), degree, penalties };
}

export type RidgeSearch = ReturnType<typeof createRidgeSearch>;

/** A bandwidth to start from. Empirical. */
export const usualBandwidth = ({ rows }: RidgeSearch) => 1.2 * rows ** -0.2;

/** Smooths the responses along the projection. Leaves the fit and the leverage at each node in `grid`. */
function smoothResponses(search: RidgeSearch, bandwidth: number): Nodes | undefined {
  const { rows, projected, nodes, fractions, responses, binned, moments, local, grid, degree } = search;
  const cells = cover(search, projected, bandwidth);
  if (!cells) return undefined;
  const { first, size } = cells;
  addResponses(nodes, fractions, rows, responses, binned.fill(0, 0, 2 * size));
  for (let g = 0, i = 0; g < size; g++, i += MOMENTS) {
    const x = first + g;
    moments[i] = binned[2 * g];
    moments[i + 1] = binned[2 * g + 1];
    moments[i + 2] = x * moments[i];
    moments[i + 3] = x * moments[i + 1];
    moments[i + 4] = x * x * moments[i];
    moments[i + 5] = 0;
  }
  smooth(search, moments, size, MOMENTS);
  for (let g = 0, i = 0; g < size; g++, i += MOMENTS) {
    // The normal equations [s0 s1; s1 s2] (level, slope) = (t0, t1), about the node itself.
    const x = first + g;
    const s0 = moments[i] + PRIOR_ROWS;
    const s1 = moments[i + 2] - x * moments[i];
    const s2 = moments[i + 4] - x * (moments[i + 2] + s1) + SLOPE_RIDGE;
    const t0 = moments[i + 1];
    const t1 = moments[i + 3] - x * t0;
    const inverse = degree / (s0 * s2 - s1 * s1);
    const a = degree ? s2 * inverse : 1 / s0;
    const b = -s1 * inverse;
    local[i] = a;
    local[i + 1] = b;
    local[i + 2] = b * t0 + s0 * inverse * t1;
    grid[2 * g] = a * t0 + b * t1;
    grid[2 * g + 1] = OWN_WEIGHT * a;
  }
  return cells;
}

/**
 * The mean leave-one-out squared error along the projection, the smooth's degrees of freedom, and Gauss and
 * Newton's curvature of the error's log in any whitened direction. With `slopes`, also writes those of that log.
 */
export function leaveOneOutError(search: RidgeSearch, bandwidth: number, slopes = false) {
  const { rows, nodes, fractions, responses, grid, adjoint } = search;
  const cells = smoothResponses(search, bandwidth);
  if (!cells) return { error: Infinity, freedom: 0, curvature: 0 };
  const smoothed = [nodes, fractions, rows, responses, grid] as const;
  const sum = slopes
    ? leaveOneOutLoss(...smoothed, adjoint.fill(0, 0, 2 * cells.size), search.slopes)
    : leaveOneOutSquares(...smoothed);
  const squares = sum + 1e-12 * rows;
  if (slopes) {
    backPropagate(search, cells);
    addResponseSlopes(nodes, fractions, rows, responses, adjoint, cells.scale / squares, search.slopes);
  }
  const { freedom, steepness } = shapeOf(search, cells);
  return { error: (2 * squares) / rows, freedom, curvature: steepness / squares };
}

/** The sums over the rows of their leverages, and of the squared slopes of the fit. */
function shapeOf({ binned, grid }: RidgeSearch, { size, scale }: Nodes) {
  let freedom = 0;
  let rises = 0;
  for (let i = 2; i < 2 * size - 2; i += 2) {
    freedom += binned[i] * grid[i + 1];
    rises += binned[i] * (grid[i + 2] - grid[i - 2]) ** 2;
  }
  return { freedom, steepness: rises * (scale / 2) ** 2 };
}

/** Turns derivatives by each node's fit and leverage, in `adjoint`, into those by its binned count and response. */
function backPropagate(search: RidgeSearch, { first, size }: Nodes): void {
  const { moments, local, grid, adjoint } = search;
  for (let g = 0, i = 0; g < size; g++, i += MOMENTS) {
    const x = first + g;
    const a = local[i];
    const b = local[i + 1];
    const byFit = adjoint[2 * g];
    const byA = OWN_WEIGHT * adjoint[2 * g + 1];
    const level = byFit * grid[2 * g] + byA * a;
    const slope = byFit * local[i + 2] + byA * b;
    const byS1 = -a * slope - b * level;
    const byS2 = -b * slope;
    moments[i] = -a * level - x * (byS1 - x * byS2);
    moments[i + 1] = byFit * (a - x * b);
    moments[i + 2] = byS1 - 2 * x * byS2;
    moments[i + 3] = byFit * b;
    moments[i + 4] = byS2;
  }
  smooth(search, moments, size, MOMENTS);
  for (let g = 0, i = 0; g < size; g++, i += MOMENTS) {
    const x = first + g;
    adjoint[2 * g] = moments[i] + x * moments[i + 2] + x * x * moments[i + 4];
    adjoint[2 * g + 1] = moments[i + 1] + x * moments[i + 3];
  }
}

/** The log of the leave-one-out error, plus Σ penalties × direction². */
export function ridgeCriterion(search: RidgeSearch, bandwidth: number): Criterion & { curvature: number } {
  const criterion = {
    unit: true,
    /** At the last direction tried. */
    curvature: 0,
    index() {
      const { error, curvature } = leaveOneOutError(search, bandwidth, true);
      criterion.curvature = curvature;
      return Math.log(error);
    },
    penalty: (direction: Float64Array, gradient: Float64Array) =>
      search.penalties.reduce((sum, penalty, j) => {
        gradient[j] += 2 * penalty * direction[j];
        return sum + penalty * direction[j] ** 2;
      }, 0),
  };
  return criterion;
}

/** Turns a direction to fit the responses better, and leaves the rows projected on it. */
export function turnRidge(
  search: RidgeSearch,
  start: Float64Array,
  bandwidth: number,
  steps: number,
  [name, from]: Stage,
) {
  const { penalties, width, rows } = search;
  const criterion = ridgeCriterion(search, bandwidth);
  const precondition = (vector: Float64Array) => {
    // Gauss and Newton's step, damped as Levenberg and Marquardt do. Empirical.
    for (let j = 0; j < width; j++) vector[j] /= 1.3 * criterion.curvature + 0.01 + 2 * penalties[j];
  };
  const limits = { tolerance: 1e-5 + (0.5 * width) / rows, maxIterations: steps, maxStep: 0.5, precondition };
  return pursue(search, criterion, start, limits, [name, from, from]);
}

/** The smooth along the projection, with straight lines across gaps in the rows. The rows are left placed on it. */
export function ridgeCurve(search: RidgeSearch, bandwidth: number): { curve: Curve; freedom: number } {
  const cells = smoothResponses(search, bandwidth) as Nodes;
  const { first, size, scale } = cells;
  const values = new Float64Array(size);
  for (let g = 0, last = 0; g < size; g++) {
    values[g] = search.grid[2 * g];
    if (search.binned[2 * g] === 0) continue;
    for (let gap = last + 1; gap < g; gap++) {
      values[gap] = values[last] + ((values[g] - values[last]) * (gap - last)) / (g - last);
    }
    last = g;
  }
  return { curve: { first, scale, values }, freedom: shapeOf(search, cells).freedom };
}
