import { type Cells, cellsOf } from '../../schema/cells.ts';
import { isBlank, isComment, type Row } from '../bounds/row.ts';
import { badFile, LIMITS, overLimit } from '../limits.ts';
import { type Layout, quoteError } from './layout.ts';
import { decodeText, offsetAfterLines } from './lines.ts';
import { splitRows } from './rows.ts';

/** The rows that some whole lines hold. */
export interface Block {
  columns: Cells[];
  /** The line that each row starts on. */
  lineOf(row: number): number;
  /** The lines and bytes taken. Any left over belong to a row whose quoted cell goes on. */
  lineCount: number;
  byteCount: number;
  /** Whether a row of empty cells was skipped. A blank line is not such a row. */
  skipped: boolean;
}

/** The general reader: takes comments and untidy rows, and names the line of any that does not fit. */
export function parseBlock(bytes: Uint8Array, firstLine: number, layout: Layout): Block {
  const text = decodeText(bytes, layout.source);
  const { rows, broken } = splitRows(text, layout.delimiter, firstLine);
  const lines = layout.width === 1 && text.includes('"') ? text.split('\n') : [];
  // A table of one column quotes a missing value, to keep it from being a blank line.
  const isEmptyCell = ({ cells, line }: Row) => isBlank(cells) && lines[line - firstLine]?.[0] === '"';
  const body = rows.filter((row) => isData(row, layout) || isEmptyCell(row));
  if (broken && !broken.unclosed) throw quoteError(broken, layout.source);
  const lineCount = (broken?.line ?? rows.at(-1)?.line ?? firstLine) - firstLine;
  const starts = body.map((row) => row.line);
  const cellsAt = (j: number) => body.map(({ cells }) => cells[j] ?? '');
  return {
    columns: layout.positions.map((j, k) => cellsOf(cellsAt(j), layout.spellingAt(k))),
    lineOf: (row) => starts[row],
    lineCount,
    byteCount: broken ? offsetAfterLines(bytes, lineCount) : bytes.length,
    skipped: rows.some(({ cells }) => cells.length > 1 && isBlank(cells)),
  };
}

/** Whether a row belongs to the table. One that does not fit it is refused. */
export function isData(
  { cells, line }: Row,
  { width, positions, source }: Pick<Layout, 'width' | 'positions' | 'source'>,
): boolean {
  if (isBlank(cells) || cells[0].startsWith('#q2:')) return false;
  if (cells.some((cell) => cell.length > LIMITS.cellLength)) {
    throw overLimit(
      `A cell on line ${line} of ${source} has too many characters`,
      LIMITS.cellLength,
      'Shorten it.',
    );
  }
  if (cells.length === width && positions.length === width) return !(width === 1 && /^# /.test(cells[0]));
  if (cells.length !== width && isComment(cells)) return false;
  const filled = (cell: string) => cell.trim() !== '';
  const outside = cells.filter(filled).length - positions.filter((j) => filled(cells[j] ?? '')).length;
  if (outside === 0 && cells.length > positions[positions.length - 1]) return true;
  const count =
    cells.length === width
      ? 'a cell under no heading'
      : `${cells.length} ${cells.length === 1 ? 'cell' : 'cells'}, but the table has ${width} columns`;
  throw badFile(
    `Line ${line} of ${source} has ${count}. Correct it, or pass option delimiter, option skip or option skipLast.`,
  );
}
