const FLAG = { blockChecksums: 16, contentSize: 8, dictionary: 1 };
const STORED = 2 ** 31;
/** Up to this many bytes, a loop copies faster than a call. */
const SHORT = 48;

/** Decompresses one LZ4 frame, as Feather files hold by default. A block may refer to those before it. */
export function decompressLz4Frame(frame: Uint8Array, length: number): Uint8Array {
  const output = new Uint8Array(length);
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  const flags = frame[4];
  let at = 7 + (flags & FLAG.contentSize ? 8 : 0) + (flags & FLAG.dictionary ? 4 : 0);
  let filled = 0;
  for (let size = view.getUint32(at, true); size > 0; size = view.getUint32(at, true)) {
    const block = frame.subarray(at + 4, at + 4 + (size % STORED));
    if (size >= STORED) output.set(block, filled);
    filled = size >= STORED ? filled + block.length : expandBlock(block, output, filled);
    at += 4 + block.length + (flags & FLAG.blockChecksums ? 4 : 0);
  }
  if (filled !== length) throw new Error('an LZ4 frame has the wrong length');
  return output;
}

/** A block alternates bytes to copy with a reference to bytes already written. Gives the new length. */
function expandBlock(block: Uint8Array, output: Uint8Array, start: number): number {
  let at = 0;
  let filled = start;
  while (at < block.length) {
    const token = block[at++];
    let left = token >> 4;
    for (let more = left === 15; more; more = block[at++] === 255) left += block[at];
    if (!(filled + left <= output.length)) throw tooLong();
    if (left > SHORT) {
      output.set(block.subarray(at, at + left), filled);
      at += left;
      filled += left;
    } else while (left-- > 0) output[filled++] = block[at++];
    if (at >= block.length) break;
    let from = filled - (block[at] | (block[at + 1] << 8));
    at += 2;
    left = 4 + (token & 15);
    for (let more = left === 19; more; more = block[at++] === 255) left += block[at];
    if (!(filled + left <= output.length)) throw tooLong();
    while (left-- > 0) output[filled++] = output[from++];
  }
  return filled;
}

const tooLong = () => new Error('an LZ4 block is too long');
