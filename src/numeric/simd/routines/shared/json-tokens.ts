// Where each kind of JSON value ends.
import { BACKSLASH, byteAt, LETTER_E, MINUS, PLUS, POINT, QUOTE, SPACE, twice, ZEROS } from './ascii';

export const COMMA = 44;
export const COLON = 58;
/** With bit 5 set, square brackets equal braces. */
export const OPEN = 123;
export const CLOSE = 125;

export const NULL: u32 = 0x6c6c756e;

/** Whether the last string had a backslash. */
export let escaped = false;

export function skipSpace(at: usize): usize {
  while (((byteAt(at) - 1) as u32) < (SPACE as u32)) at++;
  return at;
}

/** The end of the string that starts here, or 0 at a control character, as the byte after the input is. */
export function stringEnd(start: usize): usize {
  let at = start + 1;
  escaped = false;
  while (true) {
    const block = v128.load(at);
    const marks = v128.or(
      i8x16.eq(block, i8x16.splat(QUOTE as i8)),
      i8x16.eq(block, i8x16.splat(BACKSLASH as i8)),
    );
    const found = i8x16.bitmask(v128.or(marks, i8x16.lt_u(block, i8x16.splat(SPACE as i8))));
    at += found ? ctz(found) : 16;
    if (!found) continue;
    if (byteAt(at) !== BACKSLASH) return byteAt(at) === QUOTE ? at + 1 : 0;
    escaped = true;
    at += 1 + usize(byteAt(at + 1) >= SPACE);
  }
}

function digitsEnd(at: usize): usize {
  while (true) {
    const word = load<u64>(at) ^ ZEROS;
    // A digit is now a byte below 10, and only any other byte gets its top bit set.
    const others = ((word + twice(0x76767676)) | word) & twice(0x80808080);
    if (others) return at + ((ctz(others) >> 3) as usize);
    at += 8;
  }
}

/** The end of the number whose first digit is here, or 0. */
export function numberEnd(start: usize): usize {
  let at = digitsEnd(start);
  at = digitsEnd(at + usize(byteAt(at) === POINT));
  if ((byteAt(at) | 32) !== LETTER_E) return at;
  at += 1 + usize(byteAt(at + 1) === MINUS || byteAt(at + 1) === PLUS);
  return digitsEnd(at) > at ? digitsEnd(at) : 0;
}

export function nestedEnd(start: usize): usize {
  let at = start;
  let depth = 0;
  do {
    const byte = byteAt(at);
    depth += i32((byte | 32) === OPEN) - i32((byte | 32) === CLOSE);
    at = byte === QUOTE ? stringEnd(at) : byte === 0 ? 0 : at + 1;
  } while (depth > 0 && at > 0);
  return at;
}

/** The end of `true`, `false` or `null`, or of the `NaN` and `Infinity` that Python writes; or else 0. */
export function wordEnd(start: usize): usize {
  const word = load<u32>(start);
  if (word === 0x65757274 || word === NULL) return start + 4;
  if (word === 0x736c6166) return byteAt(start + 4) === 101 ? start + 5 : 0;
  if ((word & 0xffffff) === 0x4e614e) return start + 3;
  const at = start + usize(byteAt(start) === MINUS);
  return load<u32>(at) === 0x69666e49 && load<u32>(at, 4) === 0x7974696e ? at + 8 : 0;
}
