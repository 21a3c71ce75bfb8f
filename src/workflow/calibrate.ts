// What held-out predictions add to a fitted pipeline: its intervals, its quantile or its threshold.
import type { Fold } from '../core/folds.ts';
import { gather } from '../core/table.ts';
import { rank } from './class-metrics.ts';
import { type Dataset, truthOf } from './pipeline/dataset.ts';
import { crossFitQuantile, fitIntervals } from './pipeline/intervals.ts';
import type { PipelineModel } from './pipeline/model.ts';
import type { Recipe } from './pipeline/recipe.ts';
import type { Threshold } from './pipeline/threshold.ts';
import { type Truth, takeTruth } from './scoring.ts';
import type { HeldOut } from './validated.ts';

export type Calibration = Pick<Recipe, 'quantile' | 'threshold'>;

/** The calibrated model, and held-out predictions to match. Each row must be tested by one of the folds. */
export function calibrate(
  model: PipelineModel,
  dataset: Dataset,
  heldOut: HeldOut,
  folds: readonly Fold[],
  { quantile, threshold }: Calibration,
): { model: PipelineModel; heldOut: HeldOut } {
  const truth = truthOf(dataset);
  if (truth.values instanceof Int32Array)
    return { model: model.with({ threshold: thresholdOf(threshold, truth, heldOut) }), heldOut };
  // Kriging has variances of its own, which grow away from the sites.
  if (model.model?.predictInterval && !quantile) return { model, heldOut };
  // A composition's errors must not depend on its total.
  const columns = [heldOut[0], ...(model.isComposition ? [] : model.prepare(dataset).columns)];
  const intervals = fitIntervals(columns, truth.values, quantile);
  return {
    model: model.with({ intervals }),
    heldOut: quantile ? [crossFitQuantile(intervals, columns, truth.values, folds)] : heldOut,
  };
}

/** The threshold that was asked for. `'auto'` is that of the highest F1 on the held-out `rows`, by default all. */
export function thresholdOf(
  given: Calibration['threshold'],
  truth: Truth,
  heldOut: HeldOut,
  rows?: Int32Array,
): Threshold | undefined {
  const { positive } = truth;
  if (given === undefined || positive === undefined) return undefined;
  if (given !== 'auto') return { positive, value: given };
  const { values, weights } = rows ? takeTruth(truth, rows) : truth;
  const scores = rows ? gather(heldOut[positive], rows) : heldOut[positive];
  return {
    positive,
    value: rank(values as Int32Array, positive, scores, weights, true).bestThreshold || 0.5,
  };
}
