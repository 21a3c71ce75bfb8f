// A row lies at a grid node plus a fraction in [−½, ½], and is shared between that node and its two
// neighbours by the quadratic B-spline. A grid holds `width` channels at each node.
import { F64s, getPair, mulAdd, setPair } from './arrays';

export function addPair(array: F64s, index: i32, a: v128, b: v128): void {
  setPair(array, index, mulAdd(a, b, getPair(array, index)));
}

/** The weight of the node above, for fraction t. That of the node below is this less t. */
export function upperWeight(t: v128): v128 {
  return mulAdd(mulAdd(t, f64x2.splat(0.5), f64x2.splat(0.5)), t, f64x2.splat(0.125));
}

export function middleWeight(lower: v128, upper: v128): v128 {
  return f64x2.sub(f64x2.sub(f64x2.splat(1), upper), lower);
}

/** Two channels of the spline about `node`, an address. */
export function valueAt(node: F64s, width: i32, t: v128): v128 {
  const middle = getPair(node, 0);
  const fall = f64x2.sub(getPair(node, -width), middle);
  const bend = f64x2.add(f64x2.sub(getPair(node, width), middle), fall);
  return f64x2.sub(mulAdd(bend, upperWeight(t), middle), f64x2.mul(fall, t));
}

export function slopeAt(node: F64s, width: i32, t: v128): v128 {
  const middle = getPair(node, 0);
  const fall = f64x2.sub(getPair(node, -width), middle);
  const bend = f64x2.add(f64x2.sub(getPair(node, width), middle), fall);
  return f64x2.sub(f64x2.mul(bend, f64x2.add(t, f64x2.splat(0.5))), fall);
}

export function spread(node: F64s, width: i32, t: v128, mass: v128): void {
  const upper = upperWeight(t);
  const lower = f64x2.sub(upper, t);
  addPair(node, -width, lower, mass);
  addPair(node, 0, middleWeight(lower, upper), mass);
  addPair(node, width, upper, mass);
}
