import { concatenate } from '../core/arrays.ts';
import { KernelkitError, showAll } from '../core/errors.ts';
import type { Table } from '../core/table.ts';
import { clamp, fenceOf } from '../numeric/fences.ts';
import { meanOf, momentsOf } from '../numeric/moments.ts';
import { multiplyColumns } from '../numeric/products.ts';
import { type Standardization, standardizationOf, standardize } from '../numeric/standardize.ts';

/** How a model reads its columns: (x clamped between `lows` and `highs`, less `centres`) × `scales`. */
export interface Inputs extends Standardization {
  lows: Float64Array;
  highs: Float64Array;
}

/** Gives a column mean 0 and variance 1, after clamping it between two limits. */
export function standardise(column: Float64Array, low = -Infinity, high = Infinity, name?: string) {
  const clamped = clamp(column, low, high);
  const moments = momentsOf(clamped);
  const { min, meanAboveMin } = moments;
  const [scale] = standardizationOf([moments], name === undefined ? [] : [name]).scales;
  // A search magnifies rounding error. In single precision it sees the same bits whatever the units were.
  const values = new Float64Array(clamped.length);
  for (let i = 0; i < values.length; i++) values[i] = Math.fround((clamped[i] - min - meanAboveMin) * scale);
  return { values, centre: meanOf(moments), scale };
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
  const clamped = columns.map((column, j) => clamp(column, inputs.lows[j], inputs.highs[j]));
  if (directions.length > 0) return multiplyColumns(clamped, concatenate(directions), inputs);
  return standardize(clamped, inputs);
}
