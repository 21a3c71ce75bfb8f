import * as v from 'valibot';
import { completeTable, requireLength, requireRows } from '../core/checks.ts';
import type { Data } from '../core/columns.ts';
import { KernelkitError } from '../core/errors.ts';
import { type Fold, groupFolds, randomFolds } from '../core/folds.ts';
import { toTable } from '../core/input.ts';
import { encodeLabels, type Label } from '../core/labels.ts';
import { flag, optionError, parseOptions, positive, type Settings, seed, whole } from '../core/options.ts';
import { momentsOf } from '../numeric/moments.ts';

/** How rows are split for cross-validation. */
export interface FoldOptions {
  /** The number of folds. Default 5, or one for each row or group if there are fewer. */
  folds?: number;
  /** Whether each class is spread evenly over the folds. Default true. */
  stratify?: boolean;
  /** A label for each row, such as its subject. Rows that share one are never split between folds. */
  groups?: ArrayLike<Label>;
  /** Where each row lies, a column for each axis. Rows in one square block are never split between folds. */
  coordinates?: Data;
  /** The side of a block, in the units of `coordinates`. Default: about eight blocks for each fold. */
  blockSize?: number;
  /** Seeds the split. Default 0. */
  seed?: number;
}

export const foldOptions = {
  folds: v.optional(whole(2), 5),
  stratify: v.optional(flag, true),
  groups: v.optional(v.custom<ArrayLike<Label>>(() => true)),
  coordinates: v.optional(v.custom<Data>(() => true)),
  blockSize: v.optional(positive),
  seed,
};

export type FoldSettings = Settings<typeof foldOptions>;

const BLOCKS_PER_FOLD = 8;
/** Each fold lists every row, in four bytes. */
const MOST_FOLD_ROWS = 250_000_000;

/**
 * The folds that `crossValidate` uses, for a model from elsewhere. Give `labels` to stratify by them.
 *
 * @example for (const { train, test } of makeFolds(table.rowCount, { groups: subject })) { … }
 */
export function makeFolds(rowCount: number, options?: FoldOptions & { labels?: ArrayLike<Label> }): Fold[] {
  const settings = parseOptions({ ...foldOptions, labels: foldOptions.groups }, options);
  return splitIntoFolds(rowCount, settings, groupCodes(rowCount, settings), settings.labels);
}

/** A number for each row's group or spatial block, if the options give either. */
export function groupCodes(rowCount: number, settings: FoldSettings): Int32Array | undefined {
  const { groups, coordinates, blockSize, folds } = settings;
  if (groups && coordinates) throw optionError('groups', 'left out when coordinates are given', groups);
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

export function splitIntoFolds(
  rowCount: number,
  { folds, stratify, seed }: Pick<FoldSettings, 'folds' | 'stratify' | 'seed'>,
  groups: Int32Array | undefined,
  labels: ArrayLike<Label> | undefined,
): Fold[] {
  requireRows({ rowCount }, 2);
  if (rowCount * Math.min(folds, rowCount) > MOST_FOLD_ROWS) {
    const message = `Rows × folds can be at most ${MOST_FOLD_ROWS}, but got ${rowCount} × ${folds}. Lower option folds.`;
    throw new KernelkitError('limit-exceeded', message);
  }
  const strata = labels && stratify ? encodeLabels(labels, rowCount).codes : undefined;
  if (!groups) return randomFolds(rowCount, folds, seed, strata);
  return groupFolds(groups, folds, seed, strata);
}
