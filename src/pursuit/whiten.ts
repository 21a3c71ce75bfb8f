import { concatenate } from '../core/arrays.ts';
import { principalComponents } from '../numeric/principal-components.ts';
import { multiplyColumns, splitColumns } from '../numeric/products.ts';

/** Less than this share of the greatest variance is the rounding of a file's digits, not a dimension. */
const NEGLIGIBLE = 1e-11;
/** A component must have this many times the variance that rounding gives it: as much signal as noise. */
const ABOVE_ROUNDING = 2;
/** Rounding brings less than this share of a column's variance, so stronger components need no check. */
const FAINT = 0.02;

/**
 * Up to `count` uncorrelated columns of variance 1, from the principal components of the standardized columns.
 * Their `rank` is counted up to `most`. `rounding` gives the variance that it has added to each column.
 */
export function whiten(
  columns: readonly Float64Array[],
  count = Infinity,
  most = columns.length,
  rounding: () => readonly number[] = () => [],
) {
  const components = principalComponents(columns, most, true);
  const { centres, scales } = components;
  const directions = splitColumns(components.directions, columns.length);
  const variances = components.deviations.map((deviation) => deviation ** 2);
  const noise = variances.some((variance) => variance < FAINT) ? rounding() : [];
  const real = [...variances.keys()].filter((k) => {
    const floor = noise.reduce((sum, variance, j) => sum + variance * (directions[k][j] * scales[j]) ** 2, 0);
    return variances[k] > Math.max(NEGLIGIBLE * variances[0], Math.min(FAINT, ABOVE_ROUNDING * floor || 0));
  });
  const deviations = Float64Array.from(real.slice(0, count), (k) => components.deviations[k]);
  const axes = real.slice(0, count).map((k) => directions[k]);
  /** For each score, its weight on each centred column. */
  const toScores = axes.map((axis, k) => axis.map((value, j) => (value * scales[j]) / deviations[k]));
  /** For each score, what it brings to each column. */
  const fromScores = axes.map((axis, k) =>
    axis.map((value, j) => scales[j] && (value * deviations[k]) / scales[j]),
  );
  const scores = real.length ? multiplyColumns(columns, concatenate(toScores), { centres }) : [];
  return { scores, toScores, fromScores, centres, scales, deviations, rank: real.length };
}
