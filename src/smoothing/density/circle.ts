// Values that repeat with a period, such as angles and hours. One turn of the circle is the density's bounds.
import { extentOf } from '../../numeric/moments.ts';
import { evenPoints } from '../grid-axis.ts';
import type { Sample } from '../sample.ts';
import { DensityCurve } from './curve.ts';
import type { Interval } from './input.ts';
import { wrap } from './reflection.ts';

/** The turn that the values were written in: about zero if any is negative, and otherwise from zero. */
export function turnOf({ range }: Sample, period: number): Interval {
  return range.min < 0 ? [-period / 2, period / 2] : [0, period];
}

export function wrapSample(sample: Sample, turn: Interval): Sample {
  const values = sample.values.map((value) => wrap(value, turn));
  return { ...sample, values, range: extentOf(values) };
}

/** The circle cut open where its values are sparsest, so that bandwidth rules for a line see no mode split in two. */
export function unroll(sample: Sample, bounds: Interval): Sample {
  const period = bounds[1] - bounds[0];
  // Wide enough to smooth over the twelve months, the coarsest steps in common use.
  const pilot = new DensityCurve({ ...sample, bounds, period, bandwidth: period / 12, kernel: 'gaussian' });
  const points = evenPoints(bounds, 361);
  const heights = pilot.logPdf(points);
  const cut = points[heights.indexOf(extentOf(heights).min)];
  return wrapSample(sample, [cut, cut + period]);
}
