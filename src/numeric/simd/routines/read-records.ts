// Finds the values in JSON records, without decoding any but the numbers.
import { F64s, getI32, I32s, setF64, setI32, U8s } from './shared/arrays';
import { BACKSLASH, byteAt, MINUS, POINT, QUOTE, SPACE, ZERO } from './shared/ascii';
import { numberEnd, parseNumber } from './shared/parse-number';

const COMMA = 44;
const COLON = 58;
/** With bit 5 set, square brackets equal braces. */
const OPEN = 123;
const CLOSE = 125;

/** Why reading stopped. */
const ENDED = 0;
const BROKEN = 1;
const NEW_KEY = 2;

const HAS_ESCAPES = 1;
const HAS_NUMBERS = 2;

/** Whether the last string had a backslash. */
let escaped = false;

function skipSpace(at: usize): usize {
  while (((byteAt(at) - 1) as u32) < (SPACE as u32)) at++;
  return at;
}

/** The end of the string that starts here, or 0 at a control character, as the byte after the input is. */
function stringEnd(start: usize): usize {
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

function nestedEnd(start: usize): usize {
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
function wordEnd(start: usize): usize {
  const word = load<u32>(start);
  if (word === 0x65757274 || word === 0x6c6c756e) return start + 4;
  if (word === 0x736c6166) return byteAt(start + 4) === 101 ? start + 5 : 0;
  if ((word & 0xffffff) === 0x4e614e) return start + 3;
  const at = start + usize(byteAt(start) === MINUS);
  return load<u32>(at) === 0x69666e49 && load<u32>(at, 4) === 0x7974696e ? at + 8 : 0;
}

function isKey(keys: U8s, ends: I32s, key: i32, start: usize, end: usize): bool {
  const own = keys + getI32(ends, key);
  const length = (end - start) as i32;
  if (getI32(ends, key + 1) - getI32(ends, key) !== length) return false;
  for (let i = 0; i < length; i += 16) {
    const differ = i8x16.bitmask(i8x16.ne(v128.load(own + i), v128.load(start + i)));
    if (differ & ((1 << min(length - i, 16)) - 1)) return false;
  }
  return true;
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

/**
 * Reads up to `capacity` records, with commas or white space between them, and gives their number. `bytes` end
 * with a zero. `keys` holds `width` keys in their quotes, cut at `ends`, and new ones are added up to `mostKeys`.
 * `table` has `mask` + 1 zeros. If `stride` is not 0, column j takes so many places from j × stride on: in
 * `numbers` its numbers, with NaN for other values, and in `bounds` each value's first and end offsets, left
 * as zeros for null. `starts` takes each record's offset, and `traits` what each column has, as bits.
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
  powers: U8s,
  capacity: i32,
  stride: i32,
  numbers: F64s,
  bounds: I32s,
  starts: I32s,
  traits: U8s,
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
    let more = byteAt(at) !== CLOSE;
    for (let key = 0; more && byteAt(at) === QUOTE; key++) {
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
      let value: f64 = NaN;
      let end: usize;
      if (first === QUOTE) {
        end = inline.always(stringEnd(start));
        if (escaped && stride) store<u8>(traits + key, byteAt(traits + key) | HAS_ESCAPES);
      } else if (((byteAt(start + usize(first === MINUS)) - ZERO) as u32) < 10) {
        value = inline.always(parseNumber(start, POINT, powers));
        end = numberEnd;
        if (stride) store<u8>(traits + key, byteAt(traits + key) | HAS_NUMBERS);
        // The exponent of a number that is too long for that routine.
        if ((byteAt(end) | 32) === 101) for (end += 2; ((byteAt(end) - ZERO) as u32) < 10; ) end++;
      } else end = (first | 32) === OPEN ? nestedEnd(start) : wordEnd(start);
      if (!end) break;
      if (stride) {
        const place = key * stride + rows;
        const isNull = first === 110 || first === 78;
        setF64(numbers, place, value);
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
