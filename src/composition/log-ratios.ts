import * as v from 'valibot';
import { completeTable } from '../core/checks.ts';
import type { Data } from '../core/columns.ts';
import { toTable } from '../core/input.ts';
import { optionError, parseOptions, positive, type Settings, whole } from '../core/options.ts';
import { numberedNames, Table } from '../core/table.ts';
import { mapCells, rowSums } from './parts.ts';
import { closure } from './radial.ts';
import { replaceZeros, requirePositive, type ZeroMethod, zeroMethod } from './zeros.ts';

export interface LogRatioOptions {
  /** How zeros are replaced, as in {@link replaceZeros}. By default a zero is refused. */
  zeros?: ZeroMethod;
  /** What a zero becomes. By default the method's own value. */
  replacement?: number;
}

export interface AlrOptions extends LogRatioOptions {
  /** The part that the others are divided by: a name or a zero-based index. The last by default. */
  reference?: string | number;
}

export const zeroOptions = { zeros: v.optional(zeroMethod), replacement: v.optional(positive) };

/**
 * Centred log-ratios: the logarithm of each part over its row's geometric mean.
 *
 * @example clr(counts, { zeros: 'half-minimum' })
 */
export function clr(data: Data, options: LogRatioOptions = {}): Table {
  const table = toTable(data);
  const logs = logarithms(table, parseOptions(zeroOptions, options));
  const sums = rowSums(logs);
  return table.withColumns(mapCells(logs, (log, row) => log - sums[row] / logs.length));
}

/**
 * Isometric log-ratios in the Helmert basis. Column k is √(k / (k + 1)) times the logarithm of the
 * geometric mean of the first k parts over part k + 1.
 */
export function ilr(data: Data, options: LogRatioOptions = {}): Table {
  const [sums, ...logs] = logarithms(toTable(data), parseOptions(zeroOptions, options));
  for (const [index, column] of logs.entries()) {
    const k = index + 1;
    for (let row = 0; row < column.length; row++) {
      const log = column[row];
      column[row] = (sums[row] - k * log) / Math.sqrt(k * (k + 1));
      sums[row] += log;
    }
  }
  return new Table(logs, numberedNames('ilr', logs.length));
}

/** Additive log-ratios: the logarithm of each other part over the reference part. */
export function alr(data: Data, options: AlrOptions = {}): Table {
  const reference = v.optional(v.union([v.string(), whole(0)]));
  const settings = parseOptions({ ...zeroOptions, reference }, options);
  const table = toTable(data);
  const index = table.columns.indexOf(table.column(settings.reference ?? table.names.length - 1));
  const logs = logarithms(table, settings);
  const ratios = mapCells(logs.toSpliced(index, 1), (log, row) => log - logs[index][row]);
  return new Table(ratios, table.named ? table.names.toSpliced(index, 1) : undefined);
}

/** The shares, adding up to 1, that have these centred log-ratios. */
export function inverseClr(data: Data): Table {
  const table = completeTable(toTable(data));
  const largest = new Float64Array(table.rowCount).fill(-Infinity);
  for (const column of table.columns) {
    for (let row = 0; row < column.length; row++) largest[row] = Math.max(largest[row], column[row]);
  }
  return closure(table.withColumns(mapCells(table.columns, (log, row) => Math.exp(log - largest[row]))));
}

/** The shares, adding up to 1, that have these isometric log-ratios. */
export function inverseIlr(data: Data): Table {
  const { columns, rowCount } = completeTable(toTable(data));
  const later = new Float64Array(rowCount);
  const logs = [later];
  for (let k = columns.length; k > 0; k--) {
    logs[k] = columns[k - 1].map((coordinate, row) => {
      const step = coordinate / Math.sqrt(k * (k + 1));
      later[row] += step;
      return later[row] - (k + 1) * step;
    });
  }
  return inverseClr(new Table(logs));
}

/**
 * The shares, adding up to 1, that have these additive log-ratios. The reference part is put back at the
 * zero-based index `reference`, by default last.
 */
export function inverseAlr(data: Data, options: { reference?: number } = {}): Table {
  const { columns, rowCount } = toTable(data);
  const entries = { reference: v.optional(whole(0, columns.length), columns.length) };
  const { reference } = parseOptions(entries, options);
  return inverseClr(new Table(columns.toSpliced(reference, 0, new Float64Array(rowCount))));
}

function logarithms(table: Table, { zeros, replacement }: Settings<typeof zeroOptions>): Float64Array[] {
  if (replacement && !zeros) throw optionError('zeros', 'given along with replacement', zeros);
  const parts = zeros ? replaceZeros(table, { method: zeros, replacement }) : requirePositive(table);
  return mapCells(parts.columns, Math.log);
}
