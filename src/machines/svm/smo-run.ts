// One run of sequential minimal optimisation, with the pair selection of Fan, Chen and Lin, and shrinking.
import { addGathered, choosePartner, takeStep } from '../../numeric/simd/generated/duals.ts';
import { f64s, i32s, type Workspace } from '../../numeric/simd/workspace.ts';
import type { KernelCache, KernelRows } from './cache.ts';
import type { DualProblem, DualSolution, Effort } from './dual.ts';

/** Steps between shrinkings, each of which costs about as much as a few steps. */
const SHRINK_EVERY = 64;
/** A solve gives up after this many steps for each variable, or the least. LIBSVM allows 100 and 1e7. */
const [STEPS_PER_VARIABLE, LEAST_STEPS_ALLOWED] = [500, 2e6];

/**
 * At a high cost, the last digits take many times the steps of the rest and hardly change a prediction. So a tolerance
 * that may rise doubles each time that the steps have visited this many variables, which takes some five seconds.
 */
const VISITS_PER_DOUBLING = 1e9;

/** A problem has at most two variables for each row. */
export function smoSlots(rowCount: number) {
  const stride = 2 * rowCount + 2;
  return { state: f64s(5 * stride + 1), activeRows: i32s(stride), allRows: i32s(stride), sums: f64s(stride) };
}

export type SmoArrays = Workspace<ReturnType<typeof smoSlots>>;

/** One solve. The active variables are kept packed at the front of the arrays that the routines read. */
export class SmoRun {
  readonly #cache: KernelCache;
  readonly #kernel: KernelRows;
  readonly #arrays: SmoArrays;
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
  #visits = 0;

  constructor(
    cache: KernelCache,
    arrays: SmoArrays,
    problem: DualProblem,
    cost: number,
    leastCurvature: number,
  ) {
    const size = problem.rows.length;
    this.#cache = cache;
    this.#kernel = cache.among(problem.rows);
    this.#arrays = arrays;
    this.#problem = problem;
    this.#leastCurvature = leastCurvature;
    this.#stride = size + (size % 2);
    this.#values = new Float64Array(size);
    this.#lower = new Float64Array(size);
    this.#upper = new Float64Array(size);
    for (let k = 0; k < size; k++) {
      this.#lower[k] = Math.min(0, cost * problem.bounds[k]);
      this.#upper[k] = Math.max(0, cost * problem.bounds[k]);
    }
    this.#active = new Int32Array(size);
  }

  solve(effort: Effort, start?: DualSolution): DualSolution {
    const { columns, find } = this.#kernel;
    const { allRows, sums } = this.#arrays;
    const { length } = columns;
    this.#stepsLeft = Math.ceil(
      effort.stepShare * Math.max(LEAST_STEPS_ALLOWED, STEPS_PER_VARIABLE * length),
    );
    allRows.set(columns);
    sums.fill(0, 0, length + 1);
    if (start) this.#values.set(start.values);
    if (start) sums.set(start.memory);
    // Each round ends by bringing every variable up to date, since some were set aside too soon.
    for (let settled = false; !settled && this.#stepsLeft > 0; ) {
      const before = this.#values.slice();
      settled = !this.#optimiseActive(effort);
      for (let k = 0; k < length; k++) {
        const change = this.#values[k] - before[k];
        if (change) addGathered(sums, allRows, length, this.#cache.values, find(k), change);
      }
    }
    const converged = this.#stepsLeft > 0;
    return { values: this.#values, offset: this.#offset(), converged, memory: sums.slice(0, length) };
  }

  /** Steps until the active variables are optimal. Tells whether any step was needed. */
  #optimiseActive({ tolerance, loosest = tolerance }: Effort): boolean {
    const { state, activeRows } = this.#arrays;
    const { values } = this.#cache;
    const { find } = this.#kernel;
    const stride = this.#stride;
    let rising = this.#activateAll();
    let steps = 0;
    for (; this.#stepsLeft > 0; this.#stepsLeft--) {
      const doublings = Math.min(30, Math.floor(this.#visits / VISITS_PER_DOUBLING));
      const allowed = Math.min(loosest, tolerance * (1 << doublings));
      if (rising < 0 || !(state[rising] - state[5 * stride] > allowed)) break;
      if (steps++ % SHRINK_EVERY === 0) rising = this.#shrink(rising);
      const count = this.#count;
      this.#visits += count;
      const first = find(this.#active[rising]);
      const least = this.#leastCurvature;
      const falling = choosePartner(state, stride, activeRows, count, values, first, rising, least);
      const step = this.#move(rising, falling);
      rising = takeStep(state, stride, activeRows, count, values, find(this.#active[falling]), step);
    }
    return steps > 0;
  }

  /** Gives the first variable to rise. */
  #activateAll(): number {
    const { state, activeRows, sums } = this.#arrays;
    const { rows, targets } = this.#problem;
    const { columns } = this.#kernel;
    const { diagonal } = this.#cache;
    const [values, lower, upper] = [this.#values, this.#lower, this.#upper];
    const [active, stride] = [this.#active, this.#stride];
    let rising = -1;
    let top = -Infinity;
    let bottom = Infinity;
    let count = 0;
    for (let k = 0; k < rows.length; k++) {
      if (lower[k] === upper[k]) continue;
      const gradient = targets[k] - sums[k];
      const [canRise, canFall] = [values[k] < upper[k], values[k] > lower[k]];
      active[count] = k;
      activeRows[count] = columns[k];
      state[count] = gradient;
      state[stride + count] = canRise ? 0 : Infinity;
      state[2 * stride + count] = canFall ? 0 : Infinity;
      state[3 * stride + count] = diagonal[rows[k]];
      if (canRise && gradient > top) {
        rising = count;
        top = gradient;
      }
      if (canFall && gradient < bottom) bottom = gradient;
      count++;
    }
    state[5 * stride] = bottom;
    this.#setCount(count);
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
      if (this.#lower[k] === this.#upper[k]) continue;
      const gradient = this.#problem.targets[k] - this.#arrays.sums[k];
      if (this.#values[k] === this.#lower[k]) top = Math.max(top, gradient);
      else if (this.#values[k] === this.#upper[k]) bottom = Math.min(bottom, gradient);
      else {
        sum += gradient;
        free++;
      }
    }
    if (free > 0) return sum / free;
    const ends = [top, bottom].filter(Number.isFinite);
    return ends.reduce((mean, end) => mean + end / ends.length, 0);
  }
}
