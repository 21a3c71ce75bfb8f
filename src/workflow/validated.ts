// A fit with its held-out predictions, and how those are joined from folds and split again.
import type { Fold } from '../core/folds.ts';
import { sequence } from '../core/random.ts';
import { gather } from '../core/table.ts';
import type { Stage } from './steps/stage.ts';

export interface ValidationSettings {
  /** Their test rows partition the table. Folds that follow time do not train on all the other rows. */
  folds: readonly Fold[];
  /** A weight for each row. */
  weights?: Float64Array;
  seed: number;
}

/**
 * Each row's prediction by a model that was fitted without its fold: one column for a regression, and for a
 * classifier a column of probabilities for each class, in sorted order.
 */
export type HeldOut = Float64Array[];

export interface Validated {
  /** The model for new rows. */
  model: Stage;
  heldOut: HeldOut;
  /** The models that were blended or chosen among. One that was dropped has weight 0. */
  members: { name: string; weight: number; heldOut: HeldOut }[];
  /** The model that was fitted without a fold. Importance is measured with those of the first few. */
  foldModel(fold: number): Stage;
}

/** The fit on every row is one more fold, so that it keeps a thread busy beside the others. */
export function wholeFold(rowCount: number): Fold {
  return { train: sequence(rowCount), test: sequence(0) };
}

/** Puts each fold's answers at their rows. A row that no fold tests gets `NaN`. */
export function poolFolds(outcomes: readonly HeldOut[], folds: readonly Fold[], rowCount: number): HeldOut {
  return outcomes[0].map((_, column) => {
    const pooled = new Float64Array(rowCount).fill(Number.NaN);
    for (const [k, outcome] of outcomes.entries()) {
      const [own, { test }] = [outcome[column], folds[k]];
      for (let i = 0; i < test.length; i++) pooled[test[i]] = own[i];
    }
    return pooled;
  });
}

/** The answers for each fold's test rows. */
export function splitFolds(heldOut: HeldOut, folds: readonly Fold[]): HeldOut[] {
  return folds.map(({ test }) => heldOut.map((column) => gather(column, test)));
}
