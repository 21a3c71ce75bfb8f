import * as v from 'valibot';
import { completeTable, completeVector, requireLength, requireRows } from '../core/checks.ts';
import type { Column, Data } from '../core/columns.ts';
import { KernelkitError, show } from '../core/errors.ts';
import { type Fold, foldsFrom, groupFolds, randomFolds } from '../core/folds.ts';
import { toTable } from '../core/input.ts';
import { encodeLabels, type Label } from '../core/labels.ts';
import {
  described,
  flag,
  list,
  optionError,
  parseOptions,
  positive,
  type Settings,
  seed,
  whole,
} from '../core/options.ts';
import { momentsOf } from '../numeric/moments.ts';
import { argsort } from '../numeric/sort.ts';

/** How rows are split for cross-validation. */
export interface FoldOptions {
  /**
   * The number of folds, or the folds themselves, as zero-based rows to `train` on and to `test`. Default 5, or
   * one for each row or group if there are fewer.
   */
  folds?: number | readonly { train: ArrayLike<number>; test: ArrayLike<number> }[];
  /** Whether each class is spread evenly over the folds. Default true. */
  stratify?: boolean;
  /** A label for each row, such as its subject. Rows that share one are never split between folds. */
  groups?: ArrayLike<Label>;
  /** Where each row lies, a column for each axis. Rows in one square block are never split between folds. */
  coordinates?: Data;
  /** The side of a block, in the units of `coordinates`. Default: about eight blocks for each fold. */
  blockSize?: number;
  /** Each row's time, as a number or a date. Each fold then tests one stretch of time, and trains on one side of it. */
  time?: Column;
  /** Seeds the split. Default 0. */
  seed?: number;
}

/** As in scikit-learn. */
export const FOLDS = 5;

const readyFolds = described(
  v.pipe(v.array(v.object({ train: list, test: list })), v.minLength(1)),
  'an array of { train, test }',
);

export const foldOptions = {
  folds: v.optional(v.union([whole(2), readyFolds]), FOLDS),
  stratify: v.optional(flag, true),
  groups: v.optional(v.custom<ArrayLike<Label>>(() => true)),
  coordinates: v.optional(v.custom<Data>(() => true)),
  blockSize: v.optional(positive),
  time: v.optional(v.custom<Column>(() => true)),
  seed,
};

export type FoldSettings = Settings<typeof foldOptions>;

/** Enough that folds have about equal sizes, though blocks at the edge of a survey are part empty. */
export const BLOCKS_PER_FOLD = 8;
/** Each fold lists every row, in four bytes, so these take 1 GB. */
const MOST_FOLD_ROWS = 250_000_000;

/**
 * The folds that `crossValidate` uses, for a model from elsewhere. Give `labels` to stratify by them.
 *
 * @example for (const { train, test } of makeFolds(table.rowCount, { groups: subject })) { … }
 */
export function makeFolds(rowCount: number, options?: FoldOptions & { labels?: ArrayLike<Label> }): Fold[] {
  const settings = parseOptions({ ...foldOptions, labels: foldOptions.groups }, options);
  const { groups, folds } = layOutRows(rowCount, settings);
  const strata = settings.labels && encodeLabels(settings.labels, rowCount).codes;
  return folds ?? splitIntoFolds(rowCount, { ...settings, folds: foldCount(settings) }, groups, strata);
}

/** Each row's group, spatial block or stretch of time; and the folds, where these are not drawn at random. */
export function layOutRows(
  rowCount: number,
  settings: FoldSettings,
): { groups: Int32Array | undefined; folds: Fold[] | undefined } {
  const groups = groupsOf(rowCount, settings);
  if (typeof settings.folds !== 'number') return { groups, folds: checkFolds(settings.folds, rowCount) };
  const stretches =
    settings.time && splitIntoFolds(rowCount, { ...settings, folds: settings.folds }, groups, undefined);
  return { groups, folds: groups && stretches?.map((fold) => fromOneSide(fold, groups)) };
}

/**
 * A model that has seen both ends of a stretch can interpolate, which no forecast can. So it trains on the
 * stretches before, or on those after if they are more.
 */
function fromOneSide({ train, test }: Fold, stretches: Int32Array): Fold {
  const own = stretches[test[0]];
  const [before, after] = [-1, 1].map((side) =>
    train.filter((row) => Math.sign(stretches[row] - own) === side),
  );
  const count = (rows: Int32Array) => new Set(rows.map((row) => stretches[row])).size;
  return { train: count(after) > count(before) ? after : before, test };
}

/** Tuning inside ready-made folds uses the default number. */
export function foldCount({ folds }: Pick<FoldSettings, 'folds'>): number {
  return typeof folds === 'number' ? folds : FOLDS;
}

/** Ready-made folds, in ascending order. Refuses one that tests a row that it trains on. */
function checkFolds(folds: Exclude<FoldSettings['folds'], number>, rowCount: number): Fold[] {
  return folds.map(({ train, test }, k) => {
    const seen = new Uint8Array(rowCount);
    const refuse = (fault: string) =>
      new KernelkitError('invalid-option', `In option folds, fold ${k + 1} ${fault}.`);
    if (!train.length || !test.length) throw refuse('needs rows both to train on and to test');
    for (const row of [...Array.from(train), ...Array.from(test)]) {
      if (!Number.isInteger(row) || row < 0 || row >= rowCount)
        throw refuse(`lists ${show(row)}, but rows go from 0 to ${rowCount - 1}`);
      if (seen[row]++) throw refuse(`lists ${row} twice. A fold cannot test a row that it trains on`);
    }
    return { train: Int32Array.from(train).sort(), test: Int32Array.from(test).sort() };
  });
}

/** Whether the folds test each row once. */
export function isPartition(folds: readonly Fold[], rowCount: number): boolean {
  const tests = new Int32Array(rowCount);
  for (const { test } of folds) for (const row of test) tests[row]++;
  return tests.every((count) => count === 1);
}

export function requirePartition(folds: readonly Fold[], rowCount: number): readonly Fold[] {
  if (isPartition(folds, rowCount)) return folds;
  throw new KernelkitError(
    'invalid-option',
    'Option folds must test each row once here. For other folds, use crossValidate.',
  );
}

/** The error for an option that contradicts another. */
export function clash(option: string, other: string): KernelkitError {
  return new KernelkitError('invalid-option', `Option ${option} cannot be given with ${other}.`);
}

/** A number for each row's group, spatial block or stretch of time, if the options give any. */
function groupsOf(rowCount: number, settings: FoldSettings): Int32Array | undefined {
  const { groups, coordinates, blockSize, time } = settings;
  const folds = foldCount(settings);
  if (time && (groups || coordinates)) throw clash('time', 'a group or coordinates, which make other folds');
  if (groups && coordinates) throw clash('coordinates', 'groups, which make other folds');
  if (time) return stretchesOf(completeVector(time, rowCount, 'time'), folds);
  if (blockSize && !coordinates) throw optionError('blockSize', 'given with coordinates', blockSize);
  if (!coordinates) return groups && encodeLabels(groups, rowCount, 'groups').codes;
  const { columns } = completeTable(toTable(coordinates));
  requireLength(columns[0] ?? [], rowCount, 'coordinates');
  const ranges = columns.map(momentsOf);
  const longest = Math.max(...ranges.map(({ min, max }) => max - min));
  // The margin keeps the farthest rows from making a block of their own.
  const side = blockSize ?? (1.001 * longest) / Math.ceil((BLOCKS_PER_FOLD * folds) ** (1 / columns.length));
  const blocks = Array.from(columns[0], (_, row) =>
    columns.map((column, j) => Math.floor((column[row] - ranges[j].min) / side)).join(),
  );
  return encodeLabels(blocks, rowCount).codes;
}

/** Cuts the times into runs of about equal counts. Equal times go with the middle one of them. */
function stretchesOf(times: Float64Array, count: number): Int32Array {
  const { values, order } = argsort(times);
  const codes = new Int32Array(times.length);
  for (let start = 0, end = 0; start < values.length; start = end) {
    while (values[end] === values[start]) end++;
    const stretch = Math.floor((((start + end) / 2) * count) / values.length);
    for (let i = start; i < end; i++) codes[order[i]] = stretch;
  }
  return codes;
}

export function splitIntoFolds(
  rowCount: number,
  { folds, stratify, seed }: Pick<FoldSettings, 'stratify' | 'seed'> & { folds: number },
  groups: Int32Array | undefined,
  classes: Int32Array | undefined,
): Fold[] {
  requireRows({ rowCount }, 2);
  if (rowCount * Math.min(folds, rowCount) > MOST_FOLD_ROWS) {
    const message = `Rows × folds can be at most ${MOST_FOLD_ROWS}, but got ${rowCount} × ${folds}. Lower option folds.`;
    throw new KernelkitError('limit-exceeded', message);
  }
  const strata = stratify ? classes : undefined;
  if (!groups) return randomFolds(rowCount, folds, seed, strata);
  const { codes, counts } = encodeLabels(groups, rowCount);
  // With a fold for each group, they stay in the groups' order, which may be that of time.
  return counts.length > 1 && counts.length <= folds
    ? foldsFrom(codes, counts.length)
    : groupFolds(groups, folds, seed, strata);
}
