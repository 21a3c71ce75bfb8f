// The two sweeps of a poly-exponential sum. Lane 0 goes left to right and lane 1 right to left, so
// step i is at point i in one and at point size − 1 − i in the other. Each holds, about its position,
// mₖ = Σ w e^(−d) dᵏ/k! over the points that it has passed.
import { F64s, getF64, getPair, mulAdd, setF64, setPair } from './shared/arrays';
import { exp, smallExpm1 } from './shared/exp';

function bothEnds(array: F64s, size: i32, i: i32): v128 {
  return f64x2.replace_lane(f64x2.splat(getF64(array, i)), 1, getF64(array, size - 1 - i));
}

/**
 * Writes `orders + 1` pairs for each of `count` steps of length δ: whether the step is short, e^(−δ) (less 1
 * if it is short, so that a long run of short steps gathers no rounding bias), and e^(−δ) δᵏ/k! for k ≥ 1.
 */
export function stepWeights(
  x: F64s,
  size: i32,
  from: i32,
  count: i32,
  rate: f64,
  orders: i32,
  steps: F64s,
): void {
  let previous = bothEnds(x, size, max(from - 1, 0));
  for (let i = 0; i < count; i++) {
    const here = bothEnds(x, size, from + i);
    const delta = f64x2.pmin(
      f64x2.mul(f64x2.abs(f64x2.sub(here, previous)), f64x2.splat(rate)),
      f64x2.splat(1e4),
    );
    previous = here;
    const short = f64x2.lt(delta, f64x2.splat(0.34));
    let change = smallExpm1(f64x2.neg(delta));
    let weight = f64x2.add(change, f64x2.splat(1));
    if (!i64x2.all_true(short)) {
      weight = v128.bitselect(weight, exp(f64x2.neg(delta)), short);
      change = v128.bitselect(change, weight, short);
    }
    const at = 2 * i * (orders + 1);
    setPair(steps, at, short);
    setPair(steps, at + 2, change);
    for (let k = 1; k < orders; k++) {
      weight = f64x2.mul(weight, k === 1 ? delta : f64x2.div(delta, f64x2.splat(k)));
      setPair(steps, at + 2 + 2 * k, weight);
    }
  }
}

/**
 * Takes the steps, and writes the moments on arrival at each point, before its own weight is added.
 * `state` holds three pairs for each order: the moment, what rounding has dropped from it, and their sum.
 */
export function advance(
  steps: F64s,
  weights: F64s,
  size: i32,
  from: i32,
  count: i32,
  orders: i32,
  state: F64s,
  moments: F64s,
): void {
  for (let i = 0; i < count; i++) {
    const at = 2 * i * (orders + 1);
    const short = getPair(steps, at);
    const change = getPair(steps, at + 2);
    let arriving = bothEnds(weights, size, from + i);
    for (let k = 0; k < orders; k++) {
      const moment = getPair(state, 6 * k);
      const dropped = getPair(state, 6 * k + 2);
      const whole = f64x2.add(moment, dropped);
      setPair(state, 6 * k + 4, whole);
      let increment = v128.and(dropped, short);
      for (let j = 0; j < k; j++) {
        increment = mulAdd(getPair(state, 6 * j + 4), getPair(steps, at + 2 + 2 * (k - j)), increment);
      }
      increment = mulAdd(whole, change, increment);
      const base = v128.and(moment, short);
      const next = f64x2.add(base, increment);
      setPair(state, 6 * k, next);
      setPair(state, 6 * k + 2, f64x2.add(f64x2.sub(increment, f64x2.sub(next, base)), arriving));
      setPair(moments, 2 * (i * orders + k), next);
      arriving = f64x2.splat(0);
    }
  }
}

/** Adds a linear combination of each step's moments to the sum at each lane's point. */
export function readOut(
  moments: F64s,
  combination: F64s,
  size: i32,
  from: i32,
  count: i32,
  orders: i32,
  sums: F64s,
): void {
  for (let i = 0; i < count; i++) {
    let pair = f64x2.splat(0);
    for (let k = 0; k < orders; k++) {
      pair = mulAdd(getPair(moments, 2 * (i * orders + k)), getPair(combination, 2 * k), pair);
    }
    const left = from + i;
    const right = size - 1 - left;
    setF64(sums, left, getF64(sums, left) + f64x2.extract_lane(pair, 0));
    setF64(sums, right, getF64(sums, right) + f64x2.extract_lane(pair, 1));
  }
}
