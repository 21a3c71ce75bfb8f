// An order of the rows and of the columns that follows from their values, so that no result depends on the input's.
import type { Table } from '../core/table.ts';
import { argsort } from '../numeric/sort.ts';

export interface CanonicalOrder {
  /** Those with the most distinct values come first. */
  columns: number[];
  /** In lexicographic order by those columns. */
  rows: Int32Array;
}

export function canonicalOrder({ columns, names }: Table): CanonicalOrder {
  const sorted = columns.map(argsort);
  const counts = sorted.map(({ values }) => countDistinct(values));
  const order = [...columns.keys()].sort(
    (a, b) =>
      counts[b] - counts[a] ||
      compareLists(sorted[a].values, sorted[b].values) ||
      (names[a] < names[b] ? -1 : 1),
  );
  const [first, ...rest] = order;
  const { values, order: firstOrder } = sorted[first];
  const rows = Int32Array.from(firstOrder);
  const compareRows = (a: number, b: number) => {
    for (const j of rest) if (columns[j][a] !== columns[j][b]) return columns[j][a] - columns[j][b];
    return 0;
  };
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    while (values[end] === values[start]) end++;
    if (end - start > 1) rows.subarray(start, end).sort(compareRows);
  }
  return { columns: order, rows };
}

/** Negative if `a` comes first in lexicographic order. */
export function compareLists(a: Float64Array, b: Float64Array): number {
  const j = a.findIndex((value, j) => value !== b[j]);
  return j < 0 ? 0 : a[j] - b[j];
}

function countDistinct(sorted: Float64Array): number {
  let count = 1;
  for (let i = 1; i < sorted.length; i++) if (sorted[i] > sorted[i - 1]) count++;
  return count;
}
