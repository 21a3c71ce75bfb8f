import { F64s, getI32, I32s, setI32, U8s } from './shared/arrays';
import { byteAt, LETTER_E, MINUS, SPACE, TAB, ZERO } from './shared/ascii';
import { held } from './shared/held';
import { numberEnd, parseNumber, zeroPadded } from './shared/parse-number';
import { doublePower } from './shared/powers-of-ten';

const NINE = ZERO + 9;
/** A double holds any whole number of this many digits. */
const EXACT_DIGITS = 15;

/** How many cells the last call of `readShortNumbers` found to be no numbers. */
let textCount = 0;

function isPadding(at: usize): bool {
  return byteAt(at) === SPACE || byteAt(at) === TAB;
}

/** The plain number that fills a cell, but for any quotes and padding, or else NaN. */
function anyNumber(start: usize, stop: usize, mark: i32, quote: i32, powers: U8s): f64 {
  const quoted = usize(byteAt(start) === quote);
  let first = start + quoted;
  let end = stop - quoted;
  while (first < end && isPadding(first)) first++;
  while (first < end && isPadding(end - 1)) end--;
  if (first === end || byteAt(first) > NINE) return NaN;
  // The byte after the cell may be a delimiter that is also the mark.
  const after = byteAt(end);
  store<u8>(end, 0);
  const value = parseNumber(first, mark, powers);
  store<u8>(end, after);
  return numberEnd === end ? value : NaN;
}

/**
 * Reads the cells that are a few digits with at most a sign and a mark, from the 16 bytes that end with each. It puts
 * the places in `bounds` of the other cells that may be numbers in `doubtful`, and gives their number. Leading zeros
 * are among them, since they are counted. `scratch` has 32 bytes.
 */
export function readShortNumbers(
  bytes: U8s,
  bounds: I32s,
  rows: i32,
  mark: i32,
  powers: U8s,
  numbers: F64s,
  doubtful: I32s,
  scratch: U8s,
): i32 {
  const marks = held(i8x16.splat(mark as i8), scratch);
  const zeros = held(i8x16.splat(ZERO as i8), scratch);
  const beyondNine = held(i8x16.splat((0x80 - 10) as i8), scratch);
  const toLetters = held(i8x16.splat((0x7f - NINE) as i8), scratch);
  const lower = held(i8x16.splat(32), scratch);
  const letterE = held(i8x16.splat(LETTER_E as i8), scratch);
  const byTen = held(i16x8.splat(10 * 256 + 1), scratch);
  const byHundred = held(i32x4.splat((1 << 16) + 100), scratch);
  const byTenThousand = held(i32x4.splat((1 << 16) + 10000), scratch);
  // A load from k bytes on has ones in its last k lanes.
  v128.store(scratch, i8x16.splat(0));
  v128.store(scratch, i8x16.splat(-1), 16);
  let next = doubtful;
  textCount = 0;
  for (let place: usize = 0; place < ((8 * rows) as usize); place += 8) {
    const start = bytes + load<i32>(bounds + place);
    const stop = bytes + load<i32>(bounds + place, 4);
    const lead = byteAt(start);
    store<f64>(numbers + place, NaN);
    const negative = i32(lead === MINUS);
    const length = ((stop - start) as i32) - negative;
    const text = v128.load(stop - 16);
    const within = -0x10000 >> min(length, 16);
    // Of the bytes above the digits, a number may hold only the letter e.
    if (
      i8x16.bitmask(v128.andnot(i8x16.add_sat_u(text, toLetters), i8x16.eq(v128.or(text, lower), letterE))) &
      within
    ) {
      textCount++;
      continue;
    }
    const digits = i8x16.sub(text, zeros);
    const odd = i8x16.bitmask(i8x16.add_sat_u(digits, beyondNine)) & within;
    const found = i8x16.bitmask(i8x16.eq(text, marks));
    const count = length - i32(odd !== 0);
    const unusual =
      i32(((count - 1) as u32) >= (EXACT_DIGITS as u32)) |
      (odd & ((odd - 1) | ~found)) |
      (i32(lead === ZERO) & i32(count === length) & i32(length > 1));
    if (unusual) {
      store<i32>(next, place);
      next += 4;
      continue;
    }
    // The digits before the mark move up one lane, over it. Then pairs are joined, then fours, then eights.
    const decimals = clz(odd) - 16;
    const moved = i8x16.sub(v128.load(stop - 17), zeros);
    const joined = v128.and(
      v128.bitselect(digits, moved, v128.load(scratch + decimals)),
      v128.load(scratch + count),
    );
    const fours = i32x4.dot_i16x8_s(i16x8.shr_u(i16x8.mul(joined, byTen), 8), byHundred);
    const eights = i64x2.extract_lane(
      i32x4.dot_i16x8_s(i16x8.narrow_i32x4_u(fours, fours), byTenThousand),
      0,
    );
    // The quotient of two exact doubles is rounded correctly.
    const size = f64((eights & 0xffffffff) * 100000000 + (eights >> 32)) / doublePower(powers, decimals & 15);
    store<u64>(numbers + place, reinterpret<u64>(size) | (u64(negative) << 63));
  }
  return ((next - doubtful) >> 2) as i32;
}

/**
 * Reads the plain numbers in a column's cells, also inside the byte `quote`, with NaN for other cells. At least 17 bytes
 * of memory must precede `bytes`, and `scratch` has `rows` + 8 places. The column has the `rows` cells of `bounds` and
 * `numbers` from `first` on. `counts` takes the number of numbers, of those with leading zeros, and of empty cells.
 */
export function readNumbers(
  bytes: U8s,
  bounds: I32s,
  first: i32,
  rows: i32,
  mark: i32,
  quote: i32,
  powers: U8s,
  numbers: F64s,
  scratch: I32s,
  counts: I32s,
): void {
  bounds += 8 * first;
  numbers += 8 * first;
  const doubtful = scratch + 32;
  const count = readShortNumbers(bytes, bounds, rows, mark, powers, numbers, doubtful, scratch);
  let found = rows - count - textCount;
  let padded = 0;
  let blanks = 0;
  for (let k = 0; k < count; k++) {
    const place = getI32(doubtful, k);
    const start = bytes + load<i32>(bounds + place);
    const stop = bytes + load<i32>(bounds + place, 4);
    blanks += i32(start === stop);
    if (start === stop) continue;
    const value = inline.always(anyNumber(start, stop, mark, quote, powers));
    store<f64>(numbers + place, value);
    found += i32(!isNaN(value));
    padded += i32(zeroPadded) & i32(!isNaN(value));
  }
  setI32(counts, 0, found);
  setI32(counts, 1, padded);
  setI32(counts, 2, blanks);
}
