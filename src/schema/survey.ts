// What a run of cells shows of its column. Tallies add up, so a column is read alike however it is cut.
import {
  isMissingNumber,
  isMissingText,
  looksNumeric,
  PLAIN_NUMBER,
  parseNumber,
  unitOf,
} from '../core/numerals.ts';
import { REMEMBERED, withoutMarks } from '../core/read-cells.ts';
import { sampleRows } from '../core/sample-rows.ts';
import { DAY_FIRST, dateOrdersOf, MONTH_FIRST, shortYearOf } from './dates.ts';
import { hashOfSequence, measure } from './measure.ts';
import { fastMark, looksLikeCode, MARKS, markShownBy, type Spelling } from './spelling.ts';

/** A cell as its file holds it. In a text file every cell is a string. */
export type Cell = string | number | bigint | boolean | Date | null;

const NO_GAPS: readonly string[] = [];

const emptyTally = () => ({
  /** Plain numbers. With the next three, all the cells that are not missing. */
  numbers: 0,
  /** Numbers whose value waits on the column's reading, as those of $12, 5% and 1,250 do. */
  unclear: 0,
  dates: 0,
  texts: 0,
  /** Those of the numbers that are written like codes, such as 007. */
  codes: 0,
  /** Whether any of the others is one that no 64-bit integer holds. */
  fractional: false,
  min: Infinity,
  max: -Infinity,
  sum: 0,
  /** The sum of the numbers' hashes, if all are whole. It does not depend on their order. */
  hash: 0,
  /** As bits: the decimal marks that the cells show, those of their files, and those used for the plain numbers. */
  shownMarks: 0,
  likelyMarks: 0,
  usedMarks: 0,
  /** The first per cent or currency sign. */
  unit: undefined as string | undefined,
  /** The marks that were taken as missing, but would be labels among text. */
  gaps: NO_GAPS,
  /** The dates that can only have their day first, less those that can only have their month first. */
  dayFirst: 0,
  /** A bit for each year that is written in two digits. */
  shortYears: 0n,
});

/** What some cells of a column show. */
export type Tally = ReturnType<typeof emptyTally>;

export interface Survey {
  numbers: Float64Array;
  tally: Tally;
}

export function addTallies(a: Tally, b: Tally): Tally {
  return {
    numbers: a.numbers + b.numbers,
    unclear: a.unclear + b.unclear,
    dates: a.dates + b.dates,
    texts: a.texts + b.texts,
    codes: a.codes + b.codes,
    fractional: a.fractional || b.fractional,
    min: Math.min(a.min, b.min),
    max: Math.max(a.max, b.max),
    sum: a.sum + b.sum,
    hash: (a.hash + b.hash) | 0,
    shownMarks: a.shownMarks | b.shownMarks,
    likelyMarks: a.likelyMarks | b.likelyMarks,
    usedMarks: a.usedMarks | b.usedMarks,
    unit: a.unit ?? b.unit,
    gaps: b.gaps.length > 0 ? [...new Set([...a.gaps, ...b.gaps])] : a.gaps,
    dayFirst: a.dayFirst + b.dayFirst,
    shortYears: a.shortYears | b.shortYears,
  };
}

/** Whether every cell is a plain number or missing. */
export const allNumeric = ({ unclear, dates, texts }: Tally) => unclear + dates + texts === 0;

/** Whether the cells are consecutive whole numbers, each once, in any order. */
export function isSequence(tally: Tally): boolean {
  const { numbers, unclear, dates, texts, fractional, min, max } = tally;
  const count = numbers + unclear;
  if (dates + texts > 0 || fractional || max - min + 1 !== count) return false;
  return hashOfSequence(min, count) === tally.hash;
}

type Sort = 'missing' | 'unclear' | 'dates' | 'texts';

/** What a cell that is no plain number is instead. What else it shows goes into the tally. */
function sortOf(cell: Cell, spelling: Spelling, tally: Tally): Sort {
  if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? 'missing' : 'dates';
  if (typeof cell !== 'string') return typeof cell === 'boolean' ? 'texts' : 'missing';
  const text = cell.trim();
  if (isMissingText(text, spelling)) return 'missing';
  if (isMissingNumber(text, spelling)) {
    if (!tally.gaps.includes(text)) tally.gaps = [...tally.gaps, text];
    return 'missing';
  }
  if (looksNumeric(text)) {
    tally.shownMarks |= markShownBy(text);
    tally.unit ??= unitOf(text);
    return 'unclear';
  }
  const orders = dateOrdersOf(text);
  if (!orders) return 'texts';
  tally.dayFirst += Number(orders === DAY_FIRST) - Number(orders === MONTH_FIRST);
  tally.shortYears |= shortYearOf(text, orders);
  return 'dates';
}

/** A sample of this size misses a sort that a twentieth of the cells have about once in 700 times. */
export const SAMPLED_CELLS = 128;
/**
 * One part of a longer column gives its share of that sample, and at least this many cells,
 * which miss a sort that half the cells have once in 65,000 times.
 */
export const SAMPLED_IN_PART = 16;

/** Estimates the tally of a long column from cells all along it, if many are text or dates and none a number. */
export function estimateTally(
  length: number,
  at: (row: number) => Cell,
  spelling: Spelling,
  size: number,
  known?: Float64Array,
): Tally | undefined {
  if (length < 4 * SAMPLED_CELLS) return undefined;
  const tally = emptyTally();
  const seen = { missing: 0, dates: 0, texts: 0 };
  for (const row of sampleRows(length, size)) {
    if (known && !Number.isNaN(known[row])) return undefined;
    const cell = at(row);
    const sort = sortOf(cell, spelling, tally);
    if (sort === 'unclear' || !Number.isNaN(plainNumber(cell, 'point'))) return undefined;
    seen[sort]++;
  }
  if (2 * seen.missing > size) return undefined;
  const [dates, texts] = [seen.dates, seen.texts].map((count) => Math.round((count * length) / size));
  return { ...tally, dates, texts };
}

/**
 * Looks at each cell for which `given` has `NaN`, unless all those are `blanks`, and fills in any numbers.
 * Doubles need no `at`.
 */
export function surveyCells(
  given: Float64Array,
  { codes, blanks }: { codes: number; blanks: number },
  at: ((row: number) => Cell) | undefined,
  spelling: Spelling,
): Survey {
  const mark = fastMark(spelling);
  const tally = emptyTally();
  tally.codes = codes;
  tally.likelyMarks = spelling.likely ? MARKS[spelling.likely] : 0;
  tally.usedMarks = mark ? MARKS[mark] : 0;
  let count = addRange(given, tally);
  const filled = at && count + blanks < given.length && fillGaps(given, at, spelling, tally);
  const numbers = withoutMarks(given, spelling);
  if (filled || numbers !== given) count = addRange(numbers, tally);
  tally.numbers = Math.max(0, count - (filled ? filled.unclear : 0));
  // A number that no 64-bit integer holds is a measurement, unless it is written as a code.
  if (count > 0 && Math.max(-tally.min, tally.max) >= 2 ** 63 && tally.codes === 0) tally.fractional = true;
  if (at && tally.fractional) tally.shownMarks |= markOfFractions(numbers, at);
  return { numbers, tally };
}

/** Sorts the cells that have no number yet. If that gives any a number, says how many of those are not plain. */
function fillGaps(numbers: Float64Array, at: (row: number) => Cell, spelling: Spelling, tally: Tally) {
  const mark = fastMark(spelling);
  const sorts = new Map<Cell, Sort>();
  let filled: { unclear: number } | undefined;
  for (let row = 0; row < numbers.length; row++) {
    if (!Number.isNaN(numbers[row])) continue;
    const cell = at(row);
    let sort = sorts.get(cell);
    let value = sort ? Number.NaN : plainNumber(cell, mark);
    if (Number.isNaN(value)) {
      sort ??= sortOf(cell, spelling, tally);
      if (sorts.size < REMEMBERED) sorts.set(cell, sort);
      if (sort !== 'missing') tally[sort]++;
      if (sort === 'unclear') value = parseNumber((cell as string).trim(), { decimal: mark ?? 'either' });
      if (Number.isNaN(value)) continue;
    } else if (typeof cell === 'string' || (typeof cell === 'bigint' && value > 2 ** 53)) {
      tally.codes += Number(looksLikeCode(String(cell).trim()));
    }
    numbers[row] = value;
    filled ??= { unclear: 0 };
    if (sort) filled.unclear++;
  }
  return filled;
}

/** Counts the numbers, and puts their range and sum, and whether they are whole, in the tally. */
function addRange(numbers: Float64Array, tally: Tally): number {
  const { count, min, max, sum, fractional, hash } = measure(numbers);
  tally.min = min;
  tally.max = max;
  tally.sum = sum;
  tally.fractional = fractional;
  tally.hash = hash;
  return count;
}

/** Fractions that could all be thousands, as 1.250 could, are looked at up to this many. */
const FRACTIONS_ASKED = 64;

/** The decimal mark that the first fraction to show one shows. */
function markOfFractions(numbers: Float64Array, at: (row: number) => Cell): number {
  let shown = 0;
  for (let row = 0, asked = 0; row < numbers.length && asked < FRACTIONS_ASKED; row++) {
    if (!(numbers[row] % 1)) continue;
    const cell = at(row);
    if (typeof cell !== 'string') break;
    shown |= markShownBy(cell.trim());
    if (shown & MARKS.either) break;
    asked++;
  }
  return shown;
}

/** The value of a cell that is a number with nothing but this decimal mark in it, or else `NaN`. */
function plainNumber(cell: Cell, mark: 'point' | 'comma' | undefined): number {
  if (typeof cell !== 'string')
    return typeof cell === 'number' || typeof cell === 'bigint' ? Number(cell) : Number.NaN;
  if (mark !== 'point' && cell.includes('.')) return Number.NaN;
  const text = (mark === 'comma' ? cell.replace(',', '.') : cell).trim();
  if (PLAIN_NUMBER.test(text)) return Number(text);
  return /^[-+]?(?:inf|∞)/i.test(text) ? parseNumber(text, {}) : Number.NaN;
}
