// What the support vector classifier and regression share: their options, the solver, and the choice of cost.
import * as v from 'valibot';
import { KernelkitError } from '../../core/errors.ts';
import type { Fold } from '../../core/folds.ts';
import { described, list, positive, proportion, type Settings } from '../../core/options.ts';
import type { Plan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import type { Table } from '../../core/table.ts';
import { choose, noiseOf, type Trial } from '../../numeric/selection.ts';
import { type Expansion, type KernelFunction, toExpansion } from '../gram/expansion.ts';
import { fitFeatureMap, USE_RANK } from '../gram/nystrom.ts';
import { fitSpace } from '../gram/space.ts';
import { type KernelOptions, kernelOption, positiveOrAuto } from '../kernels.ts';
import { chooseRank, rankWarnings, type SupervisedRankOptions, supervisedRankOptions } from '../rank.ts';
import { bestPower, type SelectionOptions, selectionOptions } from '../selection.ts';
import { coordinateSolver, requireFeaturesFit } from './coordinates.ts';
import { type DualProblem, type DualSolution, type DualSolver, type Effort, isUnbounded } from './dual.ts';
import { isExactAffordable } from './exact-work.ts';
import { planSmo } from './smo.ts';

export interface SolverOptions extends KernelOptions, SupervisedRankOptions, SelectionOptions {
  /**
   * The largest violation of optimality that is let stand, in margins. Default 0.001, which doubles every five seconds
   * or so of a long solve, up to 0.05, unless `rank` is `'exact'`. With a numeric `rank`, 0.05.
   */
  tolerance?: number;
  /** Megabytes of kernel values to keep, up to 2,000. Default 1,000. Only what is needed is used. */
  cacheSize?: number;
  /** Multiplies the cost of each row, after the weights are brought to a mean of 1. Default: 1 each. */
  weights?: ArrayLike<number>;
}

export const solverOptions = {
  kernel: kernelOption,
  cost: v.optional(positiveOrAuto),
  tolerance: v.optional(proportion),
  cacheSize: v.optional(described(v.pipe(positive, v.maxValue(2000)), 'a positive number up to 2000'), 1000),
  weights: v.optional(list),
  ...supervisedRankOptions,
  ...selectionOptions,
};

/** The exact solver's time grows with the square of the rows, or faster. */
const MAX_EXACT_ROWS = 200_000;

/** LIBSVM's default, and half of LIBLINEAR's for the method that a rank uses. */
const [TOLERANCE, ROUGH_TOLERANCE] = [1e-3, 0.05];

/** Candidates for `'auto'`, for a kernel whose K(x, x) is 1. */
const COSTS = [0.25, 1, 4, 16, 64, 256, 1024];

/** Trials only rank costs and set a slope, so they are solved this many times more roughly, up to 0.2. */
const TRIAL_TOLERANCE_FACTOR = 40;
/** A cost whose trial needs more than this share of the steps allowed is too hard, and ends the search. */
const TRIAL_STEP_SHARE = 1 / 25;

/** A machine to train. */
export interface TrainingJob<Score extends Trial> {
  /** The problem of each function of the finished model. */
  problems: DualProblem[];
  /** Each problem is also solved on the training rows of each fold, as a trial. */
  folds: Fold[];
  /** Judges the trials' predictions, which are by fold and then by problem. */
  score(predictions: Float64Array[][]): Score;
  /** What the functions are multiplied by, and then shifted by. */
  rescale?(fitted: KernelFunction): KernelFunction;
}

export interface Trained {
  expansion: Expansion;
  cost: number;
  /** The training rows that have a weight. */
  support: Int32Array;
  converged: boolean;
  /** The rank, if one was used though none was given. */
  defaultRank?: number;
}

export function* planTraining<Score extends Trial>(
  table: Table,
  job: TrainingJob<Score>,
  settings: Settings<typeof solverOptions>,
): Plan<Score & Trained> {
  const { seed, cacheSize, cost = 1 } = settings;
  const canBeExact = (changes: Partial<typeof settings>) =>
    table.rowCount <= MAX_EXACT_ROWS &&
    isExactAffordable(table, job.problems, { ...settings, cost, ...changes });
  const { rank, ...chosen } = chooseRank(settings.rank, table.rowCount, () => canBeExact({}));
  const { tolerance = rank ? ROUGH_TOLERANCE : TOLERANCE } = settings;
  const loosest = settings.tolerance ?? (settings.rank === 'exact' ? tolerance : ROUGH_TOLERANCE);
  if (rank) requireFeaturesFit(table.rowCount, rank);
  else if (table.rowCount > MAX_EXACT_ROWS) {
    const message = `The exact solver takes at most ${MAX_EXACT_ROWS} rows, but got ${table.rowCount}. ${USE_RANK}`;
    throw new KernelkitError('limit-exceeded', message);
  }
  const trained = yield* bestPower(settings.kernel, table.rowCount, function* (kernel) {
    const space = fitSpace(table, kernel);
    const withSolver = rank
      ? coordinateSolver(table, fitFeatureMap(table, space, rank, seed))
      : yield* planSmo(table, space, job.problems, cacheSize * 1e6);
    return withSolver((solver) => {
      const costs = cost === 'auto' ? COSTS.map((each) => each / solver.unit) : [cost];
      const best = solveAtBestCost(solver, job, costs, { tolerance, loosest, stepShare: 1 }, table.rowCount);
      return { ...best.scored, ...chosen, cost: best.cost, ...finish(table, solver, job, best.solutions) };
    });
  });
  if (!chosen.defaultRank) return trained;
  // Choosing is most of the exact solver's work. A rank can do that, and leave it one fit.
  const choices = { cost: trained.cost, kernel: trained.expansion.kernel };
  return canBeExact(choices) ? yield* planTraining(table, job, { ...settings, ...choices }) : trained;
}

/**
 * Tries each cost from the solutions at the one before, and solves the problems from their trials at the best.
 * Past a cost that is too hard, all are harder.
 */
function solveAtBestCost<Score extends Trial>(
  solver: DualSolver,
  { problems, folds, score }: TrainingJob<Score>,
  costs: number[],
  effort: Effort,
  rowCount: number,
) {
  const rough = {
    tolerance: Math.min(0.2, TRIAL_TOLERANCE_FACTOR * effort.tolerance),
    stepShare: TRIAL_STEP_SHARE,
  };
  const trials = folds.map((fold) => withinFold(problems, fold));
  const latest = folds.map((): DualSolution[] => []);
  const solutions: DualSolution[] = [];
  function complete(p: number, cost: number, start?: DualSolution): void {
    solutions[p] = solver.solve(problems[p], cost, effort, start);
    if (costs.length === 1) solver.release?.();
  }
  const trial = (cost: number) => {
    for (let p = 0; p < problems.length; p++) {
      for (const [f, own] of latest.entries()) own[p] = solver.solve(trials[f][p], cost, rough, own[p]);
      // With no choice to wait for, a problem is finished while its kernel values are at hand.
      if (costs.length === 1) complete(p, cost, latest[0]?.[p]);
    }
    const final =
      latest.flat().some(({ converged }) => !converged) ||
      latest.every((own, f) => own.every((solution, p) => isUnbounded(trials[f][p], solution, cost)));
    const scored = score(folds.map(({ test }, f) => solver.predict(problems, latest[f], test)));
    return { scored, loss: scored.loss, final, starts: latest[0]?.slice() };
  };
  const best = choose(costs, trial, { setback: noiseOf(rowCount) });
  for (let p = solutions.length; p < problems.length; p++) complete(p, best.value, best.starts?.[p]);
  return { scored: best.scored, cost: best.value, solutions };
}

/** The problems, with every variable held at 0 but those of a fold's training rows. */
function withinFold(problems: DualProblem[], { train }: Fold): DualProblem[] {
  const isTraining = new Uint8Array((train.at(-1) ?? 0) + 1);
  for (const row of train) isTraining[row] = 1;
  return problems.map(({ rows, targets, bounds }) => {
    const kept = bounds.slice();
    for (let k = 0; k < rows.length; k++) if (!isTraining[rows[k]]) kept[k] = 0;
    return { rows, targets, bounds: kept };
  });
}

function finish(
  table: Table,
  solver: DualSolver,
  { problems, rescale }: TrainingJob<Trial>,
  solutions: DualSolution[],
) {
  const isSupport = new Uint8Array(table.rowCount);
  const functions = problems.map((problem, p) => {
    for (let k = 0; k < problem.rows.length; k++) if (solutions[p].values[k]) isSupport[problem.rows[k]] = 1;
    const fitted = solver.toFunction(problem, solutions[p]);
    return rescale?.(fitted) ?? fitted;
  });
  return {
    expansion: toExpansion(table, solver.basis, functions),
    support: sequence(table.rowCount).filter((row) => isSupport[row]),
    converged: solutions.every(({ converged }) => converged),
  };
}

export function trainingWarnings({ converged, defaultRank }: Trained): readonly string[] {
  const stopped = converged
    ? []
    : ['The solver stopped before it converged. Scale the columns, or lower the cost.'];
  return Object.freeze([...rankWarnings(defaultRank), ...stopped]);
}
