import * as v from 'valibot';
import type { Fold } from '../../core/folds.ts';
import { sampleRows } from '../../core/sample-rows.ts';
import type { Table } from '../../core/table.ts';
import { choose } from '../../numeric/selection.ts';
import { fitKdi } from '../../scaling/kdi.ts';
import { throughValues } from '../../scaling/through-values.ts';
import type { Response } from './response.ts';

/**
 * A method whose fits lie along a path, from simple to complex, on one table. Fits and paths are plain data, so
 * that they pass between threads.
 */
export interface Learner<Fit, Path = unknown> {
  /** The held-out loss of each fit on the path. If the search ends early, the last loss stands for the rest. */
  explore(fold: Fold): { losses: number[]; path?: Path };
  /** The fit at one place on the path. `path`, from exploring the same rows, saves work. */
  fit(train: Int32Array, choice: number, path?: Path): Fit;
}

export interface Problem {
  table: Table;
  response: Response;
  /** With `'none'`, the columns are in one unit, and the distances between rows are to be kept. */
  scale: 'kdi' | 'none';
  seed: number;
}

/** At most `most` of some rows. */
export function someOf(rows: Int32Array, most: number, seed = 0): Int32Array {
  return sampleRows(rows.length, most, seed).map((i) => rows[i]);
}

/** The place on a path to stop at, by the losses of some folds. */
export function chooseAlong(explored: readonly { losses: number[] }[]): number {
  const total = (place: number) => ({ loss: explored.reduce((sum, { losses }) => sum + losses[place], 0) });
  return choose([...explored[0].losses.keys()], total, { patience: Infinity }).value;
}

export const scaleOption = v.optional(v.picklist(['kdi', 'none']), 'kdi');

/** The KDI transform brings columns to one range, and draws in their tails. */
export function scaleColumns(table: Table, scale: 'kdi' | 'none') {
  if (scale === 'none') return { scaling: undefined, scaled: table };
  const scaling = throughValues(fitKdi(table.withColumns(table.columns), { spread: 'robust' }), table);
  return { scaling, scaled: scaling.transform(table) };
}
