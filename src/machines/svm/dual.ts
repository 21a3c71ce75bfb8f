// Classification and regression are one problem: maximise Σ tᵢβᵢ − ½ ΣΣ βᵢβⱼ K(xᵢ, xⱼ), where Σ βᵢ = 0 and
// each βᵢ lies between 0 and cost × boundᵢ. The fitted function is Σ βᵢ K(xᵢ, x) + offset.
import type { KernelFunction } from '../gram/expansion.ts';
import type { SparseRows } from '../gram/panels.ts';
import type { Space } from '../gram/space.ts';

export interface DualProblem {
  /** The training row of each variable. */
  rows: Int32Array;
  targets: Float64Array;
  /** Positive or negative, or 0 for a row that is held out. */
  bounds: Float64Array;
}

export interface DualSolution {
  /** β. */
  values: Float64Array;
  offset: number;
  converged: boolean;
  /** What the solver needs to carry on from here. */
  memory: Float64Array;
}

/** When a solver stops. */
export interface Effort {
  tolerance: number;
  /** The share of its usual limit on steps that it may take. */
  stepShare: number;
  /** The exact solver lets its tolerance rise up to this in a long solve. Default: it does not. */
  loosest?: number;
}

/** Solves problems on subsets of one set of training rows, which share its kernel values. */
export interface DualSolver {
  /** The rows that its functions are sums over. */
  basis: Space & { rows?: SparseRows };
  /** The mean of K(x, x). */
  unit: number;
  /** `start` is a solution of the same variables, within these bounds. */
  solve(problem: DualProblem, cost: number, effort: Effort, start?: DualSolution): DualSolution;
  /** Each solution's function at some training rows. */
  predict(
    problems: readonly DualProblem[],
    solutions: readonly DualSolution[],
    rows: Int32Array,
  ): Float64Array[];
  /** Says that the problems so far will not be solved again. */
  release?(): void;
  toFunction(problem: DualProblem, solution: DualSolution): KernelFunction;
}

/** Runs a job with a solver, which is valid until the job returns. */
export type WithSolver = <Result>(job: (solver: DualSolver) => Result) => Result;

/** The rows of some variables, of which equal ones stand together: each row once, and each variable's place among them. */
export function distinctRows(all: Int32Array): { rows: Int32Array; places: Int32Array } {
  const [rows, places] = [new Int32Array(all.length), new Int32Array(all.length)];
  let count = 0;
  for (let k = 0; k < all.length; k++) {
    if (k === 0 || all[k] !== all[k - 1]) rows[count++] = all[k];
    places[k] = count - 1;
  }
  return { rows: rows.subarray(0, count), places };
}

/** Whether a higher cost would change nothing, since no variable has reached its bound. */
export function isUnbounded({ bounds }: DualProblem, { values }: DualSolution, cost: number): boolean {
  return values.every((value, k) => value === 0 || value !== cost * bounds[k]);
}
