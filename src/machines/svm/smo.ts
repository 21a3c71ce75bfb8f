// Sequential minimal optimisation, with the pair selection of Fan, Chen and Lin.
import type { Plan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { gather } from '../../core/table.ts';
import { addGathered, choosePartner, takeStep } from '../../numeric/simd/generated/duals.ts';
import { f64s, i32s, type Workspace } from '../../numeric/simd/workspace.ts';
import type { KernelFunction } from '../gram/expansion.ts';
import type { Sample } from '../gram/matrix.ts';
import { takeRows } from '../gram/panels.ts';
import { type KernelCache, planCache } from './cache.ts';
import { type DualProblem, type DualSolution, type Effort, type SolverLoan, unitOf } from './dual.ts';

/** Steps between looks for variables to set aside. */
const SHRINK_EVERY = 64;
const LEAST_STEPS_ALLOWED = 2e6;

/** A problem has at most two variables, or one watched value, for each row. */
function slotsFor(rowCount: number) {
  const stride = 2 * rowCount + 2;
  return { state: f64s(5 * stride + 1), activeRows: i32s(stride), allRows: i32s(stride), sums: f64s(stride) };
}

type Arrays = Workspace<ReturnType<typeof slotsFor>>;

/** The cache keeps the rows in `order`, so that a problem on a few classes reads a few runs of each. */
export function* planSmo(sample: Sample, cacheBytes: number, order?: Int32Array): Plan<SolverLoan> {
  const places = sequence(sample.size);
  if (sample.rows) for (const [place, row] of order?.entries() ?? []) places[row] = place;
  const ordered = order && sample.rows ? { ...sample, rows: takeRows(sample.rows, order) } : sample;
  const withCache = yield* planCache(ordered, cacheBytes, slotsFor(sample.size));
  return (job) =>
    withCache((cache, arrays) => {
      const unit = unitOf(gather(cache.diagonal, places));
      function solve(problem: DualProblem, cost: number, effort: Effort, start?: DualSolution) {
        const [rows, watched] = [problem.rows, problem.watched].map((some) => some.map((row) => places[row]));
        return new Ascent(cache, arrays, { ...problem, rows, watched }, cost, 1e-12 * unit).solve(
          effort,
          start,
        );
      }
      return job({ basis: sample, unit, solve, toFunction });
    });
}

function toFunction({ rows }: DualProblem, { values, offset }: DualSolution): KernelFunction {
  return { indices: rows.filter((_, k) => values[k] !== 0), values: values.filter(Boolean), offset };
}

/** One solve. The active variables are kept packed at the front of the arrays that the routines read. */
class Ascent {
  readonly #cache: KernelCache;
  readonly #arrays: Arrays;
  readonly #problem: DualProblem;
  readonly #leastCurvature: number;
  readonly #stride: number;
  readonly #values: Float64Array;
  readonly #lower: Float64Array;
  readonly #upper: Float64Array;
  /** The variable at each active place. */
  readonly #active: Int32Array;
  #count = 0;
  #stepsLeft = 0;

  constructor(
    cache: KernelCache,
    arrays: Arrays,
    problem: DualProblem,
    cost: number,
    leastCurvature: number,
  ) {
    const size = problem.rows.length;
    this.#cache = cache;
    this.#arrays = arrays;
    this.#problem = problem;
    this.#leastCurvature = leastCurvature;
    this.#stride = size + (size % 2);
    this.#values = new Float64Array(size);
    this.#lower = problem.bounds.map((bound) => Math.min(0, cost * bound));
    this.#upper = problem.bounds.map((bound) => Math.max(0, cost * bound));
    this.#active = new Int32Array(size);
  }

  solve({ tolerance, patience }: Effort, start?: DualSolution): DualSolution {
    const { rows, watched } = this.#problem;
    const { allRows, sums } = this.#arrays;
    const length = rows.length + watched.length;
    this.#stepsLeft = Math.ceil(patience * Math.max(LEAST_STEPS_ALLOWED, 500 * rows.length));
    allRows.set(rows);
    allRows.set(watched, rows.length);
    sums.fill(0, 0, length + 1);
    if (start) this.#values.set(start.values);
    if (start) sums.set(start.memory);
    // Each round ends by bringing every variable up to date, since some were set aside too soon.
    for (let settled = false; !settled && this.#stepsLeft > 0; ) {
      const before = this.#values.slice();
      settled = !this.#climb(tolerance);
      for (let k = 0; k < rows.length; k++) {
        const change = this.#values[k] - before[k];
        if (change) addGathered(sums, allRows, length, this.#cache.values, this.#cache.find(rows[k]), change);
      }
    }
    const offset = this.#offset();
    const predictions = sums.slice(rows.length, length).map((sum) => sum + offset);
    const converged = this.#stepsLeft > 0;
    return { values: this.#values, offset, predictions, converged, memory: sums.slice(0, length) };
  }

  /** Steps until the active variables are optimal. Tells whether any step was needed. */
  #climb(tolerance: number): boolean {
    const { state, activeRows } = this.#arrays;
    const cache = this.#cache;
    const stride = this.#stride;
    let rising = this.#activateAll();
    let steps = 0;
    for (; this.#stepsLeft > 0; this.#stepsLeft--) {
      if (rising < 0 || !(state[rising] - state[5 * stride] > tolerance)) break;
      if (steps++ % SHRINK_EVERY === 0) rising = this.#shrink(rising);
      const count = this.#count;
      const first = cache.find(activeRows[rising]);
      const least = this.#leastCurvature;
      const falling = choosePartner(state, stride, activeRows, count, cache.values, first, rising, least);
      const step = this.#move(rising, falling);
      rising = takeStep(
        state,
        stride,
        activeRows,
        count,
        cache.values,
        cache.find(activeRows[falling]),
        step,
      );
    }
    return steps > 0;
  }

  /** Gives the first variable to rise. */
  #activateAll(): number {
    const { state, activeRows, sums } = this.#arrays;
    const { rows, targets } = this.#problem;
    let [rising, bottom] = [-1, Infinity];
    for (let k = 0; k < rows.length; k++) {
      this.#active[k] = k;
      activeRows[k] = rows[k];
      state[k] = targets[k] - sums[k];
      state[3 * this.#stride + k] = this.#cache.diagonal[rows[k]];
      this.#setBarriers(k);
      if (this.#values[k] < this.#upper[k] && (rising < 0 || state[k] > state[rising])) rising = k;
      if (this.#values[k] > this.#lower[k]) bottom = Math.min(bottom, state[k]);
    }
    state[5 * this.#stride] = bottom;
    this.#setCount(rows.length);
    return rising;
  }

  #setBarriers(place: number): void {
    const k = this.#active[place];
    this.#arrays.state[this.#stride + place] = this.#values[k] < this.#upper[k] ? 0 : Infinity;
    this.#arrays.state[2 * this.#stride + place] = this.#values[k] > this.#lower[k] ? 0 : Infinity;
  }

  #setCount(count: number): void {
    this.#count = count;
    if (count % 2 === 0) return;
    for (let array = 0; array < 4; array++) {
      this.#arrays.state[array * this.#stride + count] = array % 3 ? Infinity : 0;
    }
  }

  /** Sets aside the variables at a bound that are in no violating pair. Gives `rising`'s new place. */
  #shrink(rising: number): number {
    const { state, activeRows } = this.#arrays;
    const stride = this.#stride;
    const [top, bottom] = [state[rising], state[5 * stride]];
    let [kept, moved] = [0, rising];
    for (let place = 0; place < this.#count; place++) {
      if (state[place] > top || state[place] < bottom) continue;
      if (place === rising) moved = kept;
      for (let array = 0; array < 4 * stride; array += stride) state[array + kept] = state[array + place];
      activeRows[kept] = activeRows[place];
      this.#active[kept++] = this.#active[place];
    }
    this.#setCount(kept);
    return moved;
  }

  /** Raises one variable and lowers another by the same step, as far as helps and their bounds allow. */
  #move(rising: number, falling: number): number {
    const { state } = this.#arrays;
    const [stride, values] = [this.#stride, this.#values];
    const i = this.#active[rising];
    const j = this.#active[falling];
    const bend = state[3 * stride + rising] + state[3 * stride + falling] - 2 * state[4 * stride + falling];
    const headroom = this.#upper[i] - values[i];
    const depth = values[j] - this.#lower[j];
    const wanted = (state[rising] - state[falling]) / Math.max(bend, this.#leastCurvature);
    const step = Math.min(wanted, headroom, depth);
    // A variable that rounding leaves a hair from its bound would pass for free, and set the offset.
    values[i] = headroom - step < 1e-12 * step ? this.#upper[i] : values[i] + step;
    values[j] = depth - step < 1e-12 * step ? this.#lower[j] : values[j] - step;
    this.#setBarriers(rising);
    this.#setBarriers(falling);
    return step;
  }

  /** The mean gradient of the free variables or, with none, the middle of the range that the others allow. */
  #offset(): number {
    let [sum, free, top, bottom] = [0, 0, -Infinity, Infinity];
    for (let k = 0; k < this.#values.length; k++) {
      const gradient = this.#problem.targets[k] - this.#arrays.sums[k];
      if (this.#values[k] === this.#lower[k]) top = Math.max(top, gradient);
      else if (this.#values[k] === this.#upper[k]) bottom = Math.min(bottom, gradient);
      else [sum, free] = [sum + gradient, free + 1];
    }
    if (free > 0) return sum / free;
    const ends = [top, bottom].filter(Number.isFinite);
    return ends.reduce((mean, end) => mean + end / ends.length, 0);
  }
}
