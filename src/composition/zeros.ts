import * as v from 'valibot';
import type { Data } from '../core/columns.ts';
import { KernelkitError, show } from '../core/errors.ts';
import { toTable } from '../core/input.ts';
import { optionError, parseOptions, positive } from '../core/options.ts';
import type { Table } from '../core/table.ts';
import { checkParts, mapCells, rowSums, sampleName } from './parts.ts';
import { closure } from './radial.ts';

/**
 * - `'half-minimum'`: each zero becomes half the least positive value in the table.
 * - `'multiplicative'`: rows become shares; each zero becomes a small share, and the others shrink in
 *   proportion to make room.
 * - `'pseudocount'`: 1 is added to every part.
 */
export type ZeroMethod = 'half-minimum' | 'multiplicative' | 'pseudocount';

export const zeroMethod = v.picklist(['half-minimum', 'multiplicative', 'pseudocount']);

export const DEFAULT_ZEROS = 'half-minimum';

export interface ReplaceZerosOptions {
  /** `'half-minimum'` by default. */
  method?: ZeroMethod;
  /**
   * What a zero becomes, in the data's units; for `'multiplicative'`, as a share. By default the method's
   * own value; for `'multiplicative'`, half the least positive share.
   */
  replacement?: number;
}

/**
 * Replaces the zeros of compositions, as log-ratios need. What follows depends on the value chosen.
 *
 * @example replaceZeros([[3, 0, 4]]).toRows() // [[3, 1.5, 4]]
 */
export function replaceZeros(data: Data, options: ReplaceZerosOptions = {}): Table {
  const entries = { method: v.optional(zeroMethod, DEFAULT_ZEROS), replacement: v.optional(positive) };
  const { method, replacement } = parseOptions(entries, options);
  const table = toTable(data);
  checkParts(table);
  const value = replacement ?? defaultReplacement(table, method);
  if (method === 'pseudocount') return table.withColumns(mapCells(table.columns, (part) => part + value));
  if (method === 'half-minimum') return table.withColumns(mapCells(table.columns, (part) => part || value));
  const taken = rowSums(mapCells(table.columns, (part) => (part ? 0 : value)));
  if (taken.some((share) => share >= 1)) {
    throw optionError(
      'replacement',
      'a share so small that the zeros of a sample add up to less than 1',
      value,
    );
  }
  const shares = closure(table).columns;
  return table.withColumns(mapCells(shares, (share, row) => share * (1 - taken[row]) || value));
}

/** What a method makes of a zero in this table. */
export function defaultReplacement(table: Table, method: ZeroMethod): number {
  if (method === 'pseudocount') return 1;
  const shares = method === 'multiplicative';
  let least = shares ? 1 / table.columns.length : Infinity;
  for (const column of (shares ? closure(table) : table).columns) {
    for (let row = 0; row < column.length; row++) if (column[row] > 0) least = Math.min(least, column[row]);
  }
  return least / 2;
}

/** Refuses what is not a composition, or has a zero. */
export function requirePositive(table: Table): Table {
  checkParts(table);
  for (const [j, column] of table.names.entries()) {
    const row = table.columns[j].indexOf(0);
    if (row < 0) continue;
    throw new KernelkitError(
      'invalid-data',
      `${sampleName(row)} has a zero for ${show(column)}, which has no logarithm. Set zeros to "half-minimum", "multiplicative" or "pseudocount", or use radial, which keeps zeros.`,
      { row, column },
    );
  }
  return table;
}
