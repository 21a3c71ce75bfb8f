// Finds the cells of delimited text.
import { getI32, I32s, setI32, U8s } from './shared/arrays';
import { byteAt, HASH, LINE_FEED, QUOTE, RETURN, SPACE, TAB } from './shared/ascii';

/** What splitting gives for a row that is for the general reader, and for one whose quote is still open. */
const IRREGULAR = -1;
const OPEN = -2;
const LETTER_Q = 113;

function isPadding(byte: i32, delimiter: i32): bool {
  return byte === SPACE || (byte === TAB && delimiter !== TAB);
}

function skipPadding(at: usize, delimiter: i32): usize {
  while (isPadding(byteAt(at), delimiter)) at++;
  return at;
}

function endsLine(at: usize): bool {
  return byteAt(at + usize(byteAt(at) === RETURN)) === LINE_FEED;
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

/** Where the last row that was split ends. */
let rowEnd: usize = 0;

/** A bit for each of 16 bytes that is a delimiter, a quote or a line feed. */
function marksIn(block: v128, delimiters: v128, quotes: v128, feeds: v128): u64 {
  const marks = v128.or(
    v128.or(i8x16.eq(block, delimiters), i8x16.eq(block, quotes)),
    i8x16.eq(block, feeds),
  );
  return i8x16.bitmask(marks) as u32;
}

function setBounds(place: usize, start: usize, stop: usize): void {
  store<u64>(place, (start as u64) | ((stop as u64) << 32));
}

/**
 * Puts the first and end offsets of a row's cells from `place` to `last`, `stride` bytes apart, and gives their
 * number. It is exported to stay a function of its own, which V8 can optimise in the middle of a long block.
 */
export function splitRow(
  bytes: U8s,
  from: usize,
  end: usize,
  delimiter: i32,
  place: usize,
  last: usize,
  stride: i32,
): i32 {
  const delimiters = i8x16.splat(delimiter as i8);
  // V8 would build constants anew at each use.
  const quotes = i8x16.splat((QUOTE + (delimiter >> 8)) as i8);
  const feeds = i8x16.splat((LINE_FEED + (delimiter >> 8)) as i8);
  let start = from;
  let count = 1;
  for (let base = from; base < end; base += 64) {
    let marks =
      marksIn(v128.load(base), delimiters, quotes, feeds) |
      (marksIn(v128.load(base, 16), delimiters, quotes, feeds) << 16) |
      (marksIn(v128.load(base, 32), delimiters, quotes, feeds) << 32) |
      (marksIn(v128.load(base, 48), delimiters, quotes, feeds) << 48);
    for (; marks; marks &= marks - 1) {
      const at = base + (ctz(marks) as usize);
      const byte = byteAt(at);
      if (byte === delimiter) {
        if (place <= last) setBounds(place, start - bytes, at - bytes);
        place += stride;
        count++;
        start = at + 1;
      } else if (byte === LINE_FEED) {
        const stop = at - usize(i32(at > start) & i32(byteAt(at - 1) === RETURN));
        if (place <= last) setBounds(place, start - bytes, stop - bytes);
        rowEnd = at + 1;
        return count;
      } else if (at === start) {
        const stop = quotedEnd(at + 1, end, false) + 1;
        if (stop > end) return OPEN;
        if (byteAt(stop) !== delimiter && !endsLine(stop)) return IRREGULAR;
        base = stop - 64;
        break;
      } else if (skipPadding(start, delimiter) === at) return IRREGULAR;
    }
  }
  return OPEN;
}

/** As `splitRow`, for cells between runs of spaces and tabs. */
export function splitWords(bytes: U8s, from: usize, end: usize, place: usize, last: usize, stride: i32): i32 {
  let at = skipPadding(from, SPACE);
  let count = 0;
  do {
    const start = at;
    if (byteAt(at) === QUOTE) at = quotedEnd(at + 1, end, true) + 1;
    else while (byteAt(at) > SPACE) at++;
    if (at > end) return IRREGULAR;
    if (place <= last) setBounds(place, start - bytes, at - bytes);
    if (!isPadding(byteAt(at), SPACE) && !endsLine(at)) return IRREGULAR;
    place += stride;
    count++;
    at = skipPadding(at, SPACE);
  } while (!endsLine(at));
  rowEnd = at + 1 + usize(byteAt(at) === RETURN);
  return count;
}

/** Whether a row has only padding, delimiters and empty quotes. */
function isBlank(start: usize, delimiter: i32, width: i32): bool {
  let at = start;
  while (true) {
    at = skipPadding(at, delimiter);
    // A lone pair of quotes is how a table of one column keeps a missing value from being a blank line.
    if (byteAt(at) === QUOTE && width > 1) {
      at = skipPadding(at + 1, delimiter);
      if (byteAt(at) !== QUOTE || byteAt(at + 1) === QUOTE) return false;
      at++;
    } else if (byteAt(at) === delimiter) at++;
    else return endsLine(at);
  }
}

function hasLongCell(place: usize, last: usize, stride: i32, longest: i32): bool {
  for (; place <= last; place += stride) if (load<i32>(place, 4) - load<i32>(place) > longest) return true;
  return false;
}

/**
 * Splits whole lines into rows of `width` cells. Column j takes `capacity` places in `bounds` from j × capacity on,
 * for each cell's first and end offsets. Blank rows are skipped. `result` takes the bytes used, which stop short of a
 * row whose quote is still open, and the number of blank rows with delimiters. Gives the number of rows, or −1 at
 * anything irregular, which is for the general reader to judge. Up to 64 bytes past the text are read.
 */
export function splitBlock(
  bytes: U8s,
  length: i32,
  delimiter: i32,
  width: i32,
  longest: i32,
  capacity: i32,
  bounds: I32s,
  result: I32s,
): i32 {
  const end = bytes + length;
  const stride = 8 * capacity;
  let rows = 0;
  for (let at = bytes; at < end; at = rowEnd) {
    if (byteAt(at) === HASH && (byteAt(at + 1) === SPACE || byteAt(at + 1) === LETTER_Q)) return IRREGULAR;
    const first = bounds + 8 * rows;
    const last = first + stride * (width - 1);
    const count =
      delimiter === SPACE
        ? splitWords(bytes, at, end, first, last, stride)
        : splitRow(bytes, at, end, delimiter, first, last, stride);
    if (count === OPEN) break;
    if (count === IRREGULAR) return IRREGULAR;
    if (isBlank(at, delimiter, width)) setI32(result, 1, getI32(result, 1) + i32(count > 1));
    else if (count === width) rows++;
    else return IRREGULAR;
    if (rowEnd - at > (longest as usize) && hasLongCell(first, last, stride, longest)) return IRREGULAR;
    setI32(result, 0, (rowEnd - bytes) as i32);
  }
  return rows;
}
