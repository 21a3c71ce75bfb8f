// Which new rows lie far from all that a model was fitted on.
import * as v from 'valibot';
import { savedNumbers } from '../../core/model.ts';
import type { Table } from '../../core/table.ts';
import { extentOf } from '../../numeric/moments.ts';
import { addScaled } from '../../numeric/vectors.ts';

/** The least and greatest training value of each numeric column; for a composition, of its share of the row. */
export const savedRanges = v.object({ lows: savedNumbers, highs: savedNumbers });

export type Ranges = v.InferOutput<typeof savedRanges>;

/** A share of the range. From 20 normal values, a new one lies this far beyond about once in 400. */
const MARGIN = 0.5;

export function rangesOf(numbers: Table, isComposition: boolean): Ranges {
  const extents = measured(numbers, isComposition).map(extentOf);
  return {
    lows: Float64Array.from(extents, ({ count, min }) => (count ? min : 0)),
    highs: Float64Array.from(extents, ({ count, max }) => (count ? max : 0)),
  };
}

/** For each row, the first column that lies beyond its range by over half its width, or −1. */
export function firstOutside(
  numbers: Table,
  rowCount: number,
  { lows, highs }: Ranges,
  isComposition: boolean,
): Int32Array {
  const widths = highs.map((high, j) => high - lows[j]);
  // Parts have one unit, and a rare part passes its own small range as a matter of course.
  if (isComposition) widths.fill(extentOf(widths).max);
  const found = new Int32Array(rowCount).fill(-1);
  for (const [j, column] of measured(numbers, isComposition).entries()) {
    const [low, high] = [lows[j] - MARGIN * widths[j], highs[j] + MARGIN * widths[j]];
    for (let row = 0; row < rowCount; row++) {
      if ((column[row] < low || column[row] > high) && found[row] < 0) found[row] = j;
    }
  }
  return found;
}

function measured({ columns, rowCount }: Table, isComposition: boolean): readonly Float64Array[] {
  if (!isComposition) return columns;
  const totals = columns.reduce((sums, column) => addScaled(sums, 1, column), new Float64Array(rowCount));
  return columns.map((column) => column.map((part, row) => part / totals[row]));
}
