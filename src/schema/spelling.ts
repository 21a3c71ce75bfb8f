/** How one file writes its numbers, dates and missing values. Without `decimal`, 1,234 is undecided. */
export interface Spelling {
  decimal?: 'point' | 'comma';
  missing?: readonly string[];
  dateOrder?: 'dmy' | 'mdy';
}

/** Missing in any column. */
const NO_VALUE = /^(?:NA|[Nn]\/[Aa]|#N\/A|<NA>|NaN|nan|NaT|NULL|null|\\N)$/;
/** Missing among numbers, but a fair name for a class. */
const NO_NUMBER =
  /^(?:[-–—?.]{1,3}|[-+]?nan|#?n\.?\/?[ad]\.?|null|nil|none|missing|unknown|undefined|not (?:applicable|available|collected|provided))$/i;

const PLAIN = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const INFINITE = /^[-+]?(?:inf|infinity|∞)$/i;
const CURRENCY = /^([-+]?)(?:[A-Z]{0,2}\p{Sc}\s?)|\s?\p{Sc}$/u;
/** What no number has, and most names and dates with a digit do. */
const WORDY = /[a-df-z:/]|\d-\d/;
const GROUPED = {
  point: /^[-+]?[1-9]\d{0,2}(?:(?:[,'’\s]\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d*)?$/,
  comma: /^[-+]?[1-9]\d{0,2}(?:[.'’\s]\d{3})+(?:,\d*)?$/,
};
/** No spelling of a number is longer, so longer cells need not be looked at. */
const LONGEST_NUMBER = 400;

/** Whether trimmed text stands for a missing label. */
export function isMissingText(text: string, { missing }: Spelling): boolean {
  return text === '' || (missing ? missing.includes(text) : NO_VALUE.test(text));
}

const MISSING_STARTS = [...'Nn#<\\'].map((letter) => letter.charCodeAt(0));

/** Whether text that starts with this byte of UTF-8 could be white space, or one of the usual missing labels. */
export const mayStartMissing = (byte: number) => byte <= 32 || byte >= 0xc2 || MISSING_STARTS.includes(byte);

/** Whether trimmed text stands for a missing number or date. */
export function isMissingNumber(text: string, { missing }: Spelling): boolean {
  return text === '' || NO_VALUE.test(text) || NO_NUMBER.test(text) || missing?.includes(text) === true;
}

/**
 * Trimmed text respelt as `Number` reads it, digit for digit, or `undefined` if it is no number.
 * Takes thousands separators, a currency sign, a percentage (12% is 0.12) and an accountant's brackets
 * or trailing minus.
 */
export function toPlainNumber(text: string, decimal: 'point' | 'comma'): string | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  if (decimal === 'point' && PLAIN.test(text)) return text;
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
  return PLAIN.test(plain) || /^[-+]?\d+\.$/.test(plain) ? plain : undefined;
}

/** Whether trimmed text is a number with either decimal mark. */
export function looksNumeric(text: string): boolean {
  return (toPlainNumber(text, 'point') ?? toPlainNumber(text, 'comma')) !== undefined;
}

/** The value of trimmed text, or `NaN` if it is no number or depends on a decimal mark that is undecided. */
export function parseNumber(text: string, { decimal }: Spelling): number {
  const value = Number(toPlainNumber(text, decimal ?? 'point'));
  if (decimal || !/[.,．，]/.test(text)) return value;
  const other = Number(toPlainNumber(text, 'comma'));
  return Number.isNaN(other) || other === value ? value : Number.NaN;
}

/**
 * The decimal mark that most of these cells prove. If none proves one, the mark is a point, unless some
 * cell could be read both ways: 1,234 anywhere, or 1.234 where commas are `likely`.
 */
export function detectDecimal(cells: Iterable<string>, commaLikely: boolean): Spelling['decimal'] {
  let lead = 0;
  let undecided = false;
  for (const cell of cells) {
    if (!/[.,]/.test(cell)) continue;
    const [point, comma] = [toPlainNumber(cell, 'point'), toPlainNumber(cell, 'comma')];
    if (point && comma) undecided ||= commaLikely || cell.includes(',');
    else if (point || comma) lead += point ? 1 : -1;
  }
  if (lead === 0 && undecided) return undefined;
  return lead < 0 ? 'comma' : 'point';
}

/** Whether a number is written as only a code would be: with a leading zero, or more digits than a double has. */
export function looksLikeCode(text: string): boolean {
  if (!/^(?:0\d+|\d{16,300})$/.test(text)) return false;
  return text[0] === '0' || (String(Number(text)) !== text && BigInt(Number(text)) !== BigInt(text));
}
