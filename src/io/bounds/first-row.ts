// Whether a first row of numbers names the columns, and whether the row under a header gives their units.
import { isMissingNumber, looksNumeric, toPlainNumber } from '../../core/numerals.ts';
import { badFile } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { isComment, QIIME_HEADING, type Row, shapeOf } from './row.ts';

const numberOf = (cell = '') => Number(toPlainNumber(cell, 'point') ?? toPlainNumber(cell, 'comma'));
const ascends = (values: number[]) => values.every((value, j) => j === 0 || value > values[j - 1]);
const isYear = (value: number) => Number.isInteger(value) && value >= 1900 && value < 2100;

/** Six values are in order by chance once in 720 times. */
const SURE_RUN = 6;
/** Among fewer rows than this, the first often stands out in one way by chance. */
const FEW_ROWS = 5;

/**
 * Whether a first row of numbers is a header, as years, hours or sample numbers are. It is if it is unlike the rows
 * under it in two ways, and is refused if in one. `numeric` are the columns of numbers.
 */
export function headsByNumber([first, ...body]: Row[], numeric: number[], { name }: ReadSettings): boolean {
  if (QIIME_HEADING.test(first.cells[0])) return true;
  const columns = numeric.filter((j) => looksNumeric(first.cells[j] ?? ''));
  const [values, ...below] = [first, ...body].map(({ cells }) => columns.map((j) => numberOf(cells[j])));
  if (body.length === 0 || values.length < 2 || new Set(values).size < values.length) return false;
  const ordered = ascends(values) && 2 * below.filter(ascends).length <= below.length;
  const steady =
    ascends(values) &&
    values.every(
      (value, j) => Math.abs(value - values[0] - j * (values[1] - values[0])) <= 1e-6 * Math.abs(value),
    );
  const series =
    (steady && values[0] === 0 && values[1] === 1) || (ordered && values.length > (steady ? 2 : 3));
  // Headings are whole numbers, or a series.
  if (!(series && (steady || values.length >= SURE_RUN)) && !values.every(Number.isInteger)) return false;
  const outlying = columns.filter((_, k) => {
    const others = below.map((row) => row[k]).filter(Number.isFinite);
    const [least, greatest] = [Math.min(...others), Math.max(...others)];
    return others.length > 1 && Math.max(least - values[k], values[k] - greatest) > greatest - least;
  });
  const [label, ...labels] = [first, ...body].map(({ cells }) => shapeOf(cells[0]));
  const odd = (symbol: string) => labels.every((other) => other.includes(symbol) !== label.includes(symbol));
  const signs = [
    values.every(Number.isInteger) && below.every((row) => row.some((value) => value % 1)),
    2 * outlying.length > columns.length,
    columns[0] > 0 && body.length > 1 && [...label, ...labels[0]].some(odd),
  ].filter(Boolean).length;
  const years = ascends(values) && values.every(isYear) && !below.flat().some(isYear);
  if (years || (ordered && values.length >= (steady ? SURE_RUN - 1 : SURE_RUN)) || signs + Number(series) > 1)
    return true;
  if (!(series && values.length > 2) && (signs === 0 || body.length < FEW_ROWS)) return false;
  throw badFile(
    `Line ${first.line} of ${name} could be a header of numbers or a row of data. Pass header: true or header: false.`,
  );
}

/** An SI unit with any prefix, or another common one. */
const UNIT =
  /^(?:[kMGhdcmnpuµμ]?(?:[mgslLVAWJNKSM]|Hz|Pa|mol|bar)|°[CFK]?|[CF%‰\p{Sc}]|pp[mbt]|ha|min|sec|hr?|days?|years?|deg\w*|in|ft|lbs?|USD|EUR)$/u;
/** A cell of a line that is ruled under the header, or the dash of a column without a unit. */
const RULE = /^(?::?[-=–][-=+:]*)?$/;

/** Whether text is made of units, with any brackets, ratios and powers. */
function isUnit(text: string): boolean {
  const parts = text.split(/[\s/·*^()[\]\d²³⁻¹-]+/).filter((part) => part !== '');
  return !/^\d/.test(text) && parts.length > 0 && parts.every((part) => UNIT.test(part));
}

/**
 * Whether the row under a header is a rule or gives units. Its words over columns of numbers must not recur below,
 * and must be known units or stand in a row without a label. One with some known units is refused.
 */
export function givesUnits([row, ...body]: Row[], numeric: number[], settings: ReadSettings): boolean {
  if (!row || (isComment(row.cells) && row.cells[0] !== '%')) return false;
  const { cells, line } = row;
  if (cells.every((cell) => RULE.test(cell))) return true;
  const worded = numeric.filter(
    (j) => cells[j] && !RULE.test(cells[j]) && !isMissingNumber(cells[j], settings),
  );
  if (
    worded.length === 0 ||
    cells.some(looksNumeric) ||
    worded.some((j) => body.some((other) => other.cells[j] === cells[j]))
  )
    return false;
  const known = worded.filter((j) => isUnit(cells[j])).length;
  const measured = new Set(numeric);
  const labels = cells.filter(
    (_, j) => !measured.has(j) && body.length > 0 && body.every((other) => other.cells[j]),
  );
  if (
    known === worded.length ||
    (labels.length > 0 && labels.every((cell) => RULE.test(cell)) && (known > 0 || worded.length > 1))
  )
    return true;
  if (known === 0) return false;
  throw badFile(
    `Line ${line} of ${settings.name} could be units or a row of data. Pass units: true or units: false.`,
  );
}
