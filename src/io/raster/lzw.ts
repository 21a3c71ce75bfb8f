// TIFF's LZW (TIFF 6.0, section 13). The geotiff package's decoder never returns from a code that is not yet in
// its table, so one damaged byte would use up the memory.

const [CLEAR, END, FIRST_FREE, MOST_BITS] = [256, 257, 258, 12];

/** At most `size` bytes. An entry of the table is a run of the output so far. */
export function decodeLzw(input: Uint8Array, size: number): Uint8Array {
  const output = new Uint8Array(size);
  const [starts, lengths] = [0, 1].map(() => new Int32Array(2 ** MOST_BITS));
  let [filled, free, held, heldBits, at] = [0, FIRST_FREE, 0, 0, 0];
  while (filled < size) {
    // Codes widen one entry early. `free` already counts the entry that this code completes.
    const bits = Math.min(MOST_BITS, 32 - Math.clz32(free));
    for (; heldBits < bits && at < input.length; heldBits += 8) held = (held << 8) | input[at++];
    heldBits -= bits;
    const code = heldBits < 0 ? END : (held >>> heldBits) & (2 ** bits - 1);
    if (code === END) break;
    if (code >= free) throw new Error('its LZW codes are out of order');
    if (code === CLEAR) {
      free = FIRST_FREE;
      continue;
    }
    const length = code < CLEAR ? 1 : lengths[code];
    if (code < CLEAR) output[filled] = code;
    else for (let i = 0, from = starts[code]; i < length; i++) output[filled + i] = output[from + i];
    if (free < starts.length) {
      starts[free] = filled;
      lengths[free++] = length + 1;
    }
    filled += length;
  }
  return output.slice(0, filled);
}
