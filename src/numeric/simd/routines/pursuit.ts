// The binned kernel sums that every projection search runs on. `shared/b-spline.ts` says how a row is binned.
import { at, F64s, getF64, getI32, getPair, getSplat, I32s, mulAdd, setF64, setPair } from './shared/arrays';
import { addPair, middleWeight, slopeAt, upperWeight, valueAt } from './shared/b-spline';

/** Adding this rounds to a whole number, and leaves that number in the low bits. */
const ROUNDER: f64 = 6755399441055744.0;

function twoValues(a: F64s, b: F64s): v128 {
  return v128.load64_lane(b, v128.load64_zero(a), 1);
}

/**
 * Places values on a grid whose nodes are at (first + 0, 1, …, size − 1) / scale, clamping at its ends.
 * The nodes are numbered from `offset`.
 */
export function locate(
  values: F64s,
  count: i32,
  scale: f64,
  first: f64,
  size: f64,
  offset: i32,
  nodes: I32s,
  fractions: F64s,
): void {
  for (let i = 0; i < count; i += 2) {
    const free = mulAdd(getPair(values, i), f64x2.splat(scale), f64x2.splat(-first));
    const place = f64x2.pmin(f64x2.splat(size - 2), f64x2.pmax(f64x2.splat(1), free));
    const rounded = f64x2.add(place, f64x2.splat(ROUNDER));
    const numbers = i32x4.add(i32x4.shuffle(rounded, rounded, 0, 2, 0, 2), i32x4.splat(offset));
    v128.store64_lane(nodes + ((i as usize) << 2), numbers, 0);
    setPair(fractions, i, f64x2.sub(place, f64x2.sub(rounded, f64x2.splat(ROUNDER))));
  }
}

function second(pair: v128): v128 {
  return f64x2.shuffle(pair, pair, 1, 1);
}

/** Adds the first lane of each weight to a node and its neighbours, which are `step` bytes away. */
function addRow(node: F64s, step: usize, lower: v128, middle: v128, upper: v128): void {
  setF64(node - step, 0, getF64(node - step, 0) + f64x2.extract_lane(lower, 0));
  setF64(node, 0, getF64(node, 0) + f64x2.extract_lane(middle, 0));
  setF64(node + step, 0, getF64(node + step, 0) + f64x2.extract_lane(upper, 0));
}

/** Adds each row to the first channel of a grid. */
export function addCounts(nodes: I32s, fractions: F64s, count: i32, grid: F64s, width: i32): void {
  const step = (width as usize) << 3;
  for (let i = 0; i < count; i += 2) {
    const t = getPair(fractions, i);
    const upper = upperWeight(t);
    const lower = f64x2.sub(upper, t);
    const middle = middleWeight(lower, upper);
    addRow(grid + (getI32(nodes, i) as usize) * step, step, lower, middle, upper);
    if (i + 1 === count) break;
    addRow(grid + (getI32(nodes, i + 1) as usize) * step, step, second(lower), second(middle), second(upper));
  }
}

/** Adds `scale` times the first channel's value at each row to `result`. */
export function addValues(
  nodes: I32s,
  fractions: F64s,
  count: i32,
  grid: F64s,
  width: i32,
  scale: f64,
  result: F64s,
): void {
  for (let i = 0; i < count; i++) {
    const value = valueAt(at(grid, getI32(nodes, i) * width), width, getSplat(fractions, i));
    setF64(result, i, getF64(result, i) + scale * f64x2.extract_lane(value, 0));
  }
}

/** Adds `scale` times the first channel's slope at each row to `result`: the derivative of `addCounts`. */
export function addSlopes(
  nodes: I32s,
  fractions: F64s,
  count: i32,
  grid: F64s,
  width: i32,
  scale: f64,
  result: F64s,
): void {
  const step = (width as usize) << 3;
  let i = 0;
  for (; i + 1 < count; i += 2) {
    const a = grid + (getI32(nodes, i) as usize) * step;
    const b = grid + (getI32(nodes, i + 1) as usize) * step;
    const middle = twoValues(a, b);
    const fall = f64x2.sub(twoValues(a - step, b - step), middle);
    const bend = f64x2.add(f64x2.sub(twoValues(a + step, b + step), middle), fall);
    const slope = f64x2.sub(f64x2.mul(bend, f64x2.add(getPair(fractions, i), f64x2.splat(0.5))), fall);
    addPair(result, i, slope, f64x2.splat(scale));
  }
  if (i === count) return;
  const slope = slopeAt(at(grid, getI32(nodes, i) * width), width, getSplat(fractions, i));
  setF64(result, i, getF64(result, i) + scale * f64x2.extract_lane(slope, 0));
}

/**
 * Replaces each channel by its convolution with (1 + |j| × rate) × decay^|j|, in one sweep each way.
 * `width` is even, and `spare` is as long as the grid.
 */
export function convolve(grid: F64s, size: i32, width: i32, rate: f64, decay: f64, spare: F64s): void {
  const rates = f64x2.splat(rate);
  const decays = f64x2.splat(decay);
  for (let c = 0; c < width; c += 2) {
    let mass = f64x2.splat(0);
    let moment = mass;
    for (let i = c; i < size * width; i += width) {
      moment = f64x2.mul(f64x2.add(moment, mass), decays);
      mass = mulAdd(mass, decays, getPair(grid, i));
      setPair(spare, i, mulAdd(moment, rates, mass));
    }
    mass = moment = f64x2.splat(0);
    for (let i = (size - 1) * width + c; i >= 0; i -= width) {
      moment = f64x2.mul(f64x2.add(moment, mass), decays);
      const passed = f64x2.mul(mass, decays);
      mass = f64x2.add(passed, getPair(grid, i));
      setPair(grid, i, f64x2.add(getPair(spare, i), mulAdd(moment, rates, passed)));
    }
  }
}
