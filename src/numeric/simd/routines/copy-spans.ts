import { getI32, I32s, setI32, U8s } from './shared/arrays';
import { byteAt, copy, QUOTE } from './shared/ascii';

/**
 * Copies `rows` cells of each of `width` columns end to end, and gives the number of bytes. Their first and end offsets
 * are in `bounds`, where the columns stand `capacity` cells apart. `offsets` takes a 0, and then where each ends.
 */
export function copyCells(
  bytes: U8s,
  bounds: I32s,
  width: i32,
  capacity: i32,
  rows: i32,
  output: U8s,
  offsets: I32s,
): i32 {
  let filled = output;
  let next = offsets;
  store<i32>(next, 0);
  for (let column = 0; column < width; column++) {
    for (let place = bounds + 8 * column * capacity, end = place + 8 * rows; place < end; place += 8) {
      filled = copy(filled, bytes + load<i32>(place), bytes + load<i32>(place, 4));
      next += 4;
      store<i32>(next, filled - output);
    }
  }
  return (filled - output) as i32;
}

/** Takes the quotes off `count` cells that stand end to end from the first byte on. `offsets` are changed to suit. */
export function unquoteCells(bytes: U8s, offsets: I32s, count: i32, output: U8s): i32 {
  let at = output;
  let from = bytes;
  const origin = bytes - getI32(offsets, 0);
  setI32(offsets, 0, 0);
  for (let row = 1; row <= count; row++) {
    const end = origin + getI32(offsets, row);
    if (from < end && byteAt(from) === QUOTE) {
      for (from++; from < end - 1; from += 1 + usize(byteAt(from) === QUOTE)) store<u8>(at++, byteAt(from));
    } else {
      at = copy(at, from, end);
    }
    from = end;
    setI32(offsets, row, (at - output) as i32);
  }
  return (at - output) as i32;
}
