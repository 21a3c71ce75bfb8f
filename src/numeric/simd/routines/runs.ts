import { I32s, setI32, U8s } from './shared/arrays';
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
