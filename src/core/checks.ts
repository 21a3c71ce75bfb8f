import type { Column, Data } from './columns.ts';
import { cellError, KernelkitError, show } from './errors.ts';
import { toVector } from './input.ts';
import type { Table } from './table.ts';

/** Refuses infinite values. Missing ones are allowed. A `range` that is already known spares the search. */
export function requireFinite(
  values: Float64Array,
  name: string,
  range?: { min: number; max: number },
): void {
  if (range && range.min !== -Infinity && range.max !== Infinity) return;
  for (let row = 0; row < values.length; row++) {
    if (Math.abs(values[row]) === Infinity) throw infinityError(values, row, name);
  }
}

/** Refuses missing and infinite values. */
export function requireComplete(values: Float64Array, name: string): void {
  for (let row = 0; row < values.length; row++) {
    if (Number.isFinite(values[row])) continue;
    if (!Number.isNaN(values[row])) throw infinityError(values, row, name);
    throw missingError(row, name);
  }
}

/** Refuses a table with a missing or infinite value, and otherwise returns it. */
export function completeTable(table: Table): Table {
  for (const [j, column] of table.columns.entries()) requireComplete(column, table.names[j]);
  return table;
}

/** Refuses a table with fewer than `least` rows. */
export function requireRows(table: { rowCount: number }, least = 1): void {
  if (table.rowCount >= least) return;
  const need = least === 1 ? 'one row' : `${least} rows`;
  throw new KernelkitError(
    'insufficient-data',
    `This needs at least ${need} of data, but got ${table.rowCount}.`,
  );
}

/** Refuses something that should have one value for each row of the data. */
export function requireLength(values: ArrayLike<unknown>, rowCount: number, name: string): void {
  if (values.length === rowCount) return;
  throw new KernelkitError(
    'invalid-data',
    `Got ${values.length} values of ${name} for ${rowCount} rows. Give one for each row.`,
  );
}

/** Converts a column that must have a finite number for each row, as a regression's target must. */
export function completeVector(given: Column | Data, rowCount: number, name: string): Float64Array {
  const values = toVector(given, name);
  requireLength(values, rowCount, name);
  requireComplete(values, name);
  return values;
}

/** Converts row weights: one for each row, none negative or missing, and not all zero. */
export function toWeights(given: ArrayLike<number>, rowCount: number): Float64Array {
  const weights = toVector(given, 'weights');
  requireLength(weights, rowCount, 'weights');
  const total = totalWeight(weights, 'weights');
  if (total > 0 && total < Infinity) return weights;
  throw new KernelkitError(
    'invalid-data',
    `The weights add up to ${total}. Their sum must be positive and finite.`,
  );
}

/** The sum of some weights. Refuses one that is negative, missing or infinite. */
export function totalWeight(weights: Float64Array, name: string): number {
  let total = 0;
  for (let row = 0; row < weights.length; row++) {
    if (weights[row] < 0)
      throw cellError('invalid-data', row, name, `is ${weights[row]}. Weights cannot be negative.`);
    total += weights[row];
  }
  if (!Number.isFinite(total)) requireComplete(weights, name);
  return total;
}

/** The error for a missing value that a method cannot do without. */
export function missingError(row: number, name: string): KernelkitError {
  return cellError('missing-value', row, name, 'is missing. Remove the row or fill the value in.');
}

function infinityError(values: Float64Array, row: number, name: string): KernelkitError {
  return cellError('invalid-data', row, name, `is ${show(values[row])}. Remove it or mark it as missing.`);
}
