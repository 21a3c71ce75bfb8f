import { Locator } from '../../numeric/locator.ts';
import { extentOf } from '../../numeric/moments.ts';
import { kernelFunction, type SmoothingKernel } from '../kernels.ts';
import { prepareSums, type Sums } from '../sums/index.ts';
import { LocalLine } from './local-line.ts';
import { type Noise, noiseOf } from './noise.ts';
import type { Tail } from './tails.ts';

/** All that defines a smoother. `x` ascends, and the weights' mean is 1. */
export interface SmootherState {
  x: Float64Array;
  y: Float64Array;
  weights?: Float64Array;
  degree: 0 | 1;
  bandwidth: number;
  kernel: SmoothingKernel;
  /** The factor by which errors that rows share raise the curve's variance, if the fit found any. */
  inflation?: number;
  /** The sparse tails of x that are drawn in, if any. */
  tails?: readonly Tail[];
}

/** Bandwidths from the nearest x within which the curve is a local fit. */
export const REACH = 5;
export const MOMENTS = [{ moment: 0 }, { moment: 1 }, { moment: 2 }];

/** The points with y moved to about zero and scaled to about one, so that its units cost no digits. */
export class ScaledPoints {
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly weights: Float64Array | undefined;
  readonly centre: number;
  readonly scale: number;
  #noise: Noise | undefined;

  constructor({ x, y, weights }: Pick<SmootherState, 'x' | 'y' | 'weights'>) {
    const { min, max } = extentOf(y);
    // The middle of three values is no outlier.
    const centre = [y[0], y[y.length >> 1], y[y.length - 1]].sort((a, b) => a - b)[1];
    const scale = max - min || 1;
    this.y = new Float64Array(y.length);
    for (let i = 0; i < y.length; i++) this.y[i] = (y[i] - centre) / scale;
    this.x = x;
    this.weights = weights;
    this.centre = centre;
    this.scale = scale;
  }

  readonly noise = (): Noise => {
    this.#noise ??= noiseOf(this);
    return this.#noise;
  };
}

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
