// Rows in groups, where each row has a code for its group.
import { firstEqualRows } from '../core/equal-rows.ts';
import type { Label } from '../core/labels.ts';

/** Numbers the distinct combinations of some columns' values from 0, in order of first appearance. */
export function groupCodes(...columns: ArrayLike<Label>[]): Int32Array {
  const codes = firstEqualRows(columns);
  for (let row = 0, count = 0; row < codes.length; row++)
    codes[row] = codes[row] === row ? count++ : codes[codes[row]];
  return codes;
}

/** The rows of each group, in order of first appearance. */
export function membersOf(codes: ArrayLike<Label>): number[][] {
  const members = new Map<Label, number[]>();
  for (let i = 0; i < codes.length; i++) if (!members.get(codes[i])?.push(i)) members.set(codes[i], [i]);
  return [...members.values()];
}

/** Whether these rows hold several values. */
export const varies = (values: ArrayLike<Label>, rows: number[]) =>
  rows.some((row) => values[row] !== values[rows[0]]);
