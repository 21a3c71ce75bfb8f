// The rows of a scan in one table: all of them, or a sample.
import { concatenate } from '../../core/arrays.ts';
import { createRandom, sequence } from '../../core/random.ts';
import { Table } from '../../core/table.ts';
import type { Selection } from '../../schema/select.ts';
import type { Scan } from '../input/scan.ts';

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

/** The chosen numbers of every row, and the last batch, which shows the other columns. */
export async function gatherScan(input: Scan): Promise<{ data: Table; last: Selection }> {
  let last: Selection | undefined;
  const tables = await input.fold<Table[]>(Array, (all, rows) => {
    all.push(rows.data);
    last = rows;
  });
  return { data: tables.length === 1 ? tables[0] : stackTables(tables), last: last as Selection };
}

export function stackTables(tables: readonly Table[]): Table {
  const { names } = tables[0];
  return new Table(
    names.map((_, j) => concatenate(tables.map(({ columns }) => columns[j]))),
    names,
  );
}
