export const TAB = 9;
export const LINE_FEED = 10;
export const RETURN = 13;
export const SPACE = 32;
export const QUOTE = 34;
export const HASH = 35;
export const PLUS = 43;
export const MINUS = 45;
export const POINT = 46;
export const ZERO = 48;
export const BACKSLASH = 92;
export const LETTER_E = 101;

/** Eight zeros. */
export const ZEROS: u64 = ((0x30303030 as u64) << 32) | 0x30303030;

export function byteAt(address: usize): i32 {
  return load<u8>(address);
}

/** Copies bytes, and gives the address after the copy. It may spoil 16 more. */
export function copy(to: usize, start: usize, end: usize): usize {
  v128.store(to, v128.load(start));
  for (let i: usize = 16; start + i < end; i += 16) v128.store(to + i, v128.load(start + i));
  return to + end - start;
}

/** A word whose two halves are both `half`. */
export function twice(half: u32): u64 {
  return ((half as u64) << 32) | half;
}
