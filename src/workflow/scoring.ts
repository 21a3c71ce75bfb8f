import { toVector } from '../core/input.ts';
import { encodeLabels, type Label } from '../core/labels.ts';
import { Table } from '../core/table.ts';
import { mostProbable } from '../numeric/class-scores.ts';
import { meanOf, momentsOf } from '../numeric/moments.ts';
import { type Predictions, restoreTarget } from './pipeline/model.ts';
import { accuracy, auroc, balancedAccuracy, logLoss, meanAbsoluteError, rmse, rSquared } from './scores.ts';
import type { Stage } from './steps/stage.ts';
import type { Target } from './steps.ts';

export const CLASS_SCORES = ['accuracy', 'balancedAccuracy', 'auroc', 'logLoss'] as const;
export const REGRESSION_SCORES = ['rmse', 'meanAbsoluteError', 'rSquared'] as const;

export type ScoreName = (typeof CLASS_SCORES)[number] | (typeof REGRESSION_SCORES)[number];

/** The scores that suit a task, by name. One that the rows do not define, as AUROC for one class, is `NaN`. */
export type Scores = Partial<Record<ScoreName, number>>;

/** Each score's name in a table or a figure. */
export const SCORE_LABELS: Readonly<Record<ScoreName, string>> = {
  accuracy: 'accuracy',
  balancedAccuracy: 'balanced accuracy',
  auroc: 'AUROC',
  logLoss: 'log loss',
  rmse: 'RMSE',
  meanAbsoluteError: 'MAE',
  rSquared: 'R²',
};

export const isLoss = (name: ScoreName) => ['logLoss', 'rmse', 'meanAbsoluteError'].includes(name);

export const needsProbabilities = (name: ScoreName) => name === 'auroc' || name === 'logLoss';

/** What a model said of some rows that it was not fitted on. */
export interface Outcome {
  predictions: Predictions;
  /** A column for each class of the whole data, if probabilities were asked for. */
  probabilities: Float64Array[];
}

/** Applies a model. Any of `classes` that it never saw gets probability 0. */
export function outcomeOf(model: Stage, table: Table, classes: readonly Label[], target?: Stage): Outcome {
  const known = classes.length ? model.predictProba?.(table) : undefined;
  return {
    predictions: known
      ? mostProbable(known.columns, model.classes ?? [])
      : restoreTarget(model.predict?.(table) as Predictions, target),
    probabilities: classes.map(
      (label) => known?.columns[model.classes?.indexOf(label) ?? -1] ?? new Float64Array(table.rowCount),
    ),
  };
}

/** If the training rows hold just one class, that class is all that any classifier could answer. */
export function foregoneOutcome(
  train: Target,
  rowCount: number,
  classes: readonly Label[],
): Outcome | undefined {
  if (!Array.isArray(train) || train.some((label) => label !== train[0])) return undefined;
  return {
    predictions: new Array(rowCount).fill(train[0]),
    probabilities: classes.map((label) => new Float64Array(rowCount).fill(label === train[0] ? 1 : 0)),
  };
}

export function scoreOf(
  name: ScoreName,
  actual: Target,
  outcome: Outcome,
  classes: readonly Label[],
): number {
  if (!needsProbabilities(name)) {
    const score = { accuracy, balancedAccuracy, rmse, meanAbsoluteError, rSquared }[name];
    return score(actual as Float64Array, outcome.predictions as Float64Array);
  }
  if (name === 'auroc' && actual.every((label) => label === actual[0])) return Number.NaN;
  return { auroc, logLoss }[name](actual, new Table(outcome.probabilities, classes.map(String)));
}

/** The scores of the best answer that ignores the columns: the classes' shares, or the mean. */
export function constantScores(target: ArrayLike<Label>, isClassifier: boolean): Scores {
  if (!isClassifier) {
    const actual = toVector(target, 'target');
    const mean = new Float64Array(actual.length).fill(meanOf(momentsOf(actual)));
    return { rmse: rmse(actual, mean), meanAbsoluteError: meanAbsoluteError(actual, mean), rSquared: 0 };
  }
  const shares = Array.from(encodeLabels(target, target.length).counts, (count) => count / target.length);
  return {
    accuracy: shares.reduce((most, share) => Math.max(most, share)),
    balancedAccuracy: 1 / shares.length,
    auroc: 0.5,
    logLoss: shares.reduce((loss, share) => loss - share * Math.log(share), 0),
  };
}
