// Rows that are copies of each other. One on each side of a split would be remembered, not predicted.
import { type Data, toColumns } from '../core/columns.ts';
import { firstEqualRows } from '../core/equal-rows.ts';
import { FEW_VALUES, type Label } from '../core/labels.ts';
import { createRandom } from '../core/random.ts';

/** Fewer copies than this share of the rows move a loss by less than that share, even if each is predicted exactly. */
const NEGLIGIBLE = 0.01;
/** Columns of few values repeat rows by chance, as they will in new data. Copies are an order of magnitude commoner. */
const BEYOND_CHANCE = 10;
/** A row that makes up this share of the table, half a usual fold, is a common case and will recur in new data. */
const COMMON_SHARE = 0.1;

/**
 * A group for each distinct row of `data`, if over 1% of the rows repeat another, mostly in their `target` too,
 * and chance does not explain them. A row's group is the index of the first of its copies.
 *
 * @example crossValidate(data, labels, { steps: ['svm'], groups: groupCopies(data, labels) })
 */
export function groupCopies(data: Data, target: ArrayLike<Label>): Int32Array | undefined {
  const { columns } = toColumns(data);
  const firsts = firstEqualRows(columns);
  const sizes = new Int32Array(firsts.length);
  for (const first of firsts) sizes[first]++;
  const common = Math.max(FEW_VALUES, COMMON_SHARE * firsts.length);
  const groups = firsts.map((first, row) => (sizes[first] > common ? row : first));
  const count = countRepeats(groups);
  if (count <= NEGLIGIBLE * groups.length) return undefined;
  // Rows that mostly differ in their targets are new measurements of one case, as flights are of one route.
  if (2 * countRepeats(firstEqualRows([groups, ...toColumns(target).columns])) <= count) return undefined;
  const random = createRandom(0);
  const byChance = countRepeats(firstEqualRows(columns.map((cells) => random.shuffle(Array.from(cells)))));
  return count > BEYOND_CHANCE * (1 + byChance) ? groups : undefined;
}

/** The number of rows that equal an earlier one. */
export function countRepeats(firsts: Int32Array): number {
  return firsts.reduce((count, first, row) => count + +(first !== row), 0);
}
