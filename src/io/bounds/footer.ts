import { show } from '../../core/errors.ts';
import { median } from '../../numeric/quantile.ts';
import { detectDecimal, looksNumeric, parseNumber } from '../../schema/spelling.ts';
import { isBlank, type Row } from './row.ts';

/** The footer is looked for in this many rows. */
export const FOOTER_ROWS = 20;

const TOTAL = /^(?:(?:grand )?totals?|sum|summe|gesamt|totaal|totale)(?: \(.*\))?:?$/i;
/** These also name ratings, methods, people and a state, so the word alone proves nothing. */
const STATISTIC = /^(?:mean|average|median|mittelwert|sd|std?\.? ?dev)(?: \(.*\))?:?$/i;

const filledOf = ({ cells }: Row) => cells.map((cell) => cell.trim()).filter((cell) => cell !== '');
const labelOf = (row: Row) => filledOf(row)[0] ?? '';

/**
 * Finds what stands below a table, among its last rows: rows of totals or averages, and remarks after a blank row.
 * A short row with no blank one above it is never a remark, since the file may have been cut there.
 * `body` gives all the rows that are at hand, numbered alike, against which an average is checked.
 */
export function findFooter(
  rows: readonly Row[],
  width: number,
  source: string,
  body: () => readonly Row[],
): { line: number; note: string } | undefined {
  if (width < 2) return undefined;
  const isRemark = (row: Row) => filledOf(row).length === 1 && !looksNumeric(labelOf(row));
  let end = rows.length;
  for (let i = end - 1; i > 0 && (isBlank(rows[i].cells) || isRemark(rows[i])); i--) {
    if (isBlank(rows[i].cells) || rows[i].cells[0] === '```') end = i;
  }
  const from = startOfSummaries(rows.slice(0, end), body);
  const first = rows.slice(from ?? end).find((row) => !isBlank(row.cells));
  const note = `Skipped the end of ${source}, from ${show(first && labelOf(first))} on, as ${from ? 'totals or averages' : 'remarks'}.`;
  return first && { line: first.line, note };
}

function startOfSummaries(rows: readonly Row[], body: () => readonly Row[]): number | undefined {
  const labels = rows.map(labelOf);
  const closing = labels.findLastIndex((label) => label && !TOTAL.test(label) && !STATISTIC.test(label)) + 1;
  const from = labels.findIndex((label, i) => {
    // A label that stands twice is a category.
    if (i < closing || !label || labels.indexOf(label) < labels.lastIndexOf(label)) return false;
    const filled = labels.slice(0, i).filter(Boolean).length;
    if (filled < 2) return false;
    if (TOTAL.test(label)) return true;
    const above = body().filter(({ line, cells }) => line < rows[i].line && !isBlank(cells));
    const setOff = filled < i && labels.indexOf('') === filled;
    return !above.some((row) => labelOf(row) === label) && (setOff || averages(rows[i], above));
  });
  return from < 0 ? undefined : from;
}

/** Whether most of a row's numbers are the means or medians of their columns, to the digits that it shows. */
function averages({ cells }: Row, above: readonly Row[]): boolean {
  const verdicts = cells.flatMap((cell, j) => {
    const texts = [cell, ...above.map((row) => row.cells[j] ?? '')].map((text) => text.trim());
    const decimal = detectDecimal(texts, ';') === 'comma' ? 'comma' : 'point';
    const [stated, ...all] = texts.map((text) => parseNumber(text, { decimal }));
    if (Number.isNaN(stated)) return [];
    const values = Float64Array.from(all).filter(Number.isFinite);
    const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
    const digits = (decimal === 'point' ? /\.(\d+)/ : /,(\d+)/).exec(cell)?.[1].length ?? 0;
    const slack = 0.6 * 10 ** -digits + 1e-4 * Math.abs(stated);
    return values.length > 0 && [mean, median(values)].some((centre) => Math.abs(centre - stated) <= slack);
  });
  return 2 * verdicts.filter(Boolean).length > verdicts.length;
}
