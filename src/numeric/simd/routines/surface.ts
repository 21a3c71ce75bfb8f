import {
  at,
  F64s,
  getF64,
  getI32,
  getPair,
  getSplat,
  I32s,
  mulAdd,
  setF64,
  setI32,
  setPair,
} from './shared/arrays';
import { exp } from './shared/exp';

// A value's "taps" are what it adds to consecutive nodes of an axis, from its first node on. An `axis` is the
// origin, the start, the nodes in one unit and the number of nodes, then four spare places. Values beyond
// the nodes are moved to their ends, which must be out of every point's reach.

/** Four taps for each of an even number of values: the cubic Lagrange weights, which keep three moments. */
export function cubicTaps(values: F64s, count: i32, axis: F64s, firsts: I32s, taps: F64s): void {
  setF64(axis, 4, getF64(axis, 3) - 3);
  setF64(axis, 5, 1);
  setF64(axis, 6, -1.0 / 6);
  // Adding this to a small whole number leaves that number less one in the low bits.
  setF64(axis, 7, 4503599627370495.0);
  const origin = getSplat(axis, 0);
  const start = getSplat(axis, 1);
  const perUnit = getSplat(axis, 2);
  const last = getSplat(axis, 4);
  const one = getSplat(axis, 5);
  const sixth = getSplat(axis, 6);
  const toFirst = getSplat(axis, 7);
  for (let i = 0; i < count; i += 2) {
    const raw = f64x2.mul(f64x2.sub(f64x2.sub(getPair(values, i), origin), start), perUnit);
    const position = f64x2.pmax(one, f64x2.pmin(last, raw));
    const whole = f64x2.floor(position);
    const first = f64x2.add(whole, toFirst);
    v128.store64_lane(firsts + ((i as usize) << 2), i32x4.shuffle(first, first, 0, 2, 0, 2), 0);
    const t = f64x2.sub(position, whole);
    const s = f64x2.sub(one, t);
    const outer = f64x2.mul(f64x2.mul(t, s), sixth);
    const a = mulAdd(outer, s, outer);
    const d = mulAdd(outer, t, outer);
    // The inner two follow, since the taps add up to 1 and have the mean t.
    const c = f64x2.sub(f64x2.add(t, a), f64x2.add(d, d));
    const b = f64x2.sub(f64x2.add(s, d), f64x2.add(a, a));
    const to = taps + ((i as usize) << 5);
    v128.store(to, f64x2.shuffle(a, b, 0, 2));
    v128.store(to, f64x2.shuffle(c, d, 0, 2), 16);
    v128.store(to, f64x2.shuffle(a, b, 1, 3), 32);
    v128.store(to, f64x2.shuffle(c, d, 1, 3), 48);
  }
}

/** An even number `width` of taps for each value: e^(−u²/2) at the nearest nodes, `gap` bandwidths apart. */
export function gaussianTaps(
  values: F64s,
  count: i32,
  axis: F64s,
  firsts: I32s,
  taps: F64s,
  width: i32,
  gap: f64,
): void {
  const last = getF64(axis, 3) - width;
  for (let i = 0; i < count; i++) {
    const position = (getF64(values, i) - getF64(axis, 0) - getF64(axis, 1)) * getF64(axis, 2);
    const first = max(0, min(last, floor(position) + 1 - (width >> 1)));
    setI32(firsts, i, first as i32);
    for (let k = 0; k < width; k += 2) {
      const u = f64x2.mul(f64x2.add(f64x2.splat(first + k - position), f64x2(0, 1)), f64x2.splat(gap));
      // Held above e^−150, so that products of taps never turn into slow subnormal numbers.
      const power = f64x2.mul(f64x2.mul(u, u), f64x2.splat(-0.5));
      const least = f64x2.splat(-150);
      setPair(taps, i * width + k, v128.and(exp(f64x2.pmax(power, least)), f64x2.gt(power, least)));
    }
  }
}

function addToRow(row: usize, left: v128, right: v128, height: v128): void {
  const first = mulAdd(left, height, v128.load(row));
  const second = mulAdd(right, height, v128.load(row, 16));
  v128.store(row, first);
  v128.store(row, second, 16);
}

/**
 * Adds each point's weight × four of its x taps × four of its y taps to a plane whose rows are `stride` long.
 * A point has `xWidth` and `yWidth` taps in all.
 */
export function addPatches(
  plane: F64s,
  stride: i32,
  weights: F64s,
  count: i32,
  xFirsts: I32s,
  xTaps: F64s,
  xWidth: i32,
  yFirsts: I32s,
  yTaps: F64s,
  yWidth: i32,
): void {
  const rowBytes = (stride as usize) << 3;
  for (let i = 0; i < count; i++) {
    const corner = plane + (((getI32(yFirsts, i) * stride + getI32(xFirsts, i)) as usize) << 3);
    const weight = getSplat(weights, i);
    const left = f64x2.mul(v128.load(xTaps), weight);
    const right = f64x2.mul(v128.load(xTaps, 16), weight);
    const a = v128.load64_splat(yTaps);
    const b = v128.load64_splat(yTaps, 8);
    const c = v128.load64_splat(yTaps, 16);
    const d = v128.load64_splat(yTaps, 24);
    addToRow(corner, left, right, a);
    addToRow(corner + rowBytes, left, right, b);
    addToRow(corner + 2 * rowBytes, left, right, c);
    addToRow(corner + 3 * rowBytes, left, right, d);
    xTaps += (xWidth as usize) << 3;
    yTaps += (yWidth as usize) << 3;
  }
}

/** For linear binning: replaces each of an even number of values with its way from its node to the next, 0 to 1. */
export function linearTaps(values: F64s, count: i32, axis: F64s, firsts: I32s): void {
  setF64(axis, 4, getF64(axis, 3) - 2);
  // Adding this to a small whole number leaves that number in the low bits.
  setF64(axis, 7, 4503599627370496.0);
  const origin = getSplat(axis, 0);
  const start = getSplat(axis, 1);
  const perUnit = getSplat(axis, 2);
  const last = getSplat(axis, 4);
  const zero = getSplat(axis, 5);
  const toFirst = getSplat(axis, 7);
  for (let i = 0; i < count; i += 2) {
    const raw = f64x2.mul(f64x2.sub(f64x2.sub(getPair(values, i), origin), start), perUnit);
    const position = f64x2.pmax(zero, f64x2.pmin(last, raw));
    const whole = f64x2.floor(position);
    const first = f64x2.add(whole, toFirst);
    v128.store64_lane(firsts + ((i as usize) << 2), i32x4.shuffle(first, first, 0, 2, 0, 2), 0);
    setPair(values, i, f64x2.sub(position, whole));
  }
}

function addToColumn(corner: usize, rowBytes: usize, pair: v128, up: v128): void {
  const upper = f64x2.mul(pair, up);
  v128.store(corner, f64x2.add(v128.load(corner), f64x2.sub(pair, upper)));
  v128.store(corner + rowBytes, f64x2.add(v128.load(corner + rowBytes), upper));
}

/** After `linearTaps`, shares the weight of each of an even number of points among the four nodes around it. */
export function addCorners(
  plane: F64s,
  stride: i32,
  weights: F64s,
  count: i32,
  xFirsts: I32s,
  xs: F64s,
  yFirsts: I32s,
  ys: F64s,
): void {
  const rowBytes = (stride as usize) << 3;
  for (let i = 0; i < count; i += 2) {
    const weight = getPair(weights, i);
    const right = f64x2.mul(getPair(xs, i), weight);
    const left = f64x2.sub(weight, right);
    const first = at(plane, getI32(yFirsts, i) * stride + getI32(xFirsts, i));
    const second = at(plane, getI32(yFirsts, i + 1) * stride + getI32(xFirsts, i + 1));
    addToColumn(first, rowBytes, f64x2.shuffle(left, right, 0, 2), getSplat(ys, i));
    addToColumn(second, rowBytes, f64x2.shuffle(left, right, 1, 3), getSplat(ys, i + 1));
  }
}

/** Writes a pair to two places of a column, as far as the column has `room`. */
function setDown(column: F64s, rowBytes: usize, pair: v128, room: i32): void {
  if (room > 0) v128.store64_lane(column, pair, 0);
  if (room > 1) v128.store64_lane(column + rowBytes, pair, 1);
}

/**
 * Adds up `count` consecutive rows, each `width` long, times their factors, and writes the sum down a column of
 * an array whose rows are `stride` long. Reads up to seven numbers past the last row.
 */
export function addRows(
  rows: F64s,
  firstRow: i32,
  width: i32,
  factors: F64s,
  count: i32,
  result: F64s,
  column: i32,
  stride: i32,
): void {
  const down = (stride as usize) << 3;
  for (let i = 0; i < width; i += 8) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let k = 0, from = at(rows, firstRow * width + i); k < count; k++, from = at(from, width)) {
      const factor = getSplat(factors, k);
      a = mulAdd(v128.load(from), factor, a);
      b = mulAdd(v128.load(from, 16), factor, b);
      c = mulAdd(v128.load(from, 32), factor, c);
      d = mulAdd(v128.load(from, 48), factor, d);
    }
    const to = at(result, i * stride + column);
    setDown(to, down, a, width - i);
    setDown(to + 2 * down, down, b, width - i - 2);
    setDown(to + 4 * down, down, c, width - i - 4);
    setDown(to + 6 * down, down, d, width - i - 6);
  }
}
