// One pass over the folds, for a pipeline whose model is refitted in each and for one that validates itself.
import type { Fold } from '../core/folds.ts';
import type { Plan } from '../core/plan.ts';
import type { Table } from '../core/table.ts';
import { planTransforms, transformTarget, withRanges } from './pipeline/chain.ts';
import { classesOf, type Dataset, takeTarget } from './pipeline/dataset.ts';
import type { Frame } from './pipeline/frame.ts';
import { oneClassOutcome, planFolds, planSettled } from './pipeline/held-out.ts';
import { PipelineModel, restoreTarget } from './pipeline/model.ts';
import type { Recipe } from './pipeline/recipe.ts';
import { restoreModel } from './save.ts';
import type { Stage } from './steps/stage.ts';
import type { Target } from './steps.ts';
import { type HeldOut, poolFolds, type Validated, type ValidationSettings, wholeFold } from './validated.ts';

export interface FoldPass extends Omit<Validated, 'foldModel'> {
  model: PipelineModel;
  /** The answers of the model that was fitted without a fold, for rows as the pipeline reads them. */
  foldPredictor(fold: number): (frame: Frame) => HeldOut;
}

/** Fits a model to a prepared table, and gives held-out predictions from the same pass. */
export type Validator = (table: Table, target: Target, settings: ValidationSettings) => Plan<Validated>;

/** Fits every step on every row, and afresh without each fold. */
export function* planFoldPass(
  dataset: Dataset,
  recipe: Recipe,
  folds: readonly Fold[],
): Plan<FoldPass & Validated> {
  const all = [wholeFold(dataset.rowCount), ...folds];
  const [whole, ...results] = yield* planFolds({ dataset, recipe, folds: all, gives: 'models' });
  const classes = classesOf(dataset);
  const foldModel = (fold: number) => restoreModel(results[fold].saved) as PipelineModel;
  return {
    model: restoreModel(whole.saved) as PipelineModel,
    heldOut: poolFolds(
      results.map((result) => result.heldOut as HeldOut),
      folds,
      dataset.rowCount,
    ),
    members: [],
    foldModel,
    foldPredictor(fold) {
      if (results[fold].saved) return predictorOf(foldModel(fold), dataset);
      const train = takeTarget(dataset.target as Target, folds[fold].train);
      return (frame) => oneClassOutcome(train, frame, classes) as HeldOut;
    },
  };
}

/**
 * Has `validate` stand for the recipe's last step. The steps before it are fitted once on every row, so that it can
 * share its work between the folds. They see the target only to settle an `'auto'`, which is not repeated in each fold.
 */
export function* planSharedPass(
  dataset: Dataset,
  recipe: Recipe,
  folds: readonly Fold[],
  validate: Validator,
): Plan<FoldPass> {
  const { steps } = yield* planSettled(dataset, recipe);
  const { stages, frame } = yield* planTransforms(dataset, steps.slice(0, -1));
  const { target, transform } = transformTarget(dataset.target, recipe.targetTransform);
  const fit = yield* validate(frame.numbers, target as Target, {
    folds,
    weights: dataset.weights,
    seed: recipe.seed,
  });
  const pipelineOf = (model: Stage) =>
    new PipelineModel(dataset.columns, [...stages, model], undefined, { targetTransform: transform });
  const restore = (heldOut: HeldOut) => heldOut.map((column) => restoreTarget(column, transform));
  return {
    model: withRanges(pipelineOf(fit.model), dataset),
    heldOut: restore(fit.heldOut),
    members: fit.members.map((member) => ({ ...member, heldOut: restore(member.heldOut) })),
    foldPredictor: (fold) => predictorOf(pipelineOf(fit.foldModel(fold)), dataset),
  };
}

function predictorOf(pipeline: PipelineModel, dataset: Dataset) {
  const classes = classesOf(dataset);
  return (frame: Frame) => pipeline.answer(pipeline.prepare(frame), classes);
}
