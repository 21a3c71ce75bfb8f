import { mix } from './random.ts';

/**
 * For each row, the index of the first row that equals it in every column: its own, if none comes before.
 * Cells may be numbers or labels, and `NaN` equals `NaN`. O(cells) time.
 */
export function firstEqualRows(columns: readonly ArrayLike<unknown>[]): Int32Array {
  const hashes = new Int32Array(columns[0]?.length ?? 0);
  for (const cells of columns) addToHashes(hashes, cells);
  const areEqual = (a: number, b: number) =>
    hashes[a] === hashes[b] &&
    columns.every((cells) => cells[a] === cells[b] || Object.is(cells[a], cells[b]));
  // An open-addressed table of first rows, at most half full.
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * hashes.length + 1))).fill(-1);
  const mask = slots.length - 1;
  return hashes.map((hash, row) => {
    let slot = hash & mask;
    while (slots[slot] >= 0 && !areEqual(slots[slot], row)) slot = (slot + 1) & mask;
    if (slots[slot] < 0) slots[slot] = row;
    return slots[slot];
  });
}

function addToHashes(hashes: Int32Array, cells: ArrayLike<unknown>): void {
  const number = new Float64Array(1);
  const words = new Int32Array(number.buffer);
  const codes = new Map<unknown, number>();
  for (let row = 0; row < hashes.length; row++) {
    const cell = cells[row];
    // Adding 0 makes −0 into 0. NaN has many bit patterns, so it is numbered like a label.
    if (typeof cell === 'number' && !Number.isNaN(cell)) number[0] = cell + 0;
    else number[0] = codes.get(cell) ?? codes.set(cell, codes.size).size - 1;
    hashes[row] = mix(mix(hashes[row] + words[0] + 1) ^ words[1]);
  }
}
