// Matrices are stored column by column. A stride is the number of values from one column to the next.
import { addLanes, at, F64s, getF64, getPair, mulAdd, setF64, setPair } from './shared/arrays';

/** Terms summed before moving on, so that the operands of a tile stay in the first-level cache. */
const PRODUCT_DEPTH: i32 = 128;
const CROSS_DEPTH: i32 = 512;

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

function addTo(c: F64s, index: i32, factor: f64, lanes: v128): void {
  setF64(c, index, getF64(c, index) + factor * addLanes(lanes));
}

/** Four rows by one or two columns of c += factor aᵀb, for an even depth. */
function crossTile(
  c: F64s,
  cStride: i32,
  a: F64s,
  aStride: i32,
  b: F64s,
  bStride: i32,
  depth: i32,
  wide: bool,
  factor: f64,
): void {
  let c00 = f64x2.splat(0);
  let c10 = c00;
  let c20 = c00;
  let c30 = c00;
  const aStep = (aStride as usize) << 3;
  const end = at(b, depth);
  if (wide) {
    let c01 = c00;
    let c11 = c00;
    let c21 = c00;
    let c31 = c00;
    for (; b < end; b += 16, a += 16) {
      const first = v128.load(b);
      const second = getPair(b, bStride);
      let pair = v128.load(a);
      c00 = mulAdd(pair, first, c00);
      c01 = mulAdd(pair, second, c01);
      pair = v128.load(a + aStep);
      c10 = mulAdd(pair, first, c10);
      c11 = mulAdd(pair, second, c11);
      pair = v128.load(a + 2 * aStep);
      c20 = mulAdd(pair, first, c20);
      c21 = mulAdd(pair, second, c21);
      pair = v128.load(a + 3 * aStep);
      c30 = mulAdd(pair, first, c30);
      c31 = mulAdd(pair, second, c31);
    }
    addTo(c, cStride, factor, c01);
    addTo(c, cStride + 1, factor, c11);
    addTo(c, cStride + 2, factor, c21);
    addTo(c, cStride + 3, factor, c31);
  }
  for (; b < end; b += 16, a += 16) {
    const first = v128.load(b);
    c00 = mulAdd(v128.load(a), first, c00);
    c10 = mulAdd(v128.load(a + aStep), first, c10);
    c20 = mulAdd(v128.load(a + 2 * aStep), first, c20);
    c30 = mulAdd(v128.load(a + 3 * aStep), first, c30);
  }
  addTo(c, 0, factor, c00);
  addTo(c, 1, factor, c10);
  addTo(c, 2, factor, c20);
  addTo(c, 3, factor, c30);
}

/** c += factor aᵀb: the dot products of the columns of a with those of b, each `length` long. */
export function addCross(
  c: F64s,
  cStride: i32,
  a: F64s,
  aStride: i32,
  b: F64s,
  bStride: i32,
  length: i32,
  aCount: i32,
  bCount: i32,
  factor: f64,
): void {
  const even = length & ~1;
  const tiled = aCount & ~3;
  // One column of b meets each value of a once, so there is nothing for blocks to keep in the cache.
  const most = bCount > 2 ? CROSS_DEPTH : even;
  for (let k = 0; k < even; k += most) {
    const depth = min(most, even - k);
    for (let i = 0; i < tiled; i += 4) {
      for (let j = 0; j < bCount; j += 2) {
        const right = at(b, j * bStride + k);
        const target = at(c, j * cStride + i);
        crossTile(
          target,
          cStride,
          at(a, i * aStride + k),
          aStride,
          right,
          bStride,
          depth,
          j + 1 < bCount,
          factor,
        );
      }
    }
    for (let i = tiled; i < aCount; i++) {
      for (let j = 0; j < bCount; j++) {
        const left = at(a, i * aStride + k);
        const right = at(b, j * bStride + k);
        let sum = f64x2.splat(0);
        for (let l = 0; l < depth; l += 2) sum = mulAdd(getPair(left, l), getPair(right, l), sum);
        addTo(c, j * cStride + i, factor, sum);
      }
    }
  }
  for (let j = 0; even < length && j < bCount; j++) {
    for (let i = 0; i < aCount; i++) {
      const last = getF64(a, i * aStride + even) * getF64(b, j * bStride + even);
      setF64(c, j * cStride + i, getF64(c, j * cStride + i) + factor * last);
    }
  }
}

/** values ← (values − centre) × scale. It may overrun an odd count by one value. */
export function standardise(values: F64s, count: i32, centre: f64, scale: f64): void {
  for (let i = 0; i < count; i += 2) {
    setPair(values, i, f64x2.mul(f64x2.sub(getPair(values, i), f64x2.splat(centre)), f64x2.splat(scale)));
  }
}

/**
 * Columns `from` to `to` of the upper triangular u with uᵀu = a, in place, given the columns before.
 * `from` is a multiple of 4. Returns 0 if a pivot is not positive.
 */
export function factorColumns(a: F64s, size: i32, from: i32, to: i32): i32 {
  for (let top = 0; top < to; top += 4) {
    const first = max(from, top);
    const height = min(4, to - top);
    addCross(
      at(a, first * size + top),
      size,
      at(a, top * size),
      size,
      at(a, first * size),
      size,
      top,
      height,
      to - first,
      -1,
    );
    for (let j = first; j < to; j++) {
      const column = at(a, j * size);
      for (let i = top; i < top + height && i <= j; i++) {
        const earlier = at(a, i * size);
        let rest = getF64(column, i);
        for (let k = top; k < i; k++) rest -= getF64(earlier, k) * getF64(column, k);
        if (i === j && !(rest > 0)) return 0;
        setF64(column, i, i === j ? sqrt(rest) : rest / getF64(earlier, i));
      }
    }
  }
  return 1;
}

/**
 * Rotates columns i and i + 1 of a matrix with an even number of rows, for i from `bottom` − 1 down to `top`.
 * `turns` has a sine and a cosine for each i.
 */
export function rotateColumns(matrix: F64s, rows: i32, turns: F64s, top: i32, bottom: i32): void {
  for (let i = bottom - 1; i >= top; i--) {
    const sine = v128.load64_splat(at(turns, 2 * i));
    const cosine = v128.load64_splat(at(turns, 2 * i + 1));
    const end = at(matrix, (i + 1) * rows);
    for (let first = at(matrix, i * rows), second = end; first < end; first += 16, second += 16) {
      const left = v128.load(first);
      const right = v128.load(second);
      v128.store(first, f64x2.sub(f64x2.mul(cosine, left), f64x2.mul(sine, right)));
      v128.store(second, mulAdd(sine, left, f64x2.mul(cosine, right)));
    }
  }
}
