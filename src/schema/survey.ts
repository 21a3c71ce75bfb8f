import { scatteredRows } from '../core/random.ts';
import { looksLikeDate } from './dates.ts';
import { isMissingNumber, looksLikeCode, looksNumeric, parseNumber, type Spelling } from './spelling.ts';

/** A cell as its file holds it. In a text file every cell is a string. */
export type Cell = string | number | bigint | boolean | Date | null;

/** How many of a column's cells are of each sort. The rest are missing. */
export interface Tally {
  numbers: number;
  /** Those of the numbers that are written like codes, such as 007. */
  codes: number;
  /** Whether any of the others is one that no 64-bit integer holds. */
  fractional: boolean;
  /** Numbers that the file's decimal mark does not account for. */
  unclear: number;
  dates: number;
  texts: number;
  /** The one value of −999 or less, which may stand for "missing": 0 if there is none, and −∞ if there are several. */
  low: number;
}

export interface Survey {
  numbers: Float64Array;
  tally: Tally;
}

export function addTallies(a: Tally, b: Tally): Tally {
  return {
    numbers: a.numbers + b.numbers,
    codes: a.codes + b.codes,
    fractional: a.fractional || b.fractional,
    unclear: a.unclear + b.unclear,
    dates: a.dates + b.dates,
    texts: a.texts + b.texts,
    low: joinLows(a.low, b.low),
  };
}

const joinLows = (a: number, b: number) => (a && b && a !== b ? -Infinity : a || b);

/** Whether every cell is a number or missing. */
export const allNumeric = ({ unclear, dates, texts }: Tally) => unclear + dates + texts === 0;

/** What a cell that is no number is instead. */
export function sortOf(cell: Cell, spelling: Spelling): 'missing' | 'unclear' | 'dates' | 'texts' {
  if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? 'missing' : 'dates';
  if (typeof cell !== 'string') return typeof cell === 'boolean' ? 'texts' : 'missing';
  const text = cell.trim();
  if (isMissingNumber(text, spelling)) return 'missing';
  if (looksNumeric(text)) return 'unclear';
  return looksLikeDate(text) ? 'dates' : 'texts';
}

const GLANCED = 128;

/** Estimates the tally of a long column from cells all along it, if many are text or dates and none a number. */
export function glance(
  length: number,
  at: (row: number) => Cell,
  spelling: Spelling,
  known?: Float64Array,
): Tally | undefined {
  if (length < 4 * GLANCED) return undefined;
  const seen = { missing: 0, dates: 0, texts: 0 };
  for (const row of scatteredRows(length, GLANCED)) {
    if (known && !Number.isNaN(known[row])) return undefined;
    const cell = at(row);
    const sort = sortOf(cell, spelling);
    if (sort === 'unclear' || !Number.isNaN(numberIn(cell, spelling))) return undefined;
    seen[sort]++;
  }
  if (2 * seen.missing > GLANCED) return undefined;
  const [dates, texts] = [seen.dates, seen.texts].map((count) => Math.round((count * length) / GLANCED));
  return { numbers: 0, codes: 0, fractional: false, unclear: 0, dates, texts, low: 0 };
}

/** A column of text mostly repeats a few words, so this many verdicts are remembered. */
export const REMEMBERED = 1000;

const isFraction = (value: number) => Math.floor(value) < value || Math.abs(value) >= 2 ** 63;

function hasFraction(numbers: Float64Array): boolean {
  for (let row = 0; row < numbers.length; row++) if (isFraction(numbers[row])) return true;
  return false;
}

const LOW = -999;

/** The first row from `start` on that holds `NaN` or a low value, or else the length. */
function nextOdd(numbers: Float64Array, start: number): number {
  let row = start;
  while (row < numbers.length && numbers[row] > LOW) row++;
  return row;
}

/** Looks at each cell for which `numbers` has `NaN`, and fills in those that are numbers. */
export function surveyCells(
  numbers: Float64Array,
  knownCodes: number,
  at: (row: number) => Cell,
  spelling: Spelling,
): Survey {
  const others = { missing: 0, unclear: 0, dates: 0, texts: 0 };
  let codes = knownCodes;
  let fractional = hasFraction(numbers);
  let sorts: Map<Cell, keyof typeof others> | undefined;
  let low = 0;
  for (let row = nextOdd(numbers, 0); row < numbers.length; row = nextOdd(numbers, row + 1)) {
    if (numbers[row] <= LOW) {
      low = joinLows(low, numbers[row]);
      continue;
    }
    const cell = at(row);
    const known = sorts?.get(cell);
    const value = known ? Number.NaN : numberIn(cell, spelling);
    if (Number.isNaN(value)) {
      const sort = known ?? sortOf(cell, spelling);
      sorts ??= new Map();
      if (!known && sorts.size < REMEMBERED) sorts.set(cell, sort);
      others[sort]++;
      continue;
    }
    numbers[row] = value;
    if (value <= LOW) low = joinLows(low, value);
    const spelt = typeof cell === 'string' || (typeof cell === 'bigint' && value > 2 ** 53);
    if (spelt && looksLikeCode(String(cell).trim())) codes++;
    else fractional ||= isFraction(value);
  }
  for (const mark of spelling.missing ?? []) others.missing += blank(numbers, parseNumber(mark, spelling));
  const { missing, unclear, dates, texts } = others;
  const count = numbers.length - missing - unclear - dates - texts;
  return { numbers, tally: { numbers: count, codes, fractional, unclear, dates, texts, low } };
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
