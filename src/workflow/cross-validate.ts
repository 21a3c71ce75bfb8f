import * as v from 'valibot';
import type { Data } from '../core/columns.ts';
import { showAll } from '../core/errors.ts';
import type { Fold } from '../core/folds.ts';
import { encodeLabels, type Label } from '../core/labels.ts';
import { flag, parseOptions } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { sequence } from '../core/random.ts';
import { Table } from '../core/table.ts';
import { classesOf, foldsOf, takeTarget } from './pipeline/dataset.ts';
import { planFolds } from './pipeline/held-out.ts';
import type { PipelineModel } from './pipeline/model.ts';
import { type PipelineOptions, prepare, scoresFor } from './pipeline/recipe.ts';
import { restoreModel } from './save.ts';
import { meanAndError, predictionsOf, type Scores, scoreOf } from './scoring.ts';
import type { Target } from './steps.ts';
import type { HeldOut } from './validated.ts';

export interface CrossValidationOptions extends PipelineOptions {
  /** Whether to fit the pipeline on every row too, as `model`. Default false. */
  refit?: boolean;
}

export interface CrossValidation {
  /** The scores of all the held-out predictions taken together, so a small class counts in full. */
  scores: Scores;
  /** The standard deviation of each score between folds, over the root of their number. */
  standardErrors: Scores;
  foldScores: Scores[];
  /** The fold, from 0, that held each row out. */
  fold: Int32Array;
  /** Each row's prediction by the pipeline that was fitted without its fold. */
  predictions: Float64Array | Label[];
  /** Likewise a classifier's probabilities, a column for each class. */
  probabilities: Table | undefined;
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
  const classes = classesOf(dataset);
  // The fit on every row is one more piece, so that it keeps a thread busy beside the folds.
  const whole = refit ? [{ train: sequence(dataset.rowCount), test: sequence(0) }] : [];
  const results = yield* planFolds({ dataset, recipe, folds: [...whole, ...folds], gives: 'predictions' });
  const model = refit ? (restoreModel(results.shift()?.saved) as PipelineModel) : undefined;

  const actual = dataset.target as Target;
  const names = scoresFor(dataset);
  const score = (truth: Target, outcome: HeldOut): Scores =>
    Object.fromEntries(names.map((name) => [name, scoreOf(name, truth, outcome, classes)]));
  const outcomes = results.map((result) => result.heldOut as HeldOut);
  const foldScores = folds.map(({ test }, k) => score(takeTarget(actual, test), outcomes[k]));
  const spread = (name: keyof Scores) =>
    meanAndError(Float64Array.from(foldScores, (each) => each[name] ?? 0));
  const { fold, heldOut } = pool(outcomes, folds, actual.length);
  return {
    scores: score(actual, heldOut),
    standardErrors: Object.fromEntries(names.map((name) => [name, spread(name).standardError])),
    foldScores,
    fold,
    predictions: predictionsOf(heldOut, classes),
    probabilities: classes.length ? new Table(heldOut, classes.map(String)) : undefined,
    model,
    warnings: [
      ...unseenClasses(actual, fold, classes),
      ...(model?.warnings ?? new Set(results.flatMap(({ warnings }) => warnings ?? []))),
    ],
  };
}

/** Puts each fold's answers at their rows. */
function pool(outcomes: HeldOut[], folds: Fold[], rowCount: number) {
  const fold = new Int32Array(rowCount);
  const heldOut = outcomes[0].map(() => new Float64Array(rowCount));
  for (const [k, { test }] of folds.entries()) {
    for (let i = 0; i < test.length; i++) {
      fold[test[i]] = k;
      for (let c = 0; c < heldOut.length; c++) heldOut[c][test[i]] = outcomes[k][c][i];
    }
  }
  return { fold, heldOut };
}

/** A class that lies wholly in one fold is never in the training rows when it is tested. */
function unseenClasses(actual: Target, fold: Int32Array, classes: readonly Label[]): string[] {
  if (!Array.isArray(actual)) return [];
  const { codes } = encodeLabels(actual, actual.length);
  const home = new Int32Array(classes.length);
  const spread = new Uint8Array(classes.length);
  for (let row = 0; row < codes.length; row++) home[codes[row]] = fold[row];
  for (let row = 0; row < codes.length; row++) spread[codes[row]] |= +(home[codes[row]] !== fold[row]);
  const unseen = classes.filter((_, code) => !spread[code]);
  if (unseen.length === 0) return [];
  return [`These classes lie in one row or fold each, so they always count as misses: ${showAll(unseen)}.`];
}
