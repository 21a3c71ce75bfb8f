import { kernelReach, type SmoothingKernel } from '../kernels.ts';
import { prepareSums, type Sums, type Term, VALUE } from '../sums/index.ts';
import type { Interval } from './input.ts';
import { imageRange, type Mirror, mirrorsOf, reflect, turnsWithin } from './reflection.ts';

/** All that defines a kernel estimate. */
export interface DensityState {
  values: Float64Array;
  weights?: Float64Array;
  bandwidth: number;
  kernel: SmoothingKernel;
  bounds: Interval;
  /** If given, the bounds are one turn of a circle, and kernels wrap around it. */
  period?: number;
}

/** The exact density and its relatives, reflected at the bounds. `NaN` passes through. */
export class DensityCurve {
  readonly state: DensityState;
  readonly #sums: Sums;
  readonly #mirrors: Mirror[];
  readonly #total: number;
  #imageRange: Interval | undefined;

  constructor(state: DensityState) {
    const { values, weights, bandwidth, kernel, bounds, period } = state;
    this.state = state;
    this.#sums = prepareSums(values, [weights], kernel, bandwidth);
    const reach = bandwidth * kernelReach(kernel, 1e-16);
    this.#mirrors = period ? turnsWithin(period, reach) : mirrorsOf(bounds, reach);
    this.#total = weights ? weights.reduce((sum, weight) => sum + weight) : values.length;
  }

  pdf(points: Float64Array): Float64Array {
    const [sums] = this.#add(points, [VALUE]);
    const { bandwidth } = this.state;
    for (let i = 0; i < sums.length; i++) {
      sums[i] = this.#excludes(points[i]) ? 0 : Math.max(0, sums[i]) / this.#total / bandwidth;
    }
    return sums;
  }

  logPdf(points: Float64Array): Float64Array {
    const logs = this.#mirrors.map((mirror) => this.#sums.logAt(this.#images(mirror, points)));
    const scale = Math.log(this.#total) + Math.log(this.state.bandwidth);
    if (logs.length === 1)
      return logs[0].map((log, i) => (this.#excludes(points[i]) ? -Infinity : log - scale));
    return points.map((t, i) => {
      const top = logs.reduce((most, log) => Math.max(most, log[i]), -Infinity);
      if (this.#excludes(t) || top === -Infinity) return -Infinity;
      return top + Math.log(logs.reduce((sum, log) => sum + Math.exp(log[i] - top), 0)) - scale;
    });
  }

  cdf(points: Float64Array): Float64Array {
    const [low] = this.state.bounds;
    const [sums] = this.#add(points, ['integral']);
    // With no lower bound, each reflection's integral starts from the whole weight.
    const base =
      low > -Infinity
        ? this.#add(Float64Array.of(low), ['integral'])[0][0]
        : -(this.#mirrors.length - 1) * this.#total;
    const high = this.state.bounds[1];
    for (let i = 0; i < sums.length; i++) {
      const beyond = this.#excludes(points[i]) || points[i] === high;
      sums[i] = beyond ? Number(points[i] > low) : Math.min(1, Math.max(0, (sums[i] - base) / this.#total));
    }
    return sums;
  }

  /** The slope of the log density, per bandwidth. */
  logSlope(points: Float64Array): Float64Array {
    const [heights, slopes] = this.#add(points, [VALUE, { derivative: 1 }]);
    const { bandwidth } = this.state;
    return slopes.map((slope, i) => {
      if (heights[i] > 1e-250) return slope / heights[i];
      const step = Math.max(bandwidth / 16, Math.abs(points[i]) * 1e-12);
      const [before, after] = this.logPdf(Float64Array.of(points[i] - step, points[i] + step));
      return (after - before) * (bandwidth / (2 * step));
    });
  }

  /** Each term, added over the mirror images of each point. */
  #add(points: Float64Array, terms: Term[]): Float64Array[] {
    if (this.#mirrors.length === 1) return this.#sums.at(points, terms)[0];
    const totals = terms.map(() => new Float64Array(points.length));
    for (const mirror of this.#mirrors) {
      for (const [term, sums] of this.#sums.at(this.#images(mirror, points), terms)[0].entries()) {
        const sign = terms[term] === VALUE ? 1 : mirror.sign;
        for (let i = 0; i < sums.length; i++) totals[term][i] += sign * sums[i];
      }
    }
    return totals;
  }

  /** An image too far out to matter is moved to infinity, where its sums take no time. */
  #images(mirror: Mirror, points: Float64Array): Float64Array {
    if (mirror === this.#mirrors[0]) return points;
    this.#imageRange ??= imageRange(this.state);
    const [low, high] = this.#imageRange;
    return points.map((t) => {
      const image = reflect(mirror, t);
      return image < low ? -Infinity : image > high ? Infinity : image;
    });
  }

  #excludes(t: number): boolean {
    return t < this.state.bounds[0] || t > this.state.bounds[1] || Math.abs(t) === Infinity;
  }
}
