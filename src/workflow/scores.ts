import { completeTable, requireComplete, requireLength, requireRows } from '../core/checks.ts';
import type { Column, Data } from '../core/columns.ts';
import { KernelkitError, show, showAll } from '../core/errors.ts';
import { toTable, toVector } from '../core/input.ts';
import { type EncodedLabels, encodeLabels, type Label, requireTwoClasses } from '../core/labels.ts';
import { Table } from '../core/table.ts';
import { momentsOf } from '../numeric/moments.ts';
import { argsort } from '../numeric/sort.ts';

type Labels = ArrayLike<Label>;

/** The share of rows whose predicted label is the actual one. */
export function accuracy(actual: Labels, predicted: Labels): number {
  return sum(countHits(actual, predicted).hits) / actual.length;
}

/** The mean, over the actual classes, of the share of each that is predicted rightly. */
export function balancedAccuracy(actual: Labels, predicted: Labels): number {
  const { hits, counts } = countHits(actual, predicted);
  return sum(hits.map((hit, k) => hit / counts[k])) / hits.length;
}

/**
 * The area under the ROC curve, with ties counted as half. `scores` is what `predictProba` gives, or for
 * two classes one number a row that is higher for the later class in sorted order. With more classes it
 * is the mean of each against the rest.
 */
export function auroc(actual: Labels, scores: Data): number {
  const labels = encode(actual);
  requireTwoClasses(labels);
  const table = toTable(scores);
  if (labels.classes.length === 2 && table.columns.length === 1) {
    requireLength(completeTable(table).columns[0], actual.length, 'scores');
    return areaFor(1, labels, table.columns[0]);
  }
  const columns = classColumns(labels, table);
  return sum(columns.map((column, k) => areaFor(k, labels, column))) / columns.length;
}

/**
 * The mean of −ln(the probability given to the actual class), from what `predictProba` gives, or for two classes
 * from the probability of the later one in sorted order. Probabilities are floored at 2⁻⁵², so one confident mistake does not make it infinite.
 */
export function logLoss(actual: Labels, probabilities: Data): number {
  const labels = encode(actual);
  const table = toTable(probabilities);
  const isBinary = labels.classes.length === 2 && table.columns.length === 1;
  const columns = classColumns(
    labels,
    isBinary ? new Table([table.columns[0].map((p) => 1 - p), ...table.columns]) : table,
  );
  let total = 0;
  for (let row = 0; row < actual.length; row++) {
    total -= Math.log(Math.max(columns[labels.codes[row]][row], Number.EPSILON));
  }
  return total / actual.length;
}

/** The root of the mean squared error, in the target's units. */
export function rmse(actual: Column, predicted: Column): number {
  const errors = errorsOf(actual, predicted);
  const { min, meanAboveMin, rootSquares, count } = momentsOf(errors);
  return Math.hypot(min + meanAboveMin, rootSquares / Math.sqrt(count));
}

/** The mean absolute error, in the target's units. */
export function meanAbsoluteError(actual: Column, predicted: Column): number {
  const errors = errorsOf(actual, predicted);
  let total = 0;
  for (let row = 0; row < errors.length; row++) total += Math.abs(errors[row]);
  return total / errors.length;
}

/** R²: 1 less the squared error over that of predicting the mean. `NaN` if `actual` is constant. */
export function rSquared(actual: Column, predicted: Column): number {
  const error = rmse(actual, predicted);
  const { rootSquares, count } = momentsOf(toVector(actual, 'actual'));
  return rootSquares > 0 ? 1 - count * (error / rootSquares) ** 2 : Number.NaN;
}

/**
 * How far two clusterings of the same rows agree: 1 if they are the same, about 0 by chance. Noise is
 * a cluster like any other. O(rows) memory, however many clusters there are.
 */
export function adjustedRandIndex(first: Labels, second: Labels): number {
  const a = encode(first);
  const b = encodeLabels(second, first.length);
  const cells = new Map<number, number>();
  let together = 0;
  for (let row = 0; row < first.length; row++) {
    const cell = a.codes[row] * b.classes.length + b.codes[row];
    const earlier = cells.get(cell) ?? 0;
    together += earlier;
    cells.set(cell, earlier + 1);
  }
  const [inFirst, inSecond] = [a, b].map(({ counts }) => sum(Array.from(counts, pairs)));
  if (together === inFirst && together === inSecond) return 1;
  const expected = (inFirst * inSecond) / pairs(first.length);
  return (together - expected) / ((inFirst + inSecond) / 2 - expected);
}

const pairs = (count: number) => (count * (count - 1)) / 2;

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

function encode(actual: Labels): EncodedLabels {
  requireRows({ rowCount: actual.length });
  return encodeLabels(actual, actual.length, 'actual');
}

function countHits(actual: Labels, predicted: Labels) {
  const { classes, codes, counts } = encode(actual);
  requireLength(predicted, actual.length, 'predicted');
  const hits = classes.map(() => 0);
  for (let row = 0; row < codes.length; row++) if (predicted[row] === actual[row]) hits[codes[row]]++;
  return { hits, counts };
}

/** The column of each actual class: by name if the columns have names, otherwise in sorted order. */
function classColumns({ classes, codes }: EncodedLabels, table: Table): readonly Float64Array[] {
  requireLength(completeTable(table).columns[0] ?? [], codes.length, 'probabilities');
  if (table.named) return classes.map((label) => table.column(String(label)));
  if (table.columns.length === classes.length) return table.columns;
  throw new KernelkitError(
    'column-mismatch',
    `Got ${show(table.columns.length)} columns for the classes ${showAll(classes)}. Give one for each.`,
  );
}

/** The Mann-Whitney statistic of one class against the rest. */
function areaFor(positive: number, { codes, counts }: EncodedLabels, scores: Float64Array): number {
  const { values, order } = argsort(scores);
  // Looked up apart from the counting, so that the scattered reads overlap.
  for (let i = 0; i < order.length; i++) order[i] = +(codes[order[i]] === positive);
  let wins = 0;
  let negativesBelow = 0;
  for (let start = 0, end = 0; start < values.length; start = end) {
    let positives = 0;
    for (; end < values.length && values[end] === values[start]; end++) positives += order[end];
    const negatives = end - start - positives;
    wins += positives * (negativesBelow + negatives / 2);
    negativesBelow += negatives;
  }
  return wins / (counts[positive] * negativesBelow);
}

function errorsOf(actual: Column, predicted: Column): Float64Array {
  const truth = toVector(actual, 'actual');
  const guess = toVector(predicted, 'predicted');
  requireRows({ rowCount: truth.length });
  requireLength(guess, truth.length, 'predicted');
  requireComplete(truth, 'actual');
  requireComplete(guess, 'predicted');
  const errors = new Float64Array(truth.length);
  for (let row = 0; row < errors.length; row++) errors[row] = guess[row] - truth[row];
  return errors;
}
