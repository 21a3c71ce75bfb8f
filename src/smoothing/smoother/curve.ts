import { Locator } from '../../numeric/locator.ts';
import { kernelFunction, type SmoothingKernel } from '../kernels.ts';
import { prepareSums, type Sums } from '../sums/index.ts';
import { LocalLine } from './local-line.ts';
import type { ScaledPoints } from './points.ts';

/** Bandwidths from the nearest x within which the curve is a local fit. */
export const REACH = 5;
export const MOMENTS = [{ moment: 0 }, { moment: 1 }, { moment: 2 }];

/** Exact local fits to scaled points, at one bandwidth. */
export class SmootherCurve {
  readonly points: ScaledPoints;
  readonly bandwidth: number;
  readonly sums: Sums;
  readonly line: LocalLine;
  #locator: Locator | undefined;
  #reached: ReturnType<typeof stretchesNear> | undefined;

  constructor(points: ScaledPoints, degree: number, kernel: SmoothingKernel, bandwidth: number) {
    const { x, y, weights } = points;
    this.points = points;
    // Any wider, the kernel is flat over the data to six digits, and the slope would be lost in rounding.
    this.bandwidth = Math.min(bandwidth, 1000 * (x[x.length - 1] - x[0]) || bandwidth);
    this.sums = prepareSums(
      x,
      [weights, weights ? y.map((value, i) => value * weights[i]) : y],
      kernel,
      this.bandwidth,
    );
    this.line = new LocalLine(degree, kernelFunction(kernel), points.noise);
  }

  /** The fit at points within reach of the data. `visit` is called while {@link line} is each point's. */
  fit(at: Float64Array, visit?: (index: number) => void): Float64Array {
    const [[s0, s1, s2], [t0, t1]] = this.sums.at(at, MOMENTS);
    const fits = new Float64Array(at.length);
    for (let i = 0; i < at.length; i++) {
      // A kernel that is zero at zero can leave a point with no weight at all.
      fits[i] =
        s0[i] === 0 ? this.points.y[this.#nearest(at[i])] : this.line.fit(s0[i], s1[i], s2[i], t0[i], t1[i]);
      visit?.(i);
    }
    return fits;
  }

  /** The distance to the nearest x, in bandwidths. */
  distance(t: number): number {
    return Math.abs(t - this.points.x[this.#nearest(t)]) / this.bandwidth;
  }

  /** Extends a function beyond its reach: in a straight line across a gap in the data, and level past the ends. */
  bridge(at: Float64Array, local: (at: Float64Array) => Float64Array): Float64Array {
    this.#reached ??= stretchesNear(this.points.x, REACH * this.bandwidth);
    const { limits, locator } = this.#reached;
    const [gaps, ends]: number[][] = [[], []];
    const starts = at.slice();
    for (let i = 0; i < at.length; i++) {
      const passed = locator.countUpTo(at[i]);
      if (passed % 2 === 1 || Number.isNaN(at[i])) continue;
      starts[i] = limits[Math.max(0, passed - 1)];
      if (passed === 0 || passed === limits.length) continue;
      gaps.push(i);
      ends.push(limits[passed]);
    }
    const values = local(starts);
    if (gaps.length === 0) return values;
    for (const [k, value] of local(Float64Array.from(ends)).entries()) {
      const i = gaps[k];
      values[i] += (value - values[i]) * ((at[i] - starts[i]) / (ends[k] - starts[i]) || 0);
    }
    return values;
  }

  #nearest(t: number): number {
    const { x } = this.points;
    this.#locator ??= new Locator(x);
    const above = this.#locator.countUpTo(t);
    return above === 0 || x[above] - t < t - x[above - 1] ? above : above - 1;
  }
}

/** The start and end of each stretch that is within `reach` of some ascending values. */
function stretchesNear(x: Float64Array, reach: number) {
  const ends = [x[0] - reach];
  for (let i = 1; i < x.length; i++)
    if (x[i - 1] + reach < x[i] - reach) ends.push(x[i - 1] + reach, x[i] - reach);
  const limits = Float64Array.from([...ends, x[x.length - 1] + reach]);
  return { limits, locator: new Locator(limits) };
}
