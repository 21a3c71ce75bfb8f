// An order of the rows and of the columns that follows from their values, so that no result depends on the input's.
import type { Table } from '../core/table.ts';
import { extentOf } from '../numeric/moments.ts';
import { argsort, type Sorted } from '../numeric/sort.ts';
import { ROUNDING } from '../numeric/spatial-index.ts';

export interface CanonicalOrder {
  /** The widest come first. */
  columns: number[];
  /** In lexicographic order by those columns. */
  rows: Int32Array;
}

export function canonicalOrder({ columns, names }: Table): CanonicalOrder {
  const known: Sorted[] = [];
  const sorted = (j: number) => {
    known[j] ??= argsort(columns[j]);
    return known[j];
  };
  const widths = columns.map(extentOf).map(({ min, max }) => max / 2 - min / 2);
  const order = [...columns.keys()].sort((a, b) => {
    // Scaled columns are equal but for rounding, which does depend on the order of the rows.
    const tolerance = ROUNDING * Math.max(widths[a], widths[b]);
    if (Math.abs(widths[a] - widths[b]) > tolerance) return widths[b] - widths[a];
    return compareLists(sorted(a).values, sorted(b).values, tolerance) || (names[a] < names[b] ? -1 : 1);
  });
  const rest = order.slice(1).map((j) => columns[j]);
  const { values, order: rows } = sorted(order[0]);
  const compareRows = (a: number, b: number) => {
    for (const column of rest) if (column[a] !== column[b]) return column[a] - column[b];
    return 0;
  };
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    while (values[end] === values[start]) end++;
    if (end - start > 1) rows.subarray(start, end).sort(compareRows);
  }
  return { columns: order, rows };
}

/** Negative if `a` comes first in lexicographic order. */
export function compareLists(a: Float64Array, b: Float64Array, tolerance = 0): number {
  const j = a.findIndex((value, j) => Math.abs(value - b[j]) > tolerance);
  return j < 0 ? 0 : a[j] - b[j];
}
