import { createRandom } from '../../src/core/random.ts';

export const directDot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** Columns of standard normal values. */
export function normalColumns(rows, count, seed = 1) {
  const random = createRandom(seed);
  return Array.from({ length: count }, () => Float64Array.from({ length: rows }, random.normal));
}

/** The columns of a b. */
export function directProduct(a, b) {
  return b.map((weights) =>
    a[0].map((_, i) => a.reduce((sum, column, k) => sum + column[i] * weights[k], 0)),
  );
}

/** The columns of aᵀb. */
export function directCross(a, b) {
  return b.map((right) => Float64Array.from(a, (left) => directDot(left, right)));
}

export const joined = (columns) => Float64Array.from(columns.flatMap((column) => [...column]));
