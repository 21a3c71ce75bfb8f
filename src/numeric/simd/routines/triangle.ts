// Products with half of a symmetric matrix, which is kept as strips: see machines/gram/triangle.ts.
import { addLanes, at, F64s, getF64, getSplat, mulAdd, setF64 } from './shared/arrays';

const LANES: i32 = 12;

/**
 * For a strip's columns `from` up to `to`: adds their sum, each times its value in `vector`, to the 12 `own` sums.
 * It also adds each one's product with the 12 `weights` to its sum in `out`. Memory is read only once.
 */
function addColumns(
  own: F64s,
  out: F64s,
  strip: F64s,
  vector: F64s,
  weights: F64s,
  from: i32,
  to: i32,
): void {
  let s0 = v128.load(own);
  let s1 = v128.load(own, 16);
  let s2 = v128.load(own, 32);
  let s3 = v128.load(own, 48);
  let s4 = v128.load(own, 64);
  let s5 = v128.load(own, 80);
  const w0 = v128.load(weights);
  const w1 = v128.load(weights, 16);
  const w2 = v128.load(weights, 32);
  const w3 = v128.load(weights, 48);
  const w4 = v128.load(weights, 64);
  const w5 = v128.load(weights, 80);
  for (let j = from, column = at(strip, from * LANES); j < to; j++, column += 8 * LANES) {
    const value = getSplat(vector, j);
    const a0 = v128.load(column);
    const a1 = v128.load(column, 16);
    const a2 = v128.load(column, 32);
    const a3 = v128.load(column, 48);
    const a4 = v128.load(column, 64);
    const a5 = v128.load(column, 80);
    s0 = mulAdd(a0, value, s0);
    s1 = mulAdd(a1, value, s1);
    s2 = mulAdd(a2, value, s2);
    s3 = mulAdd(a3, value, s3);
    s4 = mulAdd(a4, value, s4);
    s5 = mulAdd(a5, value, s5);
    const left = mulAdd(a2, w2, mulAdd(a1, w1, f64x2.mul(a0, w0)));
    const right = mulAdd(a5, w5, mulAdd(a4, w4, f64x2.mul(a3, w3)));
    setF64(out, j, getF64(out, j) + addLanes(f64x2.add(left, right)));
  }
  v128.store(own, s0);
  v128.store(own, s1, 16);
  v128.store(own, s2, 32);
  v128.store(own, s3, 48);
  v128.store(own, s4, 64);
  v128.store(own, s5, 80);
}

/**
 * Adds the part of a symmetric matrix times `vector` that comes from its rows `first` up to `end`, and from their
 * mirror image. Those rows are strips of 12 values for every column up to `end`. `zeros` are 12 of them.
 */
export function addStripProducts(
  out: F64s,
  strips: F64s,
  vector: F64s,
  zeros: F64s,
  first: i32,
  end: i32,
): void {
  for (let row = first; row < end; row += LANES, strips = at(strips, end * LANES)) {
    addColumns(at(out, row), out, strips, vector, at(vector, row), 0, first);
    // The square on the diagonal is kept whole, so it has no mirror image.
    addColumns(at(out, row), out, strips, vector, zeros, first, end);
  }
}
