import { F64s, getF64, getI32, getPair, getSplat, I32s, setF64, setI32, setPair } from './shared/arrays';

/** 2⁶⁴ over the golden ratio: multiplying by it spreads neighbouring keys over a hash table. */
const GOLDEN: u64 = ((0x9e3779b9 as u64) << 32) | 0x7f4a7c15;
/** Adding 1.5 × 2⁵² to a whole number leaves it in the low bits. */
const ROUNDER: f64 = 6755399441055744.0;

/** Adds eight powers to a cell's moments, and returns the two powers after them. */
function addEight(moments: F64s, at: i32, powers: v128, square: v128): v128 {
  const fourth = f64x2.mul(square, square);
  const second = f64x2.mul(powers, square);
  const third = f64x2.mul(powers, fourth);
  setPair(moments, at, f64x2.add(getPair(moments, at), powers));
  setPair(moments, at + 2, f64x2.add(getPair(moments, at + 2), second));
  setPair(moments, at + 4, f64x2.add(getPair(moments, at + 4), third));
  setPair(moments, at + 6, f64x2.add(getPair(moments, at + 6), f64x2.mul(second, fourth)));
  return f64x2.mul(third, fourth);
}

/**
 * Finds the cell of each value, ⌊value / width⌋, and replaces the value with its offset from the cell's middle,
 * in widths. With a width of 0, each distinct value is the key of its own cell. `places` gets each cell's number,
 * or −1 for NaN. `slots` is a hash table of 2^slotBits entries, each a cell's number plus one. Returns the new
 * number of cells, or −1 if that would pass `capacity`.
 */
export function findCells(
  values: F64s,
  places: I32s,
  count: i32,
  width: f64,
  slots: I32s,
  slotBits: i32,
  keys: F64s,
  cellCount: i32,
  capacity: i32,
): i32 {
  const exact = width === 0;
  const inverse = exact ? 0 : 1 / width;
  const shift = (64 - slotBits) as u64;
  for (let i = 0; i < count; i++) {
    const value = getF64(values, i);
    let cell = -1;
    if (!isNaN(value)) {
      const key = (exact ? value : floor(value * inverse)) + 0.0;
      const bits = reinterpret<u64>(key);
      let slot = (((exact ? bits ^ (bits >> 32) : reinterpret<u64>(key + ROUNDER)) * GOLDEN) >> shift) as i32;
      cell = getI32(slots, slot) - 1;
      while (cell >= 0 && reinterpret<u64>(getF64(keys, cell)) !== bits) {
        slot = (slot + 1) & ((1 << slotBits) - 1);
        cell = getI32(slots, slot) - 1;
      }
      if (cell < 0) {
        if (cellCount === capacity) return -1;
        cell = cellCount++;
        setI32(slots, slot, cellCount);
        setF64(keys, cell, key);
      }
      setF64(values, i, (value - key * width) * inverse - 0.5);
    }
    setI32(places, i, cell);
  }
  return cellCount;
}

/**
 * As `findCells`, where every cell from the first has a place, so that none is looked up. Takes an even number of
 * values. `grid` is the width, its inverse and the first cell's key.
 */
export function numberCells(values: F64s, places: I32s, count: i32, grid: F64s): void {
  const width = getSplat(grid, 0);
  const inverse = getSplat(grid, 1);
  const first = getSplat(grid, 2);
  for (let i = 0; i < count; i += 2) {
    const pair = getPair(values, i);
    const keys = f64x2.floor(f64x2.mul(pair, inverse));
    setPair(
      values,
      i,
      f64x2.sub(f64x2.mul(f64x2.sub(pair, f64x2.mul(keys, width)), inverse), f64x2(0.5, 0.5)),
    );
    const numbers = v128.or(f64x2.add(f64x2.sub(keys, first), f64x2(ROUNDER, ROUNDER)), f64x2.ne(pair, pair));
    v128.store64_lane(places + ((i as usize) << 2), i32x4.shuffle(numbers, numbers, 0, 2, 0, 2), 0);
  }
}

/**
 * Adds w aᵏ to the `orders` (8 or 16) moments of each offset's cell. This is a pass of its own so that every
 * address is known early: the processor would otherwise guess which additions depend on each other, and err.
 */
export function addMoments(
  offsets: F64s,
  weights: F64s,
  places: I32s,
  count: i32,
  orders: i32,
  moments: F64s,
): void {
  for (let i = 0; i < count; i++) {
    const at = getI32(places, i) * orders;
    if (at < 0) continue;
    const offset = getF64(offsets, i);
    const weight = getF64(weights, i);
    const square = f64x2.splat(offset * offset);
    const next = addEight(moments, at, f64x2.replace_lane(f64x2.splat(weight), 1, weight * offset), square);
    if (orders > 8) addEight(moments, at + 8, next, square);
  }
}
