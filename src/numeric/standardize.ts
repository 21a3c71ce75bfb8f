import { deviationOf, type Moments, meanOf, momentsOf } from './moments.ts';

/** A column is standardized as (x − centre) × scale. */
export interface Standardization {
  /** The means; 0 for an empty column. */
  centres: Float64Array;
  /** 1 / sd; 0 for a constant column, which has no unit to measure in. */
  scales: Float64Array;
}

/** What gives columns with these moments mean 0 and variance 1. */
export function standardizationOf(moments: readonly Moments[]): Standardization {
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
