import * as v from 'valibot';
import { requireRows } from '../../core/checks.ts';
import type { Column, ColumnSpec, Data } from '../../core/columns.ts';
import { KernelkitError } from '../../core/errors.ts';
import { innerFolds } from '../../core/folds.ts';
import { specOf, toTable } from '../../core/input.ts';
import type { Model } from '../../core/model.ts';
import { parseOptions } from '../../core/options.ts';
import { type Plan, runPlan } from '../../core/plan.ts';
import { choose, noiseOf } from '../../numeric/selection.ts';
import { withWorkspace } from '../../numeric/simd/workspace.ts';
import { type Expansion, evaluate, toExpansion } from '../gram/expansion.ts';
import { planGramStrips, requireGramFits, toSample } from '../gram/matrix.ts';
import { fitFeatureMap, USE_RANK } from '../gram/nystrom.ts';
import { fitSpace } from '../gram/space.ts';
import { type Kernel, type KernelOptions, kernelOption, positiveOrAuto } from '../kernels.ts';
import { chooseRank, rankWarnings, type SupervisedRankOptions, supervisedRankOptions } from '../rank.ts';
import { bestPower, ENOUGH_HELD_OUT, type SelectionOptions, selectionOptions } from '../selection.ts';
import { standardTarget } from '../target.ts';
import { approximateRidge } from './approximate.ts';
import { exactRidge, exactSlots, type Ridge } from './exact.ts';

export interface KernelRidgeOptions extends KernelOptions, SupervisedRankOptions, SelectionOptions {
  /** Added to the Gram matrix's diagonal. Default `'auto'`. */
  penalty?: number | 'auto';
}

/** A fit may need the factor of its Gram matrix, which takes time with the cube of the rows. */
const MAX_EXACT_ROWS = 10_000;

/** Candidates for `'auto'`, for a kernel whose K(x, x) is 1. */
const PENALTIES = Array.from({ length: 11 }, (_, k) => 10 / 5 ** k);

interface KernelRidgeState {
  expansion: Expansion;
  penalty: number;
  /** The rank, if one was used though none was given. */
  defaultRank?: number;
}

/** A kernel ridge regression. */
export class KernelRidgeModel implements Model {
  readonly kind = 'kernel-ridge';
  readonly warnings: readonly string[];
  readonly columns: ColumnSpec;
  /** The kernel, with its defaults and any chosen power filled in. */
  readonly kernel: Kernel;
  readonly penalty: number;
  readonly #state: KernelRidgeState;

  /** @internal */
  constructor({ expansion, penalty, defaultRank }: KernelRidgeState) {
    this.#state = { expansion, penalty, ...(defaultRank && { defaultRank }) };
    this.warnings = Object.freeze(rankWarnings(defaultRank));
    this.columns = specOf(expansion.columns);
    this.kernel = Object.freeze(expansion.kernel);
    this.penalty = penalty;
    Object.freeze(this);
  }

  predict(data: Data): Float64Array {
    return evaluate(this.#state.expansion, data)[0];
  }

  /** @internal */
  toState() {
    return this.#state;
  }
}

/**
 * Minimises Σ (y − offset − f(x))² + penalty × ‖f‖². The offset is not penalised. Time grows with rows² to rows³, or
 * with a `rank` in proportion to the rows.
 *
 * @example fitKernelRidge(rows, strength).predict(newRows)
 */
export function fitKernelRidge(data: Data, y: Column, options?: KernelRidgeOptions): KernelRidgeModel {
  return runPlan(planKernelRidge(data, y, options));
}

export const kernelRidgeOptions = {
  kernel: kernelOption,
  penalty: v.optional(positiveOrAuto, 'auto'),
  ...supervisedRankOptions,
  ...selectionOptions,
};

export function* planKernelRidge(
  data: Data,
  y: Column,
  options?: KernelRidgeOptions,
): Plan<KernelRidgeModel> {
  const settings = parseOptions(kernelRidgeOptions, options);
  const { kernel: given, penalty, seed, groups } = settings;
  const table = toTable(data);
  requireRows(table, 2);
  const { rank, defaultRank } = chooseRank(
    settings.rank,
    table.rowCount,
    () => table.rowCount <= MAX_EXACT_ROWS || given.type === 'precomputed',
  );
  if (!rank) requireGramFits(table.rowCount, USE_RANK, MAX_EXACT_ROWS);
  const { target, rescale } = standardTarget(y, table.rowCount);
  const folds =
    penalty === 'auto' || given.power === 'auto'
      ? innerFolds(table.rowCount, { seed, groups, enough: ENOUGH_HELD_OUT })
      : [];
  const best = yield* bestPower(given, table.rowCount, function* (kernel) {
    const space = fitSpace(table, kernel);
    const train = (basis: Parameters<typeof toExpansion>[1], { unit, heldOutLoss, fit }: Ridge) => {
      const penalties = penalty === 'auto' ? PENALTIES.map((each) => each * unit) : [penalty];
      const { value, loss } = choose(penalties, (each) => ({ loss: heldOutLoss(each) }), {
        setback: noiseOf(table.rowCount),
      });
      return {
        loss,
        penalty: value,
        expansion: toExpansion(table, basis, [rescale(fit(value) ?? singular())]),
      };
    };
    if (rank) {
      const map = fitFeatureMap(table, space, rank, seed);
      return train(map, approximateRidge(table, map, target, folds));
    }
    const sample = toSample(table, space);
    const strips = yield* planGramStrips(sample);
    return withWorkspace(exactSlots(table.rowCount, folds), (arrays) =>
      train(sample, exactRidge(strips, arrays, target, folds)),
    );
  });
  return new KernelRidgeModel({ ...best, defaultRank });
}

function singular(): never {
  throw new KernelkitError(
    'invalid-data',
    'The kernel matrix is not positive definite at this penalty. Raise the penalty, or check a precomputed matrix.',
  );
}
