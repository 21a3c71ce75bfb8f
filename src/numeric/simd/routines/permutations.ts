// Sums over the pairs of rows, for many arrangements at once. `matrix` holds only the values below its diagonal.
import {
  addLanes,
  at,
  F64s,
  gatherPair,
  getF64,
  getI32,
  getPair,
  getSplat,
  I32s,
  mulAdd,
  setF64,
  setPair,
  U8s,
} from './shared/arrays';

/** Tables of this many bytes of columns, at 16 kB each, stay in the second-level cache. */
const TABLES: i32 = 16;

/**
 * For each subset of the 8 columns from `left` on, its sums in the 8 rows from `top` on, which `strip` holds. The
 * diagonal counts half.
 */
function tabulate(table: F64s, strip: F64s, diagonal: F64s, size: i32, top: i32, left: i32): void {
  for (let bit = 0; bit < 8; bit++) {
    const j = left + bit;
    const single = at(table, 8 << bit);
    for (let i = top; i < top + 8; i++) {
      let value: f64 = 0;
      if (i < size && j < i) value = getF64(strip, ((i * (i - 1) - top * (top - 1)) >> 1) + j);
      if (i < size && j === i) value = 0.5 * getF64(diagonal, i);
      setF64(single, i - top, value);
    }
    const a = getPair(single, 0);
    const b = getPair(single, 2);
    const c = getPair(single, 4);
    const d = getPair(single, 6);
    for (let k = 8; k < 8 << bit; k += 8) {
      setPair(single, k, f64x2.add(a, getPair(table, k)));
      setPair(single, k + 2, f64x2.add(b, getPair(table, k + 2)));
      setPair(single, k + 4, f64x2.add(c, getPair(table, k + 4)));
      setPair(single, k + 6, f64x2.add(d, getPair(table, k + 6)));
    }
  }
}

/** The lanes of a pair whose `bits` are set in `mask`. */
function chosen(pair: v128, mask: v128, bits: v128): v128 {
  return v128.and(pair, i32x4.eq(v128.and(mask, bits), bits));
}

/**
 * Adds to each of `count` subsets' sums its values in `strip`, the matrix's 8 rows of one `byte`. A subset is a bit
 * for each row. One look-up adds an 8 × 8 block (the method of four Russians). `tables` starts as zeros.
 */
export function addSubsetSums(
  sums: F64s,
  strip: F64s,
  diagonal: F64s,
  size: i32,
  byte: i32,
  subsets: U8s,
  count: i32,
  tables: F64s,
): void {
  const bytes = (size + 7) >> 3;
  for (let first = 0; first <= byte; first += TABLES) {
    const length = min(TABLES, byte + 1 - first);
    for (let t = 0; t < length; t++) {
      tabulate(at(tables, t << 11), strip, diagonal, size, byte << 3, (first + t) << 3);
    }
    for (let s = 0; s < count; s++) {
      const subset = subsets + s * bytes;
      const own: i32 = load<u8>(subset + byte);
      if (own === 0) continue;
      let a = f64x2.splat(0);
      let b = a;
      let c = a;
      let d = a;
      for (let t = 0; t < length; t++) {
        const entry = at(tables, (t << 11) + ((load<u8>(subset + first + t) as i32) << 3));
        a = f64x2.add(a, v128.load(entry));
        b = f64x2.add(b, v128.load(entry, 16));
        c = f64x2.add(c, v128.load(entry, 32));
        d = f64x2.add(d, v128.load(entry, 48));
      }
      const mask = i32x4.splat(own);
      const low = f64x2.add(chosen(a, mask, i32x4(1, 1, 2, 2)), chosen(b, mask, i32x4(4, 4, 8, 8)));
      const high = f64x2.add(
        chosen(c, mask, i32x4(16, 16, 32, 32)),
        chosen(d, mask, i32x4(64, 64, 128, 128)),
      );
      setF64(sums, s, getF64(sums, s) + addLanes(f64x2.add(low, high)));
    }
  }
}

/** Adds rows i and i + 1 to two lanes of `addQuadraticForms`, given their products with the rows before i. */
function addRowPair(sums: F64s, own: F64s, upper: v128, lower: v128, between: v128, diagonal: F64s): void {
  const x = getPair(own, 0);
  const y = getPair(own, 8);
  setPair(sums, 0, mulAdd(x, upper, mulAdd(y, mulAdd(x, between, lower), getPair(sums, 0))));
  const squares = mulAdd(f64x2.mul(x, x), getSplat(diagonal, 0), getPair(sums, 8));
  setPair(sums, 8, mulAdd(f64x2.mul(y, y), getSplat(diagonal, 1), squares));
}

/**
 * For 8 vectors x, whose values are interleaved, adds Σ over j < i of matrix[i, j] xᵢ xⱼ to the first 8 sums, and
 * Σ diagonal[i] xᵢ² to the next 8. `size` is even.
 */
export function addQuadraticForms(sums: F64s, matrix: F64s, diagonal: F64s, size: i32, vectors: F64s): void {
  for (let i = 0; i < size; i += 2) {
    const upper = at(matrix, (i * (i - 1)) >> 1);
    const lower = at(upper, i);
    let u0 = f64x2.splat(0);
    let u1 = u0;
    let u2 = u0;
    let u3 = u0;
    let l0 = u0;
    let l1 = u0;
    let l2 = u0;
    let l3 = u0;
    let x = vectors;
    for (let j = 0; j < i; j++, x += 64) {
      const u = getSplat(upper, j);
      const l = getSplat(lower, j);
      let pair = v128.load(x);
      u0 = mulAdd(u, pair, u0);
      l0 = mulAdd(l, pair, l0);
      pair = v128.load(x, 16);
      u1 = mulAdd(u, pair, u1);
      l1 = mulAdd(l, pair, l1);
      pair = v128.load(x, 32);
      u2 = mulAdd(u, pair, u2);
      l2 = mulAdd(l, pair, l2);
      pair = v128.load(x, 48);
      u3 = mulAdd(u, pair, u3);
      l3 = mulAdd(l, pair, l3);
    }
    const between = getSplat(lower, i);
    addRowPair(sums, x, u0, l0, between, at(diagonal, i));
    addRowPair(at(sums, 2), at(x, 2), u1, l1, between, at(diagonal, i));
    addRowPair(at(sums, 4), at(x, 4), u2, l2, between, at(diagonal, i));
    addRowPair(at(sums, 6), at(x, 6), u3, l3, between, at(diagonal, i));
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
