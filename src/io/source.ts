import { concatenate } from '../core/arrays.ts';
import { LIMITS, overLimit } from './limits.ts';
import { borrowedCopy, recycle } from './recycle.ts';
import type { BlockWorkers } from './workers.ts';

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** The bytes of one file, wherever they come from. */
export interface Source {
  /** The bytes from the start. A reader may keep each chunk. */
  chunks(): Chunks;
  /** Any range of the bytes, where they can be read out of order. */
  ranges?: Ranges;
  /** Undoes gzip, where the platform has a faster way than `DecompressionStream`. */
  gunzip?(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array>;
  /** @internal The threads that may help to read it. */
  workers?: BlockWorkers;
}

export interface Ranges {
  size: number;
  read(start: number, end: number): Promise<Uint8Array>;
}

/** Files are read in chunks of this many bytes, and so in batches of about as many. */
export const CHUNK_BYTES = 1 << 20;

export function sourceOfRanges(ranges: Ranges): Source & { ranges: Ranges } {
  async function* chunks() {
    for (let start = 0; start < ranges.size; start += CHUNK_BYTES)
      yield ranges.read(start, Math.min(start + CHUNK_BYTES, ranges.size));
  }
  return { chunks, ranges };
}

export function sourceOfBytes(bytes: Uint8Array): Source & { ranges: Ranges } {
  return sourceOfRanges({ size: bytes.length, read: async (start, end) => bytes.subarray(start, end) });
}

/** Reads small ranges that follow one another a chunk at a time. None of the results holds on to another's bytes. */
export function bufferedReader({ size, read }: Ranges): Ranges['read'] {
  let held: { start: number; bytes: Uint8Array } = { start: 0, bytes: new Uint8Array() };
  return async (start, wanted) => {
    const end = Math.min(wanted, size);
    if (!(start >= 0 && start <= end)) throw new Error('an offset is out of bounds');
    if (end - start >= CHUNK_BYTES / 4) return read(start, end);
    if (start < held.start || end > held.start + held.bytes.length) {
      const bytes = await read(start, Math.min(start + CHUNK_BYTES, size));
      recycle(held.bytes);
      held = { start, bytes };
    }
    return new Uint8Array(held.bytes.subarray(start - held.start, end - held.start));
  };
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  return parts.length === 1 ? parts[0] : concatenate(parts, Uint8Array);
}

/** The same bytes in fewer pieces. Those that are worth a write of their own are not copied. */
export function* coalesced(pieces: readonly Uint8Array[]): Generator<Uint8Array> {
  const small: Uint8Array[] = [];
  for (const piece of pieces) {
    if (piece.length < CHUNK_BYTES / 8) small.push(piece);
    else yield* small.length > 0 ? [borrowedCopy(small.splice(0)), piece] : [piece];
  }
  if (small.length > 0) yield borrowedCopy(small);
}

/** Joins small chunks, as from a pipe, so that all but the last hold at least `CHUNK_BYTES`. */
export async function* fullChunks(chunks: Chunks): AsyncGenerator<Uint8Array> {
  let [parts, size]: [Uint8Array[], number] = [[], 0];
  for await (const chunk of chunks) {
    parts.push(chunk);
    size += chunk.length;
    if (size < CHUNK_BYTES) continue;
    yield concatBytes(parts);
    [parts, size] = [[], 0];
  }
  if (size > 0) yield concatBytes(parts);
}

/** All the bytes of a source at once. */
export async function wholeBytes(source: Source, name: string): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source.chunks()) {
    parts.push(chunk);
    size += chunk.length;
    if (Math.max(size, source.ranges?.size ?? 0) > LIMITS.wholeBytes) {
      throw overLimit(
        `${name} has too many bytes to hold whole`,
        LIMITS.wholeBytes,
        'Save it as CSV or Parquet.',
      );
    }
  }
  return concatBytes(parts);
}
