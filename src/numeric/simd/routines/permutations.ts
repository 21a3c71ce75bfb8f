// Sums over the pairs of rows, for many arrangements at once: a row of the matrix serves them all while it
// is in the cache. Arrangement a has its `size` numbers from a × size on. `matrix` holds only the values below its diagonal.
import {
  addLanes,
  at,
  F64s,
  gatherPair,
  getF64,
  getI32,
  getPair,
  I32s,
  mulAdd,
  setF64,
} from './shared/arrays';

/**
 * Adds to each arrangement's sum the weighted values of row i at the earlier rows of its group. `members`
 * lists the rows group by group; `spans` has two numbers for each row, where those earlier rows start and
 * end in that list.
 */
export function addWithinGroups(
  sums: F64s,
  matrix: F64s,
  size: i32,
  members: I32s,
  spans: I32s,
  weights: F64s,
  count: i32,
): void {
  for (let i = 1; i < size; i++) {
    const row = at(matrix, (i * (i - 1)) >> 1);
    for (let a = 0; a < count; a++) {
      const place = i * count + a;
      const end = getI32(spans, 2 * place + 1);
      let k = getI32(spans, 2 * place);
      let first = f64x2.splat(0);
      let second = first;
      for (; k + 4 <= end; k += 4) {
        first = f64x2.add(first, gatherPair(row, members, k));
        second = f64x2.add(second, gatherPair(row, members, k + 2));
      }
      let sum = addLanes(f64x2.add(first, second));
      for (; k < end; k++) sum += getF64(row, getI32(members, k));
      setF64(sums, a, getF64(sums, a) + sum * getF64(weights, place));
    }
  }
}

/**
 * Adds to each arrangement's sum Σ over j < i of matrix[i, j] × other[sources[i], sources[j]]. `order` lists
 * the places in `sources` by their value, so that the row which is read out of order is one in the cache.
 */
export function addPaired(
  sums: F64s,
  matrix: F64s,
  other: F64s,
  size: i32,
  sources: I32s,
  order: I32s,
  count: i32,
): void {
  for (let k = 0; k < count; k++) {
    const place = getI32(order, k);
    const a = place / size;
    const i = place - a * size;
    const own = sources + 4 * a * size;
    const row = at(matrix, (i * (i - 1)) >> 1);
    const partner = at(other, getI32(own, i) * size);
    let first = f64x2.splat(0);
    let second = first;
    let j = 0;
    for (; j + 4 <= i; j += 4) {
      first = mulAdd(getPair(row, j), gatherPair(partner, own, j), first);
      second = mulAdd(getPair(row, j + 2), gatherPair(partner, own, j + 2), second);
    }
    let sum = addLanes(f64x2.add(first, second));
    for (; j < i; j++) sum += getF64(row, j) * getF64(partner, getI32(own, j));
    setF64(sums, a, getF64(sums, a) + sum);
  }
}
