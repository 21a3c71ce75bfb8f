// The loops over rows of src/pursuit/. A row lies at a grid node plus a fraction in [−½, ½], and is
// shared between that node and its two neighbours by the quadratic B-spline. A grid holds `width`
// channels at each node.
import {
  addLanes,
  at,
  F64s,
  getF64,
  getI32,
  getPair,
  getSplat,
  I32s,
  mulAdd,
  setF64,
  setPair,
} from './shared/arrays';

/** Adding this rounds to a whole number, and leaves that number in the low bits. */
const ROUNDER: f64 = 6755399441055744.0;

/** A row whose own class is this near to certain pulls on nothing. */
const SURE: f64 = 1e-5;

function oneAnd(array: F64s, index: i32): v128 {
  return f64x2.replace_lane(f64x2.splat(1), 1, getF64(array, index));
}

function addPair(array: F64s, index: i32, a: v128, b: v128): void {
  setPair(array, index, mulAdd(a, b, getPair(array, index)));
}

/** The weight of the node above, for fraction t. That of the node below is this less t. */
function upperWeight(t: v128): v128 {
  return mulAdd(mulAdd(t, f64x2.splat(0.5), f64x2.splat(0.5)), t, f64x2.splat(0.125));
}

function middleWeight(lower: v128, upper: v128): v128 {
  return f64x2.sub(f64x2.sub(f64x2.splat(1), upper), lower);
}

/** Two channels of the spline about `node`, an address. */
function valueAt(node: F64s, width: i32, t: v128): v128 {
  const middle = getPair(node, 0);
  const fall = f64x2.sub(getPair(node, -width), middle);
  const bend = f64x2.add(f64x2.sub(getPair(node, width), middle), fall);
  return f64x2.sub(mulAdd(bend, upperWeight(t), middle), f64x2.mul(fall, t));
}

function slopeAt(node: F64s, width: i32, t: v128): v128 {
  const middle = getPair(node, 0);
  const fall = f64x2.sub(getPair(node, -width), middle);
  const bend = f64x2.add(f64x2.sub(getPair(node, width), middle), fall);
  return f64x2.sub(f64x2.mul(bend, f64x2.add(t, f64x2.splat(0.5))), fall);
}

function spread(node: F64s, width: i32, t: v128, mass: v128): void {
  const upper = upperWeight(t);
  const lower = f64x2.sub(upper, t);
  addPair(node, -width, lower, mass);
  addPair(node, 0, middleWeight(lower, upper), mass);
  addPair(node, width, upper, mass);
}

/** Places values on a grid whose nodes are at (first + 0, 1, …, size − 1) / scale, clamping at its ends. */
export function locate(
  values: F64s,
  count: i32,
  scale: f64,
  first: f64,
  size: f64,
  nodes: I32s,
  fractions: F64s,
): void {
  for (let i = 0; i < count; i += 2) {
    const free = mulAdd(getPair(values, i), f64x2.splat(scale), f64x2.splat(-first));
    const place = f64x2.pmin(f64x2.splat(size - 2), f64x2.pmax(f64x2.splat(1), free));
    const rounded = f64x2.add(place, f64x2.splat(ROUNDER));
    v128.store64_lane(nodes + ((i as usize) << 2), i32x4.shuffle(rounded, rounded, 0, 2, 0, 2), 0);
    setPair(fractions, i, f64x2.sub(place, f64x2.sub(rounded, f64x2.splat(ROUNDER))));
  }
}

/** Adds each row to the first channel of a grid. */
export function addCounts(nodes: I32s, fractions: F64s, count: i32, grid: F64s, width: i32): void {
  for (let i = 0; i < count; i++) {
    const node = at(grid, getI32(nodes, i) * width);
    const t = getF64(fractions, i);
    const upper = (0.5 * t + 0.5) * t + 0.125;
    const lower = upper - t;
    setF64(node, -width, getF64(node, -width) + lower);
    setF64(node, 0, getF64(node, 0) + (1 - upper - lower));
    setF64(node, width, getF64(node, width) + upper);
  }
}

/** Adds 1 and each row's response to the two channels of a grid. */
export function addResponses(nodes: I32s, fractions: F64s, count: i32, responses: F64s, grid: F64s): void {
  for (let i = 0; i < count; i++) {
    spread(at(grid, 2 * getI32(nodes, i)), 2, getSplat(fractions, i), oneAnd(responses, i));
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
  for (let i = 0; i < count; i++) {
    const slope = slopeAt(at(grid, getI32(nodes, i) * width), width, getSplat(fractions, i));
    setF64(result, i, getF64(result, i) + scale * f64x2.extract_lane(slope, 0));
  }
}

/** The derivative of `addResponses`: adds it to each of `slopes`, and multiplies the sum by `scale`. */
export function addResponseSlopes(
  nodes: I32s,
  fractions: F64s,
  count: i32,
  responses: F64s,
  grid: F64s,
  scale: f64,
  slopes: F64s,
): void {
  for (let i = 0; i < count; i++) {
    const slope = slopeAt(at(grid, 2 * getI32(nodes, i)), 2, getSplat(fractions, i));
    setF64(slopes, i, scale * (getF64(slopes, i) + addLanes(f64x2.mul(slope, oneAnd(responses, i)))));
  }
}

/**
 * Half the sum of squares of (response − fit) / (1 − leverage), where `fits` holds those two channels.
 * Writes its derivatives by each row's place to `slopes`, and adds those by `fits` to `adjoint`.
 */
export function leaveOneOutLoss(
  nodes: I32s,
  fractions: F64s,
  count: i32,
  responses: F64s,
  fits: F64s,
  adjoint: F64s,
  slopes: F64s,
): f64 {
  let squares = 0.0;
  for (let i = 0; i < count; i++) {
    const node = 2 * getI32(nodes, i);
    const t = getSplat(fractions, i);
    const fit = valueAt(at(fits, node), 2, t);
    const inflation = 1 / (1 - f64x2.extract_lane(fit, 1));
    const error = (getF64(responses, i) - f64x2.extract_lane(fit, 0)) * inflation;
    const pull = f64x2.mul(f64x2.splat(error * inflation), f64x2.replace_lane(f64x2.splat(-1), 1, error));
    squares += error * error;
    setF64(slopes, i, addLanes(f64x2.mul(pull, slopeAt(at(fits, node), 2, t))));
    spread(at(adjoint, node), 2, t, pull);
  }
  return squares / 2;
}

/** Multiplies each row of `products` by the channels' values there, less `own`. `width` is even. */
export function multiplyDensities(
  nodes: I32s,
  fractions: F64s,
  count: i32,
  grid: F64s,
  width: i32,
  own: F64s,
  products: F64s,
): void {
  for (let i = 0; i < count; i++) {
    const node = at(grid, getI32(nodes, i) * width);
    const t = getSplat(fractions, i);
    const upper = upperWeight(t);
    const lower = f64x2.sub(upper, t);
    const middle = middleWeight(lower, upper);
    const row = at(products, i * width);
    for (let c = 0; c < width; c += 2) {
      const sides = mulAdd(getPair(node, c - width), lower, f64x2.mul(getPair(node, c + width), upper));
      const density = f64x2.sub(mulAdd(getPair(node, c), middle, sides), getPair(own, c));
      setPair(row, c, f64x2.mul(getPair(row, c), density));
    }
  }
}

/** Divides each row of `width` values, an even number, by its sum. */
export function normaliseRows(products: F64s, count: i32, width: i32): void {
  for (let i = 0; i < count; i++) {
    const row = at(products, i * width);
    let sums = f64x2.splat(0);
    for (let c = 0; c < width; c += 2) sums = f64x2.add(sums, getPair(row, c));
    const total = f64x2.splat(addLanes(sums));
    for (let c = 0; c < width; c += 2) setPair(row, c, f64x2.div(getPair(row, c), total));
  }
}

/**
 * The derivatives of Σ residual × log density, with the densities of `multiplyDensities`. Writes those by
 * each row's place, times `scale`, to `slopes`, and adds those by the grid to `adjoint`. `code` is the rows' class.
 */
export function pullDensities(
  nodes: I32s,
  fractions: F64s,
  count: i32,
  grid: F64s,
  width: i32,
  own: F64s,
  residuals: F64s,
  code: i32,
  adjoint: F64s,
  scale: f64,
  slopes: F64s,
): void {
  for (let i = 0; i < count; i++) {
    const row = at(residuals, i * width);
    setF64(slopes, i, 0);
    if (getF64(row, code) > -SURE) continue;
    const node = at(grid, getI32(nodes, i) * width);
    const target = node - grid + adjoint;
    const t = getSplat(fractions, i);
    const upper = upperWeight(t);
    const lower = f64x2.sub(upper, t);
    const middle = middleWeight(lower, upper);
    let falls = f64x2.splat(0);
    let rises = falls;
    for (let c = 0; c < width; c += 2) {
      const here = getPair(node, c);
      const fall = f64x2.sub(getPair(node, c - width), here);
      const rise = f64x2.sub(getPair(node, c + width), here);
      const density = mulAdd(fall, lower, mulAdd(rise, upper, f64x2.sub(here, getPair(own, c))));
      const pull = f64x2.div(getPair(row, c), density);
      falls = mulAdd(pull, fall, falls);
      rises = mulAdd(pull, rise, rises);
      addPair(target, c - width, lower, pull);
      addPair(target, c, middle, pull);
      addPair(target, c + width, upper, pull);
    }
    const fraction = getF64(fractions, i);
    setF64(slopes, i, scale * (addLanes(falls) * (fraction - 0.5) + addLanes(rises) * (fraction + 0.5)));
  }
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
