export type DateOrder = 'dmy' | 'mdy';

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

/** Milliseconds since 1970 for trimmed text, or `NaN` if it is no date. A time without a zone is UTC. */
export function parseDate(text: string, order: DateOrder): number {
  if (text.length > LONGEST_DATE) return Number.NaN;
  const iso = PLAIN_ISO.exec(text);
  if (iso) return Date.UTC(+iso[1], +iso[2] - 1, +iso[3], +(iso[4] ?? 0), +(iso[5] ?? 0), +(iso[6] ?? 0));
  const time = TIME.exec(text);
  const parts = calendarParts(text.slice(0, time?.index).replace(WEEKDAY, ''), order);
  if (!parts) return Number.NaN;
  const [year, month, day] = parts;
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  // Date would roll 31 April over into May.
  if (date.getUTCMonth() !== month - 1) return Number.NaN;
  return date.getTime() + (time ? timeOfDay(time) : 0);
}

/** Whether a date starts with two numbers, either of which may be its month. */
export function dependsOnOrder(text: string): boolean {
  return /^\D*\d\d?[-/]\d/.test(text);
}

/** Whether trimmed text is a date in either order of day and month. */
export function looksLikeDate(text: string): boolean {
  return /\d/.test(text) && !(Number.isNaN(parseDate(text, 'dmy')) && Number.isNaN(parseDate(text, 'mdy')));
}

function calendarParts(text: string, order: DateOrder): number[] | undefined {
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

/** Two-digit years run from 1969 to 2068, as in POSIX. */
function fullYear(digits: string): number {
  return digits.length > 2 ? +digits : +digits + (+digits < 69 ? 2000 : 1900);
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
