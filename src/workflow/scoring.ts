// The scores of held-out predictions, by name.
import { gather } from '../core/table.ts';
import { deviationOf, meanOf, momentsOf } from '../numeric/moments.ts';
import { dot, sumOf } from '../numeric/vectors.ts';
import {
  accuracyOf,
  logLossOf,
  overClasses,
  precisionOf,
  type Ranking,
  rank,
  recallOf,
  tally,
} from './class-metrics.ts';
import { decide } from './pipeline/threshold.ts';
import { meanAbsoluteError, rmse, rSquared } from './scores.ts';
import type { HeldOut } from './validated.ts';

export const CLASS_SCORES = [
  'accuracy',
  'balancedAccuracy',
  'auroc',
  'logLoss',
  'precision',
  'recall',
  'averagePrecision',
] as const;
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
  precision: 'precision',
  recall: 'recall',
  averagePrecision: 'average precision',
  rmse: 'RMSE',
  meanAbsoluteError: 'MAE',
  rSquared: 'R²',
};

export const isLoss = (name: ScoreName) => ['logLoss', 'rmse', 'meanAbsoluteError'].includes(name);

/** What predictions are judged against. */
export interface Truth {
  /** A regression's target, or the number of each row's class. */
  values: Float64Array | Int32Array;
  weights: Float64Array | undefined;
  /** Of two classes, the one that precision, recall and a threshold refer to. */
  positive: number | undefined;
}

export function takeTruth({ values, weights, positive }: Truth, rows: Int32Array): Truth {
  return {
    values: values instanceof Int32Array ? rows.map((row) => values[row]) : gather(values, rows),
    weights: weights && gather(weights, rows),
    positive,
  };
}

/** Some scores of predictions. `decided` numbers the predicted classes, if they are not the most probable. */
export function scoresOf(
  names: readonly ScoreName[],
  truth: Truth,
  heldOut: HeldOut,
  decided?: Int32Array,
): Scores {
  const { values, weights } = truth;
  const scorers: Partial<Record<ScoreName, () => number>> =
    values instanceof Int32Array
      ? classScorers(values, truth, heldOut, decided)
      : regressionScorers(values, heldOut[0], weights);
  return Object.fromEntries(names.map((name) => [name, scorers[name]?.()]));
}

function classScorers(
  codes: Int32Array,
  { weights, positive }: Truth,
  heldOut: HeldOut,
  decided = decide(heldOut),
) {
  const sums = tally(codes, decided, heldOut.length, weights);
  const rankings: Ranking[] = [];
  const ranked = (code: number) => (rankings[code] ??= rank(codes, code, heldOut[code], weights));
  const mean = (score: (code: number) => number) => () => overClasses(sums.actual, score, positive);
  return {
    accuracy: () => accuracyOf(sums),
    balancedAccuracy: () => overClasses(sums.actual, (code) => recallOf(sums, code)),
    auroc: mean((code) => ranked(code).auroc),
    logLoss: () => logLossOf(codes, heldOut, weights),
    precision: mean((code) => precisionOf(sums, code)),
    recall: mean((code) => recallOf(sums, code)),
    averagePrecision: mean((code) => ranked(code).averagePrecision),
  };
}

function regressionScorers(y: Float64Array, predicted: Float64Array, weights?: Float64Array) {
  if (!weights) {
    return {
      rmse: () => rmse(y, predicted),
      meanAbsoluteError: () => meanAbsoluteError(y, predicted),
      rSquared: () => rSquared(y, predicted),
    };
  }
  const total = sumOf(weights);
  const zeros = new Float64Array(y.length);
  // A weighted score is the plain one of errors that are multiplied by a power of their relative weights.
  const errors = (guesses: Float64Array, power: number) =>
    y.map((value, row) => (value - guesses[row]) * ((weights[row] * y.length) / total) ** power);
  const errorOf = (guesses: Float64Array) => rmse(errors(guesses, 0.5), zeros);
  const means = new Float64Array(y.length).fill(dot(y, weights) / total);
  return {
    rmse: () => errorOf(predicted),
    meanAbsoluteError: () => meanAbsoluteError(errors(predicted, 1), zeros),
    rSquared: () => 1 - (errorOf(predicted) / (errorOf(means) || Number.NaN)) ** 2,
  };
}

/** The mean of the scores that are defined, and its standard error if they were independent. */
export function meanAndError(scores: Float64Array): { score: number; standardError: number } {
  const moments = momentsOf(scores);
  const standardError = moments.count > 1 ? deviationOf(moments) / Math.sqrt(moments.count) : Number.NaN;
  return { score: moments.count ? meanOf(moments) : Number.NaN, standardError };
}
