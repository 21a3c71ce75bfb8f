// Where a new term of a pursuit regression starts. Its loss has many local minima, so the start matters.
import type { Plan } from '../../core/plan.ts';
import { symmetricEigen } from '../../numeric/eigen.ts';
import { crossInto } from '../../numeric/products.ts';
import { dot, normalise } from '../../numeric/vectors.ts';
import { backProject, projectRows, type Stage } from '../search.ts';
import { leaveOneOutError, type RidgeSearch, turnRidge, usualBandwidth } from './ridge-smoother.ts';

/** The best few directions are each improved for a few steps. Empirical. */
const [SEARCHES, STEPS] = [2, 5];
/** Curvature is looked for among this many leading principal components. Empirical. */
const CURVED_COMPONENTS = 40;

/**
 * The best of a few short searches on the responses, from the most promising of many directions. `columns` are
 * the standardised ones, and `axes` their directions among the search's whitened ones.
 */
export function* startingDirection(
  search: RidgeSearch,
  { columns, axes }: Record<'columns' | 'axes', readonly Float64Array[]>,
  stage: Stage,
): Plan<Float64Array> {
  const bandwidth = usualBandwidth(search);
  const guessed = [trendOf(search), ...hessianDirections(search)].map((point) => {
    normalise(point);
    projectRows(search, point);
    return { point, error: leaveOneOutError(search, bandwidth).error };
  });
  const single = columns.map((column, j) => {
    search.projected.set(column);
    return { point: axes[j], error: leaveOneOutError(search, bandwidth).error };
  });
  // A constant column has no direction, and nor has the trend of a perfect fit's residuals.
  const ranked = [...guessed, ...single].filter(({ point }) => dot(point, point) > 0.5);
  ranked.sort((a, b) => a.error - b.error);
  let best = { point: ranked[0].point, value: Infinity };
  for (const { point } of ranked.slice(0, SEARCHES)) {
    const found = yield* turnRidge(search, point, bandwidth, STEPS, stage);
    if (found.value < best.value) best = found;
  }
  return best.point;
}

function trendOf(search: RidgeSearch): Float64Array {
  search.slopes.set(search.responses);
  return backProject(search).map((slope, j) => slope / (1 + search.penalties[j]));
}

/**
 * The directions in which the responses curve up the most, and down the most.
 *
 * @see Li's principal Hessian directions
 */
function hessianDirections({ data, responses, slopes, weights, rows, width }: RidgeSearch): Float64Array[] {
  const size = Math.min(width, CURVED_COMPONENTS);
  const hessian = new Float64Array(size * size);
  for (let j = 0; j < size; j++) {
    for (let row = 0; row < rows; row++) slopes[row] = data[j * rows + row] * responses[row];
    crossInto(weights, data, slopes, rows, j + 1, 1);
    for (let i = 0; i <= j; i++) hessian[j * size + i] = hessian[i * size + j] = weights[i];
  }
  const { vectors } = symmetricEigen(hessian, size);
  return [vectors[0], vectors[vectors.length - 1]].map((vector) => {
    const padded = new Float64Array(width);
    padded.set(vector);
    return padded;
  });
}
