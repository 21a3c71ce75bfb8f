import { requireFinite, requireRows, toWeights } from '../core/checks.ts';
import type { Column } from '../core/columns.ts';
import { KernelkitError, show } from '../core/errors.ts';
import { sampleRows } from '../core/sample-rows.ts';
import { gather } from '../core/table.ts';
import { deviationOf, type Extent, extentOf, meanOf, momentsOf } from '../numeric/moments.ts';
import { quantiles } from '../numeric/quantile.ts';

/** Finite values with positive weights. The arrays may be the caller's own. */
export interface Sample {
  values: Float64Array;
  /** With a mean of 1. `undefined` for equal weights. */
  weights: Float64Array | undefined;
  /** The number of observations that bandwidth rules go by. */
  size: number;
  /** Whether the weights count repeats of each value. */
  counts: boolean;
  range: Extent;
}

/** A sample with the summaries that bandwidth rules start from. */
export interface Described extends Sample {
  /** Midway between the quartiles. */
  centre: number;
  deviation: number;
  /** The interquartile range. */
  iqr: number;
}

/** The interquartile range of a standard normal. */
export const NORMAL_IQR = 1.349;

/** The interquartile range of so many normal values has a standard error of 0.9%. */
const ROUGH_ROWS = 16_384;

/** A sample for each of some equally long columns, without the rows that miss a value or have no weight. */
export function toSamples(
  columns: [name: string, values: Float64Array][],
  given?: Column,
  counts = false,
): Sample[] {
  let arrays = columns.map(([, values]) => values);
  const rowCount = arrays[0].length;
  requireRows({ rowCount });
  let ranges = columns.map(([name, column]) => {
    const found = extentOf(column);
    requireFinite(column, name, found);
    if (found.max - found.min === Infinity) {
      const message = `Column ${show(name)} runs from ${found.min} to ${found.max}, too far to measure. Rescale it.`;
      throw new KernelkitError('invalid-data', message, { column: name });
    }
    return found;
  });
  let weights = given && toWeights(given as ArrayLike<number>, rowCount);
  if (ranges.some(({ count }) => count < rowCount) || weights?.includes(0)) {
    const kept = new Uint8Array(rowCount).fill(1);
    for (const column of arrays) dropWhere(kept, column, Number.NaN);
    if (weights) dropWhere(kept, weights, 0);
    arrays = arrays.map((column) => keep(column, kept));
    weights &&= keep(weights, kept);
    ranges = arrays.map(extentOf);
    requireRows({ rowCount: arrays[0].length });
  }
  const shared = { ...scaleWeights(weights, arrays[0].length, counts), counts };
  return arrays.map((values, j) => ({ values, range: ranges[j], ...shared }));
}

function dropWhere(kept: Uint8Array, column: Float64Array, value: number): void {
  for (let row = 0; row < kept.length; row++) {
    if (column[row] === value || Number.isNaN(column[row])) kept[row] = 0;
  }
}

function keep(column: Float64Array, kept: Uint8Array): Float64Array {
  const result = new Float64Array(column.length);
  let count = 0;
  for (let row = 0; row < column.length; row++) if (kept[row]) result[count++] = column[row];
  return result.subarray(0, count);
}

/** The size is the sum of counts, or else Kish's effective size, (Σw)² / Σw². */
function scaleWeights(given: Float64Array | undefined, count: number, counts: boolean) {
  if (!given) return { weights: given, size: count };
  const mean = meanOf(momentsOf(given));
  const weights = new Float64Array(count);
  let squares = 0;
  for (let row = 0; row < count; row++) {
    weights[row] = given[row] / mean;
    squares += weights[row] * weights[row];
  }
  return { weights, size: Math.max(counts ? mean * count : 0, (count * count) / squares) };
}

/** With `roughly`, the quartiles of a large sample are those of some of its rows, and are right to about 1%. */
export function describe(sample: Sample, roughly = false): Described {
  const { values, weights, size } = sample;
  const few = roughly && !weights && values.length > 8 * ROUGH_ROWS;
  const used = few ? gather(values, sampleRows(values.length, ROUGH_ROWS)) : values;
  const [lower, upper] = quantiles(used, [0.25, 0.75], weights, size);
  return {
    ...sample,
    centre: lower + (upper - lower) / 2,
    deviation: deviationOfSample(sample),
    iqr: upper - lower,
  };
}

/** The weighted standard deviation, with denominator size − 1. */
export function deviationOfSample({ values, weights, size, range: { min, max } }: Sample): number {
  if (!weights || min === max || !(size > 1)) return deviationOf(momentsOf(values));
  const scale = 1 / Math.max(max - min, 2 ** -1022);
  let mean = 0;
  let squares = 0;
  for (let i = 0; i < values.length; i++) mean += weights[i] * ((values[i] - min) * scale);
  mean /= values.length;
  for (let i = 0; i < values.length; i++) {
    const deviation = (values[i] - min) * scale - mean;
    squares += weights[i] * deviation * deviation;
  }
  return Math.sqrt((squares / values.length) * (size / (size - 1))) / scale;
}

/** The lesser of the standard deviation and IQR / `divisor`; the standard deviation if the IQR is zero. */
export function spreadOf({ deviation, iqr }: Pick<Described, 'deviation' | 'iqr'>, divisor = 1.34): number {
  return Math.min(deviation, iqr / divisor || deviation);
}
