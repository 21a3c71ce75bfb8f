// Matrices are stored column by column. A stride is the number of values from one column to the next.
import { addLanes, at, F64s, getF64, getPair, mulAdd, setF64, setPair } from './shared/arrays';

/** Terms summed before moving on, so that the operands of a tile stay in the first-level cache. */
const CROSS_DEPTH: i32 = 512;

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

/** Solves uᵀu x = values in place, given the upper triangular u. */
export function solveFactored(u: F64s, size: i32, values: F64s): void {
  for (let j = 0; j < size; j++) {
    const column = at(u, j * size);
    let low = f64x2.splat(0);
    let high = low;
    let i = 0;
    for (; i + 4 <= j; i += 4) {
      low = mulAdd(getPair(column, i), getPair(values, i), low);
      high = mulAdd(getPair(column, i + 2), getPair(values, i + 2), high);
    }
    let rest = getF64(values, j) - addLanes(f64x2.add(low, high));
    for (; i < j; i++) rest -= getF64(column, i) * getF64(values, i);
    setF64(values, j, rest / getF64(column, j));
  }
  for (let j = size - 1; j >= 0; j--) {
    const column = at(u, j * size);
    const solved = getF64(values, j) / getF64(column, j);
    const factor = f64x2.splat(-solved);
    // For an odd j this runs over value j, which is set afterwards.
    for (let i = 0; i < j; i += 2) setPair(values, i, mulAdd(getPair(column, i), factor, getPair(values, i)));
    setF64(values, j, solved);
  }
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
