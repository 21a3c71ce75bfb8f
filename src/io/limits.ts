import { KernelkitError } from '../core/errors.ts';

/** What a file may hold. Anything past one of these is refused as soon as it is met. */
export const LIMITS = Object.freeze({
  /** Columns in a table. */
  columns: 200_000,
  /** Characters in one cell of a text file. */
  cellLength: 1_000_000,
  /** Bytes in one row of a text file. */
  rowBytes: 16_000_000,
  /** Cells in a table that is held in memory whole. Streaming has no such limit. */
  cells: 400_000_000,
  /** Bytes, after decompression, of a format that must be held whole: JSON, xlsx, or anything from a pipe. */
  wholeBytes: 500_000_000,
  /** How many times its size a compressed file may grow to, once past `wholeBytes`. */
  expansion: 500,
});

/** The error for a file that passes a limit. */
export function overLimit(what: string, limit: number, remedy: string): KernelkitError {
  return new KernelkitError(
    'limit-exceeded',
    `${what}: the limit is ${limit.toLocaleString('en')}. ${remedy}`,
  );
}

/** The error for a file that cannot be read, or can be read in more than one way. */
export function badFile(message: string): KernelkitError {
  return new KernelkitError('invalid-file', message);
}

export const emptyFile = (source: string) => badFile(`There is no table in ${source}: it is empty.`);

/** A library's complaint about a file, as one of ours. */
export function damaged(error: unknown, source: string, format: string): unknown {
  const { syscall, message } = error as Error & { syscall?: string };
  // The machine's failures are not the file's.
  if (error instanceof KernelkitError || syscall || message.startsWith('WebAssembly.')) return error;
  return badFile(`Cannot read ${source} as ${format}: it is damaged or cut short (${message}).`);
}
