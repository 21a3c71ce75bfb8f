// The one reader of cells by a `Reading`, for records and files alike. No cell's value depends on another's.
import { readingsOfDate } from './dates.ts';
import { show } from './errors.ts';
import { respeltLevel } from './levels.ts';
import { isMissingNumber, isMissingText, looksNumeric, parseNumber, unitOf } from './numerals.ts';
import type { Reading } from './schema.ts';

/** A column to be read. */
export interface CellSource {
  length: number;
  at(row: number): unknown;
  /** The error for a cell. The complaint follows `… is "cell", `. */
  refusal(row: number, complaint: string): Error;
}

/** A column of text mostly repeats a few words, so the results for this many are kept. */
export const REMEMBERED = 1000;

/** A cell as text. A missing one is empty, and a date at midnight has no time. */
export function cellText(cell: unknown): string {
  if (typeof cell === 'string') return cell;
  if (cell === null || cell === undefined || Number.isNaN(Number(cell))) return '';
  return cell instanceof Date ? cell.toISOString().replace('T00:00:00.000Z', '') : String(cell);
}

/**
 * Cells as numbers, with `NaN` for the missing. Dates are milliseconds since 1970. Unless `strict`, numbers may
 * have the other decimal mark, provided that none of them can be read with both.
 */
export function readNumbers(cells: CellSource, reading: Reading, strict = false): Float64Array {
  const numbers = new Float64Array(cells.length);
  for (let row = 0; row < numbers.length; row++) {
    const cell = cells.at(row) ?? Number.NaN;
    if (typeof cell !== 'string') {
      if (typeof cell === 'object' && !(cell instanceof Date)) throw cells.refusal(row, 'not a number.');
      numbers[row] = Number(cell);
      continue;
    }
    const text = cell.trim();
    const value = reading.type === 'date' ? dateIn(text, reading) : numberIn(text, reading);
    if (typeof value === 'number') numbers[row] = value;
    else if (isMissingNumber(text, reading)) numbers[row] = Number.NaN;
    else if (strict || !hasOtherMark(text, reading)) throw cells.refusal(row, value);
    else return readNumbers(cells, { ...reading, decimal: 'either' }, true);
  }
  return withoutMarks(numbers, reading);
}

/** The numbers, with `NaN` for those that mark a missing value. They are copied only if any does. */
export function withoutMarks(
  numbers: Float64Array,
  { missing, decimal }: Omit<Reading, 'type'>,
): Float64Array {
  const marks = missing?.map((mark) => +mark || parseNumber(mark, { decimal }));
  if (!marks?.some((mark) => numbers.indexOf(mark) >= 0)) return numbers;
  return numbers.map((value) => (marks.includes(value) ? Number.NaN : value));
}

const hasOtherMark = (text: string, reading: Reading) =>
  reading.type !== 'date' && looksNumeric(text) && Number.isNaN(parseNumber(text, reading));

const DECIMAL_OPTION = "decimal: 'point' or decimal: 'comma'.";

/** The value of some text, or the complaint about it. */
function numberIn(text: string, reading: Reading): number | string {
  const value = parseNumber(text, reading);
  if (!Number.isNaN(value)) {
    const unit = unitOf(text);
    const usual = reading.unit;
    // Accounts give the currency of some rows only, but 30 beside 20% is either 30% or 3000%.
    const fits = unit === usual || !value || (unit !== '%' && usual !== '%' && !(unit && usual));
    if (fits || reading.missing?.some((mark) => Number(mark) === value)) return value;
    return `but the column is ${usual ? `in ${usual}` : 'not in %'}. Correct it.`;
  }
  if (/^(?:true|false)$/i.test(text)) return Number(text.length === 4);
  if (!looksNumeric(text)) return `not a number. Correct it, or pass missing: ${show(text)}.`;
  return Number.isNaN(parseNumber(text, { decimal: 'either' }))
    ? `whose mark may set off decimals or thousands. Pass ${DECIMAL_OPTION}`
    : `but the column's decimal mark is a ${reading.decimal}. Correct it, or pass ${DECIMAL_OPTION}`;
}

function dateIn(text: string, reading: Reading): number | string {
  const times = readingsOfDate(text, reading);
  if (times.length === 1) return times[0];
  if (times.length === 0) return NOT_A_DATE;
  return readingsOfDate(text, { firstYear: 2000, ...reading }).length > 1
    ? "which may have its day or month first. Pass dateOrder: 'dmy' or dateOrder: 'mdy'."
    : 'which may be in either century. Correct it.';
}

export const NOT_A_DATE = 'but the column holds dates. Correct it.';

/** Cells as trimmed labels, with `null` for the missing. Another spelling of a level gives that level. */
export function readLabels(
  cells: Omit<CellSource, 'refusal'>,
  reading: Reading,
  isMissing = isMissingText,
): (string | null)[] {
  const { levels } = reading;
  const marks = reading.missing?.map(Number);
  const labelOf = (cell: unknown) => {
    const text = cellText(cell).trim().normalize();
    const level = levels && text ? respeltLevel(typeof cell === 'number' ? cell : text, levels) : undefined;
    if (level === text) return text;
    return isMissing(text, reading) || marks?.some((mark) => mark === Number(text)) ? null : (level ?? text);
  };
  const seen = new Map<unknown, string | null>();
  const labels = new Array<string | null>(cells.length);
  for (let row = 0; row < labels.length; row++) {
    const cell = cells.at(row);
    const label = seen.get(cell);
    labels[row] = label === undefined ? labelOf(cell) : label;
    if (label === undefined && (levels || seen.size < REMEMBERED)) seen.set(cell, labels[row]);
  }
  return labels;
}
