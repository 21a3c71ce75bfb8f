import * as v from 'valibot';
import { concatenate, joinColumns } from '../core/arrays.ts';
import type { Data } from '../core/columns.ts';
import { showAll } from '../core/errors.ts';
import { type Fold, testedRows } from '../core/folds.ts';
import type { Label } from '../core/labels.ts';
import { flag, parseOptions } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { Table } from '../core/table.ts';
import { type Calibration, calibrate, thresholdOf } from './calibrate.ts';
import { isPartition, requirePartition } from './folds.ts';
import { classesOf, type Dataset, foldsOf, truthOf } from './pipeline/dataset.ts';
import { planFolds } from './pipeline/held-out.ts';
import type { PipelineModel } from './pipeline/model.ts';
import { type PipelineOptions, prepare, scoresFor } from './pipeline/recipe.ts';
import { decide } from './pipeline/threshold.ts';
import { restoreModel } from './save.ts';
import { meanAndError, type Scores, scoresOf, takeTruth } from './scoring.ts';
import { type HeldOut, poolFolds, splitFolds, wholeFold } from './validated.ts';

export interface CrossValidationOptions extends Omit<PipelineOptions, 'calibrate'> {
  /** Whether to fit the pipeline on every row too, as `model`, calibrated by the folds. Default false. */
  refit?: boolean;
}

export interface CrossValidation {
  /** The scores of all the held-out predictions taken together, so a small class counts in full. */
  scores: Scores;
  /** The standard deviation of each score between folds, over the root of their number. */
  standardErrors: Scores;
  foldScores: Scores[];
  /** The fold, from 0, that held each row out: the last if several did, and −1 if none. */
  fold: Int32Array;
  /** Each row's prediction by the pipeline that was fitted without its fold. */
  predictions: Float64Array | Label[];
  /** Likewise a classifier's probabilities, a column for each class. */
  probabilities: Table | undefined;
  /** Of two classes, the one that precision and recall refer to. */
  positive: Label | undefined;
  /** With `refit`, the pipeline fitted on every row. */
  model: PipelineModel | undefined;
  warnings: string[];
}

/**
 * Scores a pipeline on rows that it was not fitted on. Every step, and any tuning, is done afresh inside
 * each fold.
 *
 * @example crossValidate(data, labels, { steps: ['standardize', 'svm'], groups: subject }).scores.accuracy
 */
export function crossValidate(
  data: Data,
  target: ArrayLike<Label>,
  options: CrossValidationOptions,
): CrossValidation {
  return runPlan(planCrossValidation(data, target, options));
}

export function* planCrossValidation(
  data: Data,
  target: ArrayLike<Label>,
  { refit: given, ...options }: CrossValidationOptions = {},
): Plan<CrossValidation> {
  const { refit } = parseOptions({ refit: v.optional(flag, false) }, { refit: given });
  const { dataset, recipe } = prepare(data, target, options);
  const folds = foldsOf(dataset, recipe);
  if (recipe.threshold === 'auto') requirePartition(folds, dataset.rowCount);
  const all = refit ? [wholeFold(dataset.rowCount), ...folds] : folds;
  const results = yield* planFolds({ dataset, recipe, folds: all, gives: 'predictions' });
  let model = refit ? (restoreModel(results.shift()?.saved) as PipelineModel) : undefined;
  let outcomes = results.map((result) => result.heldOut as HeldOut);
  if (model && (dataset.labels || isPartition(folds, dataset.rowCount))) {
    const calibrated = calibrate(model, dataset, poolFolds(outcomes, folds, dataset.rowCount), folds, recipe);
    [model, outcomes] = [calibrated.model, splitFolds(calibrated.heldOut, folds)];
  }
  const scored = scoreFolds(dataset, folds, outcomes, recipe);
  const warnings = model?.warnings ?? new Set(results.flatMap((result) => result.warnings ?? []));
  return { ...scored, model, warnings: [...scored.warnings, ...warnings] };
}

/** Scores each fold's answers. A fold's threshold, if it is to be chosen, comes from the other folds. */
export function scoreFolds(
  dataset: Dataset,
  folds: readonly Fold[],
  outcomes: readonly HeldOut[],
  { threshold }: Calibration,
): Omit<CrossValidation, 'model'> {
  const [truth, classes, names] = [truthOf(dataset), classesOf(dataset), scoresFor(dataset)];
  const heldOut = poolFolds(outcomes, folds, dataset.rowCount);
  const decided = folds.map(({ train }, k) =>
    classes.length
      ? decide(outcomes[k], thresholdOf(threshold, truth, heldOut, threshold === 'auto' ? train : undefined))
      : new Int32Array(0),
  );
  const foldScores = folds.map(({ test }, k) =>
    scoresOf(names, takeTruth(truth, test), outcomes[k], decided[k]),
  );
  const spread = (name: keyof Scores) =>
    meanAndError(Float64Array.from(foldScores, (each) => each[name] ?? 0));
  const fold = new Int32Array(dataset.rowCount).fill(-1);
  const codes = new Int32Array(classes.length && dataset.rowCount).fill(-1);
  for (const [k, { test }] of folds.entries()) {
    for (let i = 0; i < test.length; i++) fold[test[i]] = k;
    for (let i = 0; i < decided[k].length; i++) codes[test[i]] = decided[k][i];
  }
  return {
    scores: isPartition(folds, dataset.rowCount)
      ? scoresOf(names, truth, heldOut, codes)
      : scoresOf(
          names,
          takeTruth(truth, testedRows(folds)),
          joinColumns(outcomes),
          new Int32Array(concatenate(decided)),
        ),
    standardErrors: Object.fromEntries(names.map((name) => [name, spread(name).standardError])),
    foldScores,
    fold,
    predictions: classes.length ? Array.from(codes, (code) => classes[code] ?? Number.NaN) : heldOut[0],
    probabilities: classes.length ? new Table(heldOut, classes.map(String)) : undefined,
    positive: classes[truth.positive ?? -1],
    warnings: unseenClasses(truth.values, fold, classes),
  };
}

/** A class that lies wholly in one fold is never in the training rows when it is tested. */
function unseenClasses(codes: ArrayLike<number>, fold: Int32Array, classes: readonly Label[]): string[] {
  if (classes.length === 0) return [];
  const home = new Int32Array(classes.length);
  const spread = new Uint8Array(classes.length);
  for (let row = 0; row < codes.length; row++) home[codes[row]] = fold[row];
  for (let row = 0; row < codes.length; row++) spread[codes[row]] |= +(home[codes[row]] !== fold[row]);
  const unseen = classes.filter((_, code) => !spread[code] && home[code] >= 0);
  if (unseen.length === 0) return [];
  return [`These classes lie in one row or fold each, so they always count as misses: ${showAll(unseen)}.`];
}
