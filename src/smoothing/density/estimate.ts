import { concatenate } from '../../core/arrays.ts';
import type { Random } from '../../core/random.ts';
import { extentOf } from '../../numeric/moments.ts';
import { median } from '../../numeric/quantile.ts';
import { distinctSources } from '../sums/distinct.ts';
import { inBlocks } from '../sums/index.ts';
import { DensityCurve, type DensityState } from './curve.ts';
import { drawFrom } from './draws.ts';
import { pointsNearData } from './near-data.ts';
import { quantileFunction } from './quantiles.ts';
import { wrap } from './reflection.ts';
import { toWarp, type Warp, type WarpState, warpValues } from './warp.ts';

/** All that defines a density. The values and bounds are in data units, and the bandwidth is on the warp's scale. */
export interface EstimateState extends DensityState {
  warp?: WarpState;
  /** The probability of exactly zero. The values are then the others. */
  zeroShare?: number;
  /** Whether the lower bound of zero comes from the values alone, so that a new one may yet pass it. */
  inferredBound?: true;
}

/** The probability that `logPdf` allows below an inferred bound: less than the error that `pdf` and `cdf` may have. */
const BELOW_BOUND = 1e-10;

/** The values and bounds on the warp's scale. An estimate computes them unless they are at hand. */
export type WarpedValues = Pick<DensityState, 'values' | 'bounds'>;

/** A density in data units: a kernel estimate, seen through any warp, beside any point mass at zero. */
export class DensityEstimate {
  readonly state: EstimateState;
  /** The kernel estimate, on the warp's scale. */
  readonly curve: DensityCurve;
  readonly warp: Warp | undefined;
  readonly #zeroShare: number;
  #typical: number | undefined;
  #quantile: ReturnType<typeof quantileFunction> | undefined;

  constructor(state: EstimateState, warped?: WarpedValues) {
    this.state = state;
    this.warp = state.warp && toWarp(state.warp);
    const { values, bounds } =
      warped ?? (this.warp ? warpValues(this.warp, state.values, state.bounds) : state);
    this.curve = new DensityCurve({ ...state, values, bounds });
    this.#zeroShare = state.zeroShare ?? 0;
  }

  withBandwidth(bandwidth: number): DensityEstimate {
    return new DensityEstimate({ ...this.state, bandwidth }, this.curve.state);
  }

  /** The continuous part, whose area is what the zeros leave. */
  pdf(x: Float64Array): Float64Array {
    if (this.warp) return this.#logHeights(x).map(Math.exp);
    const heights = this.curve.pdf(this.#forward(x));
    return this.#zeroShare ? heights.map((height) => height * (1 - this.#zeroShare)) : heights;
  }

  /** The log likelihood: the log density, or for the point mass, its log probability. */
  logPdf(x: Float64Array): Float64Array {
    const logs = this.#logHeights(x);
    for (let i = 0; i < x.length; i++) {
      if (x[i] === 0 && this.#zeroShare) logs[i] = Math.log(this.#zeroShare);
      else if (x[i] <= 0 && logs[i] === -Infinity && this.state.inferredBound)
        logs[i] = this.#logBelowZero(x[i]);
    }
    return logs;
  }

  cdf(x: Float64Array): Float64Array {
    const share = this.#zeroShare;
    const levels = this.curve.cdf(this.#forward(x));
    return share ? levels.map((level, i) => (x[i] < 0 ? 0 : share + (1 - share) * level)) : levels;
  }

  quantile(probabilities: Float64Array): Float64Array {
    const share = this.#zeroShare;
    this.#quantile ??= quantileFunction(this.curve);
    const levels = probabilities.map((level) => Math.max(0, (level - share) / (1 - share)));
    return this.#inverse(inBlocks(levels, this.#quantile)).map((x, i) => this.state.bounds[levels[i]] ?? x);
  }

  sample(count: number, random: Random): Float64Array {
    const draws = this.#inverse(drawFrom(this.curve.state, count, random));
    return this.#zeroShare ? draws.map((draw) => (random.uniform() < this.#zeroShare ? 0 : draw)) : draws;
  }

  /** The kernel's standard deviation in data units, at each point. */
  widths(x: Float64Array): Float64Array {
    const { bandwidth } = this.state;
    return this.warp?.logDerivative(x).map((log) => bandwidth * Math.exp(-log)) ?? x.map(() => bandwidth);
  }

  /** The slope of the log density, per local bandwidth. */
  logSlope(x: Float64Array): Float64Array {
    const slopes = this.curve.logSlope(this.#forward(x));
    if (!this.warp) return slopes;
    const widths = this.widths(x);
    return this.warp.curvature(x).map((curvature, i) => slopes[i] + curvature * Math.min(widths[i], 1e300));
  }

  /** Ascending points within the bounds, `perBandwidth` to a local bandwidth, within `reach` bandwidths of a value. */
  pointsNear(perBandwidth: number, reach: number): Float64Array {
    return this.pointsFrom(pointsNearData(this.curve.state, perBandwidth, reach));
  }

  /** Ascending points on the warp's scale in data units, with more where the warp itself has detail. */
  pointsFrom(warped: Float64Array): Float64Array {
    if (!this.warp) return warped;
    const [low, high] = this.state.bounds;
    const points = concatenate([this.#inverse(warped), this.warp.points()]);
    return distinctSources(
      points.filter((x) => x >= low && x <= high && Number.isFinite(x)),
      undefined,
    ).values;
  }

  #logHeights(x: Float64Array): Float64Array {
    const logs = this.curve.logPdf(this.#forward(x));
    if (!this.warp && !this.#zeroShare) return logs;
    const [low, high] = this.state.bounds;
    const derivatives = this.warp?.logDerivative(x);
    const rest = Math.log1p(-this.#zeroShare);
    return logs.map((log, i) =>
      x[i] < low || x[i] > high || Math.abs(x[i]) === Infinity
        ? -Infinity
        : log + (derivatives?.[i] ?? 0) + rest,
    );
  }

  /** Half a Cauchy density, as wide as the median value, so that a farther value is less likely. */
  #logBelowZero(x: number): number {
    this.#typical ??= median(this.state.values, this.state.weights) || extentOf(this.state.values).max;
    const width = this.#typical;
    return Math.log((2 * BELOW_BOUND) / Math.PI) + Math.log(width) - 2 * Math.log(Math.hypot(width, x));
  }

  #forward(x: Float64Array): Float64Array {
    const { period, bounds } = this.state;
    if (period) return x.map((t) => (t === bounds[1] || Math.abs(t) === Infinity ? t : wrap(t, bounds)));
    return this.warp ? warpValues(this.warp, x, bounds).values : x;
  }

  #inverse(warped: Float64Array): Float64Array {
    const { warp } = this;
    if (!warp) return warped;
    const [[low, high], ends] = [this.state.bounds, this.curve.state.bounds];
    return inBlocks(warped, warp.inverse).map((x, i) =>
      warped[i] <= ends[0] ? low : warped[i] >= ends[1] ? high : Math.min(high, Math.max(low, x)),
    );
  }
}
