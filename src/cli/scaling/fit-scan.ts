import { concatenate } from '../../core/arrays.ts';
import { createRandom, sequence } from '../../core/random.ts';
import { Table } from '../../core/table.ts';
import { LIMITS, overLimit } from '../../io/limits.ts';
import type { Selection } from '../../io/select.ts';
import { fitKdi } from '../../scaling/kdi.ts';
import type { KdiModel } from '../../scaling/kdi-model.ts';
import { type KdiOptions, resolveKdiOptions } from '../../scaling/options.ts';
import type { KdiSummary } from '../../scaling/summary/summary.ts';
import type { Context } from '../framework/context.ts';
import type { Scan } from '../input/scan.ts';

/** Up to this many rows, the numbers themselves take less room than their summary. */
const FEW_ROWS = 20_000;
/** A summary's quartiles are estimates, so for a robust spread the numbers are held up to this many cells. */
const ROBUST_CELLS = 10_000_000;

/** Fits the KDI transform on every row: from a summary, unless the rows are few or it is too coarse for alpha. */
export async function fitScan(context: Context, input: Scan, options: KdiOptions): Promise<KdiModel> {
  if (input.whole) return fitKdi(input.whole.data, options);
  const { createKdiSummary } = await import('../../scaling/summary/summary.ts');
  const { held, summary } = await input.fold(
    () => ({ held: [] as Table[], rowCount: 0, summary: undefined as KdiSummary | undefined }),
    (state, { data }) => {
      if (state.rowCount === 0) resolveKdiOptions(options, data.names);
      state.rowCount += data.rowCount;
      const most = Math.max(FEW_ROWS, options.spread === 'robust' ? ROBUST_CELLS / data.names.length : 0);
      if (state.rowCount > most && !state.summary) {
        state.summary = state.held.splice(0).reduce((all, table) => all.add(table), createKdiSummary());
      }
      if (state.summary) state.summary.add(data);
      else state.held.push(data);
    },
  );
  if (!summary) return fitKdi(stackTables(held), options);
  if (summary.serves(options)) return summary.fit(options);
  const least = (1.05 * Math.max(...summary.leastAlphas(options))).toPrecision(2);
  if (input.rowCount * summary.columns.names.length > LIMITS.cells) {
    const remedy = `Pass alpha: ${least} or more, which can be streamed.`;
    throw overLimit('This alpha needs every number in memory, and there are too many', LIMITS.cells, remedy);
  }
  context.note(
    `Held every number in memory. With alpha: ${least} or more, a small summary of them would do.`,
  );
  return fitKdi(stackTables(await input.fold<Table[]>(Array, (all, { data }) => all.push(data))), options);
}

/** About `most` rows drawn evenly from the whole input, or all if there are no more, and their targets. */
export async function sampleScan(input: Scan, most: number, seed = 0) {
  if (Number.isNaN(input.rowCount)) await input.fold(Object, () => {});
  const random = createRandom(seed);
  const draw = (rows: Selection) => {
    const chosen = sequence(rows.data.rowCount).filter(() => random.uniform() * input.rowCount < most);
    const labels = rows.target === undefined ? [] : rows.labels();
    return { data: rows.data.take(chosen), labels: Array.from(chosen, (row) => labels[row] ?? null) };
  };
  const parts = await input.fold<ReturnType<typeof draw>[]>(Array, (all, rows) => all.push(draw(rows)));
  return { data: stackTables(parts.map(({ data }) => data)), labels: parts.flatMap(({ labels }) => labels) };
}

function stackTables(tables: readonly Table[]): Table {
  const { names } = tables[0];
  return new Table(
    names.map((_, j) => concatenate(tables.map(({ columns }) => columns[j]))),
    names,
  );
}
