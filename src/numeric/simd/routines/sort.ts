import { F64s, getF64, getI32, getPair, I32s, setF64, setI32 } from './shared/arrays';

/** Runs this short are left to the insertion sort that ends each level. */
const SHORT_RUN: i32 = 24;
/** Buckets in one level: few enough that the ends of all of them stay in the cache. */
const MOST_BUCKETS: i32 = 2048;
/** Levels that split by value. Deeper ones split by bit pattern, which bounds the depth for any data. */
const LINEAR_LEVELS: i32 = 3;

/** An integer that orders as the number does. */
function keyOf(value: f64): u64 {
  const bits = reinterpret<i64>(value + 0.0);
  return (bits ^ ((bits >> 63) | i64.MIN_VALUE)) as u64;
}

function bucketOf(value: f64, least: f64, scale: f64, shift: i32): i32 {
  if (shift < 0) return ((value - least) * scale) as i32;
  return ((keyOf(value) - keyOf(least)) >> (shift as u64)) as i32;
}

/** Stable insertion sort from one pair of arrays into another. */
function insert(values: F64s, order: I32s, toValues: F64s, toOrder: I32s, count: i32): void {
  for (let i = 0; i < count; i++) {
    const value = getF64(values, i);
    const index = getI32(order, i);
    let j = i;
    for (; j > 0 && getF64(toValues, j - 1) > value; j--) {
      setF64(toValues, j, getF64(toValues, j - 1));
      setI32(toOrder, j, getI32(toOrder, j - 1));
    }
    setF64(toValues, j, value);
    setI32(toOrder, j, index);
  }
}

function sortRun(
  values: F64s,
  order: I32s,
  spareValues: F64s,
  spareOrder: I32s,
  ends: I32s,
  count: i32,
  level: i32,
): void {
  let lows = f64x2.splat(getF64(values, count - 1));
  let highs = lows;
  for (let i = 0; i + 1 < count; i += 2) {
    lows = f64x2.pmin(lows, getPair(values, i));
    highs = f64x2.pmax(highs, getPair(values, i));
  }
  const least = min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1));
  const greatest = max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1));
  if (least === greatest) return;

  const bits = min(32 - clz(count), ctz(MOST_BUCKETS));
  const buckets = 1 << bits;
  const scale = ((buckets as f64) - 0.5) / (greatest - least);
  const linear = level < LINEAR_LEVELS && scale > 0 && isFinite(scale);
  const shift = linear ? -1 : max(0, 64 - (clz(keyOf(greatest) - keyOf(least)) as i32) - bits);

  memory.fill(ends, 0, (buckets as usize) << 2);
  for (let i = 0; i < count; i++) {
    const bucket = bucketOf(getF64(values, i), least, scale, shift);
    setI32(ends, bucket, getI32(ends, bucket) + 1);
  }
  let longest = 0;
  for (let bucket = 0, start = 0; bucket < buckets; bucket++) {
    const size = getI32(ends, bucket);
    setI32(ends, bucket, start);
    start += size;
    longest = max(longest, size);
  }
  for (let i = 0; i < count; i++) {
    const value = getF64(values, i);
    const bucket = bucketOf(value, least, scale, shift);
    const position = getI32(ends, bucket);
    setI32(ends, bucket, position + 1);
    setF64(spareValues, position, value);
    setI32(spareOrder, position, getI32(order, i));
  }
  for (let bucket = 0, start = 0; longest > SHORT_RUN && bucket < buckets; bucket++) {
    const end = getI32(ends, bucket);
    if (end - start > SHORT_RUN) {
      const offset = (start as usize) << 2;
      sortRun(
        spareValues + 2 * offset,
        spareOrder + offset,
        values + 2 * offset,
        order + offset,
        ends + ((buckets as usize) << 2),
        end - start,
        level + 1,
      );
    }
    start = end;
  }
  insert(spareValues, spareOrder, values, order, count);
}

/**
 * Sorts finite `values` in place, stably, and writes each one's original index to `order`. The spare
 * arrays are as long as the values; `ends` holds 2048 integers for each of 16 levels.
 */
export function sortWithOrder(
  values: F64s,
  order: I32s,
  spareValues: F64s,
  spareOrder: I32s,
  ends: I32s,
  count: i32,
): void {
  let sorted = true;
  for (let i = 0; i < count; i++) setI32(order, i, i);
  for (let i = 1; sorted && i < count; i++) sorted = getF64(values, i - 1) <= getF64(values, i);
  if (!sorted) sortRun(values, order, spareValues, spareOrder, ends, count, 0);
}
