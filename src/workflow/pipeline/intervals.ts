// Conformal prediction: the quantiles of held-out errors, each divided by the scale of errors at its row.

import * as v from 'valibot';
import type { Fold } from '../../core/folds.ts';
import { proportion } from '../../core/options.ts';
import { gather } from '../../core/table.ts';
import { distributionOf, errorAt, isDistribution, savedErrors } from '../../numeric/error-distribution.ts';
import { fitErrorScale, savedErrorScale, scaleAt } from './error-scale.ts';

export const savedIntervals = v.object({
  /** Its column 0 is the model's prediction, and the others are those that the model takes. */
  scale: savedErrorScale,
  ...savedErrors.entries,
  /** Set if predictions are moved to this quantile of the errors. */
  quantile: v.optional(proportion),
});

export type Intervals = v.InferOutput<typeof savedIntervals>;

/** A prediction for each row, and the range that holds the actual value with some probability. */
export interface PredictionInterval {
  predicted: Float64Array;
  lower: Float64Array;
  upper: Float64Array;
}

/** `columns` starts with the held-out predictions of `y`. */
export function fitIntervals(
  columns: readonly Float64Array[],
  y: Float64Array,
  quantile?: number,
): Intervals {
  const errors = y.map((value, row) => value - columns[0][row]);
  const scale = fitErrorScale(columns, errors);
  const scales = scaleAt(scale, columns);
  return {
    scale,
    ...distributionOf(errors.map((error, row) => error / scales[row])),
    ...(quantile && { quantile }),
  };
}

/** The quantile levels of a prediction and of the two ends of its interval. */
export const levelsOf = ({ quantile = 0.5 }: Intervals, level: number) => [
  quantile,
  (1 - level) / 2,
  (1 + level) / 2,
];

/** For each level, that quantile of the target at each row. `columns` starts with the model's predictions. */
export function quantilesAt(
  intervals: Intervals,
  columns: readonly Float64Array[],
  levels: readonly number[],
): Float64Array[] {
  const scales = scaleAt(intervals.scale, columns);
  return levels.map((level) => {
    const error = errorAt(intervals, level);
    return columns[0].map((predicted, row) => predicted + error * scales[row]);
  });
}

/** Held-out predictions of a quantile, with each fold moved by the errors of the others. */
export function crossFitQuantile(
  intervals: Intervals,
  columns: readonly Float64Array[],
  y: Float64Array,
  folds: readonly Fold[],
): Float64Array {
  const scales = scaleAt(intervals.scale, columns);
  const errors = y.map((value, row) => (value - columns[0][row]) / scales[row]);
  const moved = columns[0].slice();
  for (const { train, test } of folds) {
    const error = errorAt(distributionOf(gather(errors, train)), intervals.quantile ?? 0.5);
    for (const row of test) moved[row] += error * scales[row];
  }
  return moved;
}

/** Whether saved intervals are whole, for a model of so many columns. */
export function areSound(intervals: Intervals, width: number): boolean {
  return isDistribution(intervals) && intervals.scale.curves.every(({ column }) => column <= width);
}
