import { getI32, I32s, setI32, U8s } from './shared/arrays';
import { byteAt, QUOTE } from './shared/ascii';

/** Copies `count` cells end to end, less their quotes if told to `unquote`, and gives the number of bytes. `ends` takes where each ends. */
export function copySpans(
  bytes: U8s,
  bounds: I32s,
  count: i32,
  output: U8s,
  ends: I32s,
  start: i32,
  unquote: i32,
): i32 {
  let at = output;
  for (let row = 0; row < count; row++) {
    let from = bytes + getI32(bounds, 2 * row);
    const end = bytes + getI32(bounds, 2 * row + 1);
    if (unquote && from < end && byteAt(from) === QUOTE) {
      for (from++; from < end - 1; from += 1 + usize(byteAt(from) === QUOTE)) store<u8>(at++, byteAt(from));
    } else {
      for (let i: usize = 0; from + i < end; i += 16) v128.store(at + i, v128.load(from + i));
      at += end - from;
    }
    setI32(ends, row, start + ((at - output) as i32));
  }
  return (at - output) as i32;
}
