import { splitBlock } from '../../numeric/simd/generated/read-rows.ts';
import { i32s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { LIMITS } from '../limits.ts';
import { blockTask } from '../workers.ts';
import { type BlockColumns, columnSlots, linesAbove, takeColumns } from './columns.ts';
import { surveyText } from './lines.ts';

const QUOTE = 34;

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
}

/** Finds the cells and their numbers, or gives `undefined` if any row is not simply a row of the table or blank. */
export function splitLines(lines: Lines): SplitLines | undefined {
  const { bytes, delimiter, mark, width, source } = lines;
  // A cell takes at least one byte. Places that are never filled cost nothing.
  const most = 1 + Math.floor(bytes.length / width);
  return withWorkspace({ result: i32s(2), ...columnSlots(bytes, width, most) }, (arrays) => {
    const { input, bounds, result } = arrays;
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
    const columns = takeColumns(arrays, { width, capacity, rows, mark, quote: QUOTE });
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
    };
  });
}

export const splitTask = blockTask('split lines', splitLines);
