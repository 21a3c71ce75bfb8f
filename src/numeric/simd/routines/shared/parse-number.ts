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

/** A bit is set in each byte that is not a digit, once the zeros have been taken away. */
function nonDigits(word: u64): u64 {
  return ((word + twice(0x76767676)) | word) & twice(0x80808080);
}

function countDigits(start: usize): i32 {
  let count = 0;
  let run = 8;
  while (run === 8) {
    run = (ctz(nonDigits(load<u64>(start + count) ^ ZEROS)) >> 3) as i32;
    count += run;
  }
  return count;
}

/** The value of eight digits, the first in the lowest byte: pairs are joined, then fours, then the halves. */
function valueOfEight(digits: u64): u64 {
  const pairs = (digits * 10 + (digits >> 8)) & twice(0x00ff00ff);
  const fours = (pairs * 100 + (pairs >> 16)) & twice(0x0000ffff);
  return (fours * 10000 + (fours >> 32)) & 0xffffffff;
}

function appendDigits(value: u64, start: usize, count: i32, powers: U8s): u64 {
  for (let done = 0; done < count; done += 8) {
    const run = min(count - done, 8);
    const digits = (load<u64>(start + done) ^ ZEROS) << ((64 - 8 * run) as u64);
    value = value * wholePower(powers, run) + valueOfEight(digits);
  }
  return value;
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
  const wholeCount = countDigits(whole);
  const marked = byteAt(whole + wholeCount) === mark;
  const fraction = whole + wholeCount + usize(marked);
  const fractionCount = marked ? countDigits(fraction) : 0;
  let at = fraction + fractionCount;
  numberEnd = at;
  if (wholeCount + fractionCount === 0) return NaN;
  if (wholeCount + fractionCount > 19) {
    let zeros = 0;
    for (let first = whole; byteAt(first) === ZERO || first === fraction - usize(marked); first++) {
      if (first === at) break;
      zeros += i32(byteAt(first) === ZERO);
    }
    if (wholeCount + fractionCount - zeros > 19) return NaN;
  }
  const digits = appendDigits(appendDigits(0, whole, wholeCount, powers), fraction, fractionCount, powers);
  let power = -fractionCount;
  if ((byteAt(at) | 32) === LETTER_E) {
    const sign = byteAt(at + 1);
    at += 1 + usize(sign === MINUS || sign === PLUS);
    const count = countDigits(at);
    if (count === 0 || count > 4) return NaN;
    power += (sign === MINUS ? -1 : 1) * (appendDigits(0, at, count, powers) as i32);
    numberEnd = at + count;
  }
  const bare = numberEnd === start + wholeCount;
  zeroPadded = bare && wholeCount > 1 && byteAt(start) === ZERO;
  const exact = digits >> 53 === 0;
  // A long run of digits may be an identifier that no double holds.
  if (bare && !exact) return NaN;
  const size = digits === 0 || (power === 0 && exact) ? f64(digits as i64) : scaled(digits, power, powers);
  return reinterpret<f64>(reinterpret<u64>(size) | (u64(negative) << 63));
}
