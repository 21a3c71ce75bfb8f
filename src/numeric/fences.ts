// Limits for a column's outliers, one of which could otherwise squeeze all the other rows into a point.
import { sampleRows } from '../core/sample-rows.ts';
import { gather } from '../core/table.ts';
import { select } from './quantile.ts';

/** Tukey's multiple for values that are "far out" (Exploratory Data Analysis, 1977). */
const FAR_OUT = 3;
/** A sample of this many rows has 20 in each 1% tail. */
const SAMPLE_ROWS = 2000;

/** Tukey's fences, about the central 98% in place of the quartiles: `reach` times their range beyond each end. */
export function fenceOf(column: Float64Array, reach = FAR_OUT): [number, number] {
  const sample = gather(column, sampleRows(column.length, SAMPLE_ROWS));
  const count = sample.length;
  const tail = count > 10 ? Math.ceil(count / 100) : 0;
  const low = select(sample, tail);
  const high = select(sample, count - 1 - tail, tail);
  const margin = reach * (high - low) || Number.MAX_VALUE;
  return [Math.max(low - margin, -Number.MAX_VALUE), Math.min(high + margin, Number.MAX_VALUE)];
}

/** The values, clamped between two limits. They are copied only if some lie beyond. */
export function clamp(values: Float64Array, low: number, high: number): Float64Array {
  let first = 0;
  while (first < values.length && values[first] >= low && values[first] <= high) first++;
  if (first === values.length) return values;
  const clamped = values.slice();
  for (let i = first; i < clamped.length; i++) {
    if (clamped[i] < low) clamped[i] = low;
    else if (clamped[i] > high) clamped[i] = high;
  }
  return clamped;
}
