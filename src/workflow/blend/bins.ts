import { sampleRows } from '../../core/sample-rows.ts';
import { gather } from '../../core/table.ts';

/** A column cut at its quantiles. Equal values share a bin, and no bin is empty. */
export interface BinnedColumn {
  /** Each row's bin. */
  bins: Uint8Array;
  /** The least and the greatest value in each bin. */
  lows: Float64Array;
  highs: Float64Array;
  /** The bin with the most rows. */
  commonest: number;
}

/** The quantiles are those of this many rows for each bin, which fix its share to about 14% (1/√n). */
const ROWS_PER_BIN = 50;

/**
 * Values within this share of the range are equal but for rounding, as the sines of one hour on two days are.
 * A cut between them would fit that noise, which no other engine repeats.
 */
const ROUNDING = 1e-9;

/** At most `most` bins, up to 256. A value that is rare gets its own if there are bins to spare. */
export function binColumn(column: Float64Array, most: number): BinnedColumn {
  const sample = gather(column, sampleRows(column.length, ROWS_PER_BIN * most)).sort();
  const margin = ROUNDING * (sample[sample.length - 1] - sample[0]);
  const distinct = sample.filter((value, i) => !(sample[i + 1] <= value + margin));
  const tops =
    distinct.length < most
      ? distinct.map((value) => value + margin)
      : equalCountTops(sample, most - 1, margin);
  const lows = new Float64Array(tops.length + 1).fill(Infinity);
  const highs = new Float64Array(tops.length + 1).fill(-Infinity);
  const bins = new Uint8Array(column.length);
  const sizes = new Int32Array(lows.length);
  for (let row = 0; row < column.length; row++) {
    const value = column[row];
    let bin = 0;
    for (let left = tops.length; left > 1; ) {
      const half = left >> 1;
      bin += half * +(tops[bin + half - 1] < value);
      left -= half;
    }
    if (tops[bin] < value) bin++;
    bins[row] = bin;
    sizes[bin]++;
    if (value < lows[bin]) lows[bin] = value;
    if (value > highs[bin]) highs[bin] = value;
  }
  // The last bin is for values above all of the sample's.
  const count = tops.length + +(lows[tops.length] < Infinity);
  const commonest = sizes.indexOf(Math.max(...sizes));
  return { bins, lows: lows.subarray(0, count), highs: highs.subarray(0, count), commonest };
}

/** The upper limit of each bin. Each takes an equal share of the rows that the bins before it left. */
function equalCountTops(sorted: Float64Array, count: number, margin: number): number[] {
  const tops: number[] = [];
  for (let start = 0; start < sorted.length; ) {
    const top = sorted[start + Math.ceil((sorted.length - start) / (count - tops.length)) - 1] + margin;
    tops.push(top);
    while (sorted[start] <= top) start++;
  }
  return tops;
}
