import type { Noise } from './noise.ts';

/** The whole slope is used while the squared distance to the local mean of x is at most this many local variances. */
const SAFE_LEVERAGE = 4;
/** Below this variance of the local x, in squared bandwidths, the slope is rounding. */
const LEAST_VARIANCE = 1e-10;

/** The weighted least-squares line about one point, from the five local sums. One object serves many points. */
export class LocalLine {
  /** The fit at the point is Σ wᵢ K(uᵢ) (level + tilt × uᵢ) yᵢ, with uᵢ = (xᵢ − point) / bandwidth. */
  level = 0;
  tilt = 0;
  /** The line's rise in one bandwidth. */
  slope = 0;
  readonly #degree: number;
  readonly #height: (u: number) => number;
  readonly #noise: () => Noise;

  constructor(degree: number, height: (u: number) => number, noise: () => Noise) {
    this.#degree = degree;
    this.#height = height;
    this.#noise = noise;
  }

  /** The fit, from ΣwK, ΣwKu, ΣwKu², ΣwKy and ΣwKuy. The weights' mean must be 1. */
  fit(s0: number, s1: number, s2: number, t0: number, t1: number): number {
    const mean = s1 / s0;
    const variance = s2 / s0 - mean * mean;
    const slopeShare =
      this.#degree === 1 && variance > LEAST_VARIANCE * (1 + mean * mean)
        ? this.#slopeShare(s0, mean, variance)
        : 0;
    const gain = slopeShare && slopeShare / variance / s0;
    this.tilt = -gain * mean;
    this.level = 1 / s0 - this.tilt * mean;
    this.slope = gain * (t1 - mean * t0);
    return t0 / s0 - this.slope * mean;
  }

  /**
   * The share of the slope to use. Past a safe leverage it is 1 while the slope adds
   * less variance than one point has, or than a hundredth of y's own. By four times that, only the local mean is left.
   */
  #slopeShare(s0: number, mean: number, variance: number): number {
    const leverage = (mean * mean) / variance;
    if (leverage <= SAFE_LEVERAGE) return 1;
    const points = s0 / this.#height(mean);
    const { noise, total } = this.#noise();
    const limit = Math.max(SAFE_LEVERAGE, Math.max(1, points) * Math.max(1, total / (100 * noise) || 0));
    return Math.min(1, Math.max(0, (4 - leverage / limit) / 3)) || 0;
  }
}
