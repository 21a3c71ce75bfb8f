import { concatenate } from '../core/arrays.ts';
import { principalComponents } from '../numeric/principal-components.ts';
import { multiplyColumns, splitColumns } from '../numeric/products.ts';

/** Less than this share of the greatest variance is the rounding of a file's digits, not a dimension. */
const NEGLIGIBLE = 1e-11;

/**
 * Up to `count` uncorrelated columns of variance 1, from the principal components of the standardised columns.
 * Their `rank` is counted up to `most`.
 */
export function whiten(columns: readonly Float64Array[], count = Infinity, most = columns.length) {
  const components = principalComponents(columns, most, true);
  const { centres, scales, directions } = components;
  const real = components.deviations.filter((value, _, all) => value ** 2 > NEGLIGIBLE * all[0] ** 2);
  const deviations = real.slice(0, count);
  const axes = splitColumns(directions, columns.length).slice(0, deviations.length);
  /** For each score, its weight on each centred column. */
  const toScores = axes.map((axis, k) => axis.map((value, j) => (value * scales[j]) / deviations[k]));
  /** For each score, what it brings to each column. */
  const fromScores = axes.map((axis, k) =>
    axis.map((value, j) => scales[j] && (value * deviations[k]) / scales[j]),
  );
  const scores = real.length ? multiplyColumns(columns, concatenate(toScores), { centres }) : [];
  return { scores, toScores, fromScores, centres, scales, deviations, rank: real.length };
}
