// What cells show of their decimal mark.
import { type DecimalMark, toPlainNumber } from '../core/numerals.ts';
import type { Reading } from '../core/schema.ts';

/** What the user has said of a file's numbers, dates and missing values. */
export interface Spelling extends Pick<Reading, 'missing' | 'notMissing'> {
  decimal?: 'point' | 'comma';
  dateOrder?: 'dmy' | 'mdy';
  /** The decimal mark of the file as a whole. It counts only for a column whose own cells show none. */
  likely?: DecimalMark;
}

/** The mark with which plain numbers are read at first, before their column's own mark is known. */
export function fastMark({ decimal, likely = 'point' }: Spelling): 'point' | 'comma' | undefined {
  return decimal ?? (likely === 'either' ? undefined : likely);
}

/** Decimal marks as bits, which add up over cells and files. A `pair` such as 1,2 may also be a list of choices. */
export const MARKS = { point: 1, comma: 2, either: 3, pair: 4 };

/** The one decimal mark with which trimmed text is a number, as a bit, or else 0. */
export function markShownBy(text: string): number {
  if (!/[.,]/.test(text)) return 0;
  if (/^-?\d+\.(?:\d\d?|\d{4,})$/.test(text)) return MARKS.point;
  const [point, comma] = [toPlainNumber(text, 'point'), toPlainNumber(text, 'comma')];
  if (!comma) return point ? MARKS.point : 0;
  if (point) return 0;
  const pair = /^([1-9]\d?),([1-9]\d?)$/.exec(text);
  return pair && +pair[1] < +pair[2] ? MARKS.pair : MARKS.comma;
}

/** The decimal mark of a file, by some of its cells and by its delimiter, which programs choose to suit the mark. */
export function detectDecimal(cells: Iterable<string>, delimiter?: string): DecimalMark | undefined {
  let shown = 0;
  for (const cell of cells) shown |= markShownBy(cell);
  if (shown & MARKS.point) return shown & MARKS.comma && delimiter !== ',' ? 'either' : 'point';
  if (shown & MARKS.comma) return delimiter === ',' ? 'either' : 'comma';
  if (delimiter === ';') return shown ? 'comma' : 'either';
  return shown && delimiter !== ',' ? 'either' : undefined;
}

/** Whether a number is written as only a code would be: with a leading zero, or more digits than a double has. */
export function looksLikeCode(text: string): boolean {
  if (!/^(?:0\d+|\d{16,300})$/.test(text)) return false;
  return text[0] === '0' || (String(Number(text)) !== text && BigInt(Number(text)) !== BigInt(text));
}
