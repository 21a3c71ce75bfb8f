// Finds the values in JSON records, without decoding any.
import { getI32, I32s, setI32, U8s } from './shared/arrays';
import { BACKSLASH, byteAt, LETTER_E, MINUS, POINT, QUOTE, SPACE, ZERO } from './shared/ascii';
import { held } from './shared/held';
import {
  CLOSE,
  COLON,
  COMMA,
  escaped,
  NULL,
  nestedEnd,
  numberEnd,
  OPEN,
  skipSpace,
  stringEnd,
  wordEnd,
} from './shared/json-tokens';

/** Why reading stopped. */
const ENDED = 0;
const BROKEN = 1;
const NEW_KEY = 2;

/** How many of 16 bytes are equal before the first that differs. */
function equalBytes(one: usize, other: usize): i32 {
  return ctz(~i8x16.bitmask(i8x16.eq(v128.load(one), v128.load(other))));
}

function isKey(keys: U8s, ends: I32s, key: i32, start: usize, end: usize): bool {
  const own = keys + getI32(ends, key);
  const length = (end - start) as i32;
  if (getI32(ends, key + 1) - getI32(ends, key) !== length) return false;
  let equal = 0;
  for (let run = 16; run === 16 && equal < length; equal += run) run = equalBytes(own + equal, start + equal);
  return equal >= length;
}

/** The slot of a key in a hash table (FNV-1a, with linear probing) that holds each key's index plus 1. */
function slotOf(keys: U8s, ends: I32s, table: I32s, mask: i32, start: usize, end: usize): i32 {
  let hash: u32 = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = (hash ^ byteAt(at)) * 0x01000193;
  let slot = (hash as i32) & mask;
  while (getI32(table, slot) > 0 && !isKey(keys, ends, getI32(table, slot) - 1, start, end))
    slot = (slot + 1) & mask;
  return slot;
}

/** The number of values that the last call of `readUsual` read. */
let usualCount = 0;

/**
 * Reads the values of a record as long as its keys come in their known order, with at most a space after each colon
 * and comma, and the values are numbers, nulls, or strings without a backslash. It gives where the next key starts, or
 * else the closing brace. Exported to stay a function of its own, with all its variables in registers.
 */
export function readUsual(
  bytes: U8s,
  from: usize,
  keys: U8s,
  ends: I32s,
  width: i32,
  place: usize,
  stride: i32,
): usize {
  // A workspace has room for 16 bytes after each array.
  const scratch = ends + 4 * (width + 1);
  const quotes = held(i8x16.splat(QUOTE as i8), scratch);
  const backslashes = held(i8x16.splat(BACKSLASH as i8), scratch);
  const controls = held(i8x16.splat((SPACE - 1) as i8), scratch);
  const zeros = held(i8x16.splat(ZERO as i8), scratch);
  const nines = held(i8x16.splat((ZERO + 9) as i8), scratch);
  const points = held(i8x16.splat(POINT as i8), scratch);
  let at = from;
  let key = 0;
  for (; key < width; place += stride) {
    const colon = at + getI32(ends, key + 1) - getI32(ends, key);
    const short = equalBytes(keys + getI32(ends, key), at) >= ((colon - at) as i32);
    if (!short && !isKey(keys, ends, key, at, colon)) break;
    if (byteAt(colon) !== COLON) break;
    let start = colon + 1;
    if (byteAt(start) === SPACE) start++;
    const first = byteAt(start);
    let end = start + usize(first === MINUS);
    let stop = start;
    if (first === QUOTE) {
      let found = 0;
      for (end++; !found; end += 16) {
        const block = v128.load(end);
        const marks = v128.or(i8x16.eq(block, quotes), i8x16.eq(block, backslashes));
        found = i8x16.bitmask(v128.or(marks, i8x16.eq(i8x16.min_u(block, controls), block)));
      }
      end += ctz(found) - 15;
      if (byteAt(end - 1) !== QUOTE) break;
      stop = end;
    } else if (((byteAt(end) - ZERO) as u32) < 10) {
      // Most numbers end within 16 bytes, at the first that is no digit or, if that is the point, at the second.
      const block = v128.load(end);
      const others = ~i8x16.bitmask(i8x16.eq(i8x16.min_u(i8x16.max_u(block, zeros), nines), block));
      const length = ctz(others ^ (others & -others & i8x16.bitmask(i8x16.eq(block, points))));
      if (length < 16 && (byteAt(end + length) | 32) !== LETTER_E) end += length;
      else end = inline.always(numberEnd(end));
      if (!end) break;
      stop = end;
    } else if (load<u32>(start) === NULL) {
      end = start + 4;
    } else break;
    const after = byteAt(end);
    if (after !== COMMA && after !== CLOSE) break;
    store<u64>(place, ((start - bytes) as u64) | (((stop - bytes) as u64) << 32));
    key++;
    at = end + usize(after === COMMA);
    if (after === CLOSE) break;
    if (byteAt(at) === SPACE) at++;
  }
  usualCount = key;
  return at;
}

/**
 * Reads up to `capacity` records, with commas or white space between them, and gives their number. `bytes` end
 * with a zero. `keys` holds `width` keys in their quotes, cut at `ends`, and new ones are added up to `mostKeys`.
 * `table` has `mask` + 1 zeros. If `stride` is not 0, column j takes so many places from j × stride on: in
 * `bounds`, for each value's first and end offsets, left
 * as zeros for null. `starts` takes each record's offset, and `escapes` a 1 for each column with a backslash.
 * `result` takes the offset after the last record, the offset and the reason of the stop, and the number of keys.
 */
export function readRecords(
  bytes: U8s,
  keys: U8s,
  ends: I32s,
  width: i32,
  mostKeys: i32,
  table: I32s,
  mask: i32,
  capacity: i32,
  stride: i32,
  bounds: I32s,
  starts: I32s,
  escapes: U8s,
  result: I32s,
): i32 {
  for (let key = 0; key < width; key++)
    setI32(
      table,
      slotOf(keys, ends, table, mask, keys + getI32(ends, key), keys + getI32(ends, key + 1)),
      key + 1,
    );
  let at = bytes;
  let rows = 0;
  let reason = ENDED;
  while (rows < capacity) {
    at = skipSpace(at);
    if (byteAt(at) === COMMA) at = skipSpace(at + 1);
    setI32(result, 0, (at - bytes) as i32);
    if (byteAt(at) !== OPEN) break;
    if (stride) setI32(starts, rows, (at - bytes) as i32);
    reason = BROKEN;
    at = skipSpace(at + 1);
    usualCount = 0;
    if (stride) at = readUsual(bytes, at, keys, ends, width, bounds + 8 * rows, 8 * stride);
    // After a comma there must be another key.
    let more =
      byteAt(at) !== CLOSE || byteAt(at - 1) === COMMA || (usualCount > 0 && byteAt(at - 1) === SPACE);
    at = skipSpace(at);
    for (let key = usualCount; more && byteAt(at) === QUOTE; key++) {
      const keyEnd = inline.always(stringEnd(at));
      if (!keyEnd) break;
      // Keys mostly come in one order.
      if (key >= width || !inline.always(isKey(keys, ends, key, at, keyEnd))) {
        const slot = slotOf(keys, ends, table, mask, at, keyEnd);
        if (getI32(table, slot) === 0) {
          if (width === mostKeys) {
            reason = NEW_KEY;
            break;
          }
          memory.copy(keys + getI32(ends, width), at, keyEnd - at);
          setI32(ends, width + 1, getI32(ends, width) + ((keyEnd - at) as i32));
          setI32(table, slot, ++width);
        }
        key = getI32(table, slot) - 1;
      }
      at = skipSpace(keyEnd);
      if (byteAt(at) !== COLON) break;
      const start = skipSpace(at + 1);
      const first = byteAt(start);
      let end: usize;
      if (first === QUOTE) {
        end = inline.always(stringEnd(start));
        if (escaped && stride) store<u8>(escapes + key, 1);
      } else if (((byteAt(start + usize(first === MINUS)) - ZERO) as u32) < 10) {
        end = numberEnd(start + usize(first === MINUS));
      } else end = (first | 32) === OPEN ? nestedEnd(start) : wordEnd(start);
      if (!end) break;
      if (stride) {
        const place = key * stride + rows;
        const isNull = first === 110 || first === 78;
        setI32(bounds, 2 * place, isNull ? 0 : ((start - bytes) as i32));
        setI32(bounds, 2 * place + 1, isNull ? 0 : ((end - bytes) as i32));
      }
      at = skipSpace(end);
      more = byteAt(at) === COMMA;
      if (more) at = skipSpace(at + 1);
    }
    if (more || byteAt(at) !== CLOSE) break;
    at++;
    rows++;
    reason = ENDED;
    setI32(result, 0, (at - bytes) as i32);
  }
  setI32(result, 1, (at - bytes) as i32);
  setI32(result, 2, reason);
  setI32(result, 3, width);
  return rows;
}
