import { countUpTo, Locator } from '../../numeric/locator.ts';
import type { Distinct } from '../../smoothing/sums/distinct.ts';
import type { Curve, Range } from './curve.ts';
import type { Spline } from './spline.ts';

export interface StaircaseParts extends Range {
  /** The values that have few neighbours, each with its count. */
  lone: Distinct;
  /** The distribution function of the kernel, for a bandwidth of 1. */
  step: Spline;
  bandwidth: number;
  /** The integrated density of the other values, if there are any. */
  crowd?: { spline: Spline; mass: number };
}

/**
 * The curve for a bandwidth so small that most values stand alone: each adds one smooth step, which takes
 * far less room than its own polynomials would.
 */
export class Staircase implements Curve {
  readonly min: number;
  readonly max: number;
  readonly #parts: StaircaseParts;
  readonly #locator: Locator;
  readonly #weightBelow: Float64Array;
  readonly #base: number;
  readonly #total: number;
  #ladder: { points: Float64Array; levels: Float64Array } | undefined;

  constructor(parts: StaircaseParts) {
    const { values, weights } = parts.lone;
    this.min = parts.min;
    this.max = parts.max;
    this.#parts = parts;
    this.#locator = new Locator(values);
    // Added in the order that #height adds them, so that a finished step changes no bit as it joins these.
    this.#weightBelow = new Float64Array(values.length + 1);
    for (let i = 0; i < values.length; i++) this.#weightBelow[i + 1] = this.#weightBelow[i] + weights[i];
    this.#base = this.#height(parts.min);
    this.#total = this.#height(parts.max) - this.#base;
    Object.freeze(this);
  }

  at(x: number): number {
    return (this.#height(x) - this.#base) / this.#total;
  }

  invert(level: number): number {
    if (!this.#ladder) {
      const points = Float64Array.from([this.min, ...this.#parts.lone.values, this.max]);
      this.#ladder = { points, levels: points.map((x) => this.at(x)) };
    }
    const { points, levels } = this.#ladder;
    const above = countUpTo(levels, level);
    let [low, high] = [points[above - 1], points[above]];
    if (this.at(low) === level) return low;
    // The curve is level but for its steps, where interpolation gains little over bisection.
    for (let x = (low + high) / 2; x > low && x < high; x = (low + high) / 2) {
      if (high - low < 1e-13 * this.#parts.bandwidth) break;
      if (this.at(x) < level) low = x;
      else high = x;
    }
    return high;
  }

  toState() {
    const { step, crowd, ...plain } = this.#parts;
    return { ...plain, step: step.toState(), crowd: crowd && { ...crowd, spline: crowd.spline.toState() } };
  }

  #height(x: number): number {
    const { lone, step, bandwidth, crowd } = this.#parts;
    const { values, weights } = lone;
    let i = this.#locator.countUpTo(x);
    while (i > 0 && (x - values[i - 1]) / bandwidth < step.max) i--;
    let height = this.#weightBelow[i];
    for (; i < values.length; i++) {
      const u = (x - values[i]) / bandwidth;
      if (u <= step.min) break;
      height += weights[i] * step.at(u);
    }
    return crowd ? height + crowd.mass * (x < this.max ? crowd.spline.at(x) : 1) : height;
  }
}
