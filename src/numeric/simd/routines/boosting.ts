// The loops of boosted smoothers: see workflow/blend/boosting.ts. A column of `stride` values holds every row.
// A row's gradient and curvature (the loss's two derivatives, the first negated) are kept side by side as a pair.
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
  U8s,
} from './shared/arrays';
import { exp } from './shared/exp';

/** Stores the pairs of two neighbouring rows. */
function setPairs(pairs: F64s, row: i32, gradients: v128, curvatures: v128): void {
  setPair(pairs, 2 * row, v128.shuffle<f64>(gradients, curvatures, 0, 2));
  setPair(pairs, 2 * row + 2, v128.shuffle<f64>(gradients, curvatures, 1, 3));
}

/** The pairs of the squared error. */
export function squaredGradients(pairs: F64s, scores: F64s, targets: F64s, weights: F64s, stride: i32): void {
  for (let i = 0; i < stride; i += 2) {
    const weight = getPair(weights, i);
    setPairs(pairs, i, f64x2.mul(weight, f64x2.sub(getPair(targets, i), getPair(scores, i))), weight);
  }
}

/** The pairs of the log loss. One output is the log odds of two classes. `spare` holds a pair for each output. */
export function logGradients(
  pairs: F64s,
  scores: F64s,
  targets: F64s,
  weights: F64s,
  stride: i32,
  outputs: i32,
  spare: F64s,
): void {
  const one = f64x2.splat(1);
  for (let i = 0; i < stride; i += 2) {
    let total = outputs === 1 ? one : f64x2.splat(1e-300);
    for (let k = 0; k < outputs; k++) {
      const odds = exp(f64x2.pmin(getPair(scores, k * stride + i), f64x2.splat(700)));
      setPair(spare, 2 * k, odds);
      total = f64x2.add(total, odds);
    }
    const weight = getPair(weights, i);
    const inverse = f64x2.div(one, total);
    for (let k = 0; k < outputs; k++) {
      const share = f64x2.mul(getPair(spare, 2 * k), inverse);
      const gradient = f64x2.mul(weight, f64x2.sub(getPair(targets, k * stride + i), share));
      setPairs(pairs, k * stride + i, gradient, f64x2.mul(f64x2.mul(weight, share), f64x2.sub(one, share)));
    }
  }
}

/**
 * Lists each of `count` rows with probability `share`, by a linear congruential generator, and returns how many.
 * `places` gets each row's place in that list, or `count` if it is not there.
 */
export function drawRows(drawn: I32s, places: I32s, count: i32, share: f64, state: i32): i32 {
  const bar = (share * 16777216) as u32;
  let end = 0;
  for (let i = 0; i < count; i++) {
    state = state * 1664525 + 1013904223;
    const isDrawn = (state as u32) >>> 8 < bar;
    setI32(drawn, end, i);
    setI32(places, i, select<i32>(end, count, isDrawn));
    end += i32(isDrawn);
  }
  return end;
}

/**
 * One pair for each drawn row: the sum over the outputs of its pair times that output's pair of `mixture`.
 * Returns the sum of the squared gradients over the sum of the curvatures.
 */
export function mixPairs(
  mixed: F64s,
  pairs: F64s,
  stride: i32,
  mixture: F64s,
  outputs: i32,
  drawn: I32s,
  count: i32,
): f64 {
  let sums = f64x2.splat(0);
  for (let i = 0; i < count; i++) {
    const row = getI32(drawn, i);
    let pair = f64x2.splat(0);
    for (let k = 0; k < outputs; k++) {
      pair = mulAdd(getPair(pairs, 2 * (k * stride + row)), getPair(mixture, 2 * k), pair);
    }
    setPair(mixed, 2 * i, pair);
    sums = mulAdd(pair, f64x2.replace_lane(pair, 1, 1), sums);
  }
  return f64x2.extract_lane(sums, 0) / f64x2.extract_lane(sums, 1);
}

/** Adds a row's pair to its bin in its cell. */
function addRow(histogram: F64s, bins: U8s, binCount: i32, cells: U8s, row: usize, pair: v128): void {
  const place = at(histogram, 2 * ((load<u8>(cells + row) as i32) * binCount + load<u8>(bins + row)));
  v128.store(place, f64x2.add(v128.load(place), pair));
}

/** Adds the drawn rows to a histogram of `binCount` pairs for each cell. */
export function sumDrawn(
  histogram: F64s,
  bins: U8s,
  binCount: i32,
  cells: U8s,
  mixed: F64s,
  drawn: I32s,
  count: i32,
): void {
  for (let i = 0; i < count; i++)
    addRow(histogram, bins, binCount, cells, getI32(drawn, i), getPair(mixed, 2 * i));
}

/**
 * The same from the `rare` rows, which are all those outside the `commonest` bin. That bin gets what is left of
 * each cell's pair of `totals`. `mixed` has zeros at the place of rows that were not drawn.
 */
export function sumRare(
  histogram: F64s,
  bins: U8s,
  binCount: i32,
  cells: U8s,
  mixed: F64s,
  places: I32s,
  rare: I32s,
  count: i32,
  commonest: i32,
  totals: F64s,
  cellCount: i32,
): void {
  for (let i = 0; i < count; i++) {
    const row = getI32(rare, i);
    addRow(histogram, bins, binCount, cells, row, getPair(mixed, 2 * getI32(places, row)));
  }
  for (let cell = 0; cell < cellCount; cell++) {
    const own = at(histogram, 2 * cell * binCount);
    let rest = getPair(totals, 2 * cell);
    for (let bin = 0; bin < binCount; bin++) rest = f64x2.sub(rest, getPair(own, 2 * bin));
    setPair(own, 2 * commonest, rest);
  }
}

/**
 * For each bin but the last, what a cut after it in every cell gains: the rise in Σ gradient² / (curvature +
 * penalty). Returns the best bin, and leaves `histogram` all zeros.
 */
export function gainsOfCuts(gains: F64s, histogram: F64s, binCount: i32, cellCount: i32, penalty: f64): i32 {
  for (let bin = 0; bin < binCount; bin++) setF64(gains, bin, 0);
  const penalties = f64x2.splat(penalty);
  const zero = f64x2.splat(0);
  // Each lane has a cell. The first cut has only one, and the empty one after it gains 0.
  for (let cell = 0; cell < cellCount; cell += 2) {
    const first = at(histogram, 2 * cell * binCount);
    const second = at(first, 2 * binCount);
    let gradients = zero;
    let curvatures = zero;
    for (let bin = 0; bin < binCount; bin++) {
      const a = getPair(first, 2 * bin);
      const b = getPair(second, 2 * bin);
      gradients = f64x2.add(gradients, v128.shuffle<f64>(a, b, 0, 2));
      curvatures = f64x2.add(curvatures, v128.shuffle<f64>(a, b, 1, 3));
      setPair(first, 2 * bin, gradients);
      setPair(second, 2 * bin, curvatures);
    }
    for (let bin = 0; bin < binCount; bin++) {
      const below = getPair(first, 2 * bin);
      const above = f64x2.sub(gradients, below);
      const belowCurvature = f64x2.add(getPair(second, 2 * bin), penalties);
      const aboveCurvature = f64x2.add(f64x2.sub(curvatures, getPair(second, 2 * bin)), penalties);
      // The two sides' fractions over one denominator, since a division costs as much as all the rest.
      const numerator = mulAdd(
        f64x2.mul(below, below),
        aboveCurvature,
        f64x2.mul(f64x2.mul(above, above), belowCurvature),
      );
      const gain = addLanes(f64x2.div(numerator, f64x2.mul(belowCurvature, aboveCurvature)));
      setF64(gains, bin, getF64(gains, bin) + gain);
      setPair(first, 2 * bin, zero);
      setPair(second, 2 * bin, zero);
    }
  }
  let best = 0;
  for (let bin = 0; bin < binCount - 1; bin++) {
    setF64(gains, bin, getF64(gains, bin) - getF64(gains, binCount - 1));
    if (getF64(gains, bin) > getF64(gains, best)) best = bin;
  }
  return best;
}

/** Adds `bit` to the cell of each row whose bin is above `cut`. */
export function cutCells(cells: U8s, bins: U8s, stride: i32, cut: i32, bit: i32): void {
  for (let i: usize = 0; i < (stride as usize); i += 16) {
    const isAbove = i8x16.gt_u(v128.load(bins + i), i8x16.splat(cut as i8));
    v128.store(cells + i, v128.or(v128.load(cells + i), v128.and(isAbove, i8x16.splat(bit as i8))));
  }
}

/** Adds each row's pair to its cell's. */
export function sumCells(sums: F64s, cells: U8s, pairs: F64s, stride: i32): void {
  for (let i = 0; i < stride; i++) {
    const place = at(sums, 2 * (load<u8>(cells + i) as i32));
    v128.store(place, f64x2.add(v128.load(place), getPair(pairs, 2 * i)));
  }
}

/**
 * Adds to one output's scores the multiple of `change` that is `rate` times Newton's step, where `stiffness` is
 * the curvature of the penalty. Returns that multiple, and leaves `change` all zeros.
 */
export function advance(
  scores: F64s,
  change: F64s,
  pairs: F64s,
  stride: i32,
  stiffness: f64,
  rate: f64,
): f64 {
  let slopes = f64x2.splat(0);
  let curvatures = slopes;
  for (let i = 0; i < stride; i += 2) {
    const first = getPair(pairs, 2 * i);
    const second = getPair(pairs, 2 * i + 2);
    const value = getPair(change, i);
    slopes = mulAdd(v128.shuffle<f64>(first, second, 0, 2), value, slopes);
    curvatures = mulAdd(v128.shuffle<f64>(first, second, 1, 3), f64x2.mul(value, value), curvatures);
  }
  const multiple = (rate * addLanes(slopes)) / (addLanes(curvatures) + stiffness + 1e-300);
  for (let i = 0; i < stride; i += 2) {
    setPair(scores, i, mulAdd(getPair(change, i), f64x2.splat(multiple), getPair(scores, i)));
    setPair(change, i, f64x2.splat(0));
  }
  return multiple;
}

/** c₀ + c₁a + c₂b + c₃ab + c₄c + … + c₇abc. */
function trilinear(terms: F64s, a: v128, b: v128, c: v128): v128 {
  const first = mulAdd(v128.load64_splat(terms, 8), a, v128.load64_splat(terms));
  const low = mulAdd(mulAdd(v128.load64_splat(terms, 24), a, v128.load64_splat(terms, 16)), b, first);
  const third = mulAdd(v128.load64_splat(terms, 40), a, v128.load64_splat(terms, 32));
  return mulAdd(
    mulAdd(mulAdd(v128.load64_splat(terms, 56), a, v128.load64_splat(terms, 48)), b, third),
    c,
    low,
  );
}

/** The ramp's value, from 0 to 1, at two neighbouring rows. `ramps` has a start and a slope for each. */
function rampAt(data: F64s, stride: i32, columns: I32s, ramps: F64s, index: i32): v128 {
  const value = getPair(data, getI32(columns, index) * stride);
  const height = f64x2.mul(f64x2.sub(value, getSplat(ramps, 2 * index)), getSplat(ramps, 2 * index + 1));
  return f64x2.pmin(f64x2.pmax(height, f64x2.splat(0)), f64x2.splat(1));
}

/**
 * Adds `count` steps to the scores of `rows` rows. A step has from 1 to 6 ramps, and for each output a coefficient
 * for each product of some of them. Up to seven finite values past the last coefficient are read, and count for 0.
 */
export function addSteps(
  scores: F64s,
  data: F64s,
  stride: i32,
  rows: i32,
  outputs: i32,
  depths: I32s,
  columns: I32s,
  ramps: F64s,
  coefficients: F64s,
  count: i32,
): void {
  const zero = f64x2.splat(0);
  for (let step = 0; step < count; step++) {
    const depth = getI32(depths, step);
    for (let i = 0; i < rows; i += 2) {
      const row = at(data, i);
      const a = rampAt(row, stride, columns, ramps, 0);
      const b = depth > 1 ? rampAt(row, stride, columns, ramps, 1) : zero;
      const c = depth > 2 ? rampAt(row, stride, columns, ramps, 2) : zero;
      const d = depth > 3 ? rampAt(row, stride, columns, ramps, 3) : zero;
      const e = depth > 4 ? rampAt(row, stride, columns, ramps, 4) : zero;
      const f = depth > 5 ? rampAt(row, stride, columns, ramps, 5) : zero;
      for (let k = 0; k < outputs; k++) {
        const terms = at(coefficients, k << depth);
        let value = trilinear(terms, a, b, c);
        if (depth > 3) value = mulAdd(trilinear(terms + 64, a, b, c), d, value);
        if (depth > 4) {
          value = mulAdd(
            mulAdd(trilinear(terms + 192, a, b, c), d, trilinear(terms + 128, a, b, c)),
            e,
            value,
          );
        }
        if (depth > 5) {
          const low = mulAdd(trilinear(terms + 320, a, b, c), d, trilinear(terms + 256, a, b, c));
          const high = mulAdd(trilinear(terms + 448, a, b, c), d, trilinear(terms + 384, a, b, c));
          value = mulAdd(mulAdd(high, e, low), f, value);
        }
        setPair(scores, k * stride + i, f64x2.add(getPair(scores, k * stride + i), value));
      }
    }
    columns += 4 * depth;
    ramps = at(ramps, 2 * depth);
    coefficients = at(coefficients, outputs << depth);
  }
}
