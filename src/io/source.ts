import { LIMITS, overLimit } from './limits.ts';

/** The bytes of one file, wherever they come from. */
export interface Source {
  /** The bytes from the start. A reader may keep each chunk. */
  chunks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  /** Any range of the bytes, where they can be read out of order. */
  ranges?: Ranges;
}

export interface Ranges {
  size: number;
  read(start: number, end: number): Promise<Uint8Array>;
}

/** Files are read in chunks of this many bytes, and so in batches of about as many. */
export const CHUNK_BYTES = 1 << 20;

export function sourceOfRanges(ranges: Ranges): Source {
  async function* chunks() {
    for (let start = 0; start < ranges.size; start += CHUNK_BYTES) {
      yield await ranges.read(start, Math.min(start + CHUNK_BYTES, ranges.size));
    }
  }
  return { chunks, ranges };
}

export function sourceOfBytes(bytes: Uint8Array): Source {
  return sourceOfRanges({ size: bytes.length, read: async (start, end) => bytes.subarray(start, end) });
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  if (parts.length === 1) return parts[0];
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** Joins small chunks, as from a pipe, so that all but the last hold at least `CHUNK_BYTES`. */
export async function* fullChunks(chunks: ReturnType<Source['chunks']>): AsyncGenerator<Uint8Array> {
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
