import { U8s } from './arrays';
import { byteAt, LETTER_E, MINUS, PLUS, twice, ZERO, ZEROS } from './ascii';
import {
  binaryExponent,
  GREATEST_POWER,
  highBits,
  LEAST_POWER,
  lowBits,
  multiplyHigh,
  wholePower,
} from './powers-of-ten';

/** Where the last call of `parseNumber` stopped. */
export let numberEnd: usize = 0;
/** Whether that number was a whole one with a leading zero. */
export let zeroPadded = false;

/** Where the last call of `appendDigits` stopped. */
let digitsEnd: usize = 0;

/** The value of eight digits, the first in the lowest byte: pairs are joined, then fours, then the halves. */
function valueOfEight(digits: u64): u64 {
  const pairs = (digits * 10 + (digits >> 8)) & twice(0x00ff00ff);
  const fours = (pairs * 100 + (pairs >> 16)) & twice(0x0000ffff);
  return (fours * 10000 + (fours >> 32)) & 0xffffffff;
}

/** Puts a run of digits after those of `value`, eight at a time. Past 19 in all, the result wraps round. */
function appendDigits(value: u64, start: usize, powers: U8s): u64 {
  let at = start;
  let run = 8;
  while (run === 8) {
    const word = load<u64>(at) ^ ZEROS;
    // A digit is now a byte below 10, and only any other byte gets its top bit set.
    run = (ctz(((word + twice(0x76767676)) | word) & twice(0x80808080)) >> 3) as i32;
    if (run > 0) value = value * wholePower(powers, run) + valueOfEight(word << ((64 - 8 * run) as u64));
    at += run;
  }
  digitsEnd = at;
  return value;
}

function significantDigits(start: usize, end: usize): i32 {
  let count = 0;
  for (let at = start; at < end; at++) count += i32(byteAt(at) > ZERO || (count > 0 && byteAt(at) === ZERO));
  return count;
}

/** The double nearest to digits × 10^power, or NaN if 128 bits cannot tell (Eisel and Lemire's method). */
function scaled(digits: u64, power: i32, powers: U8s): f64 {
  if (power < LEAST_POWER || power > GREATEST_POWER) return NaN;
  const shift = clz(digits);
  const normal = digits << shift;
  const carried = multiplyHigh(normal, lowBits(powers, power));
  const low = normal * highBits(powers, power) + carried;
  const high = multiplyHigh(normal, highBits(powers, power)) + u64(low < carried);
  const dropped = 10 + (high >> 63);
  const half = (1 as u64) << (dropped - 1);
  // The product is within 1 of the truth, so only one that is this near a tie is in doubt.
  if (((high + (low >> 63)) & (2 * half - 1)) === half && low + 2 < 4) return NaN;
  const exponent = binaryExponent(power) + 1075 + (dropped as i32) - (shift as i32);
  if (exponent > 2044) return NaN;
  const rounded = ((high >> (dropped - 1)) + 1) >> 1;
  return reinterpret<f64>(((exponent as u64) << 52) + rounded);
}

/** Reads a plain decimal number, rounded exactly. NaN leaves the cell to the general reader. */
export function parseNumber(start: usize, mark: i32, powers: U8s): f64 {
  const negative = byteAt(start) === MINUS;
  const whole = start + usize(negative || byteAt(start) === PLUS);
  // One digit before the mark is the commonest case by far.
  const single = byteAt(whole + 1) === mark && ((byteAt(whole) - ZERO) as u32) < 10;
  let digits = single ? ((byteAt(whole) - ZERO) as u64) : appendDigits(0, whole, powers);
  const wholeEnd = single ? whole + 1 : digitsEnd;
  let end = wholeEnd;
  let power = 0;
  if (byteAt(end) === mark) {
    digits = appendDigits(digits, end + 1, powers);
    end = digitsEnd;
    power = (wholeEnd + 1 - end) as i32;
  }
  numberEnd = end;
  const count = ((wholeEnd - whole) as i32) - power;
  if (count === 0 || (count > 19 && significantDigits(whole, end) > 19)) return NaN;
  if ((byteAt(end) | 32) === LETTER_E) {
    const sign = byteAt(end + 1);
    const first = end + 1 + usize(sign === MINUS || sign === PLUS);
    power += (sign === MINUS ? -1 : 1) * (appendDigits(0, first, powers) as i32);
    if (digitsEnd === first || digitsEnd > first + 4) return NaN;
    end = digitsEnd;
    numberEnd = end;
  }
  const bare = end === wholeEnd && whole === start;
  zeroPadded = bare && count > 1 && byteAt(start) === ZERO;
  const exact = digits >> 53 === 0;
  // A long run of digits may be an identifier that no double holds.
  if (bare && !exact) return NaN;
  let size: f64 = 0;
  // The quotient of two exact doubles is rounded correctly.
  if (exact && power <= 0 && power > -19) size = f64(digits as i64) / f64(wholePower(powers, -power) as i64);
  else if (digits !== 0) size = scaled(digits, power, powers);
  return reinterpret<f64>(reinterpret<u64>(size) | (u64(negative) << 63));
}
