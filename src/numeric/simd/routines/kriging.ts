// Matérn correlations and triangular solves. Points are three columns, `stride` apart, in units of the range.
// A panel holds eight vectors interleaved: entry i of vector k is at 8i + k.
import { at, F64s, getF64, getPair, getSplat, mulAdd, setF64, setPair } from './shared/arrays';
import { exp } from './shared/exp';

/** (c₀ + c₁t + c₂t²)e⁻ᵗ, where t is the length of (x, y, z) and c is `shape`. */
function matern(x: v128, y: v128, z: v128, shape: F64s): v128 {
  const t = f64x2.sqrt(mulAdd(x, x, mulAdd(y, y, f64x2.mul(z, z))));
  const polynomial = mulAdd(mulAdd(getSplat(shape, 2), t, getSplat(shape, 1)), t, getSplat(shape, 0));
  // Past e⁻²⁰⁰ a correlation is nothing, and products of smaller ones would be slow subnormal numbers.
  return v128.and(f64x2.mul(polynomial, exp(f64x2.neg(t))), f64x2.lt(t, f64x2.splat(200)));
}

/** The correlations of point `i` with two others, which are at `index` and `index + 1` of `others`. */
function withPair(points: F64s, stride: i32, i: i32, others: F64s, step: i32, index: i32, shape: F64s): v128 {
  return matern(
    f64x2.sub(getPair(others, index), getSplat(points, i)),
    f64x2.sub(getPair(others, step + index), getSplat(points, stride + i)),
    f64x2.sub(getPair(others, 2 * step + index), getSplat(points, 2 * stride + i)),
    shape,
  );
}

/** The upper triangle of the covariance matrix of `count` points, with `noise` added to its diagonal. */
export function fillCovariance(
  points: F64s,
  stride: i32,
  count: i32,
  noise: F64s,
  shape: F64s,
  matrix: F64s,
): void {
  for (let j = 0; j < count; j++) {
    const column = at(matrix, j * count);
    for (let i = 0; i < j; i += 2) setPair(column, i, withPair(points, stride, j, points, stride, i, shape));
    setF64(column, j, getF64(shape, 0) + getF64(noise, j));
  }
}

/** Fills a panel with the covariances between `count` points and eight queries, given as three rows of eight. */
export function fillPanel(
  points: F64s,
  stride: i32,
  count: i32,
  queries: F64s,
  shape: F64s,
  panel: F64s,
): void {
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < 8; k += 2)
      setPair(panel, 8 * i + k, withPair(points, stride, i, queries, 8, k, shape));
  }
}

/** Writes the eight dot products of a vector with those of a panel. */
export function dotPanel(vector: F64s, count: i32, panel: F64s, result: F64s, offset: i32): void {
  let a = f64x2.splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (const end = at(vector, count); vector < end; vector += 8, panel += 64) {
    const factor = v128.load64_splat(vector);
    a = mulAdd(v128.load(panel), factor, a);
    b = mulAdd(v128.load(panel, 16), factor, b);
    c = mulAdd(v128.load(panel, 32), factor, c);
    d = mulAdd(v128.load(panel, 48), factor, d);
  }
  setPair(result, offset, a);
  setPair(result, offset + 2, b);
  setPair(result, offset + 4, c);
  setPair(result, offset + 6, d);
}

/** Solves Uᵀx = panel in place, for an upper triangular U, and writes the squared length of each solution. */
export function solvePanel(factor: F64s, count: i32, panel: F64s, squares: F64s): void {
  for (let i = 0; i < count; i++) {
    const column = at(factor, i * count);
    dotPanel(column, i, panel, squares, 0);
    const inverse = f64x2.splat(1 / getF64(column, i));
    for (let k = 0; k < 8; k += 2)
      setPair(
        panel,
        8 * i + k,
        f64x2.mul(f64x2.sub(getPair(panel, 8 * i + k), getPair(squares, k)), inverse),
      );
  }
  for (let k = 0; k < 8; k += 2) {
    let sum = f64x2.splat(0);
    for (let i = 0; i < count; i++) sum = mulAdd(getPair(panel, 8 * i + k), getPair(panel, 8 * i + k), sum);
    setPair(squares, k, sum);
  }
}

/** Writes the dot products of each of `width` columns, `count` long, with a panel: eight for each column. */
export function crossPanel(columns: F64s, count: i32, width: i32, panel: F64s, result: F64s): void {
  for (let j = 0; j < width; j++) dotPanel(at(columns, j * count), count, panel, result, 8 * j);
}
