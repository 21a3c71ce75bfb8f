import { show } from '../../core/errors.ts';
import { looksNumeric } from '../../core/numerals.ts';
import type { ColumnType } from '../../core/schema.ts';
import { numberedNames } from '../../core/table.ts';
import type { Cells } from '../../schema/cells.ts';
import { Field, type Locator } from '../../schema/field.ts';
import { Sheet } from '../../schema/sheet.ts';
import { badFile, emptyFile, LIMITS, overLimit } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { locateTable } from './locate.ts';
import { isBlank, type Row, usualWidth } from './row.ts';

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
  /** Which of the first columns that are kept hold numbers. */
  numeric: number[];
  /** The types that a `#q2:types` line gives them. */
  declared: (ColumnType | undefined)[];
  notes: string[];
}

/** The header is looked for in this many rows. */
export const SAMPLE_ROWS = 100;

/** Finds the header among the first rows of a file: below any title, or absent. */
export function findHeader(sample: readonly Row[], settings: ReadSettings): Header {
  const rows = sample
    .filter(({ cells }) => !isBlank(cells))
    .map(({ cells, line }) => ({ line, cells: cells.map((cell) => cell.trim()) }));
  if (rows.length === 0) throw emptyFile(settings.name);
  const { start, headed, units, numeric } = locateTable(rows, settings);
  const body = rows.slice(start + Number(headed) + Number(units));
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
    notes.push(
      `Skipped line ${rows[start + 1].line} of ${settings.name}, as units or a rule under the header.`,
    );
  if (typed && typed.length > rows[start].cells.length) {
    notes.push(
      `The header of ${settings.name} is one cell short, so the first column is taken as row names.`,
    );
  }
  if (!headed && settings.header === undefined) {
    notes.push(`Found no header in ${settings.name}, so its columns are called x1, x2, …`);
  }
  const types = body.find(({ cells }) => cells[0] === '#q2:types')?.cells;
  const bodyLine = headed ? (body[0]?.line ?? rows[start].line + 1) : rows[start].line;
  return {
    headings,
    names: toNames(
      isNumPyHeader(headings, body) ? headings.with(0, headings[0].slice(2)) : headings,
      settings.name,
    ),
    numeric: numeric.map((j) => j - positions[0]).filter((j) => j >= 0 && j < positions.length),
    declared: types
      ? positions.map((j) => (j === 0 ? 'identifier' : QIIME_TYPES.get(types[j]?.toLowerCase())))
      : [],
    named: headed,
    positions,
    width,
    bodyLine,
    notes,
  };
}

const QIIME_TYPES = new Map<string, ColumnType>([
  ['categorical', 'category'],
  ['numeric', 'number'],
]);

/** NumPy puts `# ` before its header, above numbers alone. In `# of rooms` the sign is a word. */
const isNumPyHeader = (headings: string[], body: Row[]) =>
  /^# \S+$/.test(headings[0]) && body.every(({ cells }) => looksNumeric(cells[0]));

/** Columns of cells under their header. */
export function sheetUnder(
  header: Header,
  columns: readonly Cells[],
  place: Locator,
  source: string,
  notes: readonly string[],
): Sheet {
  const { names, headings, declared, named } = header;
  const fields = columns.map(
    (cells, j) => new Field({ name: names[j], heading: headings[j], declared: declared[j], cells, place }),
  );
  return new Sheet(fields, { source, named, notes: [...header.notes, ...notes] });
}

/** Refuses to drop the last lines of a format that has none. */
export function requireLines({ skipLast, name }: ReadSettings): void {
  if (skipLast) throw badFile(`Option skipLast is for delimited text and workbooks, and ${name} is neither.`);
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

function headingsOf(header: Row, body: Row[]): string[] {
  const { width } = usualWidth(body);
  const cells = [...header.cells];
  // NumPy writes its header as a comment, and R writes none above its row names.
  if (cells[0] === '#' && width > 0 && cells.length === width + 1) cells.shift();
  if (cells.length !== width - 1 || body.some((row) => row.cells.length !== width)) return cells;
  if (body.every((row) => row.cells[width - 1] === '')) return cells;
  const rowNames = body.map((row) => row.cells[0]);
  const distinct =
    body.length > 1 &&
    new Set(rowNames).size === body.length &&
    rowNames.every((cell) => /^\d+$/.test(cell) || !looksNumeric(cell));
  return distinct ? ['', ...cells] : cells;
}
