import type { Reading } from './schema.ts';

/** `'ymd'` is for eight digits with nothing between them. */
export type DateOrder = 'dmy' | 'mdy' | 'ymd';

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const TIME =
  /(?:T|,? +)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)? ?(?:Z|UTC|GMT|([-+])(\d\d):?(\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)(?:\2(\d\d?))?$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/;
const DAY_AND_NAME = /^(?:(\d\d?)(?:st|nd|rd|th|\.)?[- ])?([a-z]{3,9})\.?,?[- ](\d{4}|\d\d)$/i;
const NAME_AND_DAY = /^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
/** The commonest form, on a day that is in its month in any year. It needs no further checks. */
const PLAIN_ISO =
  /^([12]\d{3})-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])(?:[T ]([01]\d|2[0-3]):([0-5]\d):([0-5]\d)(?:\.0+)?Z?)?$/;
const LONGEST_DATE = 60;
/** Two-digit years start from the first of these in POSIX, and from the second in spreadsheets. */
const FIRST_YEARS = [1969, 1930];

/** Milliseconds since 1970 for trimmed text, or `NaN` if it is no date. A time without a zone is UTC. */
export function parseDate(text: string, order: DateOrder, firstYear = FIRST_YEARS[0]): number {
  if (text.length > LONGEST_DATE) return Number.NaN;
  if (order === 'ymd') return parseDate(text.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3'), 'dmy');
  const iso = PLAIN_ISO.exec(text);
  if (iso) return Date.UTC(+iso[1], +iso[2] - 1, +iso[3], +(iso[4] ?? 0), +(iso[5] ?? 0), +(iso[6] ?? 0));
  const time = TIME.exec(text);
  const parts = calendarParts(text.slice(0, time?.index).replace(WEEKDAY, ''), order, firstYear);
  if (!parts) return Number.NaN;
  const [year, month, day] = parts;
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  // Date would roll 31 April over into May.
  if (date.getUTCMonth() !== month - 1) return Number.NaN;
  return date.getTime() + (time ? timeOfDay(time) : 0);
}

/** The different times that trimmed text may stand for, given what is settled of its column. */
export function readingsOfDate(text: string, { dateOrder, firstYear }: Reading): number[] {
  const yearFirst = /^\d{4}/.test(text);
  const orders: DateOrder[] = dateOrder ? [dateOrder] : yearFirst ? ['dmy'] : ['dmy', 'mdy'];
  const times: number[] = [];
  for (const order of orders) {
    for (const first of firstYear || yearFirst ? [firstYear] : FIRST_YEARS) {
      const time = parseDate(text, order, first);
      if (!Number.isNaN(time) && !times.includes(time)) times.push(time);
    }
  }
  return times;
}

function calendarParts(text: string, order: DateOrder, firstYear: number): number[] | undefined {
  const fullYear = (digits: string) =>
    digits.length > 2 ? +digits : firstYear + ((+digits + 100 - (firstYear % 100)) % 100);
  let match = YEAR_FIRST.exec(text);
  if (match) return match[4] || match[2] === '-' ? [+match[1], +match[3], +(match[4] ?? 1)] : undefined;
  match = YEAR_LAST.exec(text);
  if (match) {
    const dayFirst = order === 'dmy' || match[2] === '.';
    return [fullYear(match[4]), +match[dayFirst ? 3 : 1], +match[dayFirst ? 1 : 3]];
  }
  match = DAY_AND_NAME.exec(text);
  if (match) return [fullYear(match[3]), monthNumber(match[2]), +(match[1] ?? 1)];
  match = NAME_AND_DAY.exec(text);
  return match ? [+match[3], monthNumber(match[1]), +match[2]] : undefined;
}

function monthNumber(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

function timeOfDay([
  ,
  hours,
  minutes,
  seconds = '0',
  half,
  sign,
  zoneHours = '0',
  zoneMinutes = '0',
]: string[]) {
  const hour = half ? (+hours % 12) + (/p/i.test(half) ? 12 : 0) : +hours;
  if (hour > 24 || +minutes > 59) return Number.NaN;
  const zone = (sign === '-' ? -1 : 1) * (60 * +zoneHours + +zoneMinutes);
  return 60_000 * (60 * hour + +minutes - zone) + Number(`${seconds.replace(',', '.')}e3`);
}

/** In milliseconds. */
export const DAY = 86_400_000;
