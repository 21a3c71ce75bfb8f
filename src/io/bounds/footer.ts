import { show } from '../../core/errors.ts';
import { looksNumeric } from '../../core/numerals.ts';
import type { Row } from './row.ts';

/** What stands below a table is looked for in this many rows. */
export const FOOTER_ROWS = 20;

/** The first row of what stands below a table. */
export interface Footer {
  line: number;
  label: string;
  kind: 'totals or averages' | 'remarks';
}

/**
 * Finds the remarks among the last rows that are not blank: rows of one cell of text. They belong to the table
 * unless they follow its totals or are `setOff` by a blank row, since the file may have been cut in mid-row.
 */
export function findRemarks(rows: readonly Row[], width: number): { first?: Footer; setOff?: Footer } {
  const found: { first?: Footer; setOff?: Footer } = {};
  for (let i = rows.length - 1; i > 0 && width > 1; i--) {
    const { cells, line } = rows[i];
    const [label, other] = cells.map((cell) => cell.trim()).filter((cell) => cell !== '');
    if (other !== undefined || looksNumeric(label)) break;
    found.first = { line, label, kind: 'remarks' };
    if (line > rows[i - 1].line + 1 || label === '```') found.setOff = found.first;
  }
  return found;
}

export const skippedEnd = ({ label, kind }: Footer, source: string) =>
  `Skipped the end of ${source}, from ${label ? show(label) : 'a row without a label'} on, as ${kind}.`;
