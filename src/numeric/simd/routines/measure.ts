import { addLanes, F64s, getF64, getPair, setF64 } from './shared/arrays';

/** The 32-bit finaliser of MurmurHash3, as `mix` in `core/random.ts`. */
function mix(value: u32): u32 {
  const first = (value ^ (value >> 16)) * 0x85ebca6b;
  const second = (first ^ (first >> 13)) * 0xc2b2ae35;
  return second ^ (second >> 16);
}

/**
 * Adds an even number of values, skipping NaN, to `totals`: their count, least, greatest and sum, a 1 if any has a
 * fraction, and until then the sum of their hashes.
 */
export function addMeasures(values: F64s, count: i32, totals: F64s): void {
  let lows = f64x2.splat(getF64(totals, 1));
  let highs = f64x2.splat(getF64(totals, 2));
  let sums = f64x2.splat(0);
  let present = sums;
  let fractions = sums;
  for (let i = 0; i < count; i += 2) {
    const pair = getPair(values, i);
    const known = f64x2.eq(pair, pair);
    lows = f64x2.pmin(lows, pair);
    highs = f64x2.pmax(highs, pair);
    sums = f64x2.add(sums, v128.and(pair, known));
    present = i64x2.sub(present, known);
    fractions = v128.or(fractions, f64x2.lt(f64x2.floor(pair), pair));
  }
  setF64(totals, 0, getF64(totals, 0) + f64(i64x2.extract_lane(present, 0) + i64x2.extract_lane(present, 1)));
  setF64(totals, 1, min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1)));
  setF64(totals, 2, max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1)));
  setF64(totals, 3, getF64(totals, 3) + addLanes(sums));
  if (v128.any_true(fractions)) setF64(totals, 4, 1);
  if (getF64(totals, 4) > 0) return;
  let hash = getF64(totals, 5) as i32;
  // NaN becomes 0, whose hash is 0.
  for (let i = 0; i < count; i++) hash += mix(getF64(values, i) as i64 as u32);
  setF64(totals, 5, hash);
}

/** Adds to the sum of hashes in `totals` those of so many whole numbers from `first` on. */
export function addSequence(first: f64, count: i32, totals: F64s): void {
  const start = first as i64 as u32;
  let hash = getF64(totals, 5) as i32;
  for (let i = 0; i < count; i++) hash += mix(start + i);
  setF64(totals, 5, hash);
}
