// What the support vector classifier and regression share: their options, the solver, and the choice of cost.
import * as v from 'valibot';
import { KernelkitError } from '../../core/errors.ts';
import { described, positive, proportion, type Settings } from '../../core/options.ts';
import type { Plan } from '../../core/plan.ts';
import type { Table } from '../../core/table.ts';
import { type Expansion, type KernelFunction, toExpansion } from '../gram/expansion.ts';
import { toSample } from '../gram/matrix.ts';
import { fitFeatureMap, type RankOptions, rankOptions, USE_RANK } from '../gram/nystrom.ts';
import { fitSpace } from '../gram/space.ts';
import { type KernelOptions, kernelOption, positiveOrAuto } from '../kernels.ts';
import { bestAlong, bestPower, type Scored, type SelectionOptions, selectionOptions } from '../selection.ts';
import { coordinateSolver, requireFeaturesFit } from './coordinates.ts';
import { type DualProblem, type DualSolution, type DualSolver, type Effort, isUnbounded } from './dual.ts';
import { planSmo } from './smo.ts';

export interface SolverOptions extends KernelOptions, RankOptions, SelectionOptions {
  /** The largest violation of optimality that is let stand, in margins. Default 0.001; with a `rank`, 0.05. */
  tolerance?: number;
  /** Megabytes of kernel values to keep, up to 2,000. Default 1,000. Only what is needed is used. */
  cacheSize?: number;
}

export const solverOptions = {
  kernel: kernelOption,
  cost: v.optional(positiveOrAuto),
  tolerance: v.optional(proportion),
  cacheSize: v.optional(described(v.pipe(positive, v.maxValue(2000)), 'a positive number up to 2000'), 1000),
  ...rankOptions,
  ...selectionOptions,
};

/** The exact solver's time grows with the square of the rows, or faster. */
const MAX_EXACT_ROWS = 200_000;

/** Candidates for `'auto'`, for a kernel whose K(x, x) is 1. */
const COSTS = [0.25, 1, 4, 16, 64, 256, 1024];

/** Trials only rank costs and set a slope, so they are solved this many times more roughly, up to 0.2. */
const TRIAL_SLACK = 40;
const TRIAL_PATIENCE = 1 / 25;

/** A machine to train. */
export interface Course<Score extends Scored> {
  /** The problem of each function of the finished model. */
  problems: DualProblem[];
  /** Problems on folds, whose watched rows are held out. */
  trials: DualProblem[];
  /** The rows in an order that keeps those of each problem together. */
  order?: Int32Array;
  /** Judges the trials' predictions. */
  score(predictions: Float64Array[]): Score;
  /** What the functions are multiplied by, and then shifted by. */
  rescale?(fitted: KernelFunction): KernelFunction;
}

export interface Trained {
  expansion: Expansion;
  cost: number;
  /** The training rows that have a weight. */
  support: Int32Array;
  converged: boolean;
}

export function* planTraining<Score extends Scored>(
  table: Table,
  course: Course<Score>,
  settings: Settings<typeof solverOptions>,
): Plan<Score & Trained> {
  const { rank, seed, cacheSize, cost = 1, tolerance = rank ? 0.05 : 1e-3 } = settings;
  if (rank) requireFeaturesFit(table.rowCount, rank);
  else if (table.rowCount > MAX_EXACT_ROWS) {
    const message = `The exact solver takes at most ${MAX_EXACT_ROWS} rows, but got ${table.rowCount}. ${USE_RANK}`;
    throw new KernelkitError('limit-exceeded', message);
  }
  return yield* bestPower(settings.kernel, table.rowCount, function* (kernel) {
    const space = fitSpace(table, kernel);
    const withSolver = rank
      ? coordinateSolver(table, fitFeatureMap(table, space, rank, seed))
      : yield* planSmo(toSample(table, space), cacheSize * 1e6, course.order);
    return withSolver((solver) => {
      const costs = cost === 'auto' ? COSTS.map((each) => each / solver.unit) : [cost];
      const best = chooseCost(solver, course, costs, {
        tolerance: Math.min(0.2, TRIAL_SLACK * tolerance),
        patience: TRIAL_PATIENCE,
      });
      return { ...best, ...finish(table, solver, course, best.value, tolerance) };
    });
  });
}

/** Each cost starts from the solutions at the one before. Past one that is too hard, all are harder. */
function chooseCost<Score extends Scored>(
  solver: DualSolver,
  { trials, score }: Course<Score>,
  costs: number[],
  effort: Effort,
) {
  const solutions: DualSolution[] = [];
  return bestAlong(costs, (cost) => {
    for (const [k, trial] of trials.entries()) solutions[k] = solver.solve(trial, cost, effort, solutions[k]);
    const final =
      solutions.some(({ converged }) => !converged) ||
      solutions.every((solution, k) => isUnbounded(trials[k], solution, cost));
    return { ...score(solutions.map(({ predictions }) => predictions)), final };
  });
}

function finish(
  table: Table,
  solver: DualSolver,
  { problems, rescale }: Course<Scored>,
  cost: number,
  tolerance: number,
): Trained {
  const support = new Set<number>();
  let converged = true;
  const functions = problems.map((problem) => {
    const solution = solver.solve(problem, cost, { tolerance, patience: 1 });
    converged &&= solution.converged;
    for (let k = 0; k < problem.rows.length; k++) if (solution.values[k]) support.add(problem.rows[k]);
    const fitted = solver.toFunction(problem, solution);
    return rescale?.(fitted) ?? fitted;
  });
  const expansion = toExpansion(table, solver.basis, functions);
  return { expansion, cost, support: Int32Array.from(support).sort(), converged };
}

export function convergenceWarnings(converged: boolean): string[] {
  return converged ? [] : ['The solver stopped before it converged. Scale the columns, or lower the cost.'];
}
