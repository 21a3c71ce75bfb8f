// What the readers of delimited text and of JSON take out of their workspace. It holds nothing of the block itself,
// whose buffer can then be used again.
import { copyCells } from '../../numeric/simd/generated/copy-spans.ts';
import { readNumbers } from '../../numeric/simd/generated/read-numbers.ts';
import { f64s, i32s, u8s, type Workspace } from '../../numeric/simd/workspace.ts';
import type { Known, Spans } from '../../schema/cells.ts';
import { LINE_FEED } from './lines.ts';
import { powersOfTen } from './powers.ts';

/** A block's columns. Each list has an item for each column, or else one that holds them all, end to end. */
export interface BlockColumns {
  rows: number;
  spans: Spans[];
  /** The plain numbers, with `NaN` for other cells. A column that has none may have no array. */
  numbers: (Float64Array | undefined)[];
  /** For each column in turn, how many cells are numbers, numbers with leading zeros, and empty. */
  counts: Int32Array;
}

/**
 * Arrays of its own let a column outlive its block, but cost more than so many rows do. Numbers have them sooner,
 * since a method may hold those of every block.
 */
const SHARED_BELOW = { numbers: 32, text: 1000 };

/** The slots that a reader and {@link takeColumns} need, for a block with at most so many rows. */
export const columnSlots = (bytes: Uint8Array, width: number, rows: number) => ({
  // The routine that reads numbers looks at bytes before the first.
  powers: powersOfTen(),
  input: u8s(bytes.length + 1, bytes),
  counts: i32s(3, 'unfilled'),
  scratch: i32s(rows + 8, 'unfilled'),
  bounds: i32s(2 * width * rows, 'unfilled'),
  numbers: f64s(width * rows, 'unfilled'),
  copies: u8s(bytes.length, 'unfilled'),
  copyEnds: i32s(width * rows + 1, 'unfilled'),
});

/**
 * Reads the numbers in a block's cells, and copies them and the cells. Column j has the first and end offsets of its
 * cells in `bounds`, from cell j × `capacity` on. Numbers have the decimal `mark`, and may stand inside a `quote`.
 */
export function takeColumns(
  {
    input,
    powers,
    bounds,
    numbers,
    scratch,
    counts,
    copies,
    copyEnds,
  }: Workspace<ReturnType<typeof columnSlots>>,
  { width, capacity, rows, mark, quote }: Record<'width' | 'capacity' | 'rows' | 'mark' | 'quote', number>,
): BlockColumns {
  const allCounts = new Int32Array(3 * width);
  for (let j = 0; j < width; j++) {
    readNumbers(input, bounds, j * capacity, rows, mark, quote, powers, numbers, scratch, counts);
    allCounts.set(counts, 3 * j);
  }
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
    counts: allCounts,
    spans: rows < SHARED_BELOW.text ? [spansOf(0, width)] : each((j) => spansOf(j, 1)),
    numbers:
      rows < SHARED_BELOW.numbers
        ? [numbersOf(0, width)]
        : each((j) => (allCounts[3 * j] > 0 ? numbersOf(j, 1) : undefined)),
  };
}

/** What is known of column j without a look at its text. */
export function knownOf({ rows, numbers, counts }: BlockColumns, j: number): Known {
  return {
    numbers: numbers.length > 1 ? numbers[j] : numbers[0]?.subarray(j * rows, (j + 1) * rows),
    codes: counts[3 * j + 1],
    blanks: counts[3 * j + 2],
  };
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
