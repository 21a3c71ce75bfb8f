import { F64s, getI32, I32s, setF64, setI32, U8s } from './shared/arrays';
import { byteAt, HASH, LINE_FEED, QUOTE, RETURN, SPACE, TAB } from './shared/ascii';
import { numberEnd, parseNumber, zeroPadded } from './shared/parse-number';

const IRREGULAR = -1;
const LETTER_Q = 113;

function isPadding(byte: i32, delimiter: i32): bool {
  return byte === SPACE || (byte === TAB && delimiter !== TAB);
}

function skipPadding(at: usize, delimiter: i32): usize {
  while (isPadding(byteAt(at), delimiter)) at++;
  return at;
}

/** The next byte that is one of two. The text ends with a line feed, which must be one of them. */
function nextOf(at: usize, one: i32, other: i32): usize {
  let found = 0;
  for (; found === 0; at += 16) {
    const block = v128.load(at);
    found = i8x16.bitmask(
      v128.or(i8x16.eq(block, i8x16.splat(one as i8)), i8x16.eq(block, i8x16.splat(other as i8))),
    );
  }
  return at - 16 + ctz(found);
}

/** The next delimiter or line feed. With a delimiter of a space, any white space will do. */
function bareEnd(at: usize, delimiter: i32): usize {
  if (delimiter !== SPACE) return nextOf(at, delimiter, LINE_FEED);
  while (byteAt(at) > SPACE) at++;
  return at;
}

/** The next quote that is not doubled, or else `end`. Between spaces, a cell cannot go on to another line. */
function quotedEnd(at: usize, end: usize, spaced: bool): usize {
  while (at < end) {
    at = nextOf(at, QUOTE, LINE_FEED);
    if (byteAt(at) === QUOTE && byteAt(at + 1) !== QUOTE) break;
    if (spaced && byteAt(at) === LINE_FEED) return end;
    at += byteAt(at) === QUOTE ? 2 : 1;
  }
  return at;
}

/**
 * Splits whole lines into rows of `width` cells. Column j takes `capacity` places from j × capacity on: in
 * `numbers` its plain numbers, with NaN for other cells, and in `bounds` each cell's first and end offsets.
 * `padded` counts each column's numbers with leading zeros. Blank rows are skipped. `result` takes the bytes
 * used, which stop short of a row whose quote is still open, and the number of blank rows with delimiters.
 * Gives the number of rows, or −1 at anything irregular, which is for the general reader to judge.
 */
export function readRows(
  bytes: U8s,
  length: i32,
  delimiter: i32,
  mark: i32,
  width: i32,
  longest: i32,
  powers: U8s,
  capacity: i32,
  numbers: F64s,
  bounds: I32s,
  padded: I32s,
  result: I32s,
): i32 {
  const end = bytes + length;
  const spaced = delimiter === SPACE;
  const bareMark = mark === delimiter ? -1 : mark;
  let rows = 0;
  let at = bytes;
  while (at < end) {
    if (byteAt(at) === HASH && (byteAt(at + 1) === SPACE || byteAt(at + 1) === LETTER_Q)) return IRREGULAR;
    let column = 0;
    let filled = false;
    let more = true;
    while (more) {
      const start = spaced ? skipPadding(at, delimiter) : at;
      const quoted = byteAt(start) === QUOTE;
      const first = skipPadding(start + usize(quoted), delimiter);
      let value = inline.always(parseNumber(first, quoted ? mark : bareMark, powers));
      let stop = numberEnd;
      at = stop;
      more = byteAt(at) === delimiter;
      if (quoted || spaced || !(more || byteAt(at) === LINE_FEED)) {
        const afterNumber = spaced && !quoted ? at : skipPadding(at, delimiter);
        at = quoted ? quotedEnd(at, end, spaced) : bareEnd(at, delimiter);
        if (at >= end) return spaced ? IRREGULAR : rows;
        stop = at - usize(!quoted && at > start && byteAt(at) === LINE_FEED && byteAt(at - 1) === RETURN);
        if (stop !== afterNumber) value = NaN;
        // A lone pair of quotes is how a table of one column keeps a missing value from being a blank line.
        filled = filled || stop > first || (quoted && width === 1);
        stop += usize(quoted);
        at = spaced ? skipPadding(stop, delimiter) : stop;
        at += usize(byteAt(at) === RETURN && byteAt(at + 1) === LINE_FEED);
        more = byteAt(at) !== LINE_FEED;
        if (more && (spaced ? at === stop : byteAt(at) !== delimiter)) return IRREGULAR;
        if (!quoted && byteAt(first) === QUOTE) return IRREGULAR;
        at -= usize(spaced && more);
      } else {
        filled = filled || stop > first;
      }
      at++;
      if (stop - start > (longest as usize)) return IRREGULAR;
      if (column < width) {
        const place = column * capacity + rows;
        setF64(numbers, place, value);
        setI32(bounds, 2 * place, (start - bytes) as i32);
        setI32(bounds, 2 * place + 1, (stop - bytes) as i32);
        if (zeroPadded && !isNaN(value)) setI32(padded, column, getI32(padded, column) + 1);
      }
      column++;
    }
    if (filled && column !== width) return IRREGULAR;
    rows += i32(filled);
    if (!filled && column > 1) setI32(result, 1, getI32(result, 1) + 1);
    setI32(result, 0, (at - bytes) as i32);
  }
  return rows;
}

/** The number of line feeds, negated and less one if any byte is not ASCII. */
export function countLines(bytes: U8s, length: i32): i32 {
  let count = 0;
  let beyondAscii = 0;
  for (let i = 0; i < length; i += 16) {
    const block = v128.load(bytes + i);
    const within = (1 << min(length - i, 16)) - 1;
    count += popcnt(i8x16.bitmask(i8x16.eq(block, i8x16.splat(LINE_FEED as i8))) & within);
    beyondAscii |= i8x16.bitmask(block) & within;
  }
  return beyondAscii ? ~count : count;
}

/** Whether bytes are well-formed UTF-8, by table 3-7 of the Unicode Standard. */
export function isUtf8(bytes: U8s, length: i32): i32 {
  const end = bytes + length;
  for (let at = bytes; at < end; ) {
    const beyondAscii = i8x16.bitmask(v128.load(at));
    at += beyondAscii ? ctz(beyondAscii) : 16;
    if (!beyondAscii || at >= end) continue;
    const lead = byteAt(at);
    const stop = at + 2 + usize(lead >= 0xe0) + usize(lead >= 0xf0);
    const least = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
    const most = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
    if (lead < 0xc2 || lead > 0xf4 || stop > end || byteAt(at + 1) < least || byteAt(at + 1) > most) return 0;
    for (at += 2; at < stop; at++) if ((byteAt(at) & 0xc0) !== 0x80) return 0;
  }
  return 1;
}
