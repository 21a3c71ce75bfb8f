// Matrices are stored column by column. A stride is the number of values from one column to the next.
import { at, F64s, getF64, getPair, mulAdd, setF64, setPair } from './shared/arrays';

/** Terms summed before moving on, so that the operands of a tile stay in the first-level cache. */
const PRODUCT_DEPTH: i32 = 128;

/** Four rows by four columns of c += a b. Steps are in bytes. */
function productTile(c: F64s, cStep: usize, a: F64s, aStep: usize, b: F64s, bStep: usize, depth: i32): void {
  let c00 = v128.load(c);
  let c10 = v128.load(c, 16);
  let c01 = v128.load(c + cStep);
  let c11 = v128.load(c + cStep, 16);
  let c02 = v128.load(c + 2 * cStep);
  let c12 = v128.load(c + 2 * cStep, 16);
  let c03 = v128.load(c + 3 * cStep);
  let c13 = v128.load(c + 3 * cStep, 16);
  const end = at(b, depth);
  do {
    const upper = v128.load(a);
    const lower = v128.load(a, 16);
    let factor = v128.load64_splat(b);
    c00 = mulAdd(upper, factor, c00);
    c10 = mulAdd(lower, factor, c10);
    factor = v128.load64_splat(b + bStep);
    c01 = mulAdd(upper, factor, c01);
    c11 = mulAdd(lower, factor, c11);
    factor = v128.load64_splat(b + 2 * bStep);
    c02 = mulAdd(upper, factor, c02);
    c12 = mulAdd(lower, factor, c12);
    factor = v128.load64_splat(b + 3 * bStep);
    c03 = mulAdd(upper, factor, c03);
    c13 = mulAdd(lower, factor, c13);
    a += aStep;
    b += 8;
  } while (b < end);
  v128.store(c, c00);
  v128.store(c, c10, 16);
  v128.store(c + cStep, c01);
  v128.store(c + cStep, c11, 16);
  v128.store(c + 2 * cStep, c02);
  v128.store(c + 2 * cStep, c12, 16);
  v128.store(c + 3 * cStep, c03);
  v128.store(c + 3 * cStep, c13, 16);
}

/** One column of c += a b, for an even number of rows. */
function productColumn(c: F64s, a: F64s, aStride: i32, b: F64s, rows: i32, depth: i32): void {
  let k = 0;
  for (; k + 4 <= depth; k += 4) {
    const b0 = v128.load64_splat(at(b, k));
    const b1 = v128.load64_splat(at(b, k + 1));
    const b2 = v128.load64_splat(at(b, k + 2));
    const b3 = v128.load64_splat(at(b, k + 3));
    const a0 = at(a, k * aStride);
    const a1 = at(a0, aStride);
    const a2 = at(a1, aStride);
    const a3 = at(a2, aStride);
    for (let i = 0; i < rows; i += 2) {
      const half = mulAdd(getPair(a1, i), b1, mulAdd(getPair(a0, i), b0, getPair(c, i)));
      setPair(c, i, mulAdd(getPair(a3, i), b3, mulAdd(getPair(a2, i), b2, half)));
    }
  }
  for (; k < depth; k++) {
    const factor = v128.load64_splat(at(b, k));
    const column = at(a, k * aStride);
    for (let i = 0; i < rows; i += 2) setPair(c, i, mulAdd(getPair(column, i), factor, getPair(c, i)));
  }
}

/** c += a b. Every value adds its terms in order, so its bits do not depend on the shape of c. */
export function addProduct(
  c: F64s,
  cStride: i32,
  a: F64s,
  aStride: i32,
  b: F64s,
  bStride: i32,
  rows: i32,
  inner: i32,
  columns: i32,
): void {
  const tiledRows = rows & ~3;
  const tiledColumns = columns & ~3;
  for (let k = 0; k < inner; k += PRODUCT_DEPTH) {
    const depth = min(PRODUCT_DEPTH, inner - k);
    const left = at(a, k * aStride);
    for (let i = 0; i < tiledRows; i += 4) {
      for (let j = 0; j < tiledColumns; j += 4) {
        const right = at(b, j * bStride + k);
        productTile(at(c, j * cStride + i), 8 * cStride, at(left, i), 8 * aStride, right, 8 * bStride, depth);
      }
    }
    for (let j = 0; j < columns; j++) {
      const right = at(b, j * bStride + k);
      const target = at(c, j * cStride);
      if (j >= tiledColumns) productColumn(target, left, aStride, right, tiledRows, depth);
      for (let i = tiledRows; i < rows; i++) {
        let sum = getF64(target, i);
        for (let l = 0; l < depth; l++) sum += getF64(left, l * aStride + i) * getF64(right, l);
        setF64(target, i, sum);
      }
    }
  }
}

/** values ← (values − centre) × scale. It may overrun an odd count by one value. */
export function standardise(values: F64s, count: i32, centre: f64, scale: f64): void {
  for (let i = 0; i < count; i += 2) {
    setPair(values, i, f64x2.mul(f64x2.sub(getPair(values, i), f64x2.splat(centre)), f64x2.splat(scale)));
  }
}
