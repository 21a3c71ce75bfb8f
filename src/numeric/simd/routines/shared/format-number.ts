import { U8s } from './arrays';
import { LETTER_E, MINUS, PLUS, POINT, twice, ZERO, ZEROS } from './ascii';
import { binaryExponent, highBits, lowBits, multiplyHigh, wholePower } from './powers-of-ten';

/** The power of ten that goes with the digits from the last call of `shortestDigits`. */
let digitsPower = 0;

/** The top word of high:low × factor, with its last bit set if anything was dropped. */
function roundToOdd(high: u64, low: u64, factor: u64): u64 {
  const carried = multiplyHigh(low, factor);
  const middle = high * factor + carried;
  return (multiplyHigh(high, factor) + u64(middle < carried)) | u64(middle > 1);
}

/** The fewest digits that read back as a positive double, perhaps with zeros after (Giulietti's Schubfach). */
function shortestDigits(bits: u64, powers: U8s): u64 {
  const stored = (bits >> 52) as i32;
  const fraction = (bits << 12) >> 12;
  const significand = fraction | (u64(stored > 0) << 52);
  const exponent = max(stored, 1) - 1075;
  // Below a power of two the doubles stand half as far apart.
  const lopsided = fraction === 0 && stored > 1;
  const power = (exponent * 1262611 - (lopsided ? 524031 : 0)) >> 22;
  const shift = (exponent + binaryExponent(-power) + 1) as u64;
  const high = highBits(powers, -power);
  const low = lowBits(powers, -power);
  // The value and the ends of its rounding interval, in quarters of 10^power.
  const value = roundToOdd(high, low, (4 * significand) << shift);
  const lower = roundToOdd(high, low, (4 * significand - 2 + u64(lopsided)) << shift) + (significand & 1);
  const upper = roundToOdd(high, low, (4 * significand + 2) << shift) - (significand & 1);
  digitsPower = power;
  const below = value >> 2;
  const tens = (below / 10) * 10;
  const tensFit = lower <= 4 * tens;
  const nextTensFit = 4 * tens + 40 <= upper;
  const belowFits = lower <= 4 * below;
  const aboveFits = 4 * below + 4 <= upper;
  const nearerAbove = value + (below & 1) > 4 * below + 2;
  const units = below + u64(select<bool>(aboveFits, nearerAbove, belowFits !== aboveFits));
  return select<u64>(
    tens + 10 * u64(nextTensFit),
    units,
    (i32(below >= 10) & i32(tensFit !== nextTensFit)) !== 0,
  );
}

/**
 * The same digits from one product instead of three, or 0 if that is too near a boundary to tell. The value is
 * taken in tens of 10^power: its rounding interval either holds a whole number of them, or needs one more digit.
 */
function quickDigits(bits: u64, powers: U8s): u64 {
  const stored = (bits >> 52) as i32;
  const fraction = (bits << 12) >> 12;
  if (stored === 0 || fraction === 0) return 0;
  const power = ((stored - 1075) * 1262611) >> 22;
  const shift = (1075 - stored - binaryExponent(-power - 1)) as u64;
  const factor = (fraction | ((1 as u64) << 52)) << (5 - shift);
  const leading = highBits(powers, -power - 1);
  const carried = multiplyHigh(lowBits(powers, -power - 1), factor);
  const low = leading * factor + carried;
  const high = multiplyHigh(leading, factor) + u64(low < carried);
  const part = (high << 60) | (low >> 4);
  const reach = leading >> shift;
  const tenths = (part >> 4) * 10 + ((1 as u64) << 59);
  if (part - reach + 4 < 8 || part + reach + 4 < 8 || (tenths + 32) << 4 < 1024) return 0;
  const up = u64(part + reach < part);
  digitsPower = power;
  return 10 * ((high >> 4) + up) + ((tenths >> 60) & ((up | u64(part < reach)) - 1));
}

/** The eight digits of a number, the first in the lowest byte: it is split into fours, then pairs, then units. */
function eightDigits(value: u32): u64 {
  const fours = ((value / 10000) as u64) | (((value % 10000) as u64) << 32);
  const hundreds = ((fours * 10486) >> 20) & twice(0x7f);
  const pairs = hundreds | ((fours - 100 * hundreds) << 16);
  const tens = ((pairs * 103) >> 10) & twice(0x000f000f);
  return tens | ((pairs - 10 * tens) << 8);
}

/** Writes 17 digits, and gives how many stand before the zeros at their end. */
function writeDigits(at: usize, digits: u64): i32 {
  // 2^90 / 10^8, rounded up.
  const top = (multiplyHigh(digits, ((0xabcc7711 as u64) << 32) | 0x8461cefd) >> 26) as u32;
  const middle = eightDigits(top % 100000000);
  const last = eightDigits((digits - (top as u64) * 100000000) as u32);
  store<u8>(at, ZERO + top / 100000000);
  store<u64>(at, middle | ZEROS, 1);
  store<u64>(at, last | ZEROS, 9);
  return select<i32>(17 - ((clz(last) >> 3) as i32), 9 - ((clz(middle) >> 3) as i32), last !== 0);
}

function writeExponent(at: usize, exponent: i32): usize {
  const size = abs(exponent);
  const count = 1 + i32(size >= 10) + i32(size >= 100);
  store<u8>(at, LETTER_E);
  store<u8>(at, exponent < 0 ? MINUS : PLUS, 1);
  store<u64>(at, (eightDigits(size) | ZEROS) >> ((64 - 8 * count) as u64), 2);
  return at + 2 + count;
}

/** Sets a point after the first few of `count` digits, unless that is all of them. */
function insertPoint(at: usize, few: i32, count: i32): usize {
  if (few >= count) return at + few;
  v128.store(at + few + 1, v128.load(at + few));
  store<u8>(at + few, POINT);
  return at + count + 1;
}

/** Writes a number as JavaScript's `String` does, and gives the address after it. It may spoil 40 bytes. */
export function formatNumber(start: usize, value: f64, powers: U8s): usize {
  store<u8>(start, MINUS);
  const at = start + usize(value < 0);
  const size = abs(value);
  if (size === Infinity) {
    store<u32>(at, 0x69666e49); // Infi
    store<u32>(at, 0x7974696e, 4); // nity
    return at + 8;
  }
  if (size < 10 && size === trunc(size)) {
    store<u8>(at, ZERO + (size as i32));
    return at + 1;
  }
  let digits = quickDigits(reinterpret<u64>(size), powers);
  if (digits === 0) digits = shortestDigits(reinterpret<u64>(size), powers);
  let length = 16 + i32(digits >= wholePower(powers, 16));
  while (digits < wholePower(powers, length - 1)) length--;
  digits *= wholePower(powers, 17 - length);
  const wholeCount = digitsPower + length;
  store<u64>(at, ZEROS);
  if (wholeCount <= 0 && wholeCount > -6) {
    store<u8>(at, POINT, 1);
    return at + 2 - wholeCount + writeDigits(at + 2 - wholeCount, digits);
  }
  store<u64>(at, ZEROS, 17);
  const count = writeDigits(at, digits);
  if (wholeCount > 0 && wholeCount <= 21) return insertPoint(at, wholeCount, count);
  return writeExponent(insertPoint(at, 1, count), wholeCount - 1);
}
