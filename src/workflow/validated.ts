// A fit together with what one pass over the folds showed of it.
import type { Fold } from '../core/folds.ts';
import type { Stage } from './steps/stage.ts';

export interface ValidationSettings {
  /** Their test rows partition the table. Folds that follow time do not train on all the other rows. */
  folds: readonly Fold[];
  /** A weight for each row. */
  weights?: Float64Array;
  /** For each column of the table, the input column that it codes. Indicators of one column share a number. */
  sources?: Int32Array;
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
