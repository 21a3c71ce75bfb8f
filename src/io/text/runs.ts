// How cells are handed to the SIMD routines that write delimited text and JSON.
import { f64s, i32s, u8s } from '../../numeric/simd/workspace.ts';
import type { Spans } from '../../schema/cells.ts';
import { powersOfTen } from './powers.ts';

/** So many cells, with their text, stay in a second-level cache of 2 MB. */
export const CELLS_AT_ONCE = 65_536;
/** The most bytes that a number and its delimiter take, and that writing one may spoil. */
export const NUMBER_BYTES = 26;
export const SPOILT_BYTES = 64;

/** Some of a column's cells. */
export type Run = Float64Array | Spans;

/** An equally long run of each column. The bytes of spans start with the first cell, whatever its offset says. */
export interface Rows {
  rowCount: number;
  runs: Run[];
}

/** The offset that ends a null string has its top bit set. */
export const NULL_BIT = 2 ** 31;

/** The first rows of some runs. Nothing is copied. */
export function rowsOf(runs: readonly Run[], rowCount: number): Rows {
  const cut = (run: Run): Run => {
    if (!('offsets' in run)) return run.length > rowCount ? run.subarray(0, rowCount) : run;
    const { bytes, offsets } = run;
    return {
      bytes: bytes.subarray(offsets[0] & ~NULL_BIT, offsets[rowCount] & ~NULL_BIT),
      offsets: offsets.subarray(0, rowCount + 1),
    };
  };
  return { rowCount, runs: runs.map(cut) };
}

/** The source of a column of numbers. */
const NO_TEXT = -(2 ** 31);

/** The slots that hold rows for a writing routine, how to fill them, and how many bytes their cells of text have. */
export function placeRows({ rowCount, runs }: Rows) {
  const textBytes = runs.reduce((sum, run) => sum + ('offsets' in run ? run.bytes.length : 0), 0);
  const slots = {
    cells: f64s(runs.length * rowCount, 'unfilled'),
    sources: i32s(runs.length, 'unfilled'),
    texts: u8s(textBytes, 'unfilled'),
    powers: powersOfTen(),
  };
  function fill({
    cells,
    sources,
    texts,
  }: {
    cells: Float64Array;
    sources: Int32Array;
    texts: Uint8Array;
  }): void {
    const offsets = new Int32Array(cells.buffer, cells.byteOffset, 2 * cells.length);
    for (let j = 0, filled = 0; j < runs.length; j++) {
      const run = runs[j];
      if ('offsets' in run) {
        offsets.set(run.offsets, 2 * j * rowCount);
        texts.set(run.bytes, filled);
        sources[j] = filled - (run.offsets[0] & ~NULL_BIT);
        filled += run.bytes.length;
      } else {
        cells.set(run, j * rowCount);
        sources[j] = NO_TEXT;
      }
    }
  }
  return { slots, textBytes, fill };
}
