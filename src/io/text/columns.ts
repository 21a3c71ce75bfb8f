// What the readers of delimited text and of JSON take out of their workspace. It holds nothing of the block itself,
// whose buffer can then be used again.
import { copyCells } from '../../numeric/simd/generated/copy-spans.ts';
import { i32s, u8s } from '../../numeric/simd/workspace.ts';
import type { Spans } from '../../schema/cells.ts';
import { LINE_FEED } from './lines.ts';

/** A block's columns. Each list has an item for each column, or else one that holds them all, end to end. */
export interface BlockColumns {
  rows: number;
  spans: Spans[];
  /** The plain numbers, with `NaN` for other cells. A column that has none may have no array. */
  numbers: (Float64Array | undefined)[];
}

/**
 * Arrays of its own let a column outlive its block, but cost more than so many rows do. Numbers have them sooner,
 * since a method may hold those of every block.
 */
const SHARED_BELOW = { numbers: 32, text: 1000 };

/** The slots that {@link takeColumns} needs, for a block of so many bytes and at most so many cells. */
export const copySlots = (byteCount: number, cellCount: number) => ({
  copies: u8s(byteCount, 'unfilled'),
  copyEnds: i32s(cellCount + 1, 'unfilled'),
});

type Arrays = Record<'input' | 'copies', Uint8Array> &
  Record<'bounds' | 'copyEnds', Int32Array> & { numbers: Float64Array };

/** Column j has its numbers, and the first and end offsets of its cells, from place j × `capacity` on. */
export function takeColumns(
  { input, bounds, numbers, copies, copyEnds }: Arrays,
  { width, capacity, rows }: Record<'width' | 'capacity' | 'rows', number>,
  hasNumbers: (column: number) => boolean,
): BlockColumns {
  function spansOf(first: number, count: number): Spans {
    const length = copyCells(
      input,
      bounds.subarray(2 * first * capacity),
      count,
      capacity,
      rows,
      copies,
      copyEnds,
    );
    return { bytes: copies.slice(0, length), offsets: copyEnds.slice(0, count * rows + 1) };
  }
  function numbersOf(first: number, count: number): Float64Array {
    for (let j = 1; j < count; j++) numbers.copyWithin(j * rows, j * capacity, j * capacity + rows);
    return numbers.slice(first * capacity, first * capacity + count * rows);
  }
  const each = <Item>(take: (j: number) => Item) => Array.from({ length: width }, (_, j) => take(j));
  return {
    rows,
    spans: rows < SHARED_BELOW.text ? [spansOf(0, width)] : each((j) => spansOf(j, 1)),
    numbers:
      rows < SHARED_BELOW.numbers
        ? [numbersOf(0, width)]
        : each((j) => (hasNumbers(j) ? numbersOf(j, 1) : undefined)),
  };
}

export function numbersAt({ rows, numbers }: BlockColumns, j: number): Float64Array | undefined {
  return numbers.length > 1 ? numbers[j] : numbers[0]?.subarray(j * rows, (j + 1) * rows);
}

/** How many lines stand above each of some ascending offsets. */
export function linesAbove(bytes: Uint8Array, starts: Int32Array): Int32Array {
  let [lines, feed] = [0, bytes.indexOf(LINE_FEED)];
  return starts.map((start) => {
    for (; feed >= 0 && feed < start; lines++) feed = bytes.indexOf(LINE_FEED, feed + 1);
    return lines;
  });
}

/** The line that each row starts on, from the lines above each. Without those, each row is one line. */
export const lineFinder = (firstLine: number, above: Int32Array | undefined) => (row: number) =>
  firstLine + (above?.[row] ?? row);
