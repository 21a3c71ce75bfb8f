/** One row of a text file or a worksheet. */
export interface Row {
  cells: string[];
  /** The number of the line that it starts on, from 1. */
  line: number;
}

export const isBlank = (cells: readonly string[]) => cells.every((cell) => cell.trim() === '');
/** QIIME's headings, such as `#SampleID` and `#OTU ID`, are no comments. */
export const isComment = (cells: readonly string[]) => /^\s*(?:#(?!N\/A|\w+ ?ID$)|\/\/|%)/i.test(cells[0]);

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
