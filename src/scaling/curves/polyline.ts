import { countUpTo, Locator } from '../../numeric/locator.ts';
import { withWorkspace } from '../../numeric/simd/workspace.ts';
import { sortInWorkspace, sortLayout } from '../../numeric/sort.ts';
import type { Distinct } from '../../smoothing/sums/distinct.ts';
import type { Curve, Mapped } from './curve.ts';

/** So many knots, with their levels and a locator, take 128 kB, and stay in the second-level cache. */
const CACHED_KNOTS = 4096;

/** Straight lines between knots: the quantile transform, or with two knots min-max scaling. */
export class Polyline implements Curve {
  readonly min: number;
  readonly max: number;
  readonly #knots: Float64Array;
  readonly #levels: Float64Array;

  constructor(knots: Float64Array, levels: Float64Array) {
    this.min = knots[0];
    this.max = knots[knots.length - 1];
    this.#knots = knots;
    this.#levels = levels;
    Object.freeze(this);
  }

  at(x: number): number {
    return interpolate(this.#knots, this.#levels, countUpTo(this.#knots, x) - 1, x);
  }

  invert(level: number): number {
    return interpolate(this.#levels, this.#knots, countUpTo(this.#levels, level) - 1, level);
  }

  atEach(values: Float64Array): Mapped | undefined {
    return inOrder(this.#knots, this.#levels, values);
  }

  invertEach(levels: Float64Array): Mapped | undefined {
    return inOrder(this.#levels, this.#knots, levels);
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
  return new Polyline(values, ranks);
}

/** Among knots too many for the cache, sorting the values and walking along both beats searching for each. */
function inOrder(xs: Float64Array, ys: Float64Array, given: Float64Array): Mapped | undefined {
  if (given.length < 16 + xs.length / 16) return undefined;
  const result = given.slice();
  const left: number[] = [];
  for (let row = 0; row < result.length; row++) {
    if (result[row] > xs[0] && result[row] < xs[xs.length - 1]) continue;
    left.push(row);
    result[row] = xs[0];
  }
  if (xs.length < CACHED_KNOTS) {
    const locator = new Locator(xs);
    for (let row = 0; row < result.length; row++)
      result[row] = interpolate(xs, ys, locator.countUpTo(result[row]) - 1, result[row]);
    return { result, left };
  }
  withWorkspace(sortLayout(result), (sorted) => {
    sortInWorkspace(sorted);
    const { values, order } = sorted;
    for (let i = 0, knot = 0; i < values.length; i++) {
      while (xs[knot + 1] <= values[i]) knot++;
      values[i] = interpolate(xs, ys, knot, values[i]);
    }
    // In a pass of its own, many of these scattered writes are under way at once.
    for (let i = 0; i < values.length; i++) result[order[i]] = values[i];
  });
  return { result, left };
}

function interpolate(xs: Float64Array, ys: Float64Array, i: number, x: number): number {
  const y = ys[i] + ((x - xs[i]) / (xs[i + 1] - xs[i])) * (ys[i + 1] - ys[i]);
  return Math.min(y, ys[i + 1]);
}
