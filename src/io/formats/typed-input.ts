import { KernelkitError } from '../../core/errors.ts';
import { Field } from '../field.ts';
import { requireWidth, toNames } from '../header.ts';
import { badFile } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { Sheet } from '../sheet.ts';
import { concatenate } from '../source.ts';
import { type Storage, storedCells } from '../storage.ts';

const BATCH_CELLS = 131_072;
const LEAST_BATCH_ROWS = 256;

/** A column of a format that states its names and types. */
export interface TypedColumn {
  heading: string;
  storage?: Storage;
  /** Its values, in as many pieces as they came in. */
  pages: readonly ArrayLike<unknown>[];
}

/** Cuts columns into batches; at least one. `place` names a row by its index in the columns. */
export function* toBatches(
  columns: readonly TypedColumn[],
  settings: ReadSettings,
  place: (row: number) => string,
): Generator<Sheet> {
  const { name: source, decimal = 'point', missing, dateOrder } = settings;
  requireWidth(columns.length, source);
  const names = toNames(
    columns.map(({ heading }) => heading),
    source,
  );
  const [rowCount, ...others] = columns.map(({ pages }) => pages.reduce((sum, page) => sum + page.length, 0));
  if (others.some((count) => count !== rowCount))
    throw badFile(`The columns of ${source} are not equally long.`);
  const step = Math.max(LEAST_BATCH_ROWS, Math.ceil(BATCH_CELLS / columns.length));
  for (let start = 0; start === 0 || start < rowCount; start += step) {
    const placeInBatch = (row: number) => `${place(start + row)} of ${source}`;
    const fields = columns.map(({ heading, storage, pages }, j) => {
      const cells = storedCells(sliceOf(pages, start, Math.min(start + step, rowCount)), storage, {
        decimal,
        missing,
        dateOrder,
      });
      return new Field({ name: names[j], heading, storage, cells, place: placeInBatch });
    });
    yield new Sheet(fields, { source });
  }
}

/** A copy of some rows, so that a batch does not keep all the pages alive. */
function sliceOf(pages: TypedColumn['pages'], start: number, end: number): ArrayLike<unknown> {
  const parts: unknown[][] = [];
  for (let [index, offset] = [0, 0]; offset < end; offset += pages[index++].length) {
    const page = pages[index] as unknown[];
    if (offset + page.length > start) parts.push(page.slice(Math.max(start - offset, 0), end - offset));
  }
  if (parts.length === 1) return parts[0];
  if (!parts.every((part) => ArrayBuffer.isView(part) && typeof part[0] === 'number'))
    return parts.flatMap((part) => Array.from(part));
  return concatenate(parts as number[][], Float64Array);
}

/** A library's complaint about a file, as one of ours. */
export function damaged(error: unknown, source: string, format: string): unknown {
  if (error instanceof KernelkitError || (error as { syscall?: string }).syscall) return error;
  return badFile(
    `Cannot read ${source} as ${format}: it is damaged or cut short (${(error as Error).message}).`,
  );
}
