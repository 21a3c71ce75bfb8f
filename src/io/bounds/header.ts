import { show } from '../../core/errors.ts';
import { numberedNames } from '../../core/table.ts';
import { looksNumeric } from '../../schema/spelling.ts';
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
    body.length > 1 &&
    new Set(rowNames).size === body.length &&
    rowNames.every((cell) => /^\d+$/.test(cell) || !looksNumeric(cell));
  return distinct ? ['', ...cells] : cells;
}
