import { requireRows } from '../../core/checks.ts';
import { KernelkitError } from '../../core/errors.ts';
import type { Table } from '../../core/table.ts';
import { digestOf } from '../../scaling/digest.ts';
import { fitDigests } from '../../scaling/kdi.ts';
import type { KdiModel } from '../../scaling/kdi-model.ts';
import { type KdiOptions, resolveKdiOptions } from '../../scaling/options.ts';
import type { KdiSummary } from '../../scaling/summary/summary.ts';
import { stackTables } from '../../schema/gather.ts';
import type { Scan } from '../../schema/scan.ts';

/** Up to this many rows, the numbers themselves take less room than their summary. */
const FEW_ROWS = 20_000;
/** Numbers are held up to this many. */
const HELD_CELLS = 10_000_000;
/** Each addition to a summary passes over all its cells, so this many rows are added at once. */
const ADDED_ROWS = 200_000;

/** Fits the KDI transform on every row: from their numbers while those fit in memory, and else from a summary. */
export async function fitScan(input: Scan, options: KdiOptions, mostCells: number) {
  const { held, summary } = await input.fold(
    () => ({ held: [] as Table[], rowCount: 0, summary: undefined as KdiSummary | undefined }),
    async (state, { data }) => {
      if (state.rowCount === 0) resolveKdiOptions(options, data.names);
      state.rowCount += data.rowCount;
      state.held.push(data);
      if (state.rowCount <= Math.max(FEW_ROWS, HELD_CELLS / data.names.length)) return;
      state.summary ??= (await import('../../scaling/summary/summary.ts')).createKdiSummary();
      addFullBlocks(state.summary, state.held);
    },
  );
  if (!summary) return { model: fitTables(held, options), notes: [] };
  for (const table of held) summary.add(table);
  if (summary.serves(options)) return { model: summary.fit(options), notes: [] };
  const least = (1.05 * Math.max(...summary.leastAlphas(options))).toPrecision(2);
  if (input.rowCount * summary.columns.names.length > mostCells) {
    throw new KernelkitError(
      'limit-exceeded',
      `This alpha needs every number in memory, and the limit is ${mostCells}. Pass alpha: ${least} or more, which can be streamed.`,
    );
  }
  return {
    model: fitTables(await input.fold<Table[]>(Array, (all, { data }) => all.push(data)), options),
    notes: [`Held every number in memory. With alpha: ${least} or more, a small summary of them would do.`],
  };
}

/** Moves tables off the front of a list into a summary, as long as they make a block. */
function addFullBlocks(summary: KdiSummary, tables: Table[]): void {
  for (let [count, rows] = [0, 0]; count < tables.length; ) {
    rows += tables[count++].rowCount;
    if (rows < ADDED_ROWS && rows * tables[0].names.length < HELD_CELLS / 4) continue;
    summary.add(stackTables(tables.splice(0, count)));
    [count, rows] = [0, 0];
  }
}

/** `fitKdi` on tables one below the other, with only one column joined at a time. */
function fitTables(tables: readonly Table[], options: KdiOptions): KdiModel {
  const { names } = tables[0];
  const settings = resolveKdiOptions(options, names);
  const rowCount = tables.reduce((sum, table) => sum + table.rowCount, 0);
  requireRows({ rowCount });
  // Fresh memory costs more than the copy, and a model holds nothing of its input, so one array serves all.
  const joined = new Float64Array(rowCount);
  const digestAt = (j: number) => {
    for (let [i, start] = [0, 0]; i < tables.length; start += tables[i++].rowCount)
      joined.set(tables[i].columns[j], start);
    return digestOf(joined, names[j]);
  };
  return fitDigests(tables[0], digestAt, [settings])[0];
}
