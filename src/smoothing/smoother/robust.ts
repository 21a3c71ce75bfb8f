// Reweighted least squares: rows far from the curve, for the noise about them, lose their weight.

import { sequence } from '../../core/random.ts';
import { gather } from '../../core/table.ts';
import { extentOf } from '../../numeric/moments.ts';
import { median } from '../../numeric/quantile.ts';
import type { Rows } from './ties.ts';

/** In standard deviations: a row has its whole weight up to Rousseeuw and Leroy's cut-off of 2.5, and none from twice that. */
const CUT_OFF = 2.5;
/** The median distance from the mean of a standard normal. */
const NORMAL_MAD = 0.6745;
/** Cleveland's LOWESS reweights as often. */
const ROUNDS = 3;
/** Rows in the windows of the first curve, a running median, and of the noise, whose median is then good to about 15%. */
const WINDOWS = { start: 15, noise: 60 };

/**
 * The rows that are not outliers, with their weights lowered by their residuals, and the others. `predict` fits some
 * rows, and gives its curve at all of them.
 */
export function reweight(all: Rows, predict: (rows: Rows) => Float64Array): { rows: Rows; outliers: Rows } {
  const { x, y } = all;
  // The median of a window withstands nearly half of it being wild, however far off.
  let fits = runningMedian(y, Math.min(WINDOWS.start, Math.ceil(y.length / 3)));
  for (let round = 0; ; round++) {
    const distances = y.map((value, i) => Math.abs(value - fits[i]));
    const noise = runningMedian(distances, WINDOWS.noise);
    // Where over half of the rows lie on the curve, rounding is not taken for noise.
    const least = 1e-9 * median(fits.map(Math.abs));
    const robustWeights = distances.map((distance, i) => {
      const size = distance && (distance * NORMAL_MAD) / Math.max(noise[i], least);
      return Math.min(1, Math.max(0, 2 - size / CUT_OFF)) * (all.weights?.[i] ?? 1);
    });
    const [kept, dropped] = [true, false].map((wanted) =>
      sequence(x.length).filter((i) => robustWeights[i] > 0 === wanted),
    );
    const mean = robustWeights.reduce((sum, weight) => sum + weight) / kept.length;
    const weights = gather(robustWeights, kept).map((weight) => weight / mean);
    const { min, max } = extentOf(weights);
    const rows = { x: gather(x, kept), y: gather(y, kept), weights: min < max ? weights : undefined };
    if (round === ROUNDS) return { rows, outliers: { x: gather(x, dropped), y: gather(y, dropped) } };
    fits = predict(rows);
  }
}

/** The medians of overlapping windows of `size` values, joined by straight lines. */
function runningMedian(values: Float64Array, size: number): Float64Array {
  const spare = values.length - size;
  if (spare <= 0) return values.slice().fill(median(values));
  const steps = Math.ceil((3 * spare) / size);
  const medians = Array.from({ length: steps + 1 }, (_, k) => {
    const first = Math.round((k * spare) / steps);
    const sorted = values.slice(first, first + size).sort();
    return (sorted[size >> 1] + sorted[(size - 1) >> 1]) / 2;
  });
  return values.map((_, i) => {
    const place = Math.min(1, Math.max(0, (i - (size - 1) / 2) / spare)) * steps;
    const k = Math.min(steps - 1, Math.floor(place));
    return medians[k] + (place - k) * (medians[k + 1] - medians[k]);
  });
}
