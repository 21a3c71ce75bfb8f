// Buffers for the blocks of a file, which are used again and again. The system clears each page of a new buffer when
// it is first touched, which takes longer than to read or to parse its bytes.

/** Room for a chunk of a file with the lines before it, or for `CELLS_AT_ONCE` cells of usual length as text. */
const CAPACITY = 2 ** 21;
/** Smaller arrays come from memory that the allocator keeps at hand anyway (glibc's `M_MMAP_THRESHOLD`). */
const LEAST_BYTES = 2 ** 17;
/** Enough for the blocks that one worker holds, of reading and of writing. */
const MOST_SPARES = 32;

const spares: ArrayBufferLike[] = [];
const lent = new WeakSet<Uint8Array>();

/** An array with any contents, which whoever uses it last may give to {@link recycle}. */
export function borrow(length: number): Uint8Array {
  if (length < LEAST_BYTES || length > CAPACITY) return new Uint8Array(length);
  return adopt(new Uint8Array(spares.pop() ?? new ArrayBuffer(CAPACITY), 0, length));
}

/** Some bytes end to end, in a borrowed array. */
export function borrowedCopy(parts: readonly Uint8Array[]): Uint8Array {
  const whole = borrow(parts.reduce((sum, part) => sum + part.length, 0));
  for (let [k, offset] = [0, 0]; k < parts.length; offset += parts[k++].length) whole.set(parts[k], offset);
  return whole;
}

/** Takes an array that another thread borrowed, and has handed over, as borrowed here. */
export function adopt(bytes: Uint8Array): Uint8Array {
  if (bytes.buffer.byteLength === CAPACITY) lent.add(bytes);
  return bytes;
}

/** Takes back an array that was borrowed, of which no part may be used again. Any other array is left alone. */
export function recycle(bytes: Uint8Array): void {
  if (lent.delete(bytes) && spares.length < MOST_SPARES) spares.push(bytes.buffer);
}

/** The bytes in an array that can be kept. */
export function owned(bytes: Uint8Array): Uint8Array {
  const copy = lent.has(bytes) ? bytes.slice() : bytes;
  recycle(bytes);
  return copy;
}
