import { Locator } from '../../numeric/locator.ts';
import { type Distinct, runningTotals } from './distinct.ts';
import { addGroup, MAX_RADIUS, ORDERS, type Slots } from './hermite.ts';
import type { Weights } from './terms.ts';

/** Runs of up to this many sources are summed directly. */
const LEAF = 8;
/** A group is expanded only while radius × distance is below this, which keeps its own relative error under 1e-10. */
const MAX_SPREAD = 1.4;
/** Past this many bandwidths, the nearest source decides the logarithm to every digit. */
const FARTHEST = 1e8;

/** Sources whose u² exceeds the nearest's by this much add less than 1e-12 of its term, all together. */
export function marginOf(weights: Weights, count: number): number {
  let total = weights ? 0 : count;
  let least = weights ? Infinity : 1;
  for (let i = 0; weights && i < count; i++) {
    const magnitude = Math.abs(weights[i]);
    total += magnitude;
    if (magnitude < least && magnitude > 0) least = magnitude;
  }
  return 2 * (Math.log(total) - Math.log(least) - Math.log(1e-12));
}

/**
 * Gaussian sums with relative accuracy at any distance. The sorted sources are halved until a run is short,
 * negligible beside the nearest source, or narrow enough to expand at its distance from the point.
 */
export class GaussianTree {
  /** After {@link evaluate} with `skipTied`: the weight at the point itself, which was left out. */
  tied = 0;
  readonly #sources: Distinct;
  readonly #bandwidth: number;
  readonly #locator: Locator;
  readonly #weightBelow: Float64Array;
  readonly #margin: number;
  /** Expansions made so far, by node: the root is 1, and node n has the halves 2n and 2n + 1. */
  readonly #expansions = new Map<number, Float64Array>();

  constructor(sources: Distinct, bandwidth: number) {
    this.#sources = sources;
    this.#bandwidth = bandwidth;
    this.#locator = new Locator(sources.values);
    this.#weightBelow = runningTotals(sources.weights);
    this.#margin = marginOf(sources.weights, sources.values.length);
  }

  /**
   * Fills a jet at `t`. With `scaled`, its density slots are multiplied by e^(u²/2) of the nearest source, so
   * that they do not underflow. Returns that u²/2, or 0.
   */
  evaluate(t: number, jet: Float64Array, slots: Slots, skipTied: boolean, scaled: boolean): number {
    const { values, weights } = this.#sources;
    const upTo = this.#locator.countUpTo(t);
    const below = skipTied && upTo > 0 && values[upTo - 1] === t ? upTo - 1 : upTo;
    const left = below > 0 ? t - values[below - 1] : Infinity;
    const right = upTo < values.length ? values[upTo] - t : Infinity;
    const nearest = Math.min(left, right) / this.#bandwidth;
    this.tied = below < upTo ? weights[below] : 0;
    for (let slot = 1; slot < slots.end; slot++) jet[slot] = 0;
    jet[0] = this.#weightBelow[below];
    if (!(nearest < (scaled ? FARTHEST : 60))) {
      if (scaled) jet[1] = 1;
      return scaled ? 0.5 * nearest * nearest : 0;
    }

    const reach = Math.sqrt(nearest * nearest + this.#margin) * this.#bandwidth;
    let [from, to] = [this.#locator.countUpTo(t - reach), this.#locator.countUpTo(t + reach)];
    // Rounding of t ± reach must not lose the nearest source.
    if (left <= reach) from = Math.min(from, below - 1);
    if (right <= reach) to = Math.max(to, upTo + 1);
    jet[0] = this.#weightBelow[from];
    const query = { t, jet, slots, nearest: scaled ? nearest : 0 };
    this.#addRun(query, from, below);
    this.#addRun(query, upTo, to);
    return scaled ? 0.5 * nearest * nearest : 0;
  }

  /** Adds the sources from `from` up to `to` that lie in a node, which holds those from `low` up to `high`. */
  #addRun(
    query: Query,
    from: number,
    to: number,
    node = 1,
    low = 0,
    high = this.#sources.values.length,
  ): void {
    const { values, weights } = this.#sources;
    if (to - from <= LEAF) {
      for (let i = from; i < to; i++) this.#add(query, values[i], weights, i, 1);
      return;
    }
    if (from === low && to === high) {
      const centre = values[low] + (values[high - 1] - values[low]) / 2;
      const radius = Math.max(centre - values[low], values[high - 1] - centre) / this.#bandwidth;
      if (radius <= MAX_RADIUS && (radius * Math.abs(query.t - centre)) / this.#bandwidth <= MAX_SPREAD) {
        this.#add(query, centre, this.#expansionOf(node, low, high, centre), 0, ORDERS);
        return;
      }
    }
    const middle = (low + high) >> 1;
    this.#addRun(query, from, Math.min(to, middle), 2 * node, low, middle);
    this.#addRun(query, Math.max(from, middle), to, 2 * node + 1, middle, high);
  }

  #add(
    { t, jet, slots, nearest }: Query,
    centre: number,
    coefficients: Float64Array,
    at: number,
    orders: number,
  ) {
    const u = (t - centre) / this.#bandwidth;
    addGroup(jet, slots, u, Math.exp(0.5 * (nearest - u) * (nearest + u)), coefficients, at, orders);
  }

  #expansionOf(node: number, low: number, high: number, centre: number): Float64Array {
    let coefficients = this.#expansions.get(node);
    if (coefficients) return coefficients;
    const { values, weights } = this.#sources;
    coefficients = new Float64Array(ORDERS);
    for (let i = low; i < high; i++) {
      const offset = (centre - values[i]) / this.#bandwidth;
      for (let n = 0, power = weights[i]; n < ORDERS; n++, power *= offset) coefficients[n] += power;
    }
    for (let n = 1, factorial = 1; n < ORDERS; n++, factorial *= n) coefficients[n] /= factorial;
    this.#expansions.set(node, coefficients);
    return coefficients;
  }
}

interface Query {
  t: number;
  jet: Float64Array;
  slots: Slots;
  /** Heights are relative to that of a source this many bandwidths away. */
  nearest: number;
}
