// Columns on their way into Arrow and Parquet.
import { F64s, getF64, getI32, I32s, setI32, U8s } from './shared/arrays';
import { byteAt } from './shared/ascii';

/** Writes a 1 for each NaN and a 0 for each other value. */
export function findGaps(values: F64s, count: i32, gaps: U8s): void {
  for (let row = 0; row < count; row++) store<u8>(gaps + row, i32(isNaN(getF64(values, row))));
}

/** Sets a bit for each byte that is zero, the first in the lowest place, and gives the number of such bytes. */
export function packZeros(bytes: U8s, count: i32, bits: U8s): i32 {
  let zeros = 0;
  for (let i = 0; i < count; i += 16) {
    const mask =
      i8x16.bitmask(i8x16.eq(v128.load(bytes + i), i8x16.splat(0))) & ((1 << min(count - i, 16)) - 1);
    store<u16>(bits + (i >> 3), mask);
    zeros += popcnt(mask);
  }
  return zeros;
}

/** Copies the values, of `size` bytes each and at most 8, of the rows that are no gaps. Gives the number of bytes. */
export function dropGaps(values: U8s, size: i32, gaps: U8s, count: i32, kept: U8s): i32 {
  let at = kept;
  for (let row = 0; row < count; row++) {
    store<u64>(at, load<u64>(values + size * row));
    at += size & (byteAt(gaps + row) - 1);
  }
  return (at - kept) as i32;
}

/** Up to eight bytes from here, as far as the end. */
function wordAt(at: usize, end: usize): u64 {
  return end - at >= 8 ? load<u64>(at) : load<u64>(at) & (((1 as u64) << (8 * (end - at))) - 1);
}

function startOf(bytes: U8s, offsets: I32s, size: i32, row: i32): usize {
  return bytes + (size ? size * row : getI32(offsets, row));
}

/**
 * Numbers the distinct values among rows `from` to `to`, after the `known` ones, and gives how many there then are. A
 * value has `size` bytes or, if that is 0, lies between two `offsets`. `firsts` takes the first row of each, and
 * `places` each row's number. `table` is a hash table of 2^`bits` zeros, with linear probing, for each number plus 1.
 */
export function numberValues(
  bytes: U8s,
  offsets: I32s,
  size: i32,
  from: i32,
  to: i32,
  known: i32,
  table: I32s,
  bits: i32,
  firsts: I32s,
  places: I32s,
): i32 {
  // 2^64 divided by the golden ratio (Knuth's multiplicative hashing).
  const factor = ((0x9e3779b9 as u64) << 32) | 0x7f4a7c15;
  for (let row = from; row < to; row++) {
    const start = startOf(bytes, offsets, size, row);
    const end = startOf(bytes, offsets, size, row + 1);
    let hash = (end - start) as u64;
    for (let at = start; at < end; at += 8) hash = (rotl<u64>(hash, 32) ^ wordAt(at, end)) * factor;
    let slot = (((hash ^ (hash >> 32)) * factor) >> (64 - bits)) as i32;
    for (; getI32(table, slot) > 0; slot = (slot + 1) & ((1 << bits) - 1)) {
      const first = getI32(firsts, getI32(table, slot) - 1);
      const other = startOf(bytes, offsets, size, first);
      const otherEnd = startOf(bytes, offsets, size, first + 1);
      if (otherEnd - other !== end - start) continue;
      let i: usize = 0;
      while (start + i < end && wordAt(start + i, end) === wordAt(other + i, otherEnd)) i += 8;
      if (start + i >= end) break;
    }
    if (getI32(table, slot) === 0) {
      setI32(firsts, known, row);
      setI32(table, slot, ++known);
    }
    setI32(places, row, getI32(table, slot) - 1);
  }
  return known;
}

/** Packs integers of `width` bits, the first in the lowest place, into bytes that are zeros. */
export function packIntegers(values: I32s, count: i32, width: i32, bytes: U8s): void {
  let held: u64 = 0;
  for (let i = 0, bits = 0, at = bytes; i < count; i++) {
    held |= (getI32(values, i) as u64) << bits;
    store<u64>(at, held);
    bits += width;
    at += bits >> 3;
    held >>= bits & ~7;
    bits &= 7;
  }
}
