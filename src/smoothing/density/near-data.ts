import { concatenate } from '../../core/arrays.ts';
import { sampleRows } from '../../core/sample-rows.ts';
import { gather } from '../../core/table.ts';
import { median } from '../../numeric/quantile.ts';
import { distinctSources } from '../sums/distinct.ts';
import type { DensityState } from './curve.ts';

/** Cells about the middle of the data, of each of which only two values need sorting. */
const CELLS = 2 ** 16;

/** Fewer values that leave the same gaps wider than `width`: of those in one cell, only the least and the greatest. */
function cellExtremes(values: Float64Array, width: number): Float64Array {
  if (values.length < 2 * CELLS) return values;
  const middle = median(gather(values, sampleRows(values.length, 99)));
  const ends = new Float64Array(2 * CELLS).fill(Number.NaN);
  const beyond: number[] = [];
  const perUnit = 1 / width;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    const position = (value - middle) * perUnit + CELLS / 2;
    const at = 2 * (position | 0);
    if (!(position >= 0 && position < CELLS)) beyond.push(value);
    else {
      if (!(ends[at] <= value)) ends[at] = value;
      if (!(ends[at + 1] >= value)) ends[at + 1] = value;
    }
  }
  return concatenate([ends.filter((end) => !Number.isNaN(end)), beyond]);
}

/** Ascending points within the bounds, `perBandwidth` to a bandwidth, wherever a value is within `reach` bandwidths. */
export function pointsNearData(
  { values, bandwidth, bounds }: Pick<DensityState, 'values' | 'bandwidth' | 'bounds'>,
  perBandwidth: number,
  reach: number,
): Float64Array {
  const sorted = distinctSources(cellExtremes(values, reach * bandwidth), undefined).values;
  const points: number[] = [];
  for (let first = 0, last = 0; first < sorted.length; first = ++last) {
    while (sorted[last + 1] - sorted[last] <= 2 * reach * bandwidth) last++;
    const from = Math.max(bounds[0], sorted[first] - reach * bandwidth);
    const to = Math.min(bounds[1], sorted[last] + reach * bandwidth);
    if (from > to) continue;
    const steps = Math.ceil(((to - from) / bandwidth) * perBandwidth - 0.01);
    for (let step = 0; step < steps; step++) points.push(from + (to - from) * (step / steps));
    points.push(to);
  }
  return Float64Array.from(points);
}
