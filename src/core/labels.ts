import { missingError, requireLength } from './checks.ts';
import { onlyColumn, toColumns } from './columns.ts';
import { cellError, KernelkitError, show } from './errors.ts';

/** The name of a class or a group. */
export type Label = string | number | boolean;

/** Labels as indices into their sorted distinct values. */
export interface EncodedLabels<L extends Label = Label> {
  classes: L[];
  /** The index in `classes` of each row's label. */
  codes: Int32Array;
  /** The number of rows in each class. */
  counts: Int32Array;
}

/** Numbers the distinct labels, in an order that does not depend on the order of the rows. */
export function encodeLabels<L extends Label>(
  labels: ArrayLike<L>,
  rowCount: number,
  name = 'labels',
): EncodedLabels<L> {
  const cells = onlyColumn(toColumns(labels), name) as ArrayLike<L>;
  requireLength(cells, rowCount, name);
  // Labels are numbered as they come, and then again in sorted order.
  const indices = new Map<L, number>();
  const codes = new Int32Array(rowCount);
  for (let row = 0; row < rowCount; row++) {
    const index = indices.get(cells[row]);
    codes[row] = index ?? indices.size;
    if (index === undefined) indices.set(checkLabel(cells[row], row, name), indices.size);
  }
  const classes = [...indices.keys()].sort(compareLabels);
  const ranks = new Int32Array(classes.length);
  for (const [rank, label] of classes.entries()) ranks[indices.get(label) as number] = rank;
  const counts = new Int32Array(classes.length);
  for (let row = 0; row < rowCount; row++) {
    codes[row] = ranks[codes[row]];
    counts[codes[row]]++;
  }
  return { classes, codes, counts };
}

/** Refuses labels that are all the same. */
export function requireTwoClasses({ classes }: EncodedLabels): void {
  if (classes.length >= 2) return;
  const found = classes.length === 0 ? 'there are no rows' : `every row is labelled ${show(classes[0])}`;
  throw new KernelkitError('insufficient-data', `This needs at least two classes, but ${found}.`);
}

function checkLabel<L>(label: L, row: number, name: string): L {
  if (label === null || label === undefined || Number.isNaN(label)) throw missingError(row, name);
  if (typeof label === 'string' || typeof label === 'boolean' || Number.isFinite(label)) return label;
  throw cellError(
    'invalid-data',
    row,
    name,
    `is ${show(label)}. A label is text, a finite number or a boolean.`,
  );
}

function compareLabels(a: Label, b: Label): number {
  if (typeof a !== typeof b) return typeof a < typeof b ? -1 : 1;
  return a < b ? -1 : 1;
}

/** The rows of the first class, then those of the second, and so on, each in ascending order. */
export function orderByClass({ codes, counts }: EncodedLabels): Int32Array {
  let end = 0;
  const next = counts.map((count) => {
    end += count;
    return end - count;
  });
  const order = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) order[next[codes[row]]++] = row;
  return order;
}

/** The rows of each class, in ascending order. */
export function rowsByClass(labels: EncodedLabels): Int32Array[] {
  const order = orderByClass(labels);
  let end = 0;
  return Array.from(labels.counts, (count) => {
    end += count;
    return order.subarray(end - count, end);
  });
}

/** Up to this many values are few enough to be categories: a rating scale's points, or the months of a year. */
export const FEW_VALUES = 12;

/** Whether some values, the missing aside, are few enough to be categories, and stand twice each on average. */
export function hasFewValues(values: ArrayLike<unknown>): boolean {
  const seen = new Set<unknown>();
  let present = 0;
  for (let row = 0; row < values.length && seen.size <= FEW_VALUES; row++) {
    if (values[row] === null || values[row] === undefined || Number.isNaN(values[row])) continue;
    seen.add(values[row]);
    present++;
  }
  return seen.size <= Math.min(FEW_VALUES, present / 2);
}
