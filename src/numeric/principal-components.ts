import { type Eigenpairs, leadingEigenpairs, symmetricEigen } from './eigen.ts';
import { deviationOf, momentsOf } from './moments.ts';
import { copyRows, crossColumns, crossInto, multiplyInto, type Standardisation } from './products.ts';
import { f64s, withWorkspace } from './simd/workspace.ts';
import { standardizationOf } from './standardize.ts';

/** The scores of some columns are `multiplyColumns(columns, result.directions, result)`. */
export interface PrincipalComponents {
  centres: Float64Array;
  /** Each column's multiplier: 1, or when standardising 1 / sd (0 for a constant column). */
  scales: Float64Array;
  /** Unit vectors, as a matrix with a row for each column of the data. The largest entry of each is positive. */
  directions: Float64Array;
  /** The standard deviation of each score, from the greatest down. */
  deviations: Float64Array;
  /** Each component's share of the total variance. */
  shares: Float64Array;
}

/** A direction with less than this share of the first one's variance is rounding error. */
const NEGLIGIBLE = 1e-13;

/**
 * Up to `count` principal components of complete, finite columns. Directions without variance are left
 * out, so asking for all of them gives the rank.
 */
export function principalComponents(
  columns: readonly Float64Array[],
  count = columns.length,
  standardize = false,
): PrincipalComponents {
  const [rows, width] = [columns[0].length, columns.length];
  const moments = columns.map(momentsOf);
  const spreads = Float64Array.from(moments, deviationOf);
  const { centres, scales } = standardizationOf(moments);
  if (!standardize) scales.fill(1);
  // Squares are taken in units of the widest column, where they cannot overflow.
  const unit = spreads.reduce((most, spread, j) => Math.max(most, spread * scales[j]), 0) || 1;
  const working = { centres, scales: scales.map((scale) => scale / unit) };
  const wanted = Math.max(1, Math.min(count, width, rows - 1));
  // The covariance matrix costs rows × width² / 2, and the steps without it rows × width each: some for each component.
  const { values, vectors } =
    width <= Math.min(2 * rows, 800 + 30 * wanted)
      ? symmetricEigen(crossColumns(columns, columns, working), width, wanted)
      : withoutCovariance(columns, working, wanted);
  const variances = values
    .filter((value) => value > NEGLIGIBLE * values[0])
    .map((value) => value / (rows - 1));
  const total = spreads.reduce((sum, spread, j) => sum + (spread * working.scales[j]) ** 2, 0);
  const directions = new Float64Array(width * variances.length);
  for (let k = 0; k < variances.length; k++) directions.set(vectors[k], k * width);
  return {
    centres,
    scales,
    directions,
    deviations: variances.map((variance) => Math.sqrt(variance) * unit),
    shares: variances.map((variance) => variance / total),
  };
}

/** For a wide table, two passes over the data in each Lanczos step cost less than the covariance matrix. */
function withoutCovariance(
  columns: readonly Float64Array[],
  working: Standardisation,
  count: number,
): Eigenpairs {
  const [rows, width] = [columns[0].length, columns.length];
  const layout = { data: f64s(rows * width, 'unfilled'), direction: f64s(width), scores: f64s(rows) };
  return withWorkspace(layout, ({ data, direction, scores }) => {
    copyRows(data, rows, columns, 0, working);
    const multiply = (vector: Float64Array) => {
      direction.set(vector);
      multiplyInto(scores, data, direction, rows, width, 1);
      crossInto(direction, data, scores, rows, width, 1);
      return direction;
    };
    return leadingEigenpairs(multiply, width, count);
  });
}
