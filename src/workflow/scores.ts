import * as v from 'valibot';
import {
  completeTable,
  completeVector,
  requireComplete,
  requireLength,
  requireRows,
} from '../core/checks.ts';
import type { Column, Data } from '../core/columns.ts';
import { cellError, KernelkitError, show, showAll } from '../core/errors.ts';
import { toTable, toVector } from '../core/input.ts';
import { type EncodedLabels, encodeLabels, type Label, requireTwoClasses } from '../core/labels.ts';
import { optionError, parseOptions } from '../core/options.ts';
import { Table } from '../core/table.ts';
import { meanOf, momentsOf } from '../numeric/moments.ts';
import { addScaled, sumOf } from '../numeric/vectors.ts';
import {
  accuracyOf,
  logLossOf,
  overClasses,
  precisionOf,
  type Ranking,
  rank,
  rarerOf,
  recallOf,
  type Tally,
  tally,
} from './class-metrics.ts';

type Labels = ArrayLike<Label>;

export interface PositiveOptions {
  /** The class to score. Default: of two classes the rarer, and of more the mean over them all. */
  positive?: Label;
}

export const positiveOption = { positive: v.optional(v.union([v.string(), v.number(), v.boolean()])) };

/** A probability that was summed in single precision may pass 1 by a few times 2⁻²³. */
const ROUNDING = 1e-6;

/** The share of rows whose predicted label is the actual one. */
export function accuracy(actual: Labels, predicted: Labels): number {
  return accuracyOf(tallyLabels(encode(actual), predicted));
}

/** The mean, over the actual classes, of the share of each that is predicted rightly. */
export function balancedAccuracy(actual: Labels, predicted: Labels): number {
  const sums = tallyLabels(encode(actual), predicted);
  return overClasses(sums.actual, (code) => recallOf(sums, code));
}

/** The share of the rows predicted as a class that belong to it; 0 if there are none. */
export function precision(actual: Labels, predicted: Labels, options?: PositiveOptions): number {
  const labels = encode(actual);
  const sums = tallyLabels(labels, predicted);
  return overClasses(labels.counts, (code) => precisionOf(sums, code), positiveOf(labels, options));
}

/** The share of a class's rows that are predicted as it. */
export function recall(actual: Labels, predicted: Labels, options?: PositiveOptions): number {
  const labels = encode(actual);
  const sums = tallyLabels(labels, predicted);
  return overClasses(labels.counts, (code) => recallOf(sums, code), positiveOf(labels, options));
}

/**
 * The area under the ROC curve, with ties counted as half. `scores` is what `predictProba` gives, or for
 * two classes one number a row that is higher for the later class in sorted order. With more classes it
 * is the mean of each against the rest.
 */
export function auroc(actual: Labels, scores: Data): number {
  return rankingScore('auroc', actual, scores);
}

/**
 * The area under the precision-recall curve, in steps. `scores` is as for {@link auroc}; one number a row is
 * taken to be higher for `positive`, which is then the later class by default.
 */
export function averagePrecision(actual: Labels, scores: Data, options?: PositiveOptions): number {
  return rankingScore('averagePrecision', actual, scores, options);
}

/**
 * The mean of −ln(the probability given to the actual class), from what `predictProba` gives, or for two classes
 * from the probability of the later one in sorted order. Probabilities are floored at 2⁻⁵².
 */
export function logLoss(actual: Labels, probabilities: Data): number {
  const labels = encode(actual);
  const table = toTable(probabilities);
  for (const [j, column] of table.columns.entries()) {
    const row = column.findIndex((value) => value < 0 || value > 1 + ROUNDING);
    if (row >= 0)
      throw cellError(
        'out-of-range',
        row,
        table.names[j],
        `is ${column[row]}, but a probability lies from 0 to 1.`,
      );
  }
  const both = isBinary(labels, table)
    ? new Table([table.columns[0].map((p) => 1 - p), ...table.columns])
    : table;
  return logLossOf(labels.codes, classColumns(labels, both));
}

/** The root of the mean squared error, in the target's units. */
export function rmse(actual: Column, predicted: Column): number {
  const moments = momentsOf(errorsOf(actual, predicted));
  return Math.hypot(meanOf(moments), moments.rootSquares / Math.sqrt(moments.count));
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
  const [inFirst, inSecond] = [a, b].map(({ counts }) => sumOf(Array.from(counts, pairs)));
  if (together === inFirst && together === inSecond) return 1;
  const expected = (inFirst * inSecond) / pairs(first.length);
  return (together - expected) / ((inFirst + inSecond) / 2 - expected);
}

const pairs = (count: number) => (count * (count - 1)) / 2;

function encode(actual: Labels): EncodedLabels {
  requireRows({ rowCount: actual.length });
  return encodeLabels(actual, actual.length, 'actual');
}

function tallyLabels({ classes, codes }: EncodedLabels, predicted: Labels): Tally {
  requireLength(predicted, codes.length, 'predicted');
  if (
    !classes.some((label) => typeof label === typeof predicted[0]) &&
    classes.map(String).includes(String(predicted[0]))
  ) {
    const message = `The actual labels are ${showAll(classes)}, but one is predicted as ${show(predicted[0])}. Give both the same type.`;
    throw new KernelkitError('invalid-data', message);
  }
  const indices = new Map(classes.map((label, code) => [label, code]));
  return tally(
    codes,
    codes.map((_, row) => indices.get(predicted[row]) ?? -1),
    classes.length,
  );
}

/** The number of the class that precision and recall refer to, if they are not means over the classes. */
export function positiveOf(
  { classes, counts }: EncodedLabels,
  options?: PositiveOptions,
): number | undefined {
  const { positive } = parseOptions(positiveOption, options);
  if (positive === undefined) return rarerOf(counts);
  const code = classes.map(String).indexOf(String(positive));
  if (code >= 0) return code;
  throw optionError('positive', `one of the classes ${showAll(classes)}`, positive);
}

const isBinary = ({ classes }: EncodedLabels, { columns }: Table) =>
  classes.length === 2 && columns.length === 1;

function rankingScore(name: keyof Ranking, actual: Labels, scores: Data, options?: PositiveOptions): number {
  const labels = encode(actual);
  requireTwoClasses(labels);
  const table = toTable(scores);
  const positive = positiveOf(labels, options);
  if (isBinary(labels, table)) {
    requireLength(completeTable(table).columns[0], actual.length, 'scores');
    return rank(labels.codes, options?.positive === undefined ? 1 : (positive as number), table.columns[0])[
      name
    ];
  }
  const columns = classColumns(labels, table);
  return overClasses(labels.counts, (code) => rank(labels.codes, code, columns[code])[name], positive);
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

function errorsOf(actual: Column, predicted: Column): Float64Array {
  const truth = toVector(actual, 'actual');
  requireRows({ rowCount: truth.length });
  requireComplete(truth, 'actual');
  return addScaled(completeVector(predicted, truth.length, 'predicted').slice(), -1, truth);
}
