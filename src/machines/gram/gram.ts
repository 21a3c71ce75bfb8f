import * as v from 'valibot';
import type { Data } from '../../core/columns.ts';
import { KernelkitError } from '../../core/errors.ts';
import { matchTable, toTable } from '../../core/input.ts';
import { optionError, parseOptions } from '../../core/options.ts';
import { type Plan, runPlan } from '../../core/plan.ts';
import { Table } from '../../core/table.ts';
import { splitColumns } from '../../numeric/products.ts';
import { type Kernel, type KernelOptions, kernelOption } from '../kernels.ts';
import { intoColumns, visitPanels } from './expansion.ts';
import { MAX_GRAM_ROWS, planGramStrips, requireGramFits, toSample, writeGram } from './matrix.ts';
import type { SparseRows } from './panels.ts';
import { checkRows, fitSpace } from './space.ts';

export interface GramOptions extends KernelOptions {
  /** The rows that the columns stand for, and that set the kernel's defaults. Default: the data's own. */
  against?: Data;
}

/**
 * The kernel's value for every pair of rows. Time grows with rows² × the non-zero values in a row.
 *
 * @example gram(counts, { kernel: onSphere(rbf({ gamma: 1 })) })
 */
export function gram(data: Data, options: GramOptions = {}): Table {
  return runPlan(planGram(data, options));
}

export function* planGram(data: Data, options: GramOptions = {}): Plan<Table> {
  const entries = { kernel: kernelOption, against: v.optional(v.custom<Data>(() => true)) };
  const { kernel, against } = parseOptions(entries, options);
  if (kernel.type === 'precomputed')
    throw optionError('kernel', 'one that is computed from rows', kernel.type);
  if (against !== undefined) return crossGram(data, toTable(against), kernel);
  const table = toTable(data);
  requireGramFits(table.rowCount, 'Compute it in blocks with against, or fit a model with a rank.');
  const strips = yield* planGramStrips(toSample(table, fitSpace(table, kernel, true)));
  const matrix = writeGram(new Float64Array(table.rowCount ** 2), table.rowCount, strips);
  return new Table(splitColumns(matrix, table.rowCount));
}

function crossGram(data: Data, against: Table, kernel: Kernel): Table {
  const table = matchTable(data, against);
  if (table.rowCount * against.rowCount > MAX_GRAM_ROWS ** 2) {
    throw new KernelkitError(
      'limit-exceeded',
      `A kernel matrix holds at most ${MAX_GRAM_ROWS ** 2} values, but got ${table.rowCount} rows against ${against.rowCount}. Compute it in blocks of rows.`,
    );
  }
  checkRows(table, kernel);
  const sample = toSample(against, fitSpace(against, kernel, true));
  const columns = Array.from({ length: against.rowCount }, () => new Float64Array(table.rowCount));
  visitPanels(table, { ...sample, basis: sample.rows as SparseRows }, intoColumns(columns));
  return new Table(columns);
}
