/** One row of a text file or a worksheet. */
export interface Row {
  cells: string[];
  /** The number of the line that it starts on, from 1. */
  line: number;
}

export const isBlank = (cells: readonly string[]) => cells.every((cell) => cell.trim() === '');
/** Such as `#SampleID` and `#OTU ID`, which are no comments. */
export const QIIME_HEADING = /^#\w+ ?ID$/i;
export const isComment = ([first]: readonly string[]) =>
  /^\s*(?:#(?!N\/A)|\/\/|%)/i.test(first) && !QIIME_HEADING.test(first.trim());

/** The most common number of cells in a row, and how many rows have it. Ties go to the later rows. */
export function usualWidth(rows: readonly Row[]): { width: number; count: number } {
  const counts = new Map<number, number>();
  let usual = { width: 0, count: 0 };
  for (const { cells } of rows) {
    const count = (counts.get(cells.length) ?? 0) + 1;
    counts.set(cells.length, count);
    if (count >= usual.count) usual = { width: cells.length, count };
  }
  return usual;
}

/** The form of some text: `Aa 0` for `Plot 12`. */
export const shapeOf = (text: string) =>
  text
    .replace(/\p{Lu}+/gu, 'A')
    .replace(/[\p{Ll}\p{Lo}]+/gu, 'a')
    .replace(/\d+/g, '0');
