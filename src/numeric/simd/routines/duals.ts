// The inner loops of the support vector solvers: see machines/svm/dual.ts for the problem.
// A variable's kernel values are gathered from a cached row, through the row that the variable stands for.
import {
  addLanes,
  at,
  F64s,
  gatherPair,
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

/**
 * The variable whose fall gains most when paired with the rising one, by second-order selection, or −1.
 * `state` holds five arrays, `stride` apart: the gradient, the barriers to rising and to falling, the
 * diagonal, and room for the rising variable's kernel values. An odd count is padded with a barred variable.
 */
export function choosePartner(
  state: F64s,
  stride: i32,
  rows: I32s,
  count: i32,
  cache: F64s,
  offset: i32,
  rising: i32,
  leastCurvature: f64,
): i32 {
  const barriers = at(state, 2 * stride);
  const diagonal = at(state, 3 * stride);
  const kept = at(state, 4 * stride);
  const row = at(cache, offset);
  const top = v128.load64_splat(at(state, rising));
  const own = v128.load64_splat(at(diagonal, rising));
  const least = f64x2.splat(leastCurvature);
  let best = f64x2.splat(0);
  let chosen = -1;
  let k = -2;
  do {
    k += 2;
    const kernel = gatherPair(row, rows, k);
    setPair(kept, k, kernel);
    const slope = f64x2.sub(top, f64x2.add(getPair(state, k), getPair(barriers, k)));
    const square = f64x2.mul(slope, f64x2.abs(slope));
    const bend = f64x2.sub(f64x2.add(own, getPair(diagonal, k)), f64x2.add(kernel, kernel));
    const curvature = f64x2.pmax(bend, least);
    // Records are rare, so this spares nearly every division.
    if (!v128.any_true(f64x2.gt(square, f64x2.mul(best, curvature)))) continue;
    const gain = f64x2.div(square, curvature);
    const first = f64x2.extract_lane(gain, 0);
    const second = f64x2.extract_lane(gain, 1);
    chosen = second > first ? k + 1 : k;
    best = f64x2.splat(max(first, second));
  } while (k + 2 < count);
  return chosen;
}

/**
 * Moves the gradient by a step of the pair whose falling variable has the cached row at `offset`. Gives the
 * variable that is next to rise, or −1, and leaves the least gradient that can fall after the five arrays.
 */
export function takeStep(
  state: F64s,
  stride: i32,
  rows: I32s,
  count: i32,
  cache: F64s,
  offset: i32,
  step: f64,
): i32 {
  const riseBarriers = at(state, stride);
  const fallBarriers = at(state, 2 * stride);
  const kept = at(state, 4 * stride);
  const row = at(cache, offset);
  let top = f64x2.splat(-Infinity);
  let bottom = f64x2.splat(Infinity);
  let chosen = -1;
  setF64(state, 5 * stride, step);
  const steps = getSplat(state, 5 * stride);
  let k = -2;
  do {
    k += 2;
    const change = f64x2.sub(gatherPair(row, rows, k), getPair(kept, k));
    const gradient = mulAdd(change, steps, getPair(state, k));
    setPair(state, k, gradient);
    bottom = f64x2.pmin(bottom, f64x2.add(gradient, getPair(fallBarriers, k)));
    const rise = f64x2.sub(gradient, getPair(riseBarriers, k));
    if (!v128.any_true(f64x2.gt(rise, top))) continue;
    const first = f64x2.extract_lane(rise, 0);
    const second = f64x2.extract_lane(rise, 1);
    chosen = second > first ? k + 1 : k;
    top = f64x2.splat(max(first, second));
  } while (k + 2 < count);
  setF64(state, 5 * stride, min(f64x2.extract_lane(bottom, 0), f64x2.extract_lane(bottom, 1)));
  return chosen;
}

/** sums += factor × the values at `rows` of the cached row at `offset`. An odd count is padded. */
export function addGathered(sums: F64s, rows: I32s, count: i32, cache: F64s, offset: i32, factor: f64): void {
  const row = at(cache, offset);
  const factors = f64x2.splat(factor);
  const end = at(sums, count);
  do {
    v128.store(sums, mulAdd(gatherPair(row, rows, 0), factors, v128.load(sums)));
    sums += 16;
    rows += 8;
  } while (sums < end);
}

function dot(a: F64s, b: F64s, width: i32): f64 {
  let first = f64x2.splat(0);
  let second = first;
  for (let j = 0; j < width; j += 4) {
    first = mulAdd(getPair(a, j), getPair(b, j), first);
    second = mulAdd(getPair(a, j + 2), getPair(b, j + 2), second);
  }
  return addLanes(f64x2.add(first, second));
}

/** Writes a row times `scales` into `scaled`, and gives its dot product with the row. */
function scaleRow(scaled: F64s, row: F64s, scales: F64s, width: i32): f64 {
  for (let j = 0; j < width; j += 2) setPair(scaled, j, f64x2.mul(getPair(row, j), getPair(scales, j)));
  return dot(scaled, row, width);
}

/**
 * One sweep of coordinate ascent over the variables in `order`, for rows of features whose width is a
 * multiple of 4. A step moves each weight by its feature times its scale. `scales` is followed by room for a row.
 * Each variable is five numbers: its row, target, lower and upper bound, and value.
 * A variable pressed against its bound is dropped from `order`. Gives the number
 * left, and leaves the largest violation after the weights.
 */
export function sweepCoordinates(
  weights: F64s,
  features: F64s,
  width: i32,
  scales: F64s,
  variables: F64s,
  order: I32s,
  count: i32,
): i32 {
  const scaled = at(scales, width);
  let left = 0;
  let worst: f64 = 0;
  for (let k = 0; k < count; k++) {
    const variable = at(variables, 5 * getI32(order, k));
    const row = at(features, (getF64(variable, 0) as i32) * width);
    const gradient = getF64(variable, 1) - dot(row, weights, width);
    const value = getF64(variable, 4);
    if (value === getF64(variable, gradient < 0 ? 2 : 3)) continue;
    setI32(order, left++, getI32(order, k));
    const wanted = value + gradient / scaleRow(scaled, row, scales, width);
    const moved = min(max(wanted, getF64(variable, 2)), getF64(variable, 3));
    worst = max(worst, abs(gradient));
    setF64(variable, 4, moved);
    const step = f64x2.splat(moved - value);
    for (let j = 0; j < width; j += 2)
      setPair(weights, j, mulAdd(getPair(scaled, j), step, getPair(weights, j)));
  }
  setF64(weights, width, worst);
  return left;
}
