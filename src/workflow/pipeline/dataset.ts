import { completeTable, completeVector, requireRows } from '../../core/checks.ts';
import { type ColumnSpec, type Data, toColumns } from '../../core/columns.ts';
import { KernelkitError } from '../../core/errors.ts';
import type { Fold } from '../../core/folds.ts';
import { specOf } from '../../core/input.ts';
import { encodeLabels, type Label, requireTwoClasses } from '../../core/labels.ts';
import { parseOptions } from '../../core/options.ts';
import { gather, tableLike } from '../../core/table.ts';
import { type FoldSettings, groupCodes, splitIntoFolds } from '../folds.ts';
import { isMissing, oneHotOptions } from '../steps/one-hot.ts';
import { isModelStep, roleOf, type StepSpec, type Target } from '../steps.ts';
import { type Frame, findCategorical, splitFrame } from './frame.ts';

/** Training rows, converted once, with all that a fold of them needs. */
export interface Dataset extends Frame {
  columns: ColumnSpec;
  rowCount: number;
  target: Target | undefined;
  /** Each row's group or spatial block. */
  groups: Int32Array | undefined;
}

export function toDataset(
  data: Data,
  target: ArrayLike<Label> | undefined,
  steps: readonly StepSpec[],
  settings: FoldSettings,
): Dataset {
  const raw = toColumns(data);
  const rowCount = raw.columns[0]?.length ?? 0;
  requireRows({ rowCount });
  const { step, ...encoding } = steps.find((each) => each.step === 'one-hot') ?? {};
  const frame = splitFrame(raw, findCategorical(raw, step && parseOptions(oneHotOptions, encoding).columns));
  if (steps.some(isModelStep) && !steps.some((each) => each.step === 'impute')) completeTable(frame.numbers);
  return {
    ...frame,
    columns: specOf(raw),
    rowCount,
    target: toTarget(target, rowCount, steps[steps.length - 1]),
    groups: groupCodes(rowCount, settings),
  };
}

function toTarget(given: ArrayLike<Label> | undefined, rowCount: number, last: StepSpec): Target | undefined {
  const role = roleOf(last);
  if (role !== 'classifier' && role !== 'regressor') return undefined;
  if (!given) throw new KernelkitError('invalid-data', `The ${last.step} step needs a target. Give one.`);
  if (role === 'classifier') {
    const labels = encodeLabels(given, rowCount, 'target');
    requireTwoClasses(labels);
    return pick(labels.classes, labels.codes);
  }
  const target = completeVector(given, rowCount, 'target');
  if (target.some((value) => value !== target[0])) return target;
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

/** The labels of a classifier's data; nothing for a regression's. */
export function labelsOf({ target }: Dataset): Label[] | undefined {
  return Array.isArray(target) ? target : undefined;
}

export function foldsOf(dataset: Dataset, settings: Parameters<typeof splitIntoFolds>[1]): Fold[] {
  if (dataset.target) return splitIntoFolds(dataset.rowCount, settings, dataset.groups, labelsOf(dataset));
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
  const { numbers, text, target, groups } = dataset;
  const columns = numbers.columns.map((column, j) =>
    gather(column, rows, buffers?.[j].subarray(0, rows.length)),
  );
  return {
    columns: dataset.columns,
    rowCount: rows.length,
    numbers: tableLike(numbers, columns),
    text: new Map([...text].map(([name, cells]) => [name, pick(cells, rows)])),
    target: target && takeTarget(target, rows),
    groups: groups && Int32Array.from(gather(groups, rows)),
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

const IN_FOLD = 'In one fold of the cross-validation: ';

/** Runs a job on some of a fold's rows, and has any error name its row as the caller numbers it. */
export function onRows<Result>(rows: Int32Array, job: () => Result): Result {
  try {
    return job();
  } catch (error) {
    if (!(error instanceof KernelkitError)) throw error;
    if (error.row === undefined) {
      if (error.code !== 'insufficient-data') throw error;
      throw new KernelkitError(error.code, IN_FOLD + error.message.replace(IN_FOLD, ''), error);
    }
    const row = rows[error.row];
    const message = error.message.replace(/\b(row) \d+/i, `$1 ${row + 1}`);
    throw new KernelkitError(error.code, message, { row, column: error.column });
  }
}

/** A classifier's classes in sorted order; none for a regression. */
export function classesOf(dataset: Dataset): Label[] {
  const labels = labelsOf(dataset);
  return labels ? encodeLabels(labels, labels.length).classes : [];
}
