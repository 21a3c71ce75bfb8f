import { U8s } from './arrays';

// The table that `io/text/powers.ts` makes: for each power from 0 to EXACT_POWER, 10^power as an integer
// (modulo 2^64) and as a double, and 5^power; then, for each power from LEAST_POWER to GREATEST_POWER, its leading
// 128 bits rounded up, low word first; and then the vectors of `DIGIT_LANES`.
/** The greatest power of ten that a double holds exactly. */
export const EXACT_POWER = 22;
export const LEAST_POWER = -293;
export const GREATEST_POWER = 324;

export function wholePower(table: U8s, power: i32): u64 {
  return load<u64>(table + ((power as usize) << 3));
}

export function doublePower(table: U8s, power: i32): f64 {
  return load<f64>(table + ((power as usize) << 3), 8 * (EXACT_POWER + 1));
}

export function powerOfFive(table: U8s, power: i32): u64 {
  return load<u64>(table + ((power as usize) << 3), 16 * (EXACT_POWER + 1));
}

export function lowBits(table: U8s, power: i32): u64 {
  return load<u64>(table + (((power - LEAST_POWER) as usize) << 4), 24 * (EXACT_POWER + 1));
}

export function highBits(table: U8s, power: i32): u64 {
  return load<u64>(table + (((power - LEAST_POWER) as usize) << 4), 24 * (EXACT_POWER + 1) + 8);
}

/**
 * Where the vectors for `sixteenDigits` start. V8 takes three instructions to build a constant, and one to load it.
 */
export const DIGIT_LANES = 24 * (EXACT_POWER + 1) + 16 * (GREATEST_POWER - LEAST_POWER + 1);

/** ⌊log₂ 10^power⌋ */
export function binaryExponent(power: i32): i32 {
  return (power * 1741647) >> 19;
}

/** The upper half of the 128-bit product. */
export function multiplyHigh(a: u64, b: u64): u64 {
  const cross = (a >> 32) * (b & 0xffffffff) + (((a & 0xffffffff) * (b & 0xffffffff)) >> 32);
  const other = (a & 0xffffffff) * (b >> 32) + (cross & 0xffffffff);
  return (a >> 32) * (b >> 32) + (cross >> 32) + (other >> 32);
}
