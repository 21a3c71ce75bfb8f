import { completeTable, completeVector, requireRows, toWeights } from '../../core/checks.ts';
import { type ColumnSpec, type Data, type RawColumns, toColumns } from '../../core/columns.ts';
import { KernelkitError } from '../../core/errors.ts';
import type { Fold } from '../../core/folds.ts';
import { schemaOf, specOf } from '../../core/input.ts';
import { encodeLabels, type Label, requireTwoClasses } from '../../core/labels.ts';
import { parseOptions } from '../../core/options.ts';
import { gather, tableLike } from '../../core/table.ts';
import { select } from '../../schema/select.ts';
import { type FoldSettings, layOutRows, splitIntoFolds } from '../folds.ts';
import { positiveOf } from '../scores.ts';
import type { Truth } from '../scoring.ts';
import { isMissing, oneHotOptions } from '../steps/one-hot.ts';
import { isModelStep, roleOf, type StepSpec, type Target } from '../steps.ts';
import { type Frame, findCategorical, splitFrame } from './frame.ts';

/** Training rows, converted once, with all that a fold of them needs. */
export interface Dataset extends Frame {
  columns: ColumnSpec;
  rowCount: number;
  target: Target | undefined;
  /** A classifier's classes in sorted order, the number of each row's, and that of the positive one. */
  labels: { classes: Label[]; codes: Int32Array; positive: number | undefined } | undefined;
  /** Each row's group, spatial block or stretch of time. */
  groups: Int32Array | undefined;
  weights: Float64Array | undefined;
  /** Folds that were given ready-made, or that follow time. */
  folds?: readonly Fold[];
}

export function toDataset(
  data: Data,
  target: ArrayLike<Label> | undefined,
  steps: readonly StepSpec[],
  settings: FoldSettings & { weights?: ArrayLike<number>; positive?: Label },
): Dataset {
  const raw = withSchema(data);
  const rowCount = raw.columns[0]?.length ?? 0;
  requireRows({ rowCount });
  const { step, ...encoding } = steps.find((each) => each.step === 'one-hot') ?? {};
  const frame = splitFrame(raw, findCategorical(raw, step && parseOptions(oneHotOptions, encoding).columns));
  if (steps.some(isModelStep) && !steps.some((each) => each.step === 'impute')) completeTable(frame.numbers);
  return {
    ...frame,
    columns: specOf(raw),
    rowCount,
    ...toTarget(target, rowCount, steps[steps.length - 1], settings.positive),
    ...layOutRows(rowCount, settings),
    weights: settings.weights && toWeights(settings.weights, rowCount),
  };
}

/** The columns with their schema. Text is read as a file's is, so that new rows can be read in the same way. */
function withSchema(data: Data): RawColumns {
  const raw = toColumns(data);
  const isText = (cells: ArrayLike<unknown>) =>
    Array.isArray(cells) && cells.some((cell) => typeof cell === 'string');
  if (raw.schema || !raw.columns.some(isText)) return { ...raw, schema: schemaOf(raw, data) };
  return toColumns(select(data, { columns: raw.names, text: true }).mixed);
}

function toTarget(given: ArrayLike<Label> | undefined, rowCount: number, last: StepSpec, positive?: Label) {
  const role = roleOf(last);
  if (role !== 'classifier' && role !== 'regressor') return { target: undefined, labels: undefined };
  if (!given) throw new KernelkitError('invalid-data', `The ${last.step} step needs a target. Give one.`);
  if (role === 'classifier') {
    const labels = encodeLabels(given, rowCount, 'target');
    const { classes, codes } = labels;
    requireTwoClasses(labels);
    return {
      target: pick(classes, codes),
      labels: { classes, codes, positive: positiveOf(labels, { positive }) },
    };
  }
  const target = completeVector(given, rowCount, 'target');
  if (target.some((value) => value !== target[0])) return { target, labels: undefined };
  throw new KernelkitError(
    'insufficient-data',
    `The target is ${target[0]} in every row: nothing to predict.`,
  );
}

/** Whether any cell of the data is missing. */
export function hasGaps(data: Data): boolean {
  return toColumns(data).columns.some((cells) =>
    cells instanceof Float64Array ? cells.includes(Number.NaN) : Array.prototype.some.call(cells, isMissing),
  );
}

/** What predictions of these rows are scored against. */
export function truthOf({ target, labels, weights }: Dataset): Truth {
  return { values: labels?.codes ?? (target as Float64Array), weights, positive: labels?.positive };
}

export function foldsOf(dataset: Dataset, settings: Parameters<typeof splitIntoFolds>[1]): readonly Fold[] {
  const { target, folds, rowCount, groups, labels } = dataset;
  if (target) return folds ?? splitIntoFolds(rowCount, settings, groups, labels?.codes);
  throw new KernelkitError(
    'invalid-option',
    'Option steps must end in a classifier or a regression to be scored.',
  );
}

/**
 * Some of the rows. It also takes a dataset that came from another thread, whose table lost its class. Their
 * numbers are written over `buffers`, if those are given: fresh memory costs more than the copy.
 */
export function takeRows(dataset: Dataset, rows: Int32Array, buffers?: Float64Array[]): Dataset {
  const { numbers, text, target, labels, groups, weights } = dataset;
  const columns = numbers.columns.map((column, j) =>
    gather(column, rows, buffers?.[j].subarray(0, rows.length)),
  );
  return {
    columns: dataset.columns,
    rowCount: rows.length,
    numbers: tableLike(numbers, columns),
    text: new Map([...text].map(([name, cells]) => [name, pick(cells, rows)])),
    target: target && takeTarget(target, rows),
    labels: labels && { ...labels, codes: rows.map((row) => labels.codes[row]) },
    groups: groups && rows.map((row) => groups[row]),
    weights: weights && gather(weights, rows),
  };
}

export function takeTarget(target: Target, rows: Int32Array): Target {
  return Array.isArray(target) ? pick(target, rows) : gather(target, rows);
}

function pick<Cell>(cells: ArrayLike<Cell>, rows: Int32Array): Cell[] {
  const picked = new Array<Cell>(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = cells[rows[i]];
  return picked;
}

/** A classifier's classes in sorted order; none for a regression. */
export function classesOf({ labels }: Dataset): Label[] {
  return labels?.classes ?? [];
}
