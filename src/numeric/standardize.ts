import { KernelkitError, show } from '../core/errors.ts';
import { deviationOf, type Moments, meanOf, momentsOf } from './moments.ts';

/** A column is standardized as (x − centre) × scale. */
export interface Standardization {
  /** The means; 0 for an empty column. */
  centres: Float64Array;
  /** 1 / sd; 0 for a constant column, which has no unit to measure in. */
  scales: Float64Array;
}

/** Below this, a standard deviation may be a subnormal number, whose reciprocal overflows. */
const LEAST_RANGE = 2 ** -1000;

/** What gives columns with these moments mean 0 and variance 1. Refuses a spread that has no finite reciprocal. */
export function standardizationOf(moments: readonly Moments[], names?: readonly string[]): Standardization {
  for (const [j, { min, max }] of moments.entries()) {
    // Infinite values are refused by their row, elsewhere.
    if (
      !(max > min && max < Infinity && min > -Infinity) ||
      (max - min > LEAST_RANGE && max - min < Infinity)
    )
      continue;
    const [column, remedy] = [names?.[j], max - min < 1 ? 'Multiply' : 'Divide'];
    throw new KernelkitError(
      'out-of-range',
      `${column === undefined ? 'A column' : `Column ${show(column)}`} runs from ${min} to ${max}, a range that 64-bit numbers cannot rescale. ${remedy} it by 1e100.`,
      { column },
    );
  }
  return {
    centres: Float64Array.from(moments, (each) => (each.count ? meanOf(each) : 0)),
    scales: Float64Array.from(moments, (each) => each.rootSquares && 1 / deviationOf(each)),
  };
}

/** Standardized copies of some columns, by their own moments unless `by` is given. Missing values stay missing. */
export function standardize(
  columns: readonly Float64Array[],
  by: Standardization = standardizationOf(columns.map(momentsOf)),
): Float64Array[] {
  return columns.map((column, j) => affine(column, by.centres[j], by.scales[j]));
}

/** (x − centre) × scale + shift. */
export function affine(column: Float64Array, centre: number, scale: number, shift = 0): Float64Array {
  const mapped = new Float64Array(column.length);
  for (let row = 0; row < mapped.length; row++) mapped[row] = (column[row] - centre) * scale + shift;
  return mapped;
}
