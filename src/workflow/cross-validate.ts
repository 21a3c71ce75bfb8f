import * as v from 'valibot';
import type { Data } from '../core/columns.ts';
import { showAll } from '../core/errors.ts';
import type { Fold } from '../core/folds.ts';
import { encodeLabels, type Label } from '../core/labels.ts';
import { flag, parseOptions } from '../core/options.ts';
import { inPieces, type Plan, runPlan, type Task } from '../core/plan.ts';
import { sequence } from '../core/random.ts';
import { Table } from '../core/table.ts';
import { classesOf, type Dataset, foldsOf, onRows, takeRows, takeTarget } from './pipeline/dataset.ts';
import { advance, type Frame } from './pipeline/frame.ts';
import type { PipelineModel } from './pipeline/model.ts';
import { type PipelineOptions, prepare, type Recipe, scoresFor } from './pipeline/recipe.ts';
import { meanAndError } from './pipeline/search.ts';
import { planRecipe } from './pipeline.ts';
import { restoreModel } from './save.ts';
import { foregoneOutcome, type Outcome, outcomeOf, type Scores, scoreOf } from './scoring.ts';
import type { Stage } from './steps/stage.ts';
import { areSlow, type Target, withoutRepeats } from './steps.ts';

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
  const results = yield* inPieces(foldTask, { dataset, recipe, classes }, [...whole, ...folds]);
  const model = refit ? (restoreModel(results.shift()?.saved) as PipelineModel) : undefined;

  const actual = dataset.target as Target;
  const names = scoresFor(dataset);
  const score = (truth: Target, outcome: Outcome): Scores =>
    Object.fromEntries(names.map((name) => [name, scoreOf(name, truth, outcome, classes)]));
  const foldScores = folds.map(({ test }, k) => score(takeTarget(actual, test), results[k]));
  const spread = (name: keyof Scores) =>
    meanAndError(Float64Array.from(foldScores, (each) => each[name] ?? 0));
  const pooled = poolOutcomes(results, folds, actual);
  return {
    scores: score(actual, pooled),
    standardErrors: Object.fromEntries(names.map((name) => [name, spread(name).standardError])),
    foldScores,
    ...pooled,
    probabilities: classes.length ? new Table(pooled.probabilities, classes.map(String)) : undefined,
    model,
    warnings: [
      ...unseenClasses(actual, pooled.fold, classes),
      ...(model?.warnings ?? new Set(results.flatMap(({ warnings }) => warnings))),
    ],
  };
}

interface FoldResult extends Outcome {
  warnings: readonly string[];
  /** The pipeline's state, from the piece that has no test rows. */
  saved?: object;
}

export const foldTask: Task<{ dataset: Dataset; recipe: Recipe; classes: Label[] }, Fold, FoldResult> = {
  name: 'cross-validation',
  isLong: ({ dataset, recipe }) => areSlow(recipe.steps, dataset),
  prepare({ dataset, recipe, classes }) {
    const room = dataset.numbers.columns.map(({ length }) => new Float64Array(length));
    const lean = recipe.axes.length > 0 ? recipe : { ...recipe, steps: withoutRepeats(recipe.steps) };
    return (fold) => {
      const train = takeRows(dataset, fold.train, room);
      if (fold.test.length === 0) {
        const whole = runPlan(planRecipe(train, recipe));
        const saved = { kind: whole.kind, ...whole.toState() };
        return { predictions: [], probabilities: [], warnings: whole.warnings, saved };
      }
      const foregone = foregoneOutcome(train.target as Target, fold.test.length, classes);
      if (foregone) return { ...foregone, warnings: [] };
      const { steps, model, targetTransform, warnings } = onRows(fold.train, () =>
        runPlan(planRecipe(train, lean)),
      );
      return onRows(fold.test, () => {
        const { numbers } = steps.slice(0, -1).reduce<Frame>(advance, takeRows(dataset, fold.test, room));
        return { ...outcomeOf(model as Stage, numbers, classes, targetTransform), warnings };
      });
    };
  },
};

/** Puts each fold's answers at their rows. */
function poolOutcomes(outcomes: Outcome[], folds: Fold[], actual: Target) {
  const fold = new Int32Array(actual.length);
  const predictions = actual.slice();
  const probabilities = outcomes[0].probabilities.map(() => new Float64Array(actual.length));
  for (const [k, { test }] of folds.entries()) {
    for (let i = 0; i < test.length; i++) {
      fold[test[i]] = k;
      predictions[test[i]] = outcomes[k].predictions[i];
      for (let c = 0; c < probabilities.length; c++)
        probabilities[c][test[i]] = outcomes[k].probabilities[c][i];
    }
  }
  return { fold, predictions, probabilities };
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
