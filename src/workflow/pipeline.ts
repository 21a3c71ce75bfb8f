import type { Data } from '../core/columns.ts';
import type { Label } from '../core/labels.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { isList } from '../core/rows.ts';
import { calibrate, thresholdOf } from './calibrate.ts';
import { requirePartition } from './folds.ts';
import { type Dataset, foldsOf, truthOf } from './pipeline/dataset.ts';
import { settle } from './pipeline/grid.ts';
import { planRecipe, planSearch, type Search } from './pipeline/held-out.ts';
import type { PipelineModel } from './pipeline/model.ts';
import { type PipelineOptions, prepare, type Recipe } from './pipeline/recipe.ts';
import type { ScoreName } from './scoring.ts';
import type { Step } from './steps.ts';
import { planFoldPass } from './validation.ts';

/** A pipeline's target, or its options if it needs no target. */
type TargetOrOptions = ArrayLike<Label> | PipelineOptions | undefined;

/**
 * Fits steps in order, each on what the one before it gives, as one model that saves as one file. Leave
 * the target out if the last step needs none.
 *
 * @example fitPipeline(houses, price, { steps: ['impute', 'kdi', 'one-hot', 'least-squares'] })
 */
export function fitPipeline(data: Data, target?: TargetOrOptions, options?: PipelineOptions): PipelineModel {
  return runPlan(planPipeline(data, target, options));
}

export function* planPipeline(data: Data, target?: TargetOrOptions, options?: PipelineOptions) {
  const { dataset, recipe } = isList(target)
    ? prepare(data, target, options)
    : prepare(data, undefined, options ?? (target as PipelineOptions));
  return yield* planCalibrated(dataset, recipe);
}

/** Fits a recipe, with a pass over the folds if its intervals or its threshold need one. */
export function* planCalibrated(dataset: Dataset, recipe: Recipe): Plan<PipelineModel> {
  if (recipe.threshold !== 'auto' && !(recipe.calibrate && !dataset.labels)) {
    const model = yield* planRecipe(dataset, recipe);
    return recipe.threshold
      ? model.with({ threshold: thresholdOf(recipe.threshold, truthOf(dataset), []) })
      : model;
  }
  const folds = requirePartition(foldsOf(dataset, recipe), dataset.rowCount);
  const { model, heldOut } = yield* planFoldPass(dataset, recipe, folds);
  return calibrate(model, dataset, heldOut, folds, recipe).model;
}

export interface Tuning extends Search {
  /** The score that the candidates were ranked by. */
  score: ScoreName;
  /** The steps with the best values filled in. */
  steps: Step[];
  /** Those steps, fitted on every row. */
  model: PipelineModel;
}

/**
 * Tries every combination in `grid` on the same folds, and fits the best. The best score is optimistic,
 * having been picked; `crossValidate` with the same options tunes inside each fold, and is not.
 *
 * @example tune(data, labels, { steps: ['pca', 'gaussian-bayes'], grid: { 'pca.components': [2, 4, 8] } })
 */
export function tune(data: Data, target: ArrayLike<Label>, options: PipelineOptions): Tuning {
  return runPlan(planTuning(data, target, options));
}

export function* planTuning(data: Data, target: ArrayLike<Label>, options: PipelineOptions): Plan<Tuning> {
  const { dataset, recipe } = prepare(data, target, options);
  const search = yield* planSearch(dataset, recipe);
  const steps = settle(recipe, search.best.values);
  const model = yield* planCalibrated(dataset, { ...recipe, steps, axes: [] });
  return { ...search, score: recipe.score, steps: steps as Step[], model };
}
