import { looksLikeDate } from '../../schema/dates.ts';
import { isMissingNumber, isMissingText, looksNumeric } from '../../schema/spelling.ts';
import { badFile } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { isComment, type Row, usualWidth } from './row.ts';

/** A symbol or a bracket, or a common unit with any prefix. */
const UNIT =
  /[%/()[\]°µμ²³^\p{Sc}]|^(?:[kMGcmnu]?(?:[mgslLVAWJNK]|Hz|Pa|mol)|ppm|ha|min|h|days?|years?|deg\w*|USD|EUR)$/u;

/** A cell of a line that is ruled under the header, or the dash of a column without a unit. */
const RULE = /^(?::?[-=–][-=+:]*)?$/;

/** A wider table is judged by this many of its columns. */
const JUDGED_COLUMNS = 1000;

const isValue = (cell: string) => looksNumeric(cell) || looksLikeDate(cell);

/**
 * Finds the first row of a table among some trimmed rows that are not blank, whether it is a header, and
 * whether a row of units follows. The lower rows show which columns hold values; a header has words there.
 */
export function locateTable(
  rows: Row[],
  settings: ReadSettings,
): { start: number; headed: boolean; units?: boolean } {
  const { width } = usualWidth(rows);
  const isWord = (cell: string) => !isMissingNumber(cell, settings) && !isValue(cell);
  const full = rows.filter(({ cells }) => cells.length === width);
  const lower = full.slice(full.length >> 1).slice(-8);
  const measured = Array.from({ length: Math.min(width, JUDGED_COLUMNS) }, (_, j) => j).filter((j) => {
    const values = lower.filter(({ cells }) => isValue(cells[j])).length;
    return values > 0 && values >= lower.filter(({ cells }) => isWord(cells[j])).length;
  });
  const fill = ({ cells }: Row) => cells.filter((cell) => cell !== '').length;
  const usualFill = Math.min(...lower.map(fill));
  const holdsData = (row: Row) =>
    row.cells.length === width &&
    2 * fill(row) > usualFill &&
    measured.some((j) => isValue(row.cells[j])) &&
    !measured.some((j) => isWord(row.cells[j]));

  const firstData = rows.findIndex(holdsData);
  const above =
    settings.skip !== undefined
      ? rows.slice(0, Number(firstData !== 0))
      : firstData < 0
        ? rows.slice(0, 20)
        : rows.slice(0, firstData);
  const start = bestHeader(above, width);
  if (start >= 0) {
    const below = rows[start + 1]?.cells ?? [];
    const marks = measured.map((j) => below[j] ?? '').filter((cell) => !isMissingText(cell, settings));
    const units =
      (below.length > 0 && below.every((cell) => RULE.test(cell))) ||
      (marks.length >= 2 &&
        marks.some((cell) => UNIT.test(cell)) &&
        !below.some(isValue) &&
        !isComment(below));
    return { start, headed: settings.header ?? true, units: units && settings.header !== false };
  }
  if (settings.skip !== undefined) return { start: 0, headed: settings.header ?? firstData !== 0 };
  // A row that is too short or too long is a damaged row, never a title, if it holds numbers.
  const first = rows.findIndex(
    (row, i) => i === firstData || (!isComment(row.cells) && row.cells.every((cell) => !isWord(cell))),
  );
  const top = Math.max(first, 0);
  return {
    start: top,
    headed: settings.header ?? (firstData < 0 || headsByNumber(rows.slice(top), measured, settings)),
  };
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
    const setOff =
      best >= 0 &&
      (line > above[best].line + i - best || (isComment(above[best].cells) && !cells[0].startsWith('#q2:')));
    if (score > most || (score === most && setOff)) [best, most] = [i, score];
  }
  return best;
}

/** Whether a first row of numbers names the columns, as years, wavelengths or 0, 1, 2 do. */
function headsByNumber([first, ...body]: Row[], measured: number[], { name }: ReadSettings): boolean {
  const valuesOf = ({ cells }: Row) => measured.filter((j) => first.cells[j]).map((j) => Number(cells[j]));
  const steady = (values: number[]) =>
    values.length >= 2 &&
    values.every(
      (value, j) =>
        j === 0 ||
        (value > values[j - 1] && Math.abs(value - values[j - 1] - (values[1] - values[0])) < 1e-6 * value),
    );
  const values = valuesOf(first);
  const years =
    values.length >= 2 &&
    values.every((value, j) => /^(?:19|20)\d\d$/.test(`${value}`) && !(value <= values[j - 1]));
  const counts = values.every((value, j) => value === j) && values.length >= 2;
  if (!(years || counts || (steady(values) && values.length >= 3))) return false;
  if (
    body.length === 0 ||
    (2 * body.filter((row) => steady(valuesOf(row))).length > body.length && values.length > 2)
  )
    return false;
  const others = body.flatMap(valuesOf);
  const unlike = years
    ? others.every((value) => !(value >= 1900 && value < 2100))
    : values.length > 4 || (counts && body.every((row) => !valuesOf(row).every(Number.isInteger)));
  if (unlike) return true;
  if (values.length === 2) return false;
  throw badFile(
    `Line ${first.line} of ${name} could be a header of numbers or a row of data. Pass header: true or header: false.`,
  );
}
