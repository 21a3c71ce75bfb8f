import { concatenate } from '../core/arrays.ts';
import { KernelkitError, showAll } from '../core/errors.ts';
import { sampleRows } from '../core/sample-rows.ts';
import { gather, type Table } from '../core/table.ts';
import { meanOf, momentsOf } from '../numeric/moments.ts';
import { multiplyColumns } from '../numeric/products.ts';
import { select } from '../numeric/quantile.ts';
import { type Standardization, standardizationOf, standardize } from '../numeric/standardize.ts';

/** How a model reads its columns: (x clamped between `lows` and `highs`, less `centres`) × `scales`. */
export interface Inputs extends Standardization {
  lows: Float64Array;
  highs: Float64Array;
}

/** An outlier lies beyond the central 98% of its column by more than this many times their range. */
const FENCE = 3;
/** The fence is placed from a sample of this many rows. */
const FENCE_ROWS = 2000;

/** Gives a column mean 0 and variance 1, after clamping it between two limits. */
export function standardise(column: Float64Array, low = -Infinity, high = Infinity, name?: string) {
  const held = clamp(column, low, high);
  const moments = momentsOf(held);
  const { min, meanAboveMin } = moments;
  const [scale] = standardizationOf([moments], name === undefined ? [] : [name]).scales;
  // A search magnifies rounding error. In single precision it sees the same bits whatever the units were.
  const values = new Float64Array(held.length);
  for (let i = 0; i < values.length; i++) values[i] = Math.fround((held[i] - min - meanAboveMin) * scale);
  return { values, centre: meanOf(moments), scale };
}

/** Limits for a column's outliers (Tukey's fences), one of which could otherwise squeeze all the other rows into a point. */
export function fenceOf(column: Float64Array, fence = FENCE): [number, number] {
  const sample = gather(column, sampleRows(column.length, FENCE_ROWS));
  const count = sample.length;
  const tail = count > 10 ? Math.ceil(count / 100) : 0;
  const low = select(sample, tail);
  const high = select(sample, count - 1 - tail, tail);
  const margin = fence * (high - low) || Number.MAX_VALUE;
  return [Math.max(low - margin, -Number.MAX_VALUE), Math.min(high + margin, Number.MAX_VALUE)];
}

/** The values, clamped between two limits. They are copied only if some lie beyond. */
export function clamp(values: Float64Array, low: number, high: number): Float64Array {
  let first = 0;
  while (first < values.length && values[first] >= low && values[first] <= high) first++;
  if (first === values.length) return values;
  const held = values.slice();
  for (let i = first; i < held.length; i++) {
    if (held[i] < low) held[i] = low;
    else if (held[i] > high) held[i] = high;
  }
  return held;
}

/** Standardises a table within limits for each column. Refuses one in which nothing varies. */
export function standardiseTable(table: Table, limits = table.columns.map((column) => fenceOf(column))) {
  const parts = table.columns.map((column, j) => standardise(column, ...limits[j], table.names[j]));
  const constant = table.names.filter((_, j) => parts[j].scale === 0);
  if (constant.length === parts.length) throw nothingVaries();
  const inputs: Inputs = {
    lows: Float64Array.from(limits, ([low]) => low),
    highs: Float64Array.from(limits, ([, high]) => high),
    centres: Float64Array.from(parts, (part) => part.centre),
    scales: Float64Array.from(parts, (part) => part.scale),
  };
  const warnings = constant.length > 0 ? [`Constant columns are ignored: ${showAll(constant)}.`] : [];
  return { columns: parts.map((part) => part.values), inputs, warnings };
}

export function nothingVaries(): KernelkitError {
  return new KernelkitError('insufficient-data', 'No column varies, so there is no direction to find.');
}

/** Rows as a model reads them, projected on its directions if it has any. */
export function projectInputs({ columns }: Table, inputs: Inputs, directions: readonly Float64Array[]) {
  const held = columns.map((column, j) => clamp(column, inputs.lows[j], inputs.highs[j]));
  if (directions.length > 0) return multiplyColumns(held, concatenate(directions), inputs);
  return standardize(held, inputs);
}
