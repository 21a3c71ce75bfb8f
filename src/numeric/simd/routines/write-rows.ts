import { F64s, getF64, getI32, I32s, U8s } from './shared/arrays';
import { byteAt, LINE_FEED, QUOTE, RETURN } from './shared/ascii';
import { formatNumber } from './shared/format-number';

/** Copies a cell, in quotes only if it needs them. One that starts with a quote is in quotes already. */
function writeText(at: usize, start: usize, end: usize, delimiter: i32): usize {
  const quoted = start < end && byteAt(start) === QUOTE;
  const first = start + usize(quoted);
  const length = end - first - usize(quoted);
  let special = 0;
  for (let i: usize = 0; i < length; i += 16) {
    const block = v128.load(first + i);
    v128.store(at + i, block);
    const marks = v128.or(
      v128.or(i8x16.eq(block, i8x16.splat(QUOTE as i8)), i8x16.eq(block, i8x16.splat(delimiter as i8))),
      v128.or(i8x16.eq(block, i8x16.splat(LINE_FEED as i8)), i8x16.eq(block, i8x16.splat(RETURN as i8))),
    );
    special |= i8x16.bitmask(marks) & ((1 << min((length - i) as i32, 16)) - 1);
  }
  if (!special) return at + length;
  store<u8>(at++, QUOTE);
  for (let from = first; from < first + length; from++) {
    store<u8>(at++, byteAt(from));
    if (!quoted && byteAt(from) === QUOTE) store<u8>(at++, QUOTE);
  }
  store<u8>(at, QUOTE);
  return at + 1;
}

/**
 * Writes rows of cells as lines, and gives the number of bytes. Column j has `rows` places from j × rows on.
 * If `sources[j]` is the least integer they hold numbers, of which NaN is written as nothing. Otherwise they start with
 * `rows` + 1 integers: where each cell starts and the last ends, counted from `sources[j]` bytes into `texts`.
 */
export function writeRows(
  cells: F64s,
  width: i32,
  rows: i32,
  sources: I32s,
  texts: U8s,
  delimiter: i32,
  powers: U8s,
  output: U8s,
): i32 {
  let at = output;
  for (let row = 0; row < rows; row++) {
    const rowStart = at;
    for (let column = 0; column < width; column++) {
      const first = cells + 8 * column * rows;
      const source = getI32(sources, column);
      if (source !== i32.MIN_VALUE) {
        const text = texts + source;
        at = writeText(at, text + getI32(first, row), text + getI32(first, row + 1), delimiter);
      } else if (!isNaN(getF64(first, row))) {
        at = formatNumber(at, getF64(first, row), powers);
      }
      store<u8>(at++, delimiter);
    }
    // A row of nothing but empty cells would be read back as a blank line, so its first cell says NA.
    if (at - rowStart === (width as usize)) {
      store<u16>(at, delimiter * 0x101);
      store<u16>(rowStart, 0x414e);
      at += 2;
    }
    store<u8>(at - 1, LINE_FEED);
  }
  return (at - output) as i32;
}
