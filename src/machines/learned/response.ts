// Numbers and classes in one form, with the loss of each, for the methods that learn either.
import { completeVector } from '../../core/checks.ts';
import type { Column } from '../../core/columns.ts';
import { KernelkitError } from '../../core/errors.ts';
import { encodeLabels, type Label, requireTwoClasses } from '../../core/labels.ts';
import { gather } from '../../core/table.ts';
import { toProbabilities } from '../../numeric/class-scores.ts';
import { deviationOf, meanOf, momentsOf } from '../../numeric/moments.ts';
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
export function lossOf({ columns, weights, isClasses }: Response, scores: Scores, slopes?: Scores): number {
  const count = columns.length;
  const shares = new Float64Array(count);
  let loss = 0;
  for (let row = 0; row < weights.length; row++) {
    const logTotal = isClasses ? softmaxAt(scores, row, shares) : 0;
    let own = logTotal;
    for (let k = 0; k < count; k++) {
      const score = scores[k][row];
      const error = (isClasses ? shares[k] : score) - columns[k][row];
      own += isClasses ? -columns[k][row] * score : (error * error) / 2;
      if (slopes) slopes[k][row] = weights[row] * error;
    }
    loss += weights[row] * own;
  }
  return loss;
}

/** Writes a row's probabilities, and gives the logarithm of the sum that they were divided by. */
function softmaxAt(scores: Scores, row: number, shares: Float64Array): number {
  const count = shares.length;
  let top = count > 1 ? -Infinity : 0;
  for (let k = 0; k < count; k++) if (scores[k][row] > top) top = scores[k][row];
  let total = count > 1 ? 0 : top === 0 ? 1 : Math.exp(-top);
  for (let k = 0; k < count; k++) {
    shares[k] = scores[k][row] === top ? 1 : Math.exp(scores[k][row] - top);
    total += shares[k];
  }
  for (let k = 0; k < count; k++) shares[k] /= total;
  return top + Math.log(total);
}
