// How large a regression's error is at each row: a product of a few curves, each along one column.
import * as v from 'valibot';
import { savedFinite, savedNumbers } from '../../core/model.ts';
import { sampleRows } from '../../core/sample-rows.ts';
import { gather } from '../../core/table.ts';
import { deviationOf, meanOf, momentsOf } from '../../numeric/moments.ts';
import { quantiles } from '../../numeric/quantile.ts';
import { argsort } from '../../numeric/sort.ts';
import { addScaled } from '../../numeric/vectors.ts';

/** The logarithm of the scale is `base` plus these curves: straight between their knots, and flat beyond. */
export const savedErrorScale = v.object({
  base: savedFinite,
  curves: v.array(
    v.pipe(
      v.object({
        column: v.pipe(v.number(), v.integer(), v.minValue(0)),
        knots: savedNumbers,
        logs: savedNumbers,
      }),
      v.check(
        ({ knots, logs }) =>
          knots.length > 0 &&
          knots.length === logs.length &&
          knots.every((knot, k) => !k || knot > knots[k - 1]),
        'Expected ascending knots, with a value for each',
      ),
    ),
  ),
});

type ErrorScale = v.InferOutput<typeof savedErrorScale>;

/** Empirical. */
const MOST_CURVES = 4;
/** A mean error of this many rows is known to about 15%. */
const ROWS_PER_BIN = 25;
/** Deciles. */
const MOST_BINS = 10;
/** More rows would fix the curves to under 3%. */
const MOST_ROWS = 10_000;
/** A bin's mean is shrunk as if it had this many more rows of the usual error. Empirical. */
const PRIOR_ROWS = 5;
/** The largest errors are lowered to this quantile, so that no single row makes a curve. */
const WINSOR = 0.99;

/**
 * Fits the mean absolute error by forward selection. Each round bins every column, and adds the curve whose
 * likelihood ratio, for exponential sizes, most exceeds what the best of so many columns would reach by chance.
 */
export function fitErrorScale(columns: readonly Float64Array[], errors: Float64Array): ErrorScale {
  const rows = sampleRows(errors.length, MOST_ROWS);
  const sizes = gather(errors, rows).map(Math.abs);
  const typical = meanOf(momentsOf(sizes));
  if (!(typical > 0)) return { base: 0, curves: [] };
  const sampled = columns.map((column) => gather(column, rows));
  const bins = sampled.map(binsOf);
  const scale: ErrorScale = { base: Math.log(typical), curves: [] };
  const leftOver = () => relativeSizes(sizes, scaleAt(scale, sampled));
  while (scale.curves.length < MOST_CURVES) {
    const relative = leftOver();
    const dispersion = deviationOf(momentsOf(relative)) ** 2;
    const fits = bins.map((each) => fitBins(each, relative));
    // Akaike's penalty for the bins, and Bonferroni's correction for the search at a level of 5%.
    const excesses = fits.map(
      ({ logs, gain }) => (2 * gain) / dispersion - 2 * (logs.length - 1) - 2 * Math.log(20 * fits.length),
    );
    const column = excesses.indexOf(Math.max(...excesses));
    if (!(excesses[column] > 0 && dispersion > 0)) break;
    scale.curves.push({ column, knots: bins[column].knots, logs: fits[column].logs });
  }
  // Winsorizing and shrinking flattened each curve while the scale was still rough, so each is fitted once more.
  for (const { column, logs } of scale.curves) addScaled(logs, 1, fitBins(bins[column], leftOver()).logs);
  return scale;
}

/** The logarithm of each bin's mean size, and what that adds to the log likelihood. */
function fitBins({ codes, counts }: ReturnType<typeof binsOf>, sizes: Float64Array) {
  const sums = new Float64Array(counts.length);
  for (let row = 0; row < codes.length; row++) sums[codes[row]] += sizes[row];
  const logs = sums.map((sum, k) => Math.log((sum + PRIOR_ROWS) / (counts[k] + PRIOR_ROWS)));
  return {
    logs,
    gain: logs.reduce((total, log, k) => total + sums[k] * (1 - Math.exp(-log)) - counts[k] * log, 0),
  };
}

export function scaleAt({ base, curves }: ErrorScale, columns: readonly Float64Array[]): Float64Array {
  const sums = new Float64Array(columns[0].length).fill(base);
  for (const { column, knots, logs } of curves) {
    for (let row = 0; row < sums.length; row++) {
      const x = columns[column][row];
      let k = 0;
      while (k < knots.length - 1 && x >= knots[k + 1]) k++;
      const along = k < knots.length - 1 && x > knots[k] ? (x - knots[k]) / (knots[k + 1] - knots[k]) : 0;
      sums[row] += along ? logs[k] + along * (logs[k + 1] - logs[k]) : logs[k];
    }
  }
  return sums.map(Math.exp);
}

/** Sizes over their scales, winsorized, with mean 1. */
function relativeSizes(sizes: Float64Array, scales: Float64Array): Float64Array {
  const ratios = sizes.map((size, row) => size / scales[row]);
  const ceiling = quantiles(ratios, [WINSOR])[0] || Infinity;
  const held = ratios.map((ratio) => Math.min(ratio, ceiling));
  const mean = meanOf(momentsOf(held));
  return held.map((ratio) => ratio / mean);
}

/** Bins of about equal counts that part no equal values, and the median of each. */
function binsOf(column: Float64Array) {
  const { values, order } = argsort(column);
  const size = Math.ceil(
    values.length / Math.max(2, Math.min(MOST_BINS, Math.floor(values.length / ROWS_PER_BIN))),
  );
  const starts = [0];
  for (let i = 1; i < values.length; i++) {
    if (values[i] === values[i - 1]) continue;
    // A value that fills a bin alone starts one.
    if (i - starts[starts.length - 1] >= size || values[i + size - 1] === values[i]) starts.push(i);
  }
  const codes = new Uint8Array(values.length);
  const counts = starts.map((start, k) => (starts[k + 1] ?? values.length) - start);
  for (const [k, start] of starts.entries())
    for (let i = start; i < start + counts[k]; i++) codes[order[i]] = k;
  return { codes, counts, knots: Float64Array.from(starts, (start, k) => values[start + (counts[k] >> 1)]) };
}
