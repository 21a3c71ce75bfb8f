import { readRows } from '../../numeric/simd/generated/read-rows.ts';
import { f64s, i32s, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { type Cells, createCells, type Spans } from '../../schema/cells.ts';
import { fastMark } from '../../schema/spelling.ts';
import { LIMITS } from '../limits.ts';
import type { Block } from './block.ts';
import type { Layout } from './layout.ts';
import { LINE_FEED, surveyText, textSlicer } from './lines.ts';
import { powersOfTen } from './powers.ts';

const DELIMITERS = ',;\t| \0';
const FEW_ROWS = 32;
const MARKS = { point: 46, comma: 44, undecided: -1 };

/**
 * The fast reader, which finds numbers in the bytes without making a string of each cell. It gives what
 * `parseBlock` would, or `undefined` if any row is not simply a row of the table or blank.
 */
export function parseRegularBlock(bytes: Uint8Array, firstLine: number, layout: Layout): Block | undefined {
  const { delimiter, width, positions, spelling, source } = layout;
  if (!DELIMITERS.includes(delimiter)) return undefined;
  // A cell takes at least one byte. Places that are never filled cost nothing.
  const most = 1 + Math.floor(bytes.length / width);
  const slots = {
    input: u8s(bytes.length, bytes),
    powers: powersOfTen(),
    numbers: f64s(width * most, 'unfilled'),
    bounds: i32s(2 * width * most, 'unfilled'),
    padded: i32s(width),
    result: i32s(2),
  };
  return withWorkspace(slots, ({ input, powers, numbers, bounds, padded, result }) => {
    const { lineCount, ascii } = surveyText(input, bytes.length, source);
    const capacity = Math.min(most, 1 + lineCount);
    const syntax = [
      delimiter.charCodeAt(0),
      MARKS[fastMark(spelling) ?? 'undecided'],
      width,
      LIMITS.cellLength,
    ] as const;
    const rows = readRows(input, bytes.length, ...syntax, powers, capacity, numbers, bounds, padded, result);
    if (rows < 0) return undefined;
    const [byteCount, blankRows] = result;
    // A row whose quote is still open belongs to the next block, and so must its counts.
    if (byteCount < bytes.length) return parseRegularBlock(bytes.subarray(0, byteCount), firstLine, layout);
    const boundsOf = (j: number) => bounds.slice(2 * j * capacity, 2 * (j * capacity + rows));
    const kept = new Set(positions.length < width ? positions : []);
    for (let j = 0; j < width && kept.size > 0; j++) {
      if (!kept.has(j) && !boundsOf(j).every((offset, i, all) => offset === all[i ^ 1])) return undefined;
    }
    const text = textSlicer(bytes, ascii, source);
    // An array of its own lets a column outlive its block, but costs more than a few rows do.
    const shared = rows < FEW_ROWS && {
      numbers: numbers.slice(0, width * capacity),
      bounds: bounds.slice(0, 2 * width * capacity),
    };
    const columns = positions.map((j, k): Cells => {
      const start = j * capacity;
      const own = shared ? shared.numbers.subarray(start, start + rows) : numbers.slice(start, start + rows);
      const cells = createCells(rows, cellAt, layout.spellingAt(k), {
        numbers: own,
        codes: padded[j],
        spans,
      });
      return Object.assign(cells, {
        text,
        bytes,
        bounds: shared ? shared.bounds : boundsOf(j),
        first: shared ? start : 0,
      });
    });
    const lineOf = rows === lineCount ? countFrom(firstLine) : lineFinder(bytes, boundsOf(0), firstLine);
    return { columns, lineOf, lineCount, byteCount, skipped: blankRows > 0 };
  });
}

/** A column's place in its block. Columns share the functions that read it, since a table may have very many. */
interface Placed extends Cells, Spans {
  text(start: number, end: number): string;
  /** The index of its first cell in `bounds`. */
  first: number;
}

function cellAt(this: Placed, row: number): string {
  const at = 2 * (this.first + row);
  return unquote(this.text(this.bounds[at], this.bounds[at + 1]));
}

function spans(this: Placed, row: number): Spans {
  return {
    bytes: this.bytes,
    bounds: this.bounds.subarray(2 * (this.first + row), 2 * (this.first + this.length)),
  };
}

// These stand apart so that knowing a row's line does not keep all its block's cells in memory.
const countFrom = (firstLine: number) => (row: number) => firstLine + row;
const lineFinder = (bytes: Uint8Array, bounds: Int32Array, firstLine: number) => (row: number) =>
  firstLine + bytes.subarray(0, bounds[2 * row]).filter((byte) => byte === LINE_FEED).length;

function unquote(cell: string): string {
  return cell[0] === '"' ? cell.slice(1, -1).replaceAll('""', '"') : cell;
}
