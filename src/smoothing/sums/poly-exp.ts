import { readOut } from '../../numeric/simd/generated/sweep.ts';
import { copyOf, f64s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { type Sorted, sortInWorkspace, sortLayout } from '../../numeric/sort.ts';
import { type PolyExpKernel, poissonForm } from '../kernels.ts';
import { addTies, distinctSources } from './distinct.ts';
import { PolyExpGrid } from './poly-exp-grid.ts';
import { type PolyExpMoments, PolyExpTable } from './poly-exp-table.ts';
import { sweep, sweepLayout } from './sweep.ts';
import { type Sums, type Term, VALUE, type Weights } from './terms.ts';

/** A term as a linear combination of the moments mₖ = Σ w e^(−d) dᵏ/k! on either side of a point. */
interface Combination {
  /** The factor of the left mₖ at 2k, and of the right at 2k + 1. */
  factors: number[];
  /** The factor of the weight at the point itself. Where the term jumps there, it takes the midpoint. */
  tied: number;
}

/** Sums of a poly-exponential kernel: the sources are sorted or grouped, then swept in local coordinates, where nothing cancels. */
export class PolyExpSums implements Sums {
  readonly #x: Float64Array;
  readonly #weightVectors: readonly Weights[];
  readonly #form: ReturnType<typeof poissonForm>;
  /** Turns a distance in data units into d. */
  readonly #rate: number;
  /** `null` if the sources do not suit a grid. */
  #grids: PolyExpGrid[] | null = [];
  readonly #tables: PolyExpTable[] = [];

  constructor(x: Float64Array, weightVectors: readonly Weights[], kernel: PolyExpKernel, bandwidth: number) {
    this.#x = x;
    this.#weightVectors = weightVectors;
    this.#form = poissonForm(kernel);
    this.#rate = Math.min(this.#form.rate / bandwidth, Number.MAX_VALUE);
  }

  at(points: Float64Array, terms: readonly Term[]): Float64Array[][] {
    const combinations = terms.map((term) => this.#combinationFor(term));
    return this.#weightVectors.map((_, vector) => {
      const orders = ordersOf(combinations);
      const table = this.#grid(vector, orders) ?? this.#table(vector, orders);
      const sums = terms.map(() => new Float64Array(points.length));
      for (let i = 0; i < points.length; i++) {
        table.moveTo(points[i]);
        for (let term = 0; term < terms.length; term++) {
          const below = terms[term] === 'integral' ? table.weightBelow() : 0;
          sums[term][i] = Number.isNaN(points[i]) ? Number.NaN : below + combine(table, combinations[term]);
        }
      }
      return sums;
    });
  }

  logAt(points: Float64Array): Float64Array {
    const combination = this.#combinationFor(VALUE);
    const table = this.#table(0, ordersOf([combination]));
    return points.map((t) => -table.moveTo(t, true) + Math.log(combine(table, combination)));
  }

  atSources(terms: readonly Term[], leaveOneOut = false): Float64Array[][] {
    const combinations = terms.map((term) => this.#combinationFor(term));
    const orders = ordersOf(combinations);
    const size = this.#x.length;
    const vectors = this.#weightVectors;
    const layout = {
      ...sortLayout(this.#x),
      ...sweepLayout(orders, vectors.length),
      factors: copyOf(
        combinations.flatMap(({ factors }) => [...factors, ...Array(2 * orders - factors.length).fill(0)]),
      ),
      totals: f64s(size * vectors.length, 'unfilled'),
      sums: f64s(size * vectors.length * terms.length),
    };
    return withWorkspace(layout, (arrays) => {
      sortInWorkspace(arrays);
      const distinct = withoutTies(arrays.values, arrays.spareValues);
      const totals = vectors.map((_, vector) => arrays.totals.subarray(size * vector));
      for (const [vector, weights] of vectors.entries()) addTies(arrays, weights, totals[vector]);
      const factors = terms.map((_, term) => arrays.factors.subarray(2 * orders * term));
      const sums = vectors.map((_, vector) =>
        terms.map((_, term) => arrays.sums.subarray(size * (vector * terms.length + term))),
      );
      sweep(distinct, totals, this.#rate, arrays, (vector, from, count) => {
        for (const [term, sum] of sums[vector].entries()) {
          readOut(arrays.moments, factors[term], distinct.length, from, count, orders, sum);
        }
      });
      return vectors.map((weights, vector) =>
        combinations.map(({ tied }, term) =>
          inCallerOrder(arrays, sums[vector][term], tied, totals[vector], leaveOneOut ? (weights ?? 1) : 0),
        ),
      );
    });
  }

  readonly eachLeftOut: Sums['eachLeftOut'] = (terms, visit) => visit(this.atSources(terms, true), 0);

  #grid(vector: number, orders: number): PolyExpGrid | undefined {
    if (this.#grids && !(this.#grids[vector]?.orders >= orders)) {
      const grid = PolyExpGrid.build(this.#x, this.#weightVectors[vector], this.#rate, orders);
      if (grid) this.#grids[vector] = grid;
      else this.#grids = null;
    }
    return this.#grids?.[vector];
  }

  #table(vector: number, orders: number): PolyExpTable {
    if (!(this.#tables[vector]?.orders >= orders)) {
      const sources = distinctSources(this.#x, this.#weightVectors[vector]);
      this.#tables[vector] = new PolyExpTable(sources, this.#rate, orders);
    }
    return this.#tables[vector];
  }

  #combinationFor(term: Term): Combination {
    const { rate } = this.#form;
    let { c } = this.#form;
    if (term === 'integral') {
      const tail = c.map((_, k) => c.slice(k).reduce((sum, value) => sum + value) / rate);
      return { factors: tail.flatMap((value) => [-value, value]), tied: 0.5 };
    }
    const times = 'moment' in term ? term.moment : term.derivative;
    for (let i = 0; i < times; i++) {
      // The factors of the right side, where u is −d/rate: d/du acts on them, or −u multiplies them.
      c =
        'moment' in term
          ? [0, ...c.map((value, k) => (value * (k + 1)) / rate)]
          : c.map((value, k, all) => rate * (value - (all[k + 1] ?? 0)));
    }
    const odd = times % 2 === 1;
    return { factors: c.flatMap((value) => [odd ? -value : value, value]), tied: odd ? 0 : c[0] };
  }
}

function ordersOf(combinations: readonly Combination[]): number {
  return Math.max(1, ...combinations.map(({ factors }) => factors.length / 2));
}

function combine({ moments, tied }: PolyExpMoments, combination: Combination): number {
  let sum = combination.tied * tied;
  for (let k = 0; k < combination.factors.length; k++) sum += combination.factors[k] * moments[k];
  return sum;
}

function withoutTies(sorted: Float64Array, spare: Float64Array): Float64Array {
  let count = 0;
  for (let i = 0; i < sorted.length; i++) {
    if (i === 0 || sorted[i] !== sorted[i - 1]) spare[count++] = sorted[i];
  }
  return spare.subarray(0, count);
}

/** Gives each source the sum at its value, plus the share of the weight tied with it that is not `leftOut`. */
function inCallerOrder(
  { values, order }: Sorted,
  sums: Float64Array,
  tied: number,
  totals: Float64Array,
  leftOut: Float64Array | number,
): Float64Array {
  const result = new Float64Array(values.length);
  for (let i = 0, group = 0; i < values.length; i++) {
    if (i > 0 && values[i] !== values[i - 1]) group++;
    const own = typeof leftOut === 'number' ? leftOut : leftOut[order[i]];
    result[order[i]] = sums[group] + tied * (totals[group] - own);
  }
  return result;
}
