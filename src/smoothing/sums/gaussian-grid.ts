import { Locator } from '../../numeric/locator.ts';
import { extentOf } from '../../numeric/moments.ts';
import { translate } from '../../numeric/simd/generated/series.ts';
import { copyOf, f64s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { factorial } from '../kernels.ts';
import { type Cells, gatherCells, massesOf } from './cells.ts';
import { runningTotals } from './distinct.ts';
import { edgeSources } from './edges.ts';
import { addGroup, fillFunctions, JET_SIZE, MAX_RADIUS, ORDERS, type Slots } from './hermite.ts';
import type { Weights } from './terms.ts';

// By Cramér's bound on Hermite functions, expanding cells errs by at most 5e-17 √(total × local), where
// total is Σ|w| and local is Σ|w| e^(−u²/2). So a point whose local sum is at least LEAST_SHARE of the total
// has eleven digits, and cells past REACH bandwidths add nothing to them.
const LEAST_SHARE = 1e-10;
const REACH = 10.3;
/** A cell this many times heavier than the average source gets a Taylor series for the points in it. */
const LEAST_EXPANDED = 1.5;
/** Of no more cells than this every one gets a series, as do the empty ones near them: each costs two direct sums. */
const FEW_CELLS = 200;

const INVERSE_FACTORIALS = Float64Array.from({ length: JET_SIZE }, (_, k) => 1 / factorial(k));

/** The fast Gauss transform on occupied cells. It needs no sort, but serves only points near enough the data. */
export class GaussianGrid {
  readonly #bandwidth: number;
  readonly #width: number;
  readonly #keys: Float64Array;
  readonly #locator: Locator;
  readonly #coefficients: Float64Array;
  readonly #magnitudes: Float64Array;
  readonly #masses: Float64Array;
  readonly #weightBelow: Float64Array;
  readonly #least: number;
  /** For each cell: its Taylor series, `null` if it gets none, or `undefined` if it has not been needed. */
  readonly #series: (Float64Array | null | undefined)[];
  /** The series of empty cells, by key. */
  readonly #between = new Map<number, Float64Array>();
  /** The jet of a unit source at each whole number of cells within reach. */
  #table: Float64Array | undefined;

  /** Gives `undefined` where cells would be no faster: when few sources share one, or keys would not be exact. */
  static build(x: Float64Array, weights: Weights, bandwidth: number): GaussianGrid | undefined {
    // With a three-bit width, every cell's edge is a representable number.
    const unit = 2 ** Math.floor(Math.log2(2 * MAX_RADIUS * bandwidth) - 2);
    const width = unit * Math.floor((2 * MAX_RADIUS * bandwidth) / unit);
    const { min, max } = extentOf(x);
    if (!(Math.max(-min, max) / width < 2 ** 48 && width > 1e-300) || x.length < 16) return undefined;
    const capacity = Math.ceil(Math.min(Math.max(x.length / 3, FEW_CELLS), (max - min) / width + 2));
    const cells = gatherCells(x, weights, width, ORDERS, capacity);
    if (!cells) return undefined;
    const signed = weights && extentOf(weights).min < 0;
    const magnitudes = signed ? gatherCells(x, weights, width, 8, capacity, true) : cells;
    return new GaussianGrid(cells, massesOf(magnitudes as Cells), x.length, bandwidth);
  }

  constructor(cells: Cells, magnitudes: Float64Array, sourceCount: number, bandwidth: number) {
    const total = magnitudes.reduce((sum, magnitude) => sum + magnitude);
    this.#bandwidth = bandwidth;
    this.#width = cells.width;
    this.#keys = cells.keys;
    this.#locator = new Locator(cells.keys);
    this.#magnitudes = magnitudes;
    this.#masses = massesOf(cells);
    this.#weightBelow = runningTotals(this.#masses);
    this.#least = LEAST_SHARE * total;
    this.#series = new Array(magnitudes.length);
    for (let cell = 0; cell < magnitudes.length; cell++) {
      const wanted =
        magnitudes.length <= FEW_CELLS || magnitudes[cell] * sourceCount >= LEAST_EXPANDED * total;
      if (!(wanted && this.#covered(cell))) this.#series[cell] = null;
    }
    this.#coefficients = cells.moments;
    for (let n = 1, factor = 1; n < ORDERS; n++) {
      factor *= -cells.width / bandwidth / n;
      for (let at = n; at < cells.moments.length; at += ORDERS) cells.moments[at] *= factor;
    }
  }

  /** Fills a jet at `t`. Returns false if the point is too far from the data for the result to be accurate. */
  evaluate(t: number, jet: Float64Array, slots: Slots): boolean {
    if (Math.abs(t) === Infinity) {
      for (let slot = 1; slot < slots.end; slot++) jet[slot] = 0;
      jet[0] = this.#weightBelow[t > 0 ? this.#keys.length : 0];
      return true;
    }
    const key = Math.floor(t / this.#width);
    const cell = this.#locator.countUpTo(key) - 1;
    const series =
      cell >= 0 && this.#keys[cell] === key ? this.#seriesOf(cell) : this.#seriesBetween(key, cell);
    if (!series) return this.#addCells(t, jet, slots);
    const u = (t - (key + 0.5) * this.#width) / this.#bandwidth;
    // Even and odd powers are summed apart, since each step of one sum waits for the one before.
    const square = u * u;
    for (let slot = slots.first; slot < slots.end; slot++) {
      let even = 0;
      let odd = 0;
      for (let k = (JET_SIZE - slot - 2) & ~1; k >= 0; k -= 2) {
        even = even * square + series[slot + k] * INVERSE_FACTORIALS[k];
        odd = odd * square + series[slot + k + 1] * INVERSE_FACTORIALS[k + 1];
      }
      jet[slot] = even + u * odd;
    }
    return true;
  }

  /** Whether the cell of `t`, or one beside it, is all but empty. So it is wherever {@link evaluate} fails. */
  nearGap(t: number): boolean {
    const key = Math.floor(t / this.#width);
    const cell = this.#locator.countUpTo(key) - 1;
    const occupied = this.#keys[cell - 1] === key - 1 && this.#keys[cell + 1] === key + 1;
    return !(occupied && this.#covered(cell - 1) && this.#covered(cell) && this.#covered(cell + 1));
  }

  /** Fewer sources that give the same sums at points near a gap, if sources `depth` bandwidths farther in add nothing. */
  edgesOf(x: Float64Array, weights: Weights, depth: number) {
    const cells = { width: this.#width, keys: this.#keys, masses: this.#masses, covered: this.#covered };
    return edgeSources(x, weights, cells, Math.ceil((depth * this.#bandwidth) / this.#width) + 2);
  }

  readonly #covered = (cell: number) => this.#magnitudes[cell] >= 2 * this.#least;

  #seriesOf(cell: number): Float64Array | null {
    if (this.#series[cell] === undefined) this.#series[cell] = this.#translate(this.#keys[cell]);
    return this.#series[cell];
  }

  /** For an empty cell after the occupied `cell`, if a neighbour alone gives every point in it enough of a sum. */
  #seriesBetween(key: number, cell: number): Float64Array | undefined {
    if (this.#keys.length > FEW_CELLS) return undefined;
    if (!this.#between.has(key) && (this.#reaches(cell, key) || this.#reaches(cell + 1, key)))
      this.#between.set(key, this.#translate(key));
    return this.#between.get(key);
  }

  #reaches(cell: number, key: number): boolean {
    const u = ((Math.abs(key - this.#keys[cell]) + 1) * this.#width) / this.#bandwidth;
    return this.#magnitudes[cell] * Math.exp(-0.5 * u * u) > this.#least;
  }

  #translate(key: number): Float64Array {
    const step = this.#width / this.#bandwidth;
    const reach = Math.floor(REACH / step);
    const [from, to] = [this.#locator.countUpTo(key - reach - 1), this.#locator.countUpTo(key + reach)];
    this.#table ??= tabulateJets(step, reach);
    const layout = {
      keys: copyOf(this.#keys.subarray(from, to)),
      coefficients: copyOf(this.#coefficients.subarray(from * ORDERS, to * ORDERS)),
      table: copyOf(this.#table),
      series: f64s(JET_SIZE, 'unfilled'),
    };
    return withWorkspace(layout, ({ keys, coefficients, table, series }) => {
      translate(keys, coefficients, to - from, ORDERS, key, table, reach, series, JET_SIZE);
      series[0] += this.#weightBelow[from];
      return series.slice();
    });
  }

  #addCells(t: number, jet: Float64Array, slots: Slots): boolean {
    const keys = this.#keys;
    let cell = this.#locator.countUpTo((t - REACH * this.#bandwidth) / this.#width - 0.5);
    let local = 0;
    jet.fill(0, 1, slots.end);
    jet[0] = this.#weightBelow[cell];
    for (; cell < keys.length; cell++) {
      const u = (t - (keys[cell] + 0.5) * this.#width) / this.#bandwidth;
      if (!(u > -REACH)) break;
      const height = Math.exp(-0.5 * u * u);
      local += height * this.#magnitudes[cell];
      addGroup(jet, slots, u, height, this.#coefficients, cell * ORDERS, ORDERS);
    }
    return local > this.#least;
  }
}

function tabulateJets(step: number, reach: number): Float64Array {
  const length = JET_SIZE + ORDERS;
  const table = new Float64Array((2 * reach + 1) * length);
  for (let offset = -reach; offset <= reach; offset++) {
    const u = offset * step;
    fillFunctions(table.subarray((offset + reach) * length), 0, length, u, Math.exp(-0.5 * u * u));
  }
  return table;
}
