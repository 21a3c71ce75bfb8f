import { KernelkitError, show } from '../../core/errors.ts';
import { joinCells } from '../../schema/cells.ts';
import { Field } from '../../schema/field.ts';
import { Sheet } from '../../schema/sheet.ts';
import { type Page, type Storage, storedCells } from '../../schema/storage.ts';
import { requireWidth, toNames } from '../bounds/header.ts';
import { badFile } from '../limits.ts';
import type { ReadSettings } from '../options.ts';

const BATCH_CELLS = 131_072;
const LEAST_BATCH_ROWS = 256;

/** A column of a format that states its names and types. */
export interface TypedColumn {
  heading: string;
  storage?: Storage;
  /** Its values, in as many pieces as they came in. The list is used up. */
  pages: Page[];
}

/** Cuts columns into batches; at least one. `place` names a row by its index in the columns. */
export function* toBatches(
  columns: readonly TypedColumn[],
  settings: ReadSettings,
  place: (row: number) => string,
): Generator<Sheet> {
  const { name: source, decimal, missing, dateOrder } = settings;
  requireWidth(columns.length, source);
  const names = toNames(
    columns.map(({ heading }) => heading),
    source,
  );
  const counts = columns.map(({ pages }) => pages.reduce((sum, page) => sum + page.length, 0));
  const [rowCount] = counts;
  const odd = counts.findIndex((count) => count !== rowCount);
  if (odd >= 0) {
    throw badFile(
      `${source} is not a table: ${show(names[0])} has a length of ${rowCount}, and ${show(names[odd])} of ${counts[odd]}.`,
    );
  }
  const spelling = { decimal, likely: 'point', missing, dateOrder } as const;
  const step = Math.max(LEAST_BATCH_ROWS, Math.ceil(BATCH_CELLS / columns.length));
  for (let start = 0; start === 0 || start < rowCount; start += step) {
    const placeInBatch = (row: number) => `${place(start + row)} of ${source}`;
    const fields = columns.map(({ heading, storage, pages }, j) => {
      const parts = shiftPages(pages, Math.min(step, rowCount - start));
      const cells = joinCells(parts.map((part) => storedCells(part, storage, spelling)));
      return new Field({ name: names[j], heading, storage, cells, place: placeInBatch });
    });
    yield new Sheet(fields, { source });
  }
}

/** Takes rows off the front of a column, so that pages are let go as they are used. */
function shiftPages(pages: Page[], count: number): Page[] {
  const parts: Page[] = [];
  for (let wanted = count; wanted > 0; ) {
    const page = pages.shift() as Page;
    // The rest is cut up at once, since each cut of a plain array copies it.
    const rest: Page[] = [];
    for (let start = wanted; start < page.length; start += count)
      rest.push(partOf(page, start, Math.min(start + count, page.length)));
    pages.unshift(...rest);
    if (page.length > 0) parts.push(page.length > wanted ? partOf(page, 0, wanted) : page);
    wanted -= page.length;
  }
  return parts.length > 0 ? parts : [[]];
}

function partOf(page: Page, start: number, end: number): Page {
  if (!('bytes' in page))
    return Array.isArray(page) ? page.slice(start, end) : (page as Int32Array).subarray(start, end);
  const { bytes, offsets, isNull } = page;
  return {
    length: end - start,
    bytes,
    offsets: offsets.subarray(start, end + 1),
    isNull: (row) => isNull(start + row),
  };
}

/** A page in the form that is quickest to use: as doubles, if they hold its values exactly. */
export function compactPage(page: ArrayLike<unknown>, storage: Storage | undefined): ArrayLike<unknown> {
  if (page instanceof Float64Array || !/^(?:float|int)/.test(storage ?? '')) return page;
  const numbers = new Float64Array(page.length);
  if (storage !== 'int64' && ArrayBuffer.isView(page)) numbers.set(page as ArrayLike<number>);
  else if (page instanceof BigInt64Array) {
    const halves = new Int32Array(page.buffer, page.byteOffset, 2 * page.length);
    for (let row = 0; row < page.length; row++)
      numbers[row] = halves[2 * row + 1] * 2 ** 32 + (halves[2 * row] >>> 0);
  } else for (let row = 0; row < page.length; row++) numbers[row] = Number(page[row] ?? Number.NaN);
  for (let row = 0; storage === 'int64' && row < page.length; row++)
    if (Math.abs(numbers[row]) >= 2 ** 53) return page;
  return numbers;
}

/** A library's complaint about a file, as one of ours. */
export function damaged(error: unknown, source: string, format: string): unknown {
  if (error instanceof KernelkitError || (error as { syscall?: string }).syscall) return error;
  return badFile(
    `Cannot read ${source} as ${format}: it is damaged or cut short (${(error as Error).message}).`,
  );
}
