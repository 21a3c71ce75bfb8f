/** Values are copied to SIMD routines in blocks of this many, which stay in the first-level cache. */
export const BLOCK = 2048;

/**
 * Copies as many values from `start` on as a block holds, pads them with `NaN` to a multiple of four, and gives
 * that padded count. The block's length must be a multiple of four.
 */
export function loadBlock(block: Float64Array, values: Float64Array, start: number): number {
  let count = Math.min(block.length, values.length - start);
  block.set(values.subarray(start, start + count));
  while (count % 4) block[count++] = Number.NaN;
  return count;
}

/** The length of a block for this many values: short for a few, so that filling it costs little. */
export function blockLength(count: number): number {
  return Math.min(BLOCK, 4 * Math.ceil(count / 4));
}
