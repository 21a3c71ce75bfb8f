// The rows of a scan in one table: all of them, or a sample.
import { concatenate } from '../core/arrays.ts';
import { sampleRows } from '../core/sample-rows.ts';
import { type Table, tableLike } from '../core/table.ts';
import type { Scan } from './scan.ts';
import type { Selection } from './select.ts';

/** Tables with the same columns, one below the other. */
export function stackTables(tables: readonly Table[]): Table {
  const [first] = tables;
  if (tables.length === 1) return first;
  const columns = first.names.map((_, j) => concatenate(tables.map((table) => table.columns[j])));
  return tableLike(first, columns, first.schema);
}

/** The chosen numbers of every row. */
export async function gatherScan(input: Scan): Promise<Table> {
  return stackTables(await input.fold<Table[]>(Array, (all, rows) => all.push(rows.data)));
}

/** What `take` gives of each batch's share of the rows that `sampleRows` would draw from the whole table. */
export async function sampleScan<Part>(
  input: Scan,
  most: number,
  seed: number | undefined,
  take: (batch: Selection, rows: Int32Array) => Part,
): Promise<Part[]> {
  if (Number.isNaN(input.rowCount)) await input.fold(Object, () => {});
  const drawn = sampleRows(input.rowCount - input.leftOut, most, seed);
  const parts: Part[] = [];
  let [next, start] = [0, 0];
  for await (const batch of input.batches()) {
    const from = next;
    while (drawn[next] < start + batch.rows.length) next++;
    parts.push(
      take(
        batch,
        drawn.subarray(from, next).map((row) => row - start),
      ),
    );
    start += batch.rows.length;
  }
  return parts;
}
