import { looksLikeDate } from './dates.ts';
import { isMissingNumber, looksLikeCode, looksNumeric, parseNumber, type Spelling } from './spelling.ts';

/** A cell as its file holds it. In a text file every cell is a string. */
export type Cell = string | number | bigint | boolean | Date | null;

/** How many of a column's cells are of each sort. The rest are missing. */
export interface Tally {
  numbers: number;
  /** Those of the numbers that are written like codes, such as 007. */
  codes: number;
  /** Numbers that the file's decimal mark does not account for. */
  unclear: number;
  dates: number;
  texts: number;
}

/** A run of one column's cells. */
export interface Cells {
  readonly length: number;
  readonly spelling: Spelling;
  at(row: number): Cell;
  /** The cells as numbers, with `NaN` for any that is not one, and a count of each sort. */
  survey(): Survey;
}

export interface Survey {
  numbers: Float64Array;
  tally: Tally;
}

export function emptyTally(): Tally {
  return { numbers: 0, codes: 0, unclear: 0, dates: 0, texts: 0 };
}

export function addTallies(a: Tally, b: Tally): Tally {
  return {
    numbers: a.numbers + b.numbers,
    codes: a.codes + b.codes,
    unclear: a.unclear + b.unclear,
    dates: a.dates + b.dates,
    texts: a.texts + b.texts,
  };
}

/**
 * Cells that are surveyed when first asked. `known` holds the numbers that a reader has already found,
 * and `NaN` for the cells still to be looked at; it is filled in, not copied.
 */
export function createCells(
  length: number,
  at: (row: number) => Cell,
  spelling: Spelling,
  known?: Float64Array,
): Cells {
  let survey: Survey | undefined;
  const take = () => surveyCells(known ?? new Float64Array(length).fill(Number.NaN), at, spelling);
  return { length, spelling, at, survey: () => (survey ??= take()) };
}

/** Cells from an array or a typed array. */
export function cellsOf(
  values: ArrayLike<Cell | undefined>,
  spelling: Spelling = { decimal: 'point' },
): Cells {
  const numeric = ArrayBuffer.isView(values) && typeof values[0] === 'number';
  // A survey blanks the numbers that stand for "missing", which must not happen to the caller's array.
  const shared = values instanceof Float64Array && !spelling.missing;
  const known = shared ? values : numeric ? new Float64Array(values as ArrayLike<number>) : undefined;
  return createCells(values.length, (row) => values[row] ?? null, spelling, known);
}

/** Runs of cells, end to end. */
export function joinCells(parts: readonly Cells[]): Cells {
  if (parts.length === 1) return parts[0];
  const { length, locate } = indexParts(parts.map((part) => part.length));
  let survey: Survey | undefined;
  const join = (): Survey => {
    const numbers = new Float64Array(length);
    let offset = 0;
    for (const part of parts) {
      numbers.set(part.survey().numbers, offset);
      offset += part.length;
    }
    return { numbers, tally: parts.map((part) => part.survey().tally).reduce(addTallies) };
  };
  return {
    length,
    spelling: parts[0].spelling,
    at: (row) => locate(row, (part, within) => parts[part].at(within)),
    survey: () => (survey ??= join()),
  };
}

/** Finds the part that a row falls in. Rows are mostly visited in order, so it looks from the last part found. */
export function indexParts(lengths: readonly number[]) {
  let [part, start] = [0, 0];
  return {
    length: lengths.reduce((sum, length) => sum + length, 0),
    locate<Result>(row: number, use: (part: number, within: number) => Result): Result {
      while (row < start) start -= lengths[--part];
      while (row >= start + lengths[part]) start += lengths[part++];
      return use(part, row - start);
    },
  };
}

/** What a cell that is no number is instead. */
export function sortOf(cell: Cell, spelling: Spelling): 'missing' | 'unclear' | 'dates' | 'texts' {
  if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? 'missing' : 'dates';
  if (typeof cell !== 'string') return typeof cell === 'boolean' ? 'texts' : 'missing';
  const text = cell.trim();
  if (isMissingNumber(text, spelling)) return 'missing';
  if (looksNumeric(text)) return 'unclear';
  return looksLikeDate(text) ? 'dates' : 'texts';
}

/** A column of text mostly repeats a few words, so this many verdicts are remembered. */
const REMEMBERED = 1000;

function surveyCells(numbers: Float64Array, at: (row: number) => Cell, spelling: Spelling): Survey {
  const tally = { ...emptyTally(), missing: 0 };
  const sorts = new Map<Cell, ReturnType<typeof sortOf>>();
  for (let row = 0; row < numbers.length; row++) {
    if (!Number.isNaN(numbers[row])) continue;
    const cell = at(row);
    let sort = sorts.get(cell);
    if (!sort) {
      const value = numberIn(cell, spelling);
      if (!Number.isNaN(value)) {
        numbers[row] = value;
        if (typeof cell !== 'number' && looksLikeCode(String(cell).trim())) tally.codes++;
        continue;
      }
      sort = sortOf(cell, spelling);
      if (sorts.size < REMEMBERED) sorts.set(cell, sort);
    }
    tally[sort]++;
  }
  for (const mark of spelling.missing ?? []) tally.missing += blank(numbers, parseNumber(mark, spelling));
  tally.numbers = numbers.length - tally.missing - tally.unclear - tally.dates - tally.texts;
  return { numbers, tally };
}

function numberIn(cell: Cell, spelling: Spelling): number {
  if (typeof cell === 'string') return parseNumber(cell.trim(), spelling);
  return typeof cell === 'number' || typeof cell === 'bigint' ? Number(cell) : Number.NaN;
}

/** Marks one value as missing wherever it stands, and counts the places. */
function blank(numbers: Float64Array, value: number): number {
  let count = 0;
  for (let row = numbers.indexOf(value); row >= 0; row = numbers.indexOf(value, row)) {
    numbers[row] = Number.NaN;
    count++;
  }
  return count;
}
