import { readNumbers } from '../../numeric/simd/generated/read-numbers.ts';
import { splitBlock } from '../../numeric/simd/generated/read-rows.ts';
import { f64s, i32s, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { LIMITS } from '../limits.ts';
import { blockTask } from '../workers.ts';
import { type BlockColumns, copySlots, linesAbove, takeColumns } from './columns.ts';
import { surveyText } from './lines.ts';
import { powersOfTen } from './powers.ts';

/** Whole lines of delimited text. The delimiter and the decimal mark are bytes, and the mark is −1 if it is in doubt. */
export interface Lines {
  bytes: Uint8Array;
  delimiter: number;
  mark: number;
  width: number;
  source: string;
}

/** The rows that some lines hold. */
export interface SplitLines extends BlockColumns {
  lineCount: number;
  byteCount: number;
  blankRows: number;
  ascii: boolean;
  /** The lines above each row, unless each row is one line. */
  above: Int32Array | undefined;
  /** For each column in turn, how many cells are numbers, numbers with leading zeros, and empty. */
  counts: Int32Array;
}

/** Finds the cells and their numbers, or gives `undefined` if any row is not simply a row of the table or blank. */
export function splitLines(lines: Lines): SplitLines | undefined {
  const { bytes, delimiter, mark, width, source } = lines;
  // A cell takes at least one byte. Places that are never filled cost nothing.
  const most = 1 + Math.floor(bytes.length / width);
  const slots = {
    powers: powersOfTen(),
    input: u8s(bytes.length, bytes),
    counts: i32s(3 * width),
    result: i32s(2),
    scratch: i32s(most + 8, 'unfilled'),
    numbers: f64s(width * most, 'unfilled'),
    bounds: i32s(2 * width * most, 'unfilled'),
    ...copySlots(bytes.length, width * most),
  };
  return withWorkspace(slots, (arrays) => {
    const { input, powers, numbers, bounds, scratch, counts, result } = arrays;
    const text = surveyText(input, bytes.length, source);
    const capacity = Math.min(most, 1 + text.lineCount);
    const rows = splitBlock(
      input,
      bytes.length,
      delimiter,
      width,
      LIMITS.cellLength,
      capacity,
      bounds,
      result,
    );
    if (rows < 0) return undefined;
    const [byteCount, blankRows] = result;
    readNumbers(input, bounds, width, capacity, rows, mark, powers, numbers, scratch, counts);
    const columns = takeColumns(arrays, { width, capacity, rows }, (j) => counts[3 * j] > 0);
    // A row whose quote is still open belongs to the next block, and so must its lines.
    const { lineCount, ascii } = byteCount < bytes.length ? surveyText(input, byteCount, source) : text;
    const starts = () => bounds.subarray(0, 2 * rows).filter((_, i) => i % 2 === 0);
    return {
      ...columns,
      lineCount,
      byteCount,
      blankRows,
      ascii,
      above: rows === lineCount ? undefined : linesAbove(bytes, starts()),
      counts: counts.slice(),
    };
  });
}

export const splitTask = blockTask('split lines', splitLines);
