import { addLanes, F64s, getF64, getI32, getPair, I32s, mulAdd, setF64, setI32 } from './shared/arrays';

/** 2⁶⁴ divided by the golden ratio, for Fibonacci hashing. */
const GOLDEN: u64 = ((0x9e3779b9 as u64) << 32) | 0x7f4a7c15;

/**
 * Counts points, each of an even `width`, in the bins of a grid: writes the count of each occupied bin and
 * gives how many there are. A bin's key is the dot product of its indices with `mixers`. `slots` is a
 * hash table of 2^bits entries, at least twice the number of points.
 */
export function countBins(
  points: F64s,
  count: i32,
  width: i32,
  perSide: f64,
  shifts: F64s,
  mixers: F64s,
  slots: I32s,
  bits: i32,
  keys: F64s,
  counts: I32s,
): i32 {
  memory.fill(slots, 0xff, 4 << bits);
  let occupied = 0;
  for (let i = 0; i < count; i++) {
    let sum = f64x2.splat(0);
    for (let j = 0; j < width; j += 2) {
      const indices = f64x2.floor(
        mulAdd(getPair(points, i * width + j), f64x2.splat(perSide), getPair(shifts, j)),
      );
      sum = mulAdd(indices, getPair(mixers, j), sum);
    }
    const key = addLanes(sum);
    let slot = ((reinterpret<u64>(key) * GOLDEN) >> ((64 - bits) as u64)) as i32;
    let bin = getI32(slots, slot);
    while (bin >= 0 && getF64(keys, bin) !== key) {
      slot = (slot + 1) & ((1 << bits) - 1);
      bin = getI32(slots, slot);
    }
    if (bin < 0) {
      setI32(slots, slot, occupied);
      setF64(keys, occupied, key);
      setI32(counts, occupied++, 1);
    } else {
      setI32(counts, bin, getI32(counts, bin) + 1);
    }
  }
  return occupied;
}
