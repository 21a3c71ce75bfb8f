// Rows as delimited text and as JSON.
import { writeRecords } from '../../numeric/simd/generated/write-records.ts';
import { writeRows } from '../../numeric/simd/generated/write-rows.ts';
import { i32s, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { borrowedCopy } from '../recycle.ts';
import type { Texts } from '../typed/texts.ts';
import { blockTask } from '../workers.ts';
import { NUMBER_BYTES, placeRows, type Rows, SPOILT_BYTES } from './runs.ts';

export const delimitedTask = blockTask(
  'write lines',
  ({ rows, delimiter }: { rows: Rows; delimiter: number }) => {
    const { runs, rowCount } = rows;
    const { slots, textBytes, fill } = placeRows(rows);
    const output = u8s(NUMBER_BYTES * runs.length * rowCount + 2 * textBytes + SPOILT_BYTES, 'unfilled');
    return withWorkspace({ ...slots, kinds: u8s(runs.length, 'unfilled'), output }, (arrays) => {
      const { cells, sources, texts, powers, kinds, output } = arrays;
      fill(arrays);
      const length = writeRows(
        cells,
        runs.length,
        rowCount,
        sources,
        texts,
        delimiter,
        powers,
        kinds,
        output,
      );
      return borrowedCopy([output.subarray(0, length)]);
    });
  },
);

/** A control character is written as `\u0001`. */
const ESCAPE_BYTES = 6;

/** Rows with the kind of each column's values, and what stands before each value and after the last. */
export interface Records {
  rows: Rows;
  kinds: Int32Array;
  joints: Texts;
}

export const recordsTask = blockTask('write records', ({ rows, kinds, joints }: Records) => {
  const { runs, rowCount } = rows;
  const { slots, textBytes, fill } = placeRows(rows);
  const rowBytes = joints.bytes.length + NUMBER_BYTES * runs.length;
  const layout = {
    ...slots,
    kinds: i32s(kinds.length, kinds),
    places: i32s(joints.offsets.length, joints.offsets),
    keys: u8s(joints.bytes.length, joints.bytes),
    output: u8s(rowBytes * rowCount + ESCAPE_BYTES * textBytes + SPOILT_BYTES, 'unfilled'),
  };
  return withWorkspace(layout, (arrays) => {
    const { cells, sources, texts, kinds, keys, places, powers, output } = arrays;
    fill(arrays);
    const length = writeRecords(
      cells,
      runs.length,
      rowCount,
      sources,
      texts,
      kinds,
      keys,
      places,
      powers,
      output,
    );
    return borrowedCopy([output.subarray(0, length)]);
  });
});
