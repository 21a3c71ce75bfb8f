import { requireComplete } from '../core/checks.ts';
import { KernelkitError, show } from '../core/errors.ts';
import type { Table } from '../core/table.ts';

/** How an error names a row: by its identifier too, where there is one. */
export function sampleName(row: number, samples?: readonly string[]): string {
  return samples ? `Sample ${show(samples[row])}` : `The sample in row ${row + 1}`;
}

/**
 * Refuses a table that does not hold compositions: one with a missing, infinite or negative part, or an
 * empty sample. Gives the largest part of each row.
 */
export function checkParts(table: Table, samples?: readonly string[]): Float64Array {
  const largest = new Float64Array(table.rowCount);
  for (const [j, parts] of table.columns.entries()) {
    const row = keepLargest(largest, parts);
    if (row < 0) continue;
    const column = table.names[j];
    if (!samples) requireComplete(parts, column);
    const missing = Number.isNaN(parts[row]);
    throw new KernelkitError(
      missing ? 'missing-value' : 'invalid-data',
      `${sampleName(row, samples)} has ${missing ? 'no value' : parts[row]} for ${show(column)}. A part of a composition is zero or a positive number.`,
      { row, column },
    );
  }
  const row = largest.indexOf(0);
  if (row < 0) return largest;
  if (samples) throw emptySample(samples[row]);
  throw new KernelkitError('invalid-data', `${sampleName(row)} ${ONLY_ZEROS} Remove it.`, { row });
}

const ONLY_ZEROS = 'has only zeros, so it has no composition.';

/** The error for a sample of a table that was read, by its identifier. */
export function emptySample(id: string): KernelkitError {
  return new KernelkitError(
    'invalid-data',
    `Sample ${show(id)} ${ONLY_ZEROS} Pass minDepth: 1 to leave it out as the table is read.`,
  );
}

/** Raises each row's `largest` to its part. Gives the first row whose value is no part, or −1. */
function keepLargest(largest: Float64Array, parts: Float64Array): number {
  for (let row = 0; row < parts.length; row++) {
    const part = parts[row];
    if (part > largest[row]) {
      if (part === Infinity) return row;
      largest[row] = part;
    } else if (!(part >= 0)) return row;
  }
  return -1;
}

/** The sum of each row. */
export function rowSums(columns: readonly Float64Array[]): Float64Array {
  const sums = new Float64Array(columns[0]?.length ?? 0);
  for (const column of columns) for (let row = 0; row < sums.length; row++) sums[row] += column[row];
  return sums;
}

/** New columns, with `change` applied to every value. */
export function mapCells(
  columns: readonly Float64Array[],
  change: (value: number, row: number) => number,
): Float64Array[] {
  return columns.map((column) => {
    const changed = new Float64Array(column.length);
    for (let row = 0; row < column.length; row++) changed[row] = change(column[row], row);
    return changed;
  });
}
