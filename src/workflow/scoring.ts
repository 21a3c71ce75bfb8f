import { toVector } from '../core/input.ts';
import { encodeLabels, type Label } from '../core/labels.ts';
import { Table } from '../core/table.ts';
import { mostProbable } from '../numeric/class-scores.ts';
import { deviationOf, meanOf, momentsOf } from '../numeric/moments.ts';
import { type PipelineModel, restoreTarget } from './pipeline/model.ts';
import { accuracy, auroc, balancedAccuracy, logLoss, meanAbsoluteError, rmse, rSquared } from './scores.ts';
import type { Stage } from './steps/stage.ts';
import type { Target } from './steps.ts';
import type { HeldOut } from './validated.ts';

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

/** A pipeline's answers for rows that have passed its transforms. A class that it never saw gets probability 0. */
export function outcomeOf(pipeline: PipelineModel, rows: Table, classes: readonly Label[]): HeldOut {
  const model = pipeline.model as Required<Stage>;
  if (classes.length === 0)
    return [restoreTarget(model.predict(rows), pipeline.targetTransform) as Float64Array];
  const { columns } = model.predictProba(rows);
  return classes.map((label) => columns[model.classes.indexOf(label)] ?? new Float64Array(rows.rowCount));
}

/** If the training rows hold just one class, that class is all that any classifier could answer. */
export function oneClassOutcome(
  train: Target,
  rowCount: number,
  classes: readonly Label[],
): HeldOut | undefined {
  if (!Array.isArray(train) || train.some((label) => label !== train[0])) return undefined;
  return classes.map((label) => new Float64Array(rowCount).fill(label === train[0] ? 1 : 0));
}

export function predictionsOf(heldOut: HeldOut, classes: readonly Label[]): Target {
  return classes.length ? mostProbable(heldOut, classes) : heldOut[0];
}

export function scoreOf(
  name: ScoreName,
  actual: Target,
  heldOut: HeldOut,
  classes: readonly Label[],
): number {
  if (name !== 'auroc' && name !== 'logLoss') {
    const score = { accuracy, balancedAccuracy, rmse, meanAbsoluteError, rSquared }[name];
    return score(actual as Float64Array, predictionsOf(heldOut, classes) as Float64Array);
  }
  if (name === 'auroc' && actual.every((label) => label === actual[0])) return Number.NaN;
  return { auroc, logLoss }[name](actual, new Table(heldOut, classes.map(String)));
}

/** The mean of the scores that are defined, and its standard error if they were independent. */
export function meanAndError(scores: Float64Array): { score: number; standardError: number } {
  const moments = momentsOf(scores);
  const standardError = moments.count > 1 ? deviationOf(moments) / Math.sqrt(moments.count) : Number.NaN;
  return { score: moments.count ? meanOf(moments) : Number.NaN, standardError };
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
