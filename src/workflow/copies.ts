// Rows that are copies of each other. One on each side of a split would be remembered, not predicted.
import { type Data, toColumns } from '../core/columns.ts';
import type { Label } from '../core/labels.ts';
import { createRandom, mix, sequence } from '../core/random.ts';
import { argsort } from '../numeric/sort.ts';

/** Fewer copies than this share of the rows cannot move a score by much. */
const NEGLIGIBLE = 0.01;
/** Columns of few values repeat rows by chance, as they will in new data. Copies are this many times commoner. */
const BEYOND_CHANCE = 10;

/**
 * A group for each distinct row of `data`, if over 1% of the rows repeat another, mostly in their `target` too,
 * and chance does not explain them. A row's group is the index of one of its copies.
 *
 * @example crossValidate(data, labels, { steps: ['svm'], groups: groupCopies(data, labels) })
 */
export function groupCopies(data: Data, target: ArrayLike<Label>): Int32Array | undefined {
  const [columns, [answers]] = [data, target].map((each) => toColumns(each).columns.map(hashesOf));
  const rowCount = columns[0]?.length ?? 0;
  const { groups, count } = groupRows(columns, rowCount);
  if (count <= NEGLIGIBLE * rowCount || count === rowCount - 1 || !answers) return undefined;
  // Rows that mostly differ in their targets are new measurements of one case, as flights are of one route.
  const whole = groupRows([groups, answers], rowCount).count;
  const random = createRandom(0);
  const shuffled = columns.map((column) => random.shuffle(column));
  return 2 * whole > count && count > BEYOND_CHANCE * (1 + groupRows(shuffled, rowCount).count)
    ? groups
    : undefined;
}

/** A whole number for each cell, which equal cells share. */
function hashesOf(cells: ArrayLike<unknown>): Int32Array {
  if (cells instanceof Float64Array) {
    const words = new Int32Array(cells.buffer, cells.byteOffset, 2 * cells.length);
    const hashes = new Int32Array(cells.length);
    for (let row = 0; row < hashes.length; row++) hashes[row] = mix(words[2 * row]) ^ words[2 * row + 1];
    return hashes;
  }
  const codes = new Map<unknown, number>();
  return sequence(cells.length).map((row) => {
    if (!codes.has(cells[row])) codes.set(cells[row], codes.size);
    return codes.get(cells[row]) as number;
  });
}

/** Rows are told apart by a hash of 52 bits. */
function groupRows(columns: Int32Array[], rowCount: number) {
  const [low, high] = [new Int32Array(rowCount), new Int32Array(rowCount)];
  for (const column of columns) {
    for (let row = 0; row < rowCount; row++) {
      low[row] = mix(low[row] ^ column[row]) + 1;
      high[row] = mix(high[row] + low[row]);
    }
  }
  const { values, order } = argsort(
    new Float64Array(rowCount).map((_, row) => (high[row] >> 12) * 2 ** 32 + low[row]),
  );
  const groups = sequence(rowCount);
  let count = 0;
  for (let i = 1; i < rowCount; i++) {
    if (values[i] !== values[i - 1]) continue;
    groups[order[i]] = groups[order[i - 1]];
    count++;
  }
  return { groups, count };
}
