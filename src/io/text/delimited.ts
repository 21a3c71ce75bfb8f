import { type Cells, cellsOf } from '../cells.ts';
import { Field } from '../field.ts';
import { isBlank, isComment, type Row } from '../header.ts';
import { badFile, LIMITS, overLimit } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { Sheet } from '../sheet.ts';
import { concatBytes } from '../source.ts';
import { detectLayout, type Layout, quoteError } from './layout.ts';
import { decodeText, lineBlocks, offsetAfterLines } from './lines.ts';
import { splitRows } from './rows.ts';

/** The rows that some whole lines hold. */
export interface Block {
  columns: Cells[];
  /** The line that each row starts on. */
  lineOf(row: number): number;
  /** The lines and bytes taken. Any left over belong to a row whose quoted cell goes on. */
  lineCount: number;
  byteCount: number;
}

/** Reads CSV, TSV or whitespace-separated text in batches. There is always at least one. */
export async function* readDelimited(
  chunks: AsyncIterable<Uint8Array>,
  settings: ReadSettings,
): AsyncGenerator<Sheet> {
  let layout: Layout | undefined;
  let line = 1;
  let rest: Uint8Array = new Uint8Array();
  for await (const lines of lineBlocks(chunks, settings.name)) {
    let bytes = rest.length ? concatBytes([rest, lines]) : lines;
    if (!layout) {
      layout = detectLayout(decodeText(bytes, settings.name), settings);
      line = layout.bodyLine;
      bytes = bytes.subarray(offsetAfterLines(bytes, line - 1));
    }
    const block = parseBlock(bytes, line, layout);
    line += block.lineCount;
    rest = bytes.subarray(block.byteCount);
    if (rest.length > LIMITS.rowBytes) break;
    yield toBatch(block, layout);
  }
  if (rest.length > 0) throw quoteError({ line, unclosed: true }, settings.name);
  if (!layout) throw badFile(`There is no table in ${settings.name}: it is empty.`);
}

function toBatch({ columns, lineOf }: Block, layout: Layout): Sheet {
  const place = (row: number) => `line ${lineOf(row)} of ${layout.source}`;
  const fields = columns.map(
    (cells, j) => new Field({ name: layout.names[j], heading: layout.headings[j], cells, place }),
  );
  return new Sheet(fields, layout);
}

function parseBlock(bytes: Uint8Array, firstLine: number, layout: Layout): Block {
  const { rows, broken } = splitRows(decodeText(bytes, layout.source), layout.delimiter, firstLine);
  const body = rows.filter((row) => isData(row, layout));
  if (broken && !broken.unclosed) throw quoteError(broken, layout.source);
  const lineCount = (broken?.line ?? rows.at(-1)?.line ?? firstLine) - firstLine;
  const lines = body.map((row) => row.line);
  return {
    columns: layout.positions.map((j) =>
      cellsOf(
        body.map(({ cells }) => cells[j] ?? ''),
        layout.spelling,
      ),
    ),
    lineOf: (row) => lines[row],
    lineCount,
    byteCount: broken ? offsetAfterLines(bytes, lineCount) : bytes.length,
  };
}

/** Whether a row belongs to the table. One that does not fit it is refused. */
function isData({ cells, line }: Row, { width, positions, source }: Layout): boolean {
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
    `Line ${line} of ${source} has ${count}. Correct it, or pass option delimiter or option skip.`,
  );
}
