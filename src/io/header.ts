import { show } from '../core/errors.ts';
import { numberedNames } from '../core/table.ts';
import { looksLikeDate } from './dates.ts';
import { badFile, emptyFile, LIMITS, overLimit } from './limits.ts';
import type { ReadSettings } from './options.ts';
import { isMissingNumber, isMissingText, looksNumeric } from './spelling.ts';

/** One row of a text file or a worksheet. */
export interface Row {
  cells: string[];
  /** The number of the line that it starts on, from 1. */
  line: number;
}

/** Where a table starts among the first rows of a file, and what its columns are called. */
export interface Header {
  /** The header's cell above each column that is kept. */
  headings: string[];
  names: string[];
  named: boolean;
  /** The position in a row of each column that is kept. Margins with no heading and no cells are not. */
  positions: number[];
  /** The number of cells in a row. */
  width: number;
  /** The first line below the header. */
  bodyLine: number;
  notes: string[];
}

/** The header is looked for in this many rows. */
export const SAMPLE_ROWS = 100;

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

/** Finds the header among the first rows of a file: below any title, or absent. */
export function findHeader(sample: readonly Row[], settings: ReadSettings): Header {
  const rows = sample
    .filter(({ cells }) => !isBlank(cells))
    .map(({ cells, line }) => ({ line, cells: cells.map((cell) => cell.trim()) }));
  if (rows.length === 0) throw emptyFile(settings.name);
  const { start, headed, units } = locateTable(rows, settings);
  const body = rows.slice(start + Number(headed) + Number(units ?? false));
  const typed = headed ? headingsOf(rows[start], body) : undefined;
  const width = typed?.length ?? rows[start].cells.length;
  requireWidth(width, settings.name);
  const used = (j: number) => typed?.[j] || body.some(({ cells }) => cells[j]);
  const all = Array.from({ length: width }, (_, j) => j);
  const positions = all.slice(all.findIndex(used), all.findLastIndex(used) + 1);
  const headings = typed ? positions.map((j) => typed[j]) : numberedNames('x', positions.length);
  const notes = [];
  if (start > 0)
    notes.push(`Skipped what stands above line ${rows[start].line} of ${settings.name}, as a title.`);
  if (units)
    notes.push(`Skipped line ${rows[start + 1].line} of ${settings.name}, as units under the header.`);
  if (!headed && settings.header === undefined) {
    notes.push(`Found no header in ${settings.name}, so its columns are called x1, x2, …`);
  }
  const bodyLine = headed ? (body[0]?.line ?? rows[start].line + 1) : rows[start].line;
  return {
    headings,
    names: toNames(headings, settings.name),
    named: headed,
    positions,
    width,
    bodyLine,
    notes,
  };
}

/** Refuses a table with no columns, or too many. */
export function requireWidth(width: number, source: string): void {
  if (width === 0) throw emptyFile(source);
  if (width > LIMITS.columns)
    throw overLimit(`${source} has ${width} columns`, LIMITS.columns, 'Transpose it or split it.');
}

/** A name for each heading. A column with no heading is called after its position. */
export function toNames(headings: readonly string[], source: string): string[] {
  const names = headings.map((heading, j) => heading.normalize() || `column ${j + 1}`);
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) throw badFile(`Two columns of ${source} are named ${show(name)}. Rename one.`);
    seen.add(name);
  }
  return names;
}

function locateTable(
  rows: Row[],
  settings: ReadSettings,
): { start: number; headed: boolean; units?: boolean } {
  const { width } = usualWidth(rows);
  const isValue = (cell: string) => looksNumeric(cell) || looksLikeDate(cell);
  const isWord = (cell: string) => !isMissingNumber(cell, settings) && !isValue(cell);
  const full = rows.filter(({ cells }) => cells.length === width);
  const lower = full.slice(full.length >> 1).slice(-8);
  const measured = Array.from({ length: width }, (_, j) => j).filter((j) => {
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
    const units = marks.length >= 2 && marks.some(isWord) && !below.some(isValue) && !isComment(below);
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
    const words = cells.filter((cell) => cell !== '' && cell !== '#').length;
    const title = width > 1 && words === 1 && cells[0] !== '';
    if (title || (isComment(cells) && Math.abs(words - width) > 0)) continue;
    const score = Math.min(words, width) + (cells.length === width ? 0.5 : 0);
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

function headingsOf(header: Row, body: Row[]): string[] {
  const { width } = usualWidth(body);
  const cells = [...header.cells];
  // NumPy writes its header as a comment, and R writes none above its row names.
  if (cells[0] === '#' && width > 0 && cells.length === width + 1) cells.shift();
  cells[0] = cells[0].replace(/^# /, '');
  if (cells.length !== width - 1 || body.some((row) => row.cells.length !== width)) return cells;
  if (body.every((row) => row.cells[width - 1] === '')) return cells;
  const rowNames = body.map((row) => row.cells[0]);
  const distinct =
    new Set(rowNames).size === body.length &&
    rowNames.every((cell) => /^\d+$/.test(cell) || !looksNumeric(cell));
  return distinct ? ['', ...cells] : cells;
}
