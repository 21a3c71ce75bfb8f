import { F64s, getF64, getI32, I32s, U8s } from './shared/arrays';
import { BACKSLASH, byteAt, copy, MINUS, QUOTE, SPACE, ZERO } from './shared/ascii';
import { formatNumber } from './shared/format-number';

const LETTER_I = 73;
/** With bit 5 set, a square bracket equals it. */
const OPEN_BRACE = 123;
const NUMBERS = 0;
const STRINGS = 1;

function writeString(at: usize, start: usize, end: usize): usize {
  store<u8>(at++, QUOTE);
  for (let from = start; from < end; from++) {
    const byte = byteAt(from);
    if (byte < SPACE) {
      store<u32>(at, 0x3030755c); // \u00
      store<u8>(at, ZERO + (byte >> 4), 4);
      store<u8>(at, (byte & 15) + ((byte & 15) < 10 ? ZERO : 87), 5);
      at += 6;
      continue;
    }
    if (byte === QUOTE || byte === BACKSLASH) store<u8>(at++, BACKSLASH);
    store<u8>(at++, byte);
  }
  store<u8>(at, QUOTE);
  return at + 1;
}

function writeNull(at: usize): usize {
  store<u32>(at, 0x6c6c756e);
  return at + 4;
}

function writeNumber(start: usize, value: f64, powers: U8s): usize {
  if (isNaN(value)) return writeNull(start);
  if (abs(value) < Infinity) return formatNumber(start, value, powers);
  // JSON has no word for infinity, but 1e999 is read as it.
  store<u8>(start, MINUS);
  const at = start + usize(value < 0);
  store<u32>(at, 0x39396531);
  store<u8>(at, ZERO + 9, 4);
  return at + 5;
}

/** Copies a value that is JSON already. Python's `Infinity` is not, and line breaks would end a record. */
function writeJson(at: usize, start: usize, end: usize, powers: U8s): usize {
  const negative = byteAt(start) === MINUS;
  if (byteAt(start + usize(negative)) === LETTER_I)
    return writeNumber(at, negative ? -Infinity : Infinity, powers);
  if ((byteAt(start) | 32) !== OPEN_BRACE) return copy(at, start, end);
  for (let from = start; from < end; from++) if (byteAt(from) >= SPACE) store<u8>(at++, byteAt(from));
  return at;
}

/**
 * Writes rows as JSON, and gives the number of bytes. `cells`, `sources` and `texts` are as for `writeRows`. By
 * `kinds[j]` a column holds numbers (0), strings (1) or ready JSON (2). Null has a negative end or, as JSON, is
 * empty. `joints` has the offsets in `keys` of what stands before each value, and after the last.
 */
export function writeRecords(
  cells: F64s,
  width: i32,
  rows: i32,
  sources: I32s,
  texts: U8s,
  kinds: I32s,
  keys: U8s,
  joints: I32s,
  powers: U8s,
  output: U8s,
): i32 {
  let at = output;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column <= width; column++) {
      at = copy(at, keys + getI32(joints, column), keys + getI32(joints, column + 1));
      if (column === width) break;
      const own = cells + 8 * column * rows;
      const kind = getI32(kinds, column);
      const text = texts + getI32(sources, column);
      const first = getI32(own, row) & i32.MAX_VALUE;
      const end = getI32(own, row + 1);
      if (kind === NUMBERS) at = writeNumber(at, getF64(own, row), powers);
      else if (kind === STRINGS) at = end < 0 ? writeNull(at) : writeString(at, text + first, text + end);
      else at = first === end ? writeNull(at) : writeJson(at, text + first, text + end, powers);
    }
  }
  return (at - output) as i32;
}
