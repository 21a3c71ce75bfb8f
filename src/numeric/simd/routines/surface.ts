import { F64s, getF64, getI32, getPair, I32s, mulAdd, setI32, setPair } from './shared/arrays';
import { exp } from './shared/exp';

// A value's "taps" are what it adds to consecutive nodes of an axis, from its first node on. A value whose
// taps would leave the nodes has the first node −1.

function firstNode(node: f64, last: i32): i32 {
  return node >= 0 && node <= (last as f64) ? (node as i32) : -1;
}

/** Four taps for each of an even number of values: the cubic Lagrange weights, which keep three moments. */
export function cubicTaps(
  values: F64s,
  count: i32,
  origin: f64,
  start: f64,
  perUnit: f64,
  nodes: i32,
  firsts: I32s,
  taps: F64s,
): void {
  const one = f64x2.splat(1);
  for (let i = 0; i < count; i += 2) {
    const offset = f64x2.sub(f64x2.sub(getPair(values, i), f64x2.splat(origin)), f64x2.splat(start));
    const position = f64x2.mul(offset, f64x2.splat(perUnit));
    const whole = f64x2.floor(position);
    setI32(firsts, i, firstNode(f64x2.extract_lane(whole, 0) - 1, nodes - 4));
    setI32(firsts, i + 1, firstNode(f64x2.extract_lane(whole, 1) - 1, nodes - 4));
    const t = f64x2.sub(position, whole);
    const s = f64x2.sub(one, t);
    const outer = f64x2.mul(f64x2.mul(t, s), f64x2.splat(-1.0 / 6));
    const inner = f64x2.mul(f64x2.mul(f64x2.add(one, t), f64x2.add(one, s)), f64x2.splat(0.5));
    const a = f64x2.mul(outer, f64x2.add(one, s));
    const b = f64x2.mul(inner, s);
    const c = f64x2.mul(inner, t);
    const d = f64x2.mul(outer, f64x2.add(one, t));
    setPair(taps, 4 * i, f64x2.shuffle(a, b, 0, 2));
    setPair(taps, 4 * i + 2, f64x2.shuffle(c, d, 0, 2));
    setPair(taps, 4 * i + 4, f64x2.shuffle(a, b, 1, 3));
    setPair(taps, 4 * i + 6, f64x2.shuffle(c, d, 1, 3));
  }
}

/** An even number `width` of taps for each value: e^(−u²/2) at the nearest nodes, `gap` bandwidths apart. */
export function gaussianTaps(
  values: F64s,
  count: i32,
  origin: f64,
  start: f64,
  perUnit: f64,
  nodes: i32,
  firsts: I32s,
  taps: F64s,
  width: i32,
  gap: f64,
): void {
  for (let i = 0; i < count; i++) {
    const position = (getF64(values, i) - origin - start) * perUnit;
    const first = floor(position) + 1 - (width >> 1);
    setI32(firsts, i, firstNode(first, nodes - width));
    for (let k = 0; k < width; k += 2) {
      const u = f64x2.mul(f64x2.add(f64x2.splat(first + k - position), f64x2(0, 1)), f64x2.splat(gap));
      // Held above e^−150, so that products of taps never turn into slow subnormal numbers.
      const power = f64x2.mul(f64x2.mul(u, u), f64x2.splat(-0.5));
      const least = f64x2.splat(-150);
      setPair(taps, i * width + k, v128.and(exp(f64x2.pmax(power, least)), f64x2.gt(power, least)));
    }
  }
}

/** Adds each point's weight × its x taps × its y taps to a plane whose rows are `stride` long. */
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
  for (let i = 0; i < count; i++) {
    const column = getI32(xFirsts, i);
    const row = getI32(yFirsts, i);
    if ((column | row) < 0) continue;
    const weight = f64x2.splat(getF64(weights, i));
    for (let k = 0; k < xWidth; k += 2) {
      const pair = f64x2.mul(getPair(xTaps, i * xWidth + k), weight);
      for (let j = 0, at = row * stride + column + k; j < yWidth; j += 2, at += 2 * stride) {
        const heights = getPair(yTaps, i * yWidth + j);
        setPair(plane, at, mulAdd(pair, f64x2.shuffle(heights, heights, 0, 0), getPair(plane, at)));
        setPair(
          plane,
          at + stride,
          mulAdd(pair, f64x2.shuffle(heights, heights, 1, 1), getPair(plane, at + stride)),
        );
      }
    }
  }
}

/** Writes the sum of `count` consecutive rows, each `width` long, times their factors. */
export function addRows(rows: F64s, width: i32, factors: F64s, count: i32, sum: F64s): void {
  memory.fill(sum, 0, (width as usize) << 3);
  for (let k = 0; k < count; k++) {
    const factor = f64x2.splat(getF64(factors, k));
    for (let i = 0; i < width; i += 2)
      setPair(sum, i, mulAdd(getPair(rows, k * width + i), factor, getPair(sum, i)));
  }
}
