import { U8s } from './arrays';
import { LETTER_E, MINUS, PLUS, POINT, ZERO, ZEROS } from './ascii';
import {
  binaryExponent,
  DIGIT_LANES,
  doublePower,
  EXACT_POWER,
  highBits,
  lowBits,
  multiplyHigh,
  powerOfFive,
  wholePower,
} from './powers-of-ten';

// The places in the table of the vectors that split digits.
const BY_TEN_THOUSAND = DIGIT_LANES;
const TEN_THOUSAND = DIGIT_LANES + 16;
const BY_HUNDRED = DIGIT_LANES + 32;
const HUNDRED = DIGIT_LANES + 48;
const BY_TEN = DIGIT_LANES + 64;
const TEN_AND_SHIFT = DIGIT_LANES + 80;
const ZERO_LANES = DIGIT_LANES + 96;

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
 * The 16 digits of a number as text, the first in the lowest byte. Lanes are split in turn into fours, pairs and units,
 * each by a product and a shift that equal a division over the lane's range.
 */
function sixteenDigits(value: u64, powers: U8s): v128 {
  const high = value / 100000000;
  const eights = i32x4.replace_lane(i32x4.splat(high as i32), 1, (value - high * 100000000) as i32);
  const firstFours = i64x2.shr_u(i64x2.extmul_low_i32x4_u(eights, v128.load(powers, BY_TEN_THOUSAND)), 40);
  const lastFours = i32x4.sub(
    i64x2.extend_low_i32x4_u(eights),
    i32x4.dot_i16x8_s(firstFours, v128.load(powers, TEN_THOUSAND)),
  );
  const fours = v128.or(firstFours, i64x2.shl(lastFours, 32));
  const firstPairs = i32x4.shr_u(i32x4.dot_i16x8_s(fours, v128.load(powers, BY_HUNDRED)), 20);
  const lastPairs = i16x8.sub(fours, i16x8.mul(firstPairs, v128.load(powers, HUNDRED)));
  const pairs = v128.or(firstPairs, i32x4.shl(lastPairs, 16));
  const tens = i16x8.shr_u(i16x8.mul(pairs, v128.load(powers, BY_TEN)), 10);
  return v128.or(
    i16x8.sub(i16x8.shl(pairs, 8), i16x8.mul(tens, v128.load(powers, TEN_AND_SHIFT))),
    v128.load(powers, ZERO_LANES),
  );
}

function writeExponent(at: usize, exponent: i32): usize {
  const size = abs(exponent);
  const count = 1 + i32(size >= 10) + i32(size >= 100);
  const digits = (size / 100) | (((size / 10) % 10) << 8) | ((size % 10) << 16);
  store<u8>(at, LETTER_E);
  store<u8>(at, exponent < 0 ? MINUS : PLUS, 1);
  store<u32>(at, (digits | (ZEROS as i32)) >> (24 - 8 * count), 2);
  return at + 2 + count;
}

/** Sets a point after the first few of `count` digits, unless that is all of them. */
function insertPoint(at: usize, few: i32, count: i32): usize {
  if (few >= count) return at + few;
  v128.store(at + few + 1, v128.load(at + few));
  store<u8>(at + few, POINT);
  return at + count + 1;
}

/** Writes 16 digits, of which the first is not 0, and a `last` one. So many of them stand before the point. */
function writeDigits(at: usize, leading: u64, last: i32, wholeCount: i32, powers: U8s): usize {
  const text = sixteenDigits(leading, powers);
  const zeros = i8x16.bitmask(i8x16.eq(text, v128.load(powers, ZERO_LANES)));
  const count = 32 - clz((zeros ^ 0xffff) | (i32(last !== 0) << 16));
  if (((0 - wholeCount) as u32) < 6) {
    store<u64>(at, ZEROS - (((ZERO - POINT) as u64) << 8));
    v128.store(at + 2 - wholeCount, text);
    store<u8>(at + 2 - wholeCount, ZERO + last, 16);
    return at + 2 - wholeCount + count;
  }
  v128.store(at, text);
  store<u64>(at, ZEROS + last, 16);
  if (wholeCount > 0 && wholeCount <= 21) return insertPoint(at, wholeCount, count);
  return writeExponent(insertPoint(at, 1, count), wholeCount - 1);
}

/** Writes any number that is not negative. */
function formatAny(at: usize, size: f64, powers: U8s): usize {
  if (size === Infinity) {
    store<u32>(at, 0x69666e49); // Infi
    store<u32>(at, 0x7974696e, 4); // nity
    return at + 8;
  }
  if (size < 10 && size === trunc(size)) {
    store<u8>(at, ZERO + (size as i32));
    return at + 1;
  }
  let digits = shortestDigits(reinterpret<u64>(size), powers);
  let length = 17;
  for (; digits < wholePower(powers, 16); length--) digits *= 10;
  return writeDigits(at, digits / 10, (digits % 10) as i32, digitsPower + length, powers);
}

/**
 * Writes a number as JavaScript's `String` does, and gives the address after it. It may spoil 40 bytes.
 *
 * From about 1e-7 to 1e15, one integer product is enough. Take t = size × 10^k, with k such that the doubles there
 * stand 0.1 to 1 apart. The rounding interval of t either holds a whole number, or needs one more digit. With
 * size = m × 2^e, t = m × 5^k / 2^(−e − k), so the low word of m × 5^k has all its fraction and its last whole bit.
 */
export function formatNumber(start: usize, value: f64, powers: U8s): usize {
  store<u8>(start, MINUS);
  const at = start + usize(value < 0);
  const size = abs(value);
  const bits = reinterpret<u64>(size);
  const e = ((bits >> 52) as i32) - 1075;
  const k = -1 - ((e * 1262611) >> 22);
  // Below a power of two the interval is lopsided.
  if ((k as u32) > (EXACT_POWER as u32) || bits << 12 === 0) return formatAny(at, size, powers);
  const fractionBits = (-e - k) as u64;
  const product = (((bits << 12) >> 12) | ((1 as u64) << 52)) * powerOfFive(powers, k);
  const rounded = (size * doublePower(powers, k)) as i64 as u64;
  // The fraction of t and half the interval, in units of 2^-64, and ten times the fraction plus a half.
  const fraction = product << (64 - fractionBits);
  const reach = powerOfFive(powers, k) << (63 - fractionBits);
  const tenths = (fraction >> 4) * 10 + ((1 as u64) << 59);
  // Of two last digits that are equally near, the even one is taken.
  const digit = (tenths >> 60) & ~u64(tenths << 4 === 0);
  const up = u64(fraction + reach < fraction);
  const whole = rounded - ((rounded ^ (product >> fractionBits)) & 1) + up;
  const last = digit & ((up | u64(fraction < reach)) - 1);
  const short = u64(whole < wholePower(powers, 15));
  const leading = whole + ((9 * whole + last) & (0 - short));
  return inline.always(
    writeDigits(at, leading, (last & (short - 1)) as i32, 16 - (short as i32) - k, powers),
  );
}
