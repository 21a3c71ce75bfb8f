import { addLanes, F64s, getF64, getPair, getSplat, mulAdd, setF64, setPair } from './shared/arrays';

// Each routine takes a multiple of four values.

function countPresent(values: F64s, count: i32): i32 {
  let present = i64x2.splat(0);
  for (let i = 0; i < count; i += 2)
    present = i64x2.sub(present, f64x2.eq(getPair(values, i), getPair(values, i)));
  return (i64x2.extract_lane(present, 0) + i64x2.extract_lane(present, 1)) as i32;
}

function writeEnds(lows: v128, highs: v128, result: F64s): void {
  setF64(result, 0, min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1)));
  setF64(result, 1, max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1)));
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
  writeEnds(f64x2.pmin(lows, otherLows), f64x2.pmax(highs, otherHighs), result);
  setF64(result, 2, isNaN(addLanes(sums)) ? countPresent(values, count) : count);
}

/**
 * Writes the least and greatest of the values, and from index 3 on their sum and sum of squares about the first. In a
 * short block, that is never so far from the mean that much cancels. The sums are NaN if a value is.
 */
export function sumSquares(values: F64s, count: i32, result: F64s): void {
  const origin = getSplat(values, 0);
  let lows = origin;
  let highs = origin;
  let sums = f64x2.splat(0);
  let squares = sums;
  for (let at = values, end = values + ((count as usize) << 3); at < end; at += 32) {
    const pair = v128.load(at);
    const other = v128.load(at, 16);
    lows = f64x2.pmin(lows, f64x2.pmin(pair, other));
    highs = f64x2.pmax(highs, f64x2.pmax(pair, other));
    const first = f64x2.sub(pair, origin);
    const second = f64x2.sub(other, origin);
    sums = f64x2.add(sums, f64x2.add(first, second));
    squares = f64x2.add(squares, mulAdd(first, first, f64x2.mul(second, second)));
  }
  writeEnds(lows, highs, result);
  setF64(result, 3, addLanes(sums));
  setF64(result, 4, addLanes(squares));
}

/** Replaces each value with (x − least) × scale, and each NaN with the first of those results. */
export function rescale(values: F64s, count: i32, least: f64, scale: f64): void {
  let first = 0;
  while (first < count - 1 && isNaN(getF64(values, first))) first++;
  const filler = getSplat(values, first);
  for (let i = 0; i < count; i += 2) {
    const pair = v128.bitselect(getPair(values, i), filler, f64x2.eq(getPair(values, i), getPair(values, i)));
    setPair(values, i, f64x2.mul(f64x2.sub(pair, f64x2.splat(least)), f64x2.splat(scale)));
  }
}
