// Numbers and missing values, as people write them. All text here has been trimmed.
import type { Reading } from './schema.ts';

/** With `'either'`, a number that the two marks read differently is refused. */
export type DecimalMark = 'point' | 'comma' | 'either';

/** Missing in any column, as is Qiita's "Missing: …". */
export const MISSING_MARKS = /* @__PURE__ */ 'NA N/A N/a n/A n/a #N/A <NA> NaN nan NaT NULL null \\N'.split(
  ' ',
);
/** Missing among numbers, but a fair name for a class. "Not detected" is a measurement, and so is not here. */
const NO_NUMBER =
  /^(?:[-–—?.]{1,3}|[-+]?nan|#?n\.?\/?a\.?|null|none|missing|unknown|undefined|not (?:applicable|available|collected|provided))$/i;

type Marks = Pick<Reading, 'missing' | 'notMissing'>;

/** Whether text stands for a missing label. */
export function isMissingText(text: string, { missing, notMissing }: Marks): boolean {
  if (text === '' || missing?.includes(text)) return true;
  return (MISSING_MARKS.includes(text) || /^[Mm]issing: /.test(text)) && !notMissing?.includes(text);
}

/** Whether text stands for a missing number or date. */
export function isMissingNumber(text: string, marks: Marks): boolean {
  return isMissingText(text, marks) || (NO_NUMBER.test(text) && !marks.notMissing?.includes(text));
}

export const PLAIN_NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const INFINITE = /^[-+]?(?:inf|infinity|∞)$/i;
const CURRENCY = /^([-+]?)(?:[A-Z]{0,2}\p{Sc}\s?)|\s?\p{Sc}$/u;
/** What no number has, and most names and dates with a digit do. */
const WORDY = /[a-df-z:/]|\d-\d/;
const GROUPED = {
  point: /^[-+]?[1-9]\d{0,2}(?:(?:[,'’\s]\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d*)?$/,
  comma: /^[-+]?[1-9]\d{0,2}(?:[.'’\s]\d{3})+(?:,\d*)?$/,
};
/** The largest double has 309 digits, and 102 separators between them. */
const LONGEST_NUMBER = 420;

/**
 * Text respelt as `Number` reads it, digit for digit, or `undefined` if it is no number.
 * Takes thousands separators, a currency sign, a percentage (12% is 0.12) and an accountant's brackets
 * or trailing minus.
 */
export function toPlainNumber(text: string, decimal: 'point' | 'comma'): string | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  if (decimal === 'point' && PLAIN_NUMBER.test(text)) return text;
  if (/[０-９]/.test(text)) return toPlainNumber(text.normalize('NFKC'), decimal);
  if (!/\d/.test(text)) return INFINITE.test(text) ? `${text[0] === '-' ? '-' : ''}Infinity` : undefined;
  if (WORDY.test(text)) return undefined;
  const percent = text.endsWith('%');
  let plain = (percent ? text.slice(0, -1).trimEnd() : text)
    .replace(/^\((.*)\)$/, '-$1')
    .replace('−', '-')
    .replace(/^([\d., ]+)-$/, '-$1')
    .replace(CURRENCY, '$1');
  if (GROUPED[decimal].test(plain)) plain = plain.replace(decimal === 'point' ? /[,'’\s]/g : /[.'’\s]/g, '');
  if (decimal === 'comma') plain = plain.includes('.') ? '' : plain.replace(',', '.');
  if (percent) plain += 'e-2';
  return PLAIN_NUMBER.test(plain) ? plain : undefined;
}

/** Whether text is a number with either decimal mark. */
export function looksNumeric(text: string): boolean {
  return (toPlainNumber(text, 'point') ?? toPlainNumber(text, 'comma')) !== undefined;
}

/** The value of text, or `NaN` if it is no number or depends on a decimal mark that is undecided. */
export function parseNumber(text: string, { decimal }: Pick<Reading, 'decimal'>): number {
  if (decimal && decimal !== 'either') return Number(toPlainNumber(text, decimal));
  const point = Number(toPlainNumber(text, 'point'));
  if (!(decimal ? /[.,．，]/ : /[,，]/).test(text)) return point;
  const comma = Number(toPlainNumber(text, 'comma'));
  if (Number.isNaN(point)) return comma;
  return Number.isNaN(comma) || comma === point ? point : Number.NaN;
}

/** The per cent or currency sign of a number, if it has one. */
export function unitOf(text: string): string | undefined {
  return /%|[A-Z]{0,2}\p{Sc}/u.exec(text.normalize('NFKC'))?.[0];
}
