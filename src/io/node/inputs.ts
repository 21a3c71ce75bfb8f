import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs';
import { alignSheet, type Sheet } from '../../schema/sheet.ts';
import { badFile } from '../limits.ts';
import type { ReadOptions } from '../options.ts';
import { collectBatches, readBatches } from '../read.ts';
import { borrow } from '../recycle.ts';
import { CHUNK_BYTES, type Source, sourceOfRanges, wholeBytes } from '../source.ts';
import { nextTurn } from './next-turn.ts';
import { fileError } from './system-errors.ts';

/** What messages call a path. */
export const nameOfPath = (path: string) => (path === '-' ? 'standard input' : path);

/** The bytes of a file, of a named pipe or, for `-`, of standard input. */
export function sourceOfPath(path: string): Source {
  if (path === '-') return { chunks: () => process.stdin, gunzip };
  const stats = statSync(path);
  if (!stats.isFile()) return { chunks: () => createReadStream(path), gunzip };
  async function readPart(start: number, end: number) {
    await nextTurn();
    const file = openSync(path, 'r');
    try {
      return readRange(file, start, end, path);
    } finally {
      closeSync(file);
    }
  }
  return { ...sourceOfRanges({ size: stats.size, read: readPart }), gunzip };
}

/** The system reads ahead by itself, so handing a read to another thread would cost more than it saved. */
export function readRange(file: number, start: number, end: number, name: string): Uint8Array {
  const bytes =
    end - start === CHUNK_BYTES
      ? borrow(CHUNK_BYTES)
      : new Uint8Array(Buffer.allocUnsafeSlow(end - start).buffer);
  for (let filled = 0; filled < bytes.length; ) {
    const bytesRead = readSync(file, bytes, filled, bytes.length - filled, start + filled);
    if (bytesRead === 0) throw badFile(`${name} ends too soon. Is it cut short?`);
    filled += bytesRead;
  }
  return bytes;
}

async function* gunzip(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const [{ pipeline }, { createGunzip }] = await Promise.all([import('node:stream'), import('node:zlib')]);
  // An error reaches the caller through the last stream, so the callback has nothing to do.
  yield* pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
}

/** The whole contents of a file, or of standard input for `-`. */
export async function readFileBytes(path: string): Promise<Uint8Array> {
  try {
    return await wholeBytes(sourceOfPath(path), nameOfPath(path));
  } catch (error) {
    throw fileError(error, 'read', nameOfPath(path));
  }
}

/**
 * Reads one file, or several with the same columns, a batch of rows at a time. Memory does not grow with
 * the number of rows. A path of `-` is standard input.
 *
 * @example for await (const batch of readFileBatches('big.csv')) summary.add(select(batch).data)
 */
export async function* readFileBatches(
  paths: string | readonly string[],
  options: ReadOptions = {},
  sourceOf: (path: string) => Source = sourceOfPath,
): AsyncGenerator<Sheet> {
  let first: Sheet | undefined;
  for (const path of [paths].flat()) {
    try {
      for await (const batch of readBatches(sourceOf(path), { name: nameOfPath(path), ...options })) {
        first ??= batch;
        yield alignSheet(batch, first);
      }
    } catch (error) {
      throw fileError(error, 'read', nameOfPath(path));
    }
  }
}

/** Reads one file, or several with the same columns, into memory. */
export function readFileSheet(paths: string | readonly string[], options: ReadOptions = {}): Promise<Sheet> {
  return collectBatches(readFileBatches(paths, options));
}
