import { isMissingNumber, looksNumeric } from '../../core/numerals.ts';
import { looksLikeDate } from '../../schema/dates.ts';
import type { ReadSettings } from '../options.ts';
import { givesUnits, headsByNumber } from './first-row.ts';
import { isComment, type Row, usualWidth } from './row.ts';

/** A wider table is judged by this many of its columns. */
const JUDGED_COLUMNS = 1000;

const isValue = (cell: string) => looksNumeric(cell) || looksLikeDate(cell);

/** Where a table starts among some rows, and which of its first columns hold numbers. */
interface Start {
  start: number;
  headed: boolean;
  /** Whether a row of units follows the header. */
  units: boolean;
  numeric: number[];
}

/**
 * Finds the first row of a table among some trimmed rows that are not blank. The lower rows show which columns hold
 * numbers or dates; a header has something else there.
 */
export function locateTable(rows: Row[], settings: ReadSettings): Start {
  const { width } = usualWidth(rows);
  const isWord = (cell: string) => !isMissingNumber(cell, settings) && !isValue(cell);
  const full = rows.filter(({ cells }) => cells.length === width);
  const lower = full.slice(full.length >> 1).slice(-8);
  const count = (j: number, test: (cell: string) => boolean) =>
    lower.filter(({ cells }) => test(cells[j])).length;
  const measured = Array.from({ length: Math.min(width, JUDGED_COLUMNS) }, (_, j) => j).filter(
    (j) => count(j, isValue) >= Math.max(1, count(j, isWord)),
  );
  const numeric = measured.filter((j) => 2 * count(j, looksNumeric) > count(j, isValue));
  const fill = ({ cells }: Row) => cells.reduce((sum, cell) => sum + Number(cell !== ''), 0);
  const usualFill = Math.min(...lower.map(fill));
  const holdsData = (row: Row) =>
    row.cells.length === width &&
    2 * fill(row) > usualFill &&
    measured.some((j) => isValue(row.cells[j])) &&
    !measured.some((j) => isWord(row.cells[j])) &&
    !numeric.some((j) => !looksNumeric(row.cells[j]) && looksLikeDate(row.cells[j]));
  const startAt = (start: number, headed: boolean): Start => ({
    start,
    headed,
    numeric,
    units: headed && (settings.units ?? givesUnits(rows.slice(start + 1), numeric, settings)),
  });

  const firstData = rows.findIndex(holdsData);
  if (settings.skip !== undefined)
    return startAt(0, settings.header ?? (firstData !== 0 || headsByNumber(rows, numeric, settings)));
  // QIIME's directives stand right under the header.
  const directive = rows.findIndex(({ cells }) => cells[0].startsWith('#q2:'));
  if (directive > 0) return startAt(directive - 1, settings.header ?? true);
  const named = bestHeader(rows.slice(0, firstData < 0 ? 20 : firstData), width);
  // A title may have a few cells, above a header of numbers.
  const titled = named >= 0 && firstData >= 0 && 2 * fill(rows[named]) <= width;
  if (titled && settings.header !== false && headsByNumber(rows.slice(firstData), numeric, settings))
    return startAt(firstData, true);
  if (named >= 0) return startAt(named, settings.header ?? true);
  // A row that is too short or too long is a damaged row, never a title, if it holds numbers.
  const first = rows.findIndex(
    (row, i) => i === firstData || (!isComment(row.cells) && row.cells.every((cell) => !isWord(cell))),
  );
  const top = Math.max(first, 0);
  return startAt(
    top,
    settings.header ?? (firstData < 0 || headsByNumber(rows.slice(top), numeric, settings)),
  );
}

/** The index of the row that names the most columns, or −1 if all are titles. */
function bestHeader(above: Row[], width: number): number {
  let [best, most] = [-1, 0];
  for (const [i, { cells, line }] of above.entries()) {
    const words = cells.filter((cell) => cell !== '' && (cell !== '#' || cells.length === width)).length;
    const title = width > 1 && words === 1 && cells[0] !== '';
    if (title || (isComment(cells) && words !== width)) continue;
    // Row names have no heading, and a row with values is more likely to be data with a fault in it.
    const named =
      words + Number(cells[0] === '' && words === width - 1) - 0.75 * cells.filter(isValue).length;
    const score = Math.min(named, width) + (cells.length === width ? 0.5 : 0);
    // Of two equal rows the first is the header, unless a blank line or a comment sign sets it off.
    const setOff = best >= 0 && (line > above[best].line + i - best || isComment(above[best].cells));
    if (score > most || (score === most && setOff)) [best, most] = [i, score];
  }
  return best;
}
