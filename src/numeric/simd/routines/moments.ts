import { addLanes, F64s, getF64, getPair, getSplat, mulAdd, setF64 } from './shared/arrays';

// Each routine takes a multiple of four values.

function countPresent(values: F64s, count: i32): i32 {
  let present = i64x2.splat(0);
  for (let i = 0; i < count; i += 2)
    present = i64x2.sub(present, f64x2.eq(getPair(values, i), getPair(values, i)));
  return (i64x2.extract_lane(present, 0) + i64x2.extract_lane(present, 1)) as i32;
}

/** Writes the least and greatest of the values, and how many are not NaN. */
export function extent(values: F64s, count: i32, result: F64s): void {
  let lows = f64x2.splat(Infinity);
  let highs = f64x2.splat(-Infinity);
  let otherLows = lows;
  let otherHighs = highs;
  // A sum is the cheapest sign that there is no NaN to count.
  let sums = f64x2.splat(0);
  for (let at = values, end = values + ((count as usize) << 3); at < end; at += 32) {
    const pair = v128.load(at);
    const other = v128.load(at, 16);
    lows = f64x2.pmin(lows, pair);
    highs = f64x2.pmax(highs, pair);
    otherLows = f64x2.pmin(otherLows, other);
    otherHighs = f64x2.pmax(otherHighs, other);
    sums = f64x2.add(sums, f64x2.add(pair, other));
  }
  lows = f64x2.pmin(lows, otherLows);
  highs = f64x2.pmax(highs, otherHighs);
  setF64(result, 0, min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1)));
  setF64(result, 1, max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1)));
  setF64(result, 2, isNaN(addLanes(sums)) ? countPresent(values, count) : count);
}

/** (x − origin) × scale, or 0 for NaN. */
function deviations(pair: v128, origin: v128, scale: v128): v128 {
  return v128.and(f64x2.mul(f64x2.sub(pair, origin), scale), f64x2.eq(pair, pair));
}

/**
 * After `extent`, appends the mean of (x − least) × scale and the sum of squares about that mean. Sums are
 * taken about the first value, which in a short block is never so far from the mean that much cancels.
 */
export function spread(values: F64s, count: i32, scale: f64, result: F64s): void {
  let first = 0;
  while (first < count - 1 && isNaN(getF64(values, first))) first++;
  setF64(result, 3, scale);
  const origin = getSplat(values, first);
  const scales = getSplat(result, 3);
  let sums = f64x2.splat(0);
  let squares = sums;
  for (let i = 0; i < count; i += 4) {
    const pair = deviations(getPair(values, i), origin, scales);
    const other = deviations(getPair(values, i + 2), origin, scales);
    sums = f64x2.add(sums, f64x2.add(pair, other));
    squares = f64x2.add(squares, mulAdd(pair, pair, f64x2.mul(other, other)));
  }
  const mean = addLanes(sums) / getF64(result, 2);
  setF64(result, 3, (getF64(values, first) - getF64(result, 0)) * scale + mean);
  setF64(result, 4, max(0, addLanes(squares) - mean * addLanes(sums)));
}
