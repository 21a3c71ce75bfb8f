import { Locator } from '../../numeric/locator.ts';
import type { Distinct } from '../../smoothing/sums/distinct.ts';
import type { Curve } from './curve.ts';

/** Straight lines between knots: the quantile transform, or with two knots min-max scaling. */
export class Polyline implements Curve {
  readonly min: number;
  readonly max: number;
  readonly #knots: Float64Array;
  readonly #levels: Float64Array;
  #byValue: Locator | undefined;
  #byLevel: Locator | undefined;

  constructor(knots: Float64Array, levels: Float64Array) {
    this.min = knots[0];
    this.max = knots[knots.length - 1];
    this.#knots = knots;
    this.#levels = levels;
  }

  at(x: number): number {
    this.#byValue ??= new Locator(this.#knots, 2 * this.#knots.length);
    return interpolate(this.#knots, this.#levels, this.#byValue.countUpTo(x) - 1, x);
  }

  invert(level: number): number {
    this.#byLevel ??= new Locator(this.#levels, 2 * this.#levels.length);
    return interpolate(this.#levels, this.#knots, this.#byLevel.countUpTo(level) - 1, level);
  }

  toState() {
    return { knots: this.#knots, levels: this.#levels };
  }
}

/** The limit of the transform as the bandwidth shrinks: each value goes to the middle of its ranks. */
export function throughRanks({ values, weights }: Distinct): Polyline {
  const ranks = new Float64Array(values.length);
  for (let i = 1; i < ranks.length; i++) ranks[i] = ranks[i - 1] + (weights[i - 1] + weights[i]) / 2;
  const last = ranks[ranks.length - 1];
  for (let i = 0; i < ranks.length; i++) ranks[i] /= last;
  return new Polyline(values.slice(), ranks);
}

function interpolate(xs: Float64Array, ys: Float64Array, i: number, x: number): number {
  const y = ys[i] + ((x - xs[i]) / (xs[i + 1] - xs[i])) * (ys[i + 1] - ys[i]);
  return Math.min(y, ys[i + 1]);
}
