// Numbers and classes in one form, with the loss of each, for the methods that learn either.
import { completeVector } from '../../core/checks.ts';
import type { Column } from '../../core/columns.ts';
import { KernelkitError } from '../../core/errors.ts';
import { encodeLabels, type Label, requireTwoClasses } from '../../core/labels.ts';
import { gather } from '../../core/table.ts';
import { toProbabilities } from '../../numeric/class-scores.ts';
import { deviationOf, meanOf, momentsOf } from '../../numeric/moments.ts';
import { copyRows } from '../../numeric/products.ts';
import { softmaxRows } from '../../numeric/simd/generated/softmax.ts';
import { f64s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { dot, relativeWeights, sumOf } from '../../numeric/vectors.ts';

export interface Response {
  /** The standardized target; an indicator of each class; or, for two classes, of the second alone. */
  columns: Float64Array[];
  /** A weight for each row, with mean 1. */
  weights: Float64Array;
  isClasses: boolean;
}

/** A column for each of a response's: predictions, or logits. A single logit is the log odds of the second class. */
export type Scores = Float64Array[];

/** A target as a response. A number is `centre` + `unit` × its column's value. */
export function toResponse(
  target: Column | ArrayLike<Label>,
  rowCount: number,
  isClasses: boolean,
  given?: ArrayLike<number>,
) {
  const weights = given ? relativeWeights(given, rowCount) : new Float64Array(rowCount).fill(1);
  if (isClasses) {
    const labels = encodeLabels(target as ArrayLike<Label>, rowCount, 'target');
    requireTwoClasses(labels);
    const { classes, codes } = labels;
    requireRoom(classes.length, rowCount);
    const indicators = classes.map((_, k) => weights.map((_, row) => +(codes[row] === k)));
    const columns = classes.length === 2 ? indicators.slice(1) : indicators;
    return { response: { columns, weights, isClasses }, classes, codes, centre: 0, unit: 1 };
  }
  const values = completeVector(target as Column, rowCount, 'target');
  const moments = momentsOf(values);
  const [centre, unit] = [meanOf(moments), deviationOf(moments) || 1];
  // A search magnifies rounding error. In single precision it sees the same bits whatever the units were.
  const columns = [values.map((value) => Math.fround((value - centre) / unit))];
  return { response: { columns, weights, isClasses }, centre, unit };
}

/** A fit keeps a dozen arrays of a score for each row and class, and its time grows with their size too. */
const MOST_CLASSES = 300;
const MOST_SCORES = 2e7;

function requireRoom(classCount: number, rowCount: number): void {
  if (classCount <= MOST_CLASSES && classCount * rowCount <= MOST_SCORES) return;
  throw new KernelkitError(
    'limit-exceeded',
    `The target has ${classCount} classes in ${rowCount} rows, and the limits here are ${MOST_CLASSES} classes and ${MOST_SCORES} classes × rows. Merge rare classes, or use the method "projected-bayes".`,
  );
}

/** A column of probabilities for each class. */
export function probabilitiesOf(logits: Scores): Float64Array[] {
  return toProbabilities(logits.length > 1 ? logits : [new Float64Array(logits[0].length), logits[0]], 2);
}

export function takeScores(scores: Scores, rows: Int32Array): Scores {
  return scores.map((column) => gather(column, rows));
}

export function takeResponse({ columns, weights, isClasses }: Response, rows: Int32Array): Response {
  return { columns: takeScores(columns, rows), weights: gather(weights, rows), isClasses };
}

/** The weighted mean of each column. */
export function meansOf({ columns, weights }: Response): Float64Array {
  const total = sumOf(weights);
  return Float64Array.from(columns, (column) => dot(column, weights) / (total || 1));
}

/** The best scores that are the same for every row. Each class counts half a row more, so that none is impossible. */
export function constantScores(response: Response): Float64Array {
  const means = meansOf(response);
  if (!response.isClasses) return means;
  const extra = 0.5 / response.weights.length;
  return means.map((share) => Math.log((share + extra) / (means.length > 1 ? 1 : 1 - share + extra)));
}

/** The weighted sum of half the squared errors, or of the log losses. `slopes` gets its derivative by each score. */
export function lossOf(response: Response, scores: Scores, slopes?: Scores): number {
  return response.isClasses ? logLossOf(response, scores, slopes) : squaredLossOf(response, scores, slopes);
}

function squaredLossOf({ columns, weights }: Response, scores: Scores, slopes?: Scores): number {
  let loss = 0;
  for (const [k, target] of columns.entries()) {
    const [score, slope] = [scores[k], slopes?.[k]];
    for (let row = 0; row < weights.length; row++) {
      const error = score[row] - target[row];
      loss += (weights[row] * error * error) / 2;
      if (slope) slope[row] = weights[row] * error;
    }
  }
  return loss;
}

/** Rows whose probabilities are computed at a time: an odd number of cache lines. */
const SOFTMAX_ROWS = 264;

function logLossOf({ columns, weights }: Response, scores: Scores, slopes?: Scores): number {
  // A single logit stands against a logit of 0.
  const count = Math.max(2, columns.length);
  const layout = { block: f64s(count * SOFTMAX_ROWS), tops: f64s(SOFTMAX_ROWS), totals: f64s(SOFTMAX_ROWS) };
  return withWorkspace(layout, ({ block, tops, totals }) => {
    let loss = 0;
    for (let first = 0; first < weights.length; first += SOFTMAX_ROWS) {
      const rows = copyRows(block, SOFTMAX_ROWS, scores, first);
      softmaxRows(block.fill(0, columns.length * SOFTMAX_ROWS), SOFTMAX_ROWS, count, rows, tops, totals);
      for (let i = 0; i < rows; i++) loss += weights[first + i] * (tops[i] + Math.log(totals[i]));
      for (let k = 0; k < columns.length; k++) {
        const [label, score, slope] = [columns[k], scores[k], slopes?.[k]];
        for (let row = first, at = k * SOFTMAX_ROWS; row < first + rows; row++, at++) {
          loss -= weights[row] * label[row] * score[row];
          if (slope) slope[row] = weights[row] * (block[at] - label[row]);
        }
      }
    }
    return loss;
  });
}
