// A symmetric matrix as its values below the diagonal: row i has i of them, from `rowStart(i)` on.
import { ROWS_AT_ONCE, visitStrips } from '../gram/evaluator.ts';
import type { GramStrips } from '../gram/matrix.ts';
import { LANES } from '../gram/panels.ts';

export const rowStart = (row: number) => (row * (row - 1)) / 2;

export function toPairs(size: number, source: GramStrips): Float64Array {
  const pairs = new Float64Array(rowStart(size));
  source((strips, first) =>
    visitStrips(strips, first, Math.min(ROWS_AT_ONCE, size - first), (strip, top, lanes) => {
      for (let lane = 0; lane < lanes; lane++) {
        const start = rowStart(top + lane);
        for (let j = 0; j < top + lane; j++) pairs[start + j] = strip[j * LANES + lane];
      }
    }),
  );
  return pairs;
}

/** The pairs among some ascending rows. */
export function takePairs(pairs: Float64Array, rows: Int32Array): Float64Array {
  const taken = new Float64Array(rowStart(rows.length));
  for (let i = 0, k = 0; i < rows.length; i++) {
    const start = rowStart(rows[i]);
    for (let j = 0; j < i; j++) taken[k++] = pairs[start + rows[j]];
  }
  return taken;
}

/**
 * U-centres in place: with a diagonal of 0, every row of the matrix adds up to 0. Both unbiased statistics are
 * unchanged by it, and become plain sums.
 *
 * @see Székely and Rizzo
 */
export function uCentre(pairs: Float64Array, size: number): Float64Array {
  const sums = new Float64Array(size);
  for (let i = 0, k = 0; i < size; i++) {
    let own = 0;
    for (let j = 0; j < i; j++, k++) {
      own += pairs[k];
      sums[j] += pairs[k];
    }
    sums[i] = own;
  }
  const half = sums.reduce((a, b) => a + b) / (size - 1) / 2;
  const shifts = sums.map((sum) => (sum - half) / (size - 2));
  for (let i = 0, k = 0; i < size; i++) for (let j = 0; j < i; j++) pairs[k++] -= shifts[i] + shifts[j];
  return pairs;
}
