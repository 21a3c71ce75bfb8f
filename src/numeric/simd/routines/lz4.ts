import { U8s } from './shared/arrays';
import { byteAt, copy } from './shared/ascii';

/**
 * Expands an LZ4 block, which alternates bytes to copy with a reference to bytes already written, after the `filled`
 * bytes of an output with room for `length`. Gives the new number of bytes, or −1 if the block is damaged.
 */
export function expandBlock(block: U8s, size: i32, output: U8s, filled: i32, length: i32): i32 {
  const end = block + size;
  const limit = output + length;
  let to = output + filled;
  for (let at = block; at < end; ) {
    const token = byteAt(at++);
    let count = (token >> 4) as u64;
    for (let more = count === 15; more && at < end; more = byteAt(at++) === 255) count += byteAt(at);
    if (count > ((end - at) as u64) || count > ((limit - to) as u64)) return -1;
    to = copy(to, at, at + (count as usize));
    at += count as usize;
    if (at === end) break;
    const back = load<u16>(at) as usize;
    at += 2;
    count = 4 + (token & 15);
    for (let more = count === 19; more && at < end; more = byteAt(at++) === 255) count += byteAt(at);
    if (at > end || back - 1 >= to - output || count > ((limit - to) as u64)) return -1;
    // A reference may overlap what it writes. Of each 16 bytes copied, only the first `back` are then right yet.
    const stop = to + (count as usize);
    for (; to < stop; to += min<usize>(back, 16)) v128.store(to, v128.load(to - back));
    to = stop;
  }
  return (to - output) as i32;
}
