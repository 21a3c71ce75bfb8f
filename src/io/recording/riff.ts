// The chunks of a WAV file.
import { badFile } from '../limits.ts';
import { concatBytes } from '../source.ts';

export interface Chunk {
  id: string;
  body: Uint8Array;
}

export const textAt = (bytes: Uint8Array, at: number) => String.fromCharCode(...bytes.subarray(at, at + 4));

/** An unsigned little-endian number of four bytes. Those past the end count as 0. */
export const numberAt = (bytes: Uint8Array, at: number) =>
  (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;

export function splitChunks(bytes: Uint8Array, name = 'the file'): Chunk[] {
  const requireBytes = (count: number) => {
    if (count > bytes.length)
      throw badFile(
        `${name} is cut short: it has ${bytes.length} bytes, but needs ${count} or more. Copy it again.`,
      );
  };
  const end = 8 + numberAt(bytes, 4);
  // Some writers count a last byte of padding that they leave out.
  requireBytes(end - 1);
  const chunks: Chunk[] = [];
  for (let at = 12; at + 8 <= end; ) {
    const size = numberAt(bytes, at + 4);
    requireBytes(at + 8 + size);
    chunks.push({ id: textAt(bytes, at), body: bytes.subarray(at + 8, at + 8 + size) });
    at += 8 + size + (size % 2);
  }
  return chunks;
}

export function joinChunks(chunks: readonly Chunk[]): Uint8Array {
  const letters = (id: string) => Uint8Array.from(id, (letter) => letter.charCodeAt(0));
  const head = (id: string, size: number) =>
    Uint8Array.of(...letters(id), size, size >> 8, size >> 16, size >> 24);
  const parts = chunks.flatMap(({ id, body }) => [
    head(id, body.length),
    body,
    new Uint8Array(body.length % 2),
  ]);
  return concatBytes([
    head(
      'RIFF',
      parts.reduce((sum, { length }) => sum + length, 4),
    ),
    letters('WAVE'),
    ...parts,
  ]);
}
