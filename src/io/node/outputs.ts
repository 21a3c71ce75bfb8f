import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  open,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  write,
  writeSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { type Batches, type Columns, type Sheet, toSheet } from '../../schema/sheet.ts';
import { badFile } from '../limits.ts';
import { recycle } from '../recycle.ts';
import { CHUNK_BYTES } from '../source.ts';
import type { BlockWorkers } from '../workers.ts';
import { encodeBatches, formatFor, type OutputFormat } from '../write.ts';
import { nextTurn } from './next-turn.ts';
import { fileError } from './system-errors.ts';

/** On tables, the usual level 6 takes twice as long for a few bytes in a hundred. */
const GZIP_LEVEL = 3;

export type Contents = string | Uint8Array | AsyncIterable<Uint8Array>;

/** The file that a path leads to, whether or not it exists yet. */
function realPath(path: string): string {
  return existsSync(path) && statSync(path).isFile() ? realpathSync(path) : resolve(path);
}

/** Refuses a path that cannot be written, so that a long job fails before it starts. */
export function requireWritable(path: string): void {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw badFile(`Cannot write ${path}: it is a folder.`);
    accessSync(stats ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}

/** Files that appear together and whole, or not at all. Each is drafted beside its place, then renamed. */
export class Outputs {
  readonly #drafts = new Map<string, string>();

  /** Unless it is to keep to `oneThread`, each chunk is written by another while the next is made. */
  async add(path: string, contents: Contents, oneThread = false): Promise<void> {
    try {
      requireWritable(path);
      const existing = statSync(path, { throwIfNoEntry: false });
      // A device or a pipe cannot be replaced, and has no contents to lose.
      const direct = existing && !existing.isFile();
      const file = await promisify(open)(
        direct ? path : this.#draftFor(path),
        direct ? 'w' : 'wx',
        existing?.mode,
      );
      // A pipe may be full for long, and Ctrl-C must still be heard.
      const writePart = oneThread && !direct ? writeHere : writeInBackground;
      let writing: Promise<void> | undefined;
      try {
        const whole = typeof contents === 'string' || contents instanceof Uint8Array;
        for await (const chunk of whole ? [contents] : contents) {
          await writing;
          writing = writeWhole(file, typeof chunk === 'string' ? Buffer.from(chunk) : chunk, writePart);
          // A failure is heard when it is awaited.
          writing.catch(() => {});
        }
      } finally {
        await Promise.resolve(writing).finally(() => closeSync(file));
      }
    } catch (error) {
      throw fileError(error, 'write', path);
    }
  }

  /** Puts every file in its place. */
  commit(): void {
    for (const [path, draft] of this.#drafts) {
      try {
        renameSync(draft, path);
      } catch (error) {
        throw fileError(error, 'write', path);
      }
      this.#drafts.delete(path);
    }
  }

  /** Removes the drafts of files that were not committed. */
  discard(): void {
    for (const draft of this.#drafts.values()) rmSync(draft, { force: true });
    this.#drafts.clear();
  }

  #draftFor(path: string): string {
    const real = realPath(path);
    if (this.#drafts.has(real))
      throw badFile(`Two outputs would both be written to ${path}. Name them apart.`);
    const draft = join(
      dirname(real),
      `.${basename(real).slice(0, 60)}.${Math.random().toString(36).slice(2)}.part`,
    );
    this.#drafts.set(real, draft);
    return draft;
  }
}

/** Writes some of the bytes, and gives how many. */
type WritePart = (file: number, bytes: Uint8Array) => Promise<number>;

const writeInBackground: WritePart = async (file, bytes) =>
  (await promisify(write)(file, bytes)).bytesWritten;

const writeHere: WritePart = async (file, bytes) => {
  const count = writeSync(file, bytes);
  await nextTurn();
  return count;
};

/** Writes in one call where it can. `writeFile` would stop every 512 kB until this thread was free. */
async function writeWhole(file: number, bytes: Uint8Array, writePart: WritePart): Promise<void> {
  for (let done = 0; done < bytes.length; ) done += await writePart(file, bytes.subarray(done));
  recycle(bytes);
}

/** A table, or the batches of one. */
export type Writable = Sheet | Columns | AsyncIterable<Sheet>;

function batchesOf(table: Writable): Batches {
  return Symbol.asyncIterator in table ? (table as AsyncIterable<Sheet>) : [toSheet(table)];
}

/** The contents for a file of this name: in the format of its ending, and compressed if that is `.gz`. */
export async function* encodeFor(
  path: string,
  table: Writable,
  format?: OutputFormat,
  workers?: BlockWorkers,
): AsyncGenerator<Uint8Array> {
  const chunks = encodeBatches(batchesOf(table), formatFor(path, format), workers);
  if (!/\.gz$/i.test(path)) return yield* chunks;
  const [{ pipeline }, { createGzip }] = await Promise.all([import('node:stream'), import('node:zlib')]);
  // An error reaches the caller through the last stream, so the callback has nothing to do.
  yield* pipeline(chunks, createGzip({ level: GZIP_LEVEL, chunkSize: CHUNK_BYTES }), () => {});
}

/**
 * Writes a table, or the batches of one, in the format that the path's ending names. The file appears whole
 * or not at all, so it may be the one that the batches come from.
 */
export async function writeFileSheet(path: string, table: Writable, format?: OutputFormat): Promise<void> {
  const outputs = new Outputs();
  try {
    await outputs.add(path, encodeFor(path, table, format));
    outputs.commit();
  } finally {
    outputs.discard();
  }
}
