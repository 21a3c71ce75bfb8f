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
  setI32,
  setPair,
} from './shared/arrays';

/** Adding this rounds to a whole number, and leaves that number in the low bits. */
const ROUNDER: f64 = 6755399441055744.0;

/** A class whose probability is this near to the truth pulls on nothing. */
const SURE: f64 = 1e-5;
/** A product of this many densities cannot underflow, so rows are rescaled only that often. */
const FACTORS_AT_ONCE: i32 = 20;

function oneAnd(array: F64s, index: i32): v128 {
  return f64x2.replace_lane(f64x2.splat(1), 1, getF64(array, index));
}

function twoValues(a: F64s, b: F64s): v128 {
  return v128.load64_lane(b, v128.load64_zero(a), 1);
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

/** Half the sum of squares of (response − fit) / (1 − leverage), where `fits` holds those two channels. */
export function leaveOneOutSquares(
  nodes: I32s,
  fractions: F64s,
  count: i32,
  responses: F64s,
  fits: F64s,
): f64 {
  let squares = 0.0;
  for (let i = 0; i < count; i++) {
    const fit = valueAt(at(fits, 2 * getI32(nodes, i)), 2, getSplat(fractions, i));
    const error = (getF64(responses, i) - f64x2.extract_lane(fit, 0)) / (1 - f64x2.extract_lane(fit, 1));
    squares += error * error;
  }
  return squares / 2;
}

/**
 * The same sum. Also writes its derivatives by each row's place to `slopes`, and adds those by `fits` to `adjoint`.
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
    const slope = slopeAt(at(fits, node), 2, t);
    const inflation = 1 / (1 - f64x2.extract_lane(fit, 1));
    const error = (getF64(responses, i) - f64x2.extract_lane(fit, 0)) * inflation;
    const pull = f64x2.mul(f64x2.splat(error * inflation), f64x2.replace_lane(f64x2.splat(-1), 1, error));
    squares += error * error;
    setF64(slopes, i, addLanes(f64x2.mul(pull, slope)));
    spread(at(adjoint, node), 2, t, pull);
  }
  return squares / 2;
}

function densityAt(node: F64s, width: i32, t: v128, own: v128): v128 {
  const upper = upperWeight(t);
  const lower = f64x2.sub(upper, t);
  const sides = mulAdd(getPair(node, -width), lower, f64x2.mul(getPair(node, width), upper));
  return f64x2.sub(mulAdd(getPair(node, 0), middleWeight(lower, upper), sides), own);
}

/** Spreads residual / density at `target`, and gives the slope of residual × log density. */
function pullPair(node: F64s, target: F64s, width: i32, t: v128, own: v128, residual: v128): v128 {
  const pull = f64x2.div(residual, f64x2.sub(valueAt(node, width, t), own));
  const slope = slopeAt(node, width, t);
  spread(target, width, t, pull);
  return f64x2.mul(pull, slope);
}

/**
 * Fills `row` with one row's probabilities: `priors` times the channels' values, less `own`, at each of its
 * `factors` places, which lie `stride` apart. `width` is even.
 */
function posterior(
  nodes: I32s,
  fractions: F64s,
  stride: i32,
  factors: i32,
  grid: F64s,
  width: i32,
  own: F64s,
  priors: F64s,
  row: F64s,
): void {
  let from = priors;
  for (let k = 0; k < factors; ) {
    const end = k + 1 + ((factors - k - 1) % FACTORS_AT_ONCE);
    if (width === 2) {
      // Two classes fit in a register.
      let product = getPair(from, 0);
      for (; k < end; k++) {
        const node = at(grid, 2 * getI32(nodes, k * stride));
        product = f64x2.mul(product, densityAt(node, 2, getSplat(fractions, k * stride), getPair(own, 0)));
      }
      setPair(row, 0, product);
    }
    for (; k < end; k++, from = row) {
      const node = at(grid, getI32(nodes, k * stride) * width);
      const t = getSplat(fractions, k * stride);
      for (let c = 0; c < width; c += 2) {
        setPair(row, c, f64x2.mul(getPair(from, c), densityAt(at(node, c), width, t, getPair(own, c))));
      }
    }
    from = row;
    let sums = f64x2.splat(0);
    for (let c = 0; c < width; c += 2) sums = f64x2.add(sums, getPair(row, c));
    const total = f64x2.splat(addLanes(sums));
    for (let c = 0; c < width; c += 2) setPair(row, c, f64x2.div(getPair(row, c), total));
  }
}

/** The `posterior` of each row, row by row. */
export function posteriors(
  nodes: I32s,
  fractions: F64s,
  count: i32,
  stride: i32,
  factors: i32,
  grid: F64s,
  width: i32,
  own: F64s,
  priors: F64s,
  result: F64s,
): void {
  for (let i = 0; i < count; i++) {
    const first = nodes + ((i as usize) << 2);
    posterior(first, at(fractions, i), stride, factors, grid, width, own, priors, at(result, i * width));
  }
}

/**
 * The derivatives of the log loss of some `posteriors`, whose rows are of class `code`. Writes those by each
 * place, times `scale`, to `slopes`, and adds those by the grid to `adjoint`. `rivals` is scratch.
 */
export function pullDensities(
  nodes: I32s,
  fractions: F64s,
  count: i32,
  stride: i32,
  factors: i32,
  grid: F64s,
  width: i32,
  own: F64s,
  probabilities: F64s,
  code: i32,
  rivals: I32s,
  adjoint: F64s,
  scale: f64,
  slopes: F64s,
): void {
  for (let i = 0; i < count; i++) {
    const row = at(probabilities, i * width);
    setF64(row, code, getF64(row, code) - 1);
    let rivalCount = 0;
    for (let c = 0; c < width; c += 2) {
      setI32(rivals, rivalCount, c);
      rivalCount += v128.any_true(f64x2.gt(f64x2.abs(getPair(row, c)), f64x2.splat(SURE))) as i32;
    }
    const end = i + factors * stride;
    if (width === 2 && rivalCount > 0) {
      const residual = getPair(row, 0);
      for (let place = i; place < end; place += stride) {
        const node = 2 * getI32(nodes, place);
        const t = getSplat(fractions, place);
        const slope = pullPair(at(grid, node), at(adjoint, node), 2, t, getPair(own, 0), residual);
        setF64(slopes, place, scale * addLanes(slope));
      }
      continue;
    }
    for (let place = i; place < end; place += stride) {
      const first = getI32(nodes, place) * width;
      const t = getSplat(fractions, place);
      let slope = f64x2.splat(0);
      for (let r = 0; r < rivalCount; r++) {
        const c = getI32(rivals, r);
        const node = first + c;
        slope = f64x2.add(
          slope,
          pullPair(at(grid, node), at(adjoint, node), width, t, getPair(own, c), getPair(row, c)),
        );
      }
      setF64(slopes, place, scale * addLanes(slope));
    }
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
