import { FIELDS, MASS, mergeRuns, ONE, type SortedPoints, X, Y, YY } from './runs.ts';

/** A line is trusted while it multiplies the noise's variance by at most this, or adds little beside y's own. */
const LEAST_LIMIT = 9;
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
    const trust =
      this.#degree === 1 && variance > LEAST_VARIANCE * (1 + mean * mean)
        ? this.#trust(s0, mean, variance)
        : 0;
    const gain = trust && trust / variance / s0;
    this.tilt = -gain * mean;
    this.level = 1 / s0 - this.tilt * mean;
    this.slope = gain * (t1 - mean * t0);
    return t0 / s0 - this.slope * mean;
  }

  /**
   * A line through a few close points swings wildly away from them. The slope's share fades from 1 to 0,
   * leaving the local mean, as the variance that it adds goes from the limit to four times that.
   */
  #trust(s0: number, mean: number, variance: number): number {
    const leverage = (mean * mean) / variance;
    if (leverage <= LEAST_LIMIT) return 1;
    const points = Math.max(1, s0 / this.#height(mean));
    const { noise, total } = this.#noise();
    const limit = Math.max(LEAST_LIMIT, total / (4 * noise) || 0);
    return Math.min(1, Math.max(0, (4 - leverage / points / limit) / 3));
  }
}

/** The variance of y about any smooth curve, and about its mean. */
export interface Noise {
  noise: number;
  total: number;
}

/**
 * Estimates the noise with no curve fitted: from the spread of y at tied x, and from how far each y lies off the
 * line through its two neighbours (Gasser, Sroka and Jennen-Steinmetz's estimator).
 */
export function noiseOf(points: SortedPoints): Noise {
  const runs = mergeRuns(points, 0);
  let [squares, freedom, mass, sum, total] = [0, 0, 0, 0, 0];
  for (let at = 0; at < runs.length; at += FIELDS) {
    mass += runs[at + MASS];
    sum += runs[at + MASS] * runs[at + Y];
    total += runs[at + MASS] * runs[at + Y] ** 2 + runs[at + YY];
    squares += runs[at + YY];
    freedom += runs[at + MASS] - runs[at + ONE];
    if (at === 0 || at + FIELDS === runs.length) continue;
    const [before, after] = [at - FIELDS, at + FIELDS];
    const share = (runs[at + X] - runs[before + X]) / (runs[after + X] - runs[before + X]) || 0;
    const variance =
      meanVariance(runs, at) +
      (1 - share) ** 2 * meanVariance(runs, before) +
      share ** 2 * meanVariance(runs, after);
    squares += (runs[at + ONE] * (runs[at + Y] - fromNeighbours(runs, at)) ** 2) / variance;
    freedom += runs[at + ONE];
  }
  return { noise: freedom > 0 ? squares / freedom : 0, total: Math.max(0, total / mass - (sum / mass) ** 2) };
}

/** The variance of a run's mean, for noise of variance 1. */
function meanVariance(runs: Float64Array, at: number): number {
  return runs[at + ONE] / runs[at + MASS] || 1;
}

/** A run's y as its neighbours give it: on the line between them, or level with the only one. */
export function fromNeighbours(runs: Float64Array, at: number): number {
  if (runs.length === FIELDS) return runs[Y];
  if (at === 0 || at + FIELDS === runs.length) return runs[(at === 0 ? FIELDS : at - FIELDS) + Y];
  const share = (runs[at + X] - runs[at - FIELDS + X]) / (runs[at + FIELDS + X] - runs[at - FIELDS + X]) || 0;
  return runs[at - FIELDS + Y] + share * (runs[at + FIELDS + Y] - runs[at - FIELDS + Y]);
}
