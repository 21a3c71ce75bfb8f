import { parseDate } from '../core/dates.ts';

/** Whether trimmed text is a date in either order of day and month. */
export function looksLikeDate(text: string): boolean {
  return dateOrdersOf(text) > 0;
}

export const [DAY_FIRST, MONTH_FIRST] = [1, 2];

/** The orders in which trimmed text is a date, as bits. */
export function dateOrdersOf(text: string): number {
  if (!/\d/.test(text)) return 0;
  const dayFirst = Number.isNaN(parseDate(text, 'dmy')) ? 0 : DAY_FIRST;
  if (/^\d{4}/.test(text)) return dayFirst && DAY_FIRST | MONTH_FIRST;
  return dayFirst | (Number.isNaN(parseDate(text, 'mdy')) ? 0 : MONTH_FIRST);
}

/** A date's year as a bit from 0 to 99 if it is written in two digits, and otherwise 0. */
export function shortYearOf(text: string, orders: number): bigint {
  if (/^\d{4}/.test(text)) return 0n;
  const order = orders & DAY_FIRST ? 'dmy' : 'mdy';
  const time = parseDate(text, order, 2000);
  return time === parseDate(text, order, 2100) ? 0n : 1n << BigInt(new Date(time).getUTCFullYear() % 100);
}

/** Spreadsheets, which write most two-digit years, take 29 for 2029 and 30 for 1930. */
const LAST_SHORT_YEAR = 29;

/**
 * The hundred years in which these two-digit years lie closest together, by the first of them, and the span that
 * the years then have. Most of them are in the century that a spreadsheet would give them.
 */
export function centuryOf(bits: bigint): { firstYear: number; from: number; to: number } {
  const years = Array.from({ length: 100 }, (_, year) => year).filter((year) => (bits >> BigInt(year)) & 1n);
  const gaps = years.map((year, k) => (years[k + 1] ?? years[0] + 100) - year);
  const gap = Math.max(...gaps);
  // Of equal gaps, as in a full century, the one nearest the spreadsheet's own break is taken.
  const [last] = years
    .filter((_, k) => gaps[k] === gap)
    .sort((a, b) => Math.abs(a - LAST_SHORT_YEAR) - Math.abs(b - LAST_SHORT_YEAR));
  const in2000s = (year: number) => year <= LAST_SHORT_YEAR;
  const agreeIfLater = years.filter((year) => in2000s(year) === year <= last).length;
  const agreeIfEarlier = years.filter((year) => !in2000s(year) && year <= last).length;
  const to = last + (agreeIfLater > agreeIfEarlier ? 2000 : 1900);
  return { firstYear: to + Math.floor(gap / 2) - 99, from: to + gap - 100, to };
}
