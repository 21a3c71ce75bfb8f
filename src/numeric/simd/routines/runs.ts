import { getI32, I32s, setI32, U8s } from './shared/arrays';
import { byteAt } from './shared/ascii';

/**
 * Reads `count` integers of `width` bits in Parquet's hybrid encoding. Each run starts with a varint whose lowest
 * bit tells groups of eight packed values (1) from one repeated value (0). Gives 0 if the bytes run out first.
 */
export function unpackRuns(bytes: U8s, length: i32, width: i32, output: I32s, count: i32): i32 {
  const end = bytes + length;
  const mask = ((1 as u64) << width) - 1;
  let at = bytes;
  for (let filled = 0; filled < count; ) {
    let head: u64 = 0;
    let shift: u64 = 0;
    do {
      if (at >= end) return 0;
      head |= ((byteAt(at) & 127) as u64) << shift;
      shift += 7;
    } while (byteAt(at++) > 127);
    const packed = (head & 1) !== 0;
    const run = min<u64>(packed ? 8 * (head >> 1) : head >> 1, count - filled) as i32;
    const step: u64 = packed ? width : 0;
    const size = ((packed ? step * run : (width as u64)) + 7) >> 3;
    if (size > ((end - at) as u64)) return 0;
    for (let i = 0, bit: u64 = 0; i < run; i++, bit += step)
      setI32(output, filled + i, ((load<u64>(at + ((bit >> 3) as usize)) >> (bit & 7)) & mask) as i32);
    at += size as usize;
    filled += run;
  }
  return 1;
}

/** The sum of some integers. */
export function sumOf(values: I32s, count: i32): i32 {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += getI32(values, i);
  return sum;
}

/**
 * Turns the places of the `filled` rows that are `present` into a place for each of `count` rows, with −1 for the
 * others. The places are 0, 1, 2, … unless they are `given`. Gives 0 if one is not below `limit`.
 */
export function spreadPlaces(
  places: I32s,
  given: i32,
  filled: i32,
  present: I32s,
  count: i32,
  limit: i32,
): i32 {
  let greatest: u32 = 0;
  for (let i = 0; i < filled; i++) {
    if (!given) setI32(places, i, i);
    greatest = max<u32>(greatest, getI32(places, i));
  }
  for (let row = count - 1, next = filled - 1; row > next; row--) {
    const here = getI32(present, row);
    setI32(places, row, getI32(places, max(next, 0)) | (here - 1));
    next -= here;
  }
  return i32(filled === 0 || greatest < (limit as u32));
}

/** Takes the value, of one or two words, at each place. For −1 all its bits are set, which as a double is NaN. */
export function takeWords(values: U8s, words: i32, places: I32s, count: i32, taken: I32s): void {
  for (let row = 0; row < count; row++) {
    const place = getI32(places, row);
    const value = load<i64>(values + 4 * words * max(place, 0)) | ((place >> 31) as i64);
    store<i64>(taken + 4 * words * row, value);
  }
}
