// Where a new term of a pursuit regression starts. Its loss has many false minima, so the start matters.
import type { Plan } from '../core/plan.ts';
import { symmetricEigen } from '../numeric/eigen.ts';
import { crossColumns, dot, normalise } from '../numeric/products.ts';
import { leaveOneOutError, type RidgeSearch, turnRidge, usualBandwidth } from './ridge-smoother.ts';
import { backProject, projectRows, type Stage } from './search.ts';

const SEARCHES = 2;
const STEPS = 5;
/** Curvature is looked for among this many leading principal components. */
const CURVED_COMPONENTS = 40;

/**
 * The best of a few short searches on the responses, from the most promising of many directions. `columns` are
 * the standardised ones, `axes` their directions among the search's whitened ones, and `scores` those.
 */
export function* startingDirection(
  search: RidgeSearch,
  { columns, axes, scores }: Record<'columns' | 'axes' | 'scores', readonly Float64Array[]>,
  stage: Stage,
): Plan<Float64Array> {
  const bandwidth = usualBandwidth(search);
  const guessed = [trendOf(search), ...bendsOf(search, scores)].map((point) => {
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
function bendsOf({ responses, width }: RidgeSearch, scores: readonly Float64Array[]): Float64Array[] {
  const leading = scores.slice(0, CURVED_COMPONENTS);
  const weighted = leading.map((column) => {
    const product = column.slice();
    for (let row = 0; row < product.length; row++) product[row] *= responses[row];
    return product;
  });
  const { vectors } = symmetricEigen(crossColumns(leading, weighted), leading.length);
  return [vectors[0], vectors[vectors.length - 1]].map((vector) => {
    const padded = new Float64Array(width);
    padded.set(vector);
    return padded;
  });
}
