import * as v from 'valibot';
import { requireRows } from '../../core/checks.ts';
import type { Column, ColumnSpec, Data } from '../../core/columns.ts';
import { innerFolds } from '../../core/folds.ts';
import { specOf, toTable } from '../../core/input.ts';
import type { Model } from '../../core/model.ts';
import { nonNegative, parseOptions } from '../../core/options.ts';
import { type Plan, runPlan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { readOnly } from '../../core/read-only.ts';
import { relativeWeights } from '../../numeric/vectors.ts';
import { evaluate } from '../gram/expansion.ts';
import type { Kernel } from '../kernels.ts';
import { ENOUGH_HELD_OUT } from '../selection.ts';
import { squaredError, standardTarget } from '../target.ts';
import type { DualProblem } from './dual.ts';
import {
  planTraining,
  type SolverOptions,
  solverOptions,
  type Trained,
  trainingWarnings,
} from './training.ts';

export interface SvrOptions extends SolverOptions {
  /** The price of an error, in the target's units, or `'auto'`. Default: the target's standard deviation. */
  cost?: number | 'auto';
  /** Errors up to this size are free, in the target's units. Default: a tenth of its standard deviation. */
  epsilon?: number;
}

export interface SvrState extends Trained {
  epsilon: number;
}

/** A support vector regression. */
export class SvrModel implements Model {
  readonly kind = 'svr';
  readonly warnings: readonly string[];
  readonly columns: ColumnSpec;
  /** The kernel, with its defaults and any chosen power filled in. */
  readonly kernel: Kernel;
  readonly cost: number;
  readonly epsilon: number;
  /** The zero-based training rows that are support vectors. */
  readonly support: Int32Array;
  readonly converged: boolean;
  readonly #state: SvrState;

  /** @internal */
  constructor(state: SvrState) {
    const { expansion, cost, epsilon, support, converged, defaultRank } = state;
    this.#state = { expansion, cost, epsilon, support, converged, ...(defaultRank && { defaultRank }) };
    this.warnings = trainingWarnings(state);
    this.columns = specOf(expansion.columns);
    this.kernel = Object.freeze(expansion.kernel);
    this.cost = cost;
    this.epsilon = epsilon;
    this.support = readOnly(support);
    this.converged = converged;
    Object.freeze(this);
  }

  predict(data: Data): Float64Array {
    return evaluate(this.#state.expansion, data)[0];
  }

  /** @internal */
  toState(): SvrState {
    return this.#state;
  }
}

/**
 * Support vector regression: the smoothest function whose errors beyond `epsilon` are worth their `cost`.
 *
 * @example fitSvr(rows, strength, { cost: 'auto' }).predict(newRows)
 */
export function fitSvr(data: Data, y: Column, options?: SvrOptions): SvrModel {
  return runPlan(planSvr(data, y, options));
}

export const svrOptions = { ...solverOptions, epsilon: v.optional(nonNegative) };

export function* planSvr(data: Data, y: Column, options?: SvrOptions): Plan<SvrModel> {
  const settings = parseOptions(svrOptions, options);
  const table = toTable(data);
  requireRows(table, 2);
  const { target, deviation, rescale } = standardTarget(y, table.rowCount);
  const { cost = deviation, epsilon = deviation / 10 } = settings;
  const choosing = cost === 'auto' || settings.kernel.power === 'auto';
  const folds = choosing ? innerFolds(table.rowCount, { ...settings, enough: ENOUGH_HELD_OUT }) : [];
  const weights = settings.weights && relativeWeights(settings.weights, table.rowCount);
  const job = {
    problems: [tubeProblem(target, epsilon / deviation, weights)],
    folds,
    score: (predictions: Float64Array[][]) => ({
      loss: folds.reduce(
        (sum, { test }, f) => sum + squaredError(predictions[f][0], target, test, weights),
        0,
      ),
    }),
    rescale,
  };
  const trained = yield* planTraining(table, job, {
    ...settings,
    cost: cost === 'auto' ? cost : cost / deviation,
  });
  return new SvrModel({ ...trained, cost: cost === 'auto' ? trained.cost * deviation : cost, epsilon });
}

/** Each row has two variables: one pulls the function up to the tube around it, the other down. */
function tubeProblem(target: Float64Array, epsilon: number, weights?: Float64Array): DualProblem {
  const rows = sequence(2 * target.length).map((k) => k >> 1);
  const sides = new Float64Array(rows.length).map((_, k) => (k % 2 ? -1 : 1));
  return {
    rows,
    bounds: sides.map((side, k) => side * (weights?.[rows[k]] ?? 1)),
    targets: sides.map((side, k) => target[rows[k]] - side * epsilon),
  };
}
