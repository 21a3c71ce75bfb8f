// Conformal prediction: the quantiles of held-out errors, each divided by the scale of errors at its row.
import * as v from 'valibot';
import type { Fold } from '../../core/folds.ts';
import { savedNumbers } from '../../core/model.ts';
import { proportion } from '../../core/options.ts';
import { gather } from '../../core/table.ts';
import { argsort } from '../../numeric/sort.ts';
import { fitErrorScale, savedErrorScale, scaleAt } from './error-scale.ts';

export const savedIntervals = v.object({
  /** Its column 0 is the model's prediction, and the others are those that the model takes. */
  scale: savedErrorScale,
  /** Scaled errors, in ascending order, and the probability of one below each. */
  errors: savedNumbers,
  levels: savedNumbers,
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

/** The errors that are kept, however many rows there are. */
const MOST_ERRORS = 201;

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

/** A new error falls below the k-th of n with probability k / (n + 1). The tails are kept most densely. */
function distributionOf(errors: Float64Array) {
  const { values } = argsort(errors);
  const chebyshev = (_: unknown, k: number) =>
    Math.round((values.length - 1) * Math.sin((Math.PI * k) / (2 * MOST_ERRORS - 2)) ** 2);
  const ranks = [...new Set(Array.from({ length: MOST_ERRORS }, chebyshev))];
  return {
    errors: gather(values, ranks),
    levels: Float64Array.from(ranks, (rank) => (rank + 1) / (values.length + 1)),
  };
}

/** Past the errors that were seen the tails are exponential, at the mean absolute error of the scale. */
export function errorAt({ errors, levels }: Pick<Intervals, 'errors' | 'levels'>, level: number): number {
  const last = errors.length - 1;
  const tail = +(errors[last] > errors[0]);
  if (level <= levels[0]) return errors[0] - tail * Math.log(levels[0] / level);
  if (level >= levels[last]) return errors[last] + tail * Math.log((1 - levels[last]) / (1 - level));
  const k = levels.findIndex((each) => each > level);
  return (
    errors[k - 1] + ((level - levels[k - 1]) / (levels[k] - levels[k - 1])) * (errors[k] - errors[k - 1])
  );
}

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
export function areSound({ scale, errors, levels }: Intervals, width: number): boolean {
  return (
    errors.length > 0 &&
    errors.length === levels.length &&
    levels.every(
      (level, k) => level > (levels[k - 1] ?? 0) && level < 1 && errors[k] >= errors[Math.max(0, k - 1)],
    ) &&
    scale.curves.every(({ column }) => column <= width)
  );
}
