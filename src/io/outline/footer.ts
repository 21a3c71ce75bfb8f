import { show } from '../../core/errors.ts';
import { looksNumeric } from '../fields/spelling.ts';
import { isBlank, type Row } from './row.ts';

/** The footer is looked for in this many rows. */
export const FOOTER_ROWS = 20;

const TOTAL =
  /^(?:(?:grand )?totals?|sum|summe|gesamt|totaal|totale|mean|average|median|mittelwert|sd|std?\.? ?dev)(?: \(.*\))?:?$/i;

const filledOf = ({ cells }: Row) => cells.map((cell) => cell.trim()).filter((cell) => cell !== '');

/**
 * Finds what stands below a table, among its last rows: rows of totals or averages, and remarks after a blank row.
 * A short row with no blank one above it is never a remark, since the file may have been cut there.
 */
export function findFooter(
  rows: readonly Row[],
  width: number,
  source: string,
): { line: number; note: string } | undefined {
  if (width < 2) return undefined;
  const isRemark = (row: Row) => filledOf(row).length === 1 && !looksNumeric(filledOf(row)[0]);
  let end = rows.length;
  for (let i = end - 1; i > 0 && (isBlank(rows[i].cells) || isRemark(rows[i])); i--) {
    if (isBlank(rows[i].cells) || rows[i].cells[0] === '```') end = i;
  }
  const labels = rows.slice(0, end).map((row) => filledOf(row)[0] ?? '');
  const from = labels.findIndex((label) => TOTAL.test(label));
  const above = labels.slice(0, from).filter((label) => label !== '');
  const totalled =
    from > 0 && above.length > 1 && labels.slice(from).every((label) => label === '' || TOTAL.test(label));
  const first = rows.slice(totalled ? from : end).find((row) => !isBlank(row.cells));
  const note = `Skipped the end of ${source}, from ${show(first && filledOf(first)[0])} on, as ${totalled ? 'totals or averages' : 'remarks'}.`;
  return first && { line: first.line, note };
}
