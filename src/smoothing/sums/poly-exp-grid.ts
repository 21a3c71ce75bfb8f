import { extentOf } from '../../numeric/moments.ts';
import { runningTotals } from './distinct.ts';
import type { PolyExpMoments } from './poly-exp-table.ts';
import type { Weights } from './terms.ts';

/** Fewer sources are sorted in under a millisecond. */
const LEAST_SOURCES = 32_768;
/** The sources of a point's own cell are summed one by one, so these bound what a point costs. */
const USUAL_IN_CELL = 32;
const MOST_IN_CELL = 256;
/** Terms of the series of e^(−d) within a cell. Over the widest, in scales of the kernel, they leave under 1e-15. */
const TERMS = 7;
const WIDEST = 1 / 48;

/**
 * The same moments as a `PolyExpTable` gives, for sources that fill a range evenly enough. They are only grouped into
 * narrow cells, not sorted, and the sweeps step from cell to cell.
 */
export class PolyExpGrid implements PolyExpMoments {
  readonly orders: number;
  readonly moments: Float64Array;
  tied = 0;
  readonly #groups: Groups;
  readonly #rate: number;
  /** For each cell, the moments about its left edge of all before it, and about its right edge of all after it. */
  readonly #beyond: Float64Array;
  readonly #totals: Float64Array;
  #below = 0;

  /** Gives `undefined` where the cells would be too wide or too full, as with long tails or many ties. */
  static build(x: Float64Array, weights: Weights, rate: number, orders: number): PolyExpGrid | undefined {
    if (x.length < LEAST_SOURCES) return undefined;
    const { min, max } = extentOf(x);
    // With a power-of-two width, every edge and every offset from one is exact.
    const width =
      2 ** Math.floor(Math.log2(Math.min(WIDEST / rate, ((max - min) * USUAL_IN_CELL) / x.length)));
    const numbered = width > 1e-300 && Math.max(-min, max) / width < 2 ** 52;
    if (!(numbered && (max - min) / width < x.length / 8)) return undefined;
    const groups = groupByCell(x, weights, width, Math.floor(min / width), Math.floor(max / width));
    return groups && new PolyExpGrid(groups, rate, orders);
  }

  constructor(groups: Groups, rate: number, orders: number) {
    const count = groups.starts.length - 1;
    const powers = powerSums(groups);
    const masses = new Float64Array(count);
    for (let cell = 0; cell < count; cell++) masses[cell] = powers[cell * TERMS];
    this.orders = orders;
    this.moments = new Float64Array(2 * orders);
    this.#groups = groups;
    this.#rate = rate;
    this.#totals = runningTotals(masses);
    this.#beyond = new Float64Array(2 * orders * count);
    for (const side of [0, 1]) sweepCells(powers, rate * groups.width, orders, side, this.#beyond);
  }

  moveTo(t: number): void {
    const { values, weights, starts, width, first } = this.#groups;
    const { orders, moments } = this;
    const rate = this.#rate;
    const count = starts.length - 1;
    // The cells at the ends are empty, and serve all the points beyond them.
    const cell = Math.max(0, Math.min(count - 1, Math.floor(t / width) - first)) || 0;
    moments.fill(0);
    if (cell > 0) this.#addBeyond(cell, 0, (t - (first + cell) * width) * rate);
    if (cell < count - 1) this.#addBeyond(cell, 1, ((first + cell + 1) * width - t) * rate);
    let below = this.#totals[cell];
    let tied = 0;
    for (let i = starts[cell]; i < starts[cell + 1]; i++) {
      const weight = weights ? weights[i] : 1;
      const side = Number(values[i] > t);
      const d = Math.abs(t - values[i]) * rate;
      if (values[i] === t) {
        tied += weight;
        continue;
      }
      below += (1 - side) * weight;
      let term = weight * smallDecay(d);
      moments[side] += term;
      for (let k = 1; k < orders; k++) {
        term *= d / k;
        moments[2 * k + side] += term;
      }
    }
    this.tied = tied;
    this.#below = below;
  }

  weightBelow(): number {
    return this.#below;
  }

  #addBeyond(cell: number, side: number, d: number): void {
    const { orders, moments } = this;
    for (let k = 0, poisson = Math.exp(-d); k < orders && poisson > 0; poisson *= d / ++k) {
      for (let j = 0; k + j < orders; j++)
        moments[2 * (k + j) + side] += poisson * this.#beyond[2 * (cell * orders + j) + side];
    }
  }
}

/** Sources in the order of their cells. Cell c starts at (first + c) × width, and at index `starts[c]`. */
interface Groups {
  values: Float64Array;
  weights: Weights;
  starts: Int32Array;
  width: number;
  first: number;
}

/** A counting sort by cell, with an empty cell at each end. */
function groupByCell(
  x: Float64Array,
  given: Weights,
  width: number,
  low: number,
  high: number,
): Groups | undefined {
  const [first, perUnit] = [low - 1, 1 / width];
  const starts = new Int32Array(high - low + 5);
  if (!countCells(x, perUnit, first, starts.subarray(2))) return undefined;
  for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
  const weights = given && scatter(x, given, perUnit, first, starts.slice(1));
  const values = scatter(x, x, perUnit, first, starts.subarray(1));
  return { values, weights, starts: starts.subarray(0, -1), width, first };
}

function countCells(x: Float64Array, perUnit: number, first: number, counts: Int32Array): boolean {
  for (let i = 0; i < x.length; i++) {
    if (++counts[(Math.floor(x[i] * perUnit) - first) | 0] > MOST_IN_CELL) return false;
  }
  return true;
}

/** Puts each item at its cell's next place. */
function scatter(x: Float64Array, items: Float64Array, perUnit: number, first: number, next: Int32Array) {
  const placed = new Float64Array(x.length);
  for (let i = 0; i < x.length; i++) placed[next[(Math.floor(x[i] * perUnit) - first) | 0]++] = items[i];
  return placed;
}

/** For each cell, Σ w aᵏ for k below {@link TERMS}, with a the offset from its middle, in widths. */
function powerSums({ values, weights, starts, width, first }: Groups): Float64Array {
  const sums = new Float64Array(TERMS * (starts.length - 1));
  const perUnit = 1 / width;
  for (let cell = 0, at = 0; at < sums.length; cell++, at += TERMS) {
    let s0 = 0;
    let s1 = 0;
    let s2 = 0;
    let s3 = 0;
    let s4 = 0;
    let s5 = 0;
    let s6 = 0;
    for (let i = starts[cell], end = starts[cell + 1]; i < end; i++) {
      const a = values[i] * perUnit - (first + cell) - 0.5;
      const weight = weights ? weights[i] : 1;
      const square = weight * a * a;
      const fourth = square * a * a;
      s0 += weight;
      s1 += weight * a;
      s2 += square;
      s3 += square * a;
      s4 += fourth;
      s5 += fourth * a;
      s6 += fourth * a * a;
    }
    sums[at] = s0;
    sums[at + 1] = s1;
    sums[at + 2] = s2;
    sums[at + 3] = s3;
    sums[at + 4] = s4;
    sums[at + 5] = s5;
    sums[at + 6] = s6;
  }
  return sums;
}

/** Carries the moments across the cells, each `step` wide, from the left (side 0) or the right. */
function sweepCells(
  powers: Float64Array,
  step: number,
  orders: number,
  side: number,
  beyond: Float64Array,
): void {
  const count = powers.length / TERMS;
  const series = seriesAtEdge(step, orders, side);
  const across = poissonWeights(step, orders);
  // Adding the change, and not multiplying by e^(−step), keeps one rounding error from compounding.
  across[0] = Math.expm1(-step);
  const direction = side ? -1 : 1;
  for (let cell = side * (count - 1), left = count - 1; left > 0; cell += direction, left--) {
    const from = 2 * orders * cell + side;
    for (let k = 0; k < orders; k++) {
      let change = 0;
      for (let n = 0; n < TERMS; n++) change += series[k * TERMS + n] * powers[cell * TERMS + n];
      for (let j = 0; j <= k; j++) change += across[j] * beyond[from + 2 * (k - j)];
      beyond[from + 2 * (orders * direction + k)] = beyond[from + 2 * k] + change;
    }
  }
}

/** For each order, the Taylor series in a source's offset of its e^(−d) dᵏ/k! at the edge that a sweep leaves by. */
function seriesAtEdge(step: number, orders: number, side: number): Float64Array {
  const series = new Float64Array(orders * TERMS);
  let derivatives = poissonWeights(step / 2, orders);
  for (let n = 0, factor = 1; n < TERMS; factor *= (side ? step : -step) / ++n) {
    for (let k = 0; k < orders; k++) series[k * TERMS + n] = factor * derivatives[k];
    derivatives = derivatives.map((value, k, all) => (all[k - 1] ?? 0) - value);
  }
  return series;
}

function poissonWeights(d: number, orders: number): Float64Array {
  const weights = new Float64Array(orders).fill(Math.exp(-d));
  for (let k = 1; k < orders; k++) weights[k] = (weights[k - 1] * d) / k;
  return weights;
}

/** e^(−d) within a cell. */
function smallDecay(d: number): number {
  return 1 - d * (1 - d * (1 / 2 - d * (1 / 6 - d * (1 / 24 - d * (1 / 120 - d * (1 / 720))))));
}
