import { F64s, getF64, getI32, I32s, U8s } from './shared/arrays';
import { byteAt, copy, LINE_FEED, QUOTE, RETURN } from './shared/ascii';
import { formatNumber } from './shared/format-number';

/** Columns hold numbers, text that can be copied as it is, or any text. */
const NUMBERS = 0;
const PLAIN = 1;
const ANY = 2;

/** Whether any of some bytes is a quote, a delimiter or a line break. */
function needsQuotes(start: usize, end: usize, delimiter: i32): bool {
  for (let at = start; at < end; at += 16) {
    const block = v128.load(at);
    const marks = v128.or(
      v128.or(i8x16.eq(block, i8x16.splat(QUOTE as i8)), i8x16.eq(block, i8x16.splat(delimiter as i8))),
      v128.or(i8x16.eq(block, i8x16.splat(LINE_FEED as i8)), i8x16.eq(block, i8x16.splat(RETURN as i8))),
    );
    const found = i8x16.bitmask(marks);
    if (found) return at + ctz(found) < end;
  }
  return false;
}

/** Copies a cell, in quotes only if it needs them. One that starts with a quote is in quotes already. */
function writeText(at: usize, start: usize, end: usize, delimiter: i32): usize {
  const quoted = usize(start < end) & usize(byteAt(start) === QUOTE);
  if (!needsQuotes(start + quoted, end - quoted, delimiter)) return copy(at, start + quoted, end - quoted);
  if (quoted) return copy(at, start, end);
  store<u8>(at++, QUOTE);
  for (let from = start; from < end; from++) {
    store<u8>(at++, byteAt(from));
    if (byteAt(from) === QUOTE) store<u8>(at++, QUOTE);
  }
  store<u8>(at, QUOTE);
  return at + 1;
}

/**
 * Writes rows of cells as lines, and gives the number of bytes. Column j has `rows` places from j × rows on.
 * If `sources[j]` is the least integer they hold numbers, of which NaN is written as nothing. Otherwise they start with
 * `rows` + 1 integers: where each cell starts and the last ends, counted from `sources[j]` bytes into `texts`.
 * `kinds` is scratch, with a byte for each column.
 */
export function writeRows(
  cells: F64s,
  width: i32,
  rows: i32,
  sources: I32s,
  texts: U8s,
  delimiter: i32,
  powers: U8s,
  kinds: U8s,
  output: U8s,
): i32 {
  for (let column = 0; column < width; column++) {
    const first = cells + 8 * column * rows;
    const text = texts + getI32(sources, column);
    let kind = NUMBERS;
    if (getI32(sources, column) !== i32.MIN_VALUE)
      kind = needsQuotes(text + getI32(first, 0), text + getI32(first, rows), delimiter) ? ANY : PLAIN;
    store<u8>(kinds + column, kind);
  }
  let at = output;
  for (let row = 0; row < rows; row++) {
    const rowStart = at;
    for (let column = 0, first = cells; column < width; column++, first += 8 * rows) {
      const kind = byteAt(kinds + column);
      if (kind === NUMBERS) {
        if (!isNaN(getF64(first, row))) at = formatNumber(at, getF64(first, row), powers);
      } else {
        const text = texts + getI32(sources, column);
        const start = text + getI32(first, row);
        const end = text + getI32(first, row + 1);
        at = kind === PLAIN ? copy(at, start, end) : writeText(at, start, end, delimiter);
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
