import * as v from 'valibot';
import { joinColumns } from '../core/arrays.ts';
import { completeTable, requireRows } from '../core/checks.ts';
import type { Column, Data } from '../core/columns.ts';
import { innerFolds, testedRows } from '../core/folds.ts';
import { toTable } from '../core/input.ts';
import type { Label } from '../core/labels.ts';
import { flag, list, parseOptions, seed } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { sequence } from '../core/random.ts';
import { chooseAlong, scaleColumns, scaleOption } from './learned/learner.ts';
import { LearnedKernelModel } from './learned/model.ts';
import { kernelLearner } from './learned/path.ts';
import { takeResponse, toResponse } from './learned/response.ts';
import { fitStack } from './learned/stacking.ts';
import { kernelScores, LOGIT_UNIT } from './learned/stretched-kernel.ts';
import { ENOUGH_HELD_OUT } from './selection.ts';

export interface LearnedKernelOptions {
  /** Whether the target's values are classes. Default: true for text or booleans, false for numbers. */
  classes?: boolean;
  /** `'none'` starts from the distances between rows as they are, as a composition needs. Default `'kdi'`. */
  scale?: 'kdi' | 'none';
  /** A weight for each row. Default: all alike. */
  weights?: ArrayLike<number>;
  /** A label for each row, such as its subject. Cross-validation never splits the rows that share one. */
  groups?: ArrayLike<Label>;
  /** Seeds the folds and the samples of rows. Default 0. */
  seed?: number;
}

export const learnedKernelOptions = {
  classes: v.optional(flag),
  scale: scaleOption,
  weights: v.optional(list),
  groups: v.optional(list),
  seed,
};

/**
 * Kernel ridge with K(x, z) = exp(−‖R(x − z)‖ / h), for numbers or classes. The diagonal R is learned: each round
 * stretches the columns along which the last fit was steep. Cross-validation chooses the round and the penalty.
 * Past 5,000 rows the fit goes through landmarks, so time and memory are linear in rows.
 *
 * @example fitLearnedKernel(measurements, strength).predict(newRows)
 * @see Radhakrishnan, Beaglehole, Pandit and Belkin, "Mechanism for feature learning", Science 2024
 */
export function fitLearnedKernel(
  data: Data,
  target: Column | ArrayLike<Label>,
  options?: LearnedKernelOptions,
): LearnedKernelModel {
  return runPlan(planLearnedKernel(data, target, options));
}

/** {@link fitLearnedKernel} as a plan, which reports its progress. */
export function* planLearnedKernel(
  data: Data,
  target: Column | ArrayLike<Label>,
  options?: LearnedKernelOptions,
): Plan<LearnedKernelModel> {
  const {
    classes: isClasses = areLabels(target),
    scale,
    weights,
    groups,
    seed,
  } = parseOptions(learnedKernelOptions, options);
  const table = completeTable(toTable(data));
  requireRows(table, 2);
  const { response, classes, codes, centre, unit } = toResponse(target, table.rowCount, isClasses, weights);
  const { scaling, scaled } = scaleColumns(table, scale);
  const learner = kernelLearner({ table: scaled, response, scale, seed });
  const folds = innerFolds(table.rowCount, { seed, groups, enough: ENOUGH_HELD_OUT }, codes);
  const explored: ReturnType<typeof learner.explore>[] = [];
  for (const fold of folds) {
    yield { stage: 'Learning the metric', fraction: explored.length / (folds.length + 1) };
    explored.push(learner.explore(fold));
  }
  const choice = chooseAlong(explored);
  const fit = learner.fit(sequence(table.rowCount), choice);
  const common = { columns: table, classes, scaling, fit };
  if (!classes)
    return new LearnedKernelModel({ ...common, multiplier: unit, offsets: Float64Array.of(centre) });

  const parts = folds.map(({ train, test }, k) =>
    kernelScores(learner.fit(train, choice, explored[k].path), scaled.take(test)),
  );
  const [scores, tested] = [joinColumns(parts), testedRows(folds)];
  const { multipliers, offsets } = fitStack([{ scores, unit: LOGIT_UNIT }], takeResponse(response, tested));
  return new LearnedKernelModel({ ...common, multiplier: multipliers[0], offsets });
}

/** Whether most of a target's values are text or booleans. A stray word among numbers is refused by its row. */
function areLabels(target: unknown): boolean {
  if (!Array.isArray(target)) return false;
  return (
    2 * target.filter((cell) => typeof cell === 'string' || typeof cell === 'boolean').length > target.length
  );
}
