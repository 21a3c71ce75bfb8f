import { F64s, getF64, getI32, getSplat, I32s, setF64, setI32 } from './shared/arrays';

/** 2⁶⁴ over the golden ratio: multiplying by it spreads neighbouring keys over a hash table. */
const GOLDEN: u64 = ((0x9e3779b9 as u64) << 32) | 0x7f4a7c15;
/** Adding 1.5 × 2⁵² to a whole number leaves it in the low bits. */
const ROUNDER: f64 = 6755399441055744.0;
/** Adding a whole number to this leaves it in the low bits, and adding it to this over n leaves n times it. */
const TO_ADDRESS: f64 = 4503599627370496.0;

// `places` has, in every eight bytes, the address of a value's moments. That of NaN is just before the first cell's.

function addFour(moments: F64s, lower: v128, higher: v128): void {
  v128.store(moments, f64x2.add(v128.load(moments), lower));
  v128.store(moments, f64x2.add(v128.load(moments, 16), higher), 16);
}

/** Adds eight powers to a cell's moments, from the first two, and returns the last two. */
function addEight(moments: F64s, powers: v128, square: v128): v128 {
  const second = f64x2.mul(powers, square);
  const third = f64x2.mul(second, square);
  const fourth = f64x2.mul(third, square);
  addFour(moments, powers, second);
  addFour(moments + 32, third, fourth);
  return fourth;
}

/**
 * Finds the cell of each value, ⌊value / width⌋, and replaces the value with its offset from the cell's middle,
 * in widths. With a width of 0, each distinct value is the key of its own cell. Each cell has `orders` moments.
 * `slots` is a hash table of 2^slotBits entries, each a cell's number plus one. Returns the new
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
  moments: F64s,
  orders: i32,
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
    setI32(places, 2 * i, (moments as i32) + 8 * orders * cell);
  }
  return cellCount;
}

/**
 * Adds an even number of unweighted values to their cells' `orders` (4 or 8) moments, where every cell from the first
 * has a place, so that none is looked up. `grid` is one over the width and the first cell's key, then four spare places.
 */
export function addToCells(
  values: F64s,
  places: I32s,
  count: i32,
  grid: F64s,
  moments: F64s,
  orders: i32,
): void {
  setF64(grid, 2, (TO_ADDRESS + (moments as f64)) / (8 * orders));
  setF64(grid, 3, -1);
  setF64(grid, 4, 0.5);
  setF64(grid, 5, 1);
  const scale = getSplat(grid, 0);
  const first = getSplat(grid, 1);
  const base = getSplat(grid, 2);
  const before = getSplat(grid, 3);
  const half = getSplat(grid, 4);
  const one = getSplat(grid, 5);
  const end = (count as usize) << 3;
  for (let at: usize = 0; at < end; at += 16) {
    const position = f64x2.mul(v128.load(values + at), scale);
    const key = f64x2.floor(position);
    v128.store(values + at, f64x2.sub(f64x2.sub(position, key), half));
    v128.store(places + at, f64x2.add(f64x2.pmax(before, f64x2.sub(key, first)), base));
  }
  for (let at: usize = 0; orders === 4 && at < end; at += 16) {
    const offsets = v128.load(values + at);
    const squares = f64x2.mul(offsets, offsets);
    const cubes = f64x2.mul(squares, offsets);
    const cell = load<i32>(places + at);
    const other = load<i32>(places + at, 8);
    addFour(cell, f64x2.shuffle(one, offsets, 0, 2), f64x2.shuffle(squares, cubes, 0, 2));
    addFour(other, f64x2.shuffle(one, offsets, 1, 3), f64x2.shuffle(squares, cubes, 1, 3));
  }
  for (let at: usize = 0; orders === 8 && at < end; at += 8) {
    const offset = v128.load64_splat(values + at);
    addEight(load<i32>(places + at), f64x2.shuffle(one, offset, 0, 2), f64x2.mul(offset, offset));
  }
}

/**
 * Adds w aᵏ to the `orders` (8 or 16) moments of each offset's cell. This is a pass of its own so that every
 * address is known early: the processor would otherwise guess which additions depend on each other, and err.
 */
export function addMoments(offsets: F64s, weights: F64s, places: I32s, count: i32, orders: i32): void {
  for (let at: usize = 0, end = (count as usize) << 3; at < end; at += 8) {
    const offset = v128.load64_splat(offsets + at);
    const weight = v128.load64_splat(weights + at);
    const square = f64x2.mul(offset, offset);
    const moments = load<i32>(places + at);
    const last = addEight(moments, f64x2.shuffle(weight, f64x2.mul(weight, offset), 0, 2), square);
    if (orders > 8) addEight(moments + 64, f64x2.mul(last, square), square);
  }
}
