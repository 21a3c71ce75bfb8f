// A Gaussian is the convolution of two narrower ones. So cells spread their moments to an even grid by the first,
// and the grid gives each cell's polynomial by the second. A filter has eight numbers for each grid point in reach.
import { addLanes, at, F64s, getF64, getI32, getPair, getSplat, I32s, mulAdd, setF64 } from './shared/arrays';

/** Eight sums of products: `result` = Σᵢ factors[i] × (the eight numbers of row i). */
function combineRows(rows: F64s, factors: F64s, count: i32, result: F64s): void {
  let a = f64x2.splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (let i = 0, row = rows; i < count; i++, row += 64) {
    const factor = getSplat(factors, i);
    a = mulAdd(factor, v128.load(row), a);
    b = mulAdd(factor, v128.load(row, 16), b);
    c = mulAdd(factor, v128.load(row, 32), c);
    d = mulAdd(factor, v128.load(row, 48), d);
  }
  v128.store(result, a);
  v128.store(result, b, 16);
  v128.store(result, c, 32);
  v128.store(result, d, 48);
}

/** `combineRows` for `count` windows of `span` factors, which are `step` apart. Results are `stride` apart. */
export function filter(
  rows: F64s,
  factors: F64s,
  span: i32,
  step: i32,
  count: i32,
  results: F64s,
  stride: i32,
): void {
  for (let i = 0; i < count; i++) combineRows(rows, at(factors, i * step), span, at(results, i * stride));
}

/** Adds the eight moments of each of `count` cells, through a filter, to `span` grid points from `step` × its place. */
export function spreadMoments(
  rows: F64s,
  moments: F64s,
  span: i32,
  step: i32,
  count: i32,
  places: I32s,
  grid: F64s,
): void {
  for (let cell = 0; cell < count; cell++) {
    const a = getPair(moments, 8 * cell);
    const b = getPair(moments, 8 * cell + 2);
    const c = getPair(moments, 8 * cell + 4);
    const d = getPair(moments, 8 * cell + 6);
    const points = at(grid, step * getI32(places, cell));
    for (let i = 0, row = rows; i < span; i++, row += 64) {
      const low = mulAdd(b, v128.load(row, 16), f64x2.mul(a, v128.load(row)));
      const high = mulAdd(d, v128.load(row, 48), f64x2.mul(c, v128.load(row, 32)));
      setF64(points, i, getF64(points, i) + addLanes(f64x2.add(low, high)));
    }
  }
}
