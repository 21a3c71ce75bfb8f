// From a model's answers to what a pipeline gives: labels by a threshold, and calibrated quantiles.

import { argmax, missingWith, piecewise } from '../../core/graph/functions.ts';
import { join, type Tensor, toTensor } from '../../core/graph/tensor.ts';
import { errorAt } from '../../numeric/error-distribution.ts';
import type { Intervals } from '../pipeline/intervals.ts';
import type { Threshold } from '../pipeline/threshold.ts';

/** The number of each row's predicted class. */
export function decisionGraph(probabilities: Tensor, threshold: Threshold | undefined): Tensor {
  const { positive = 0, value } = threshold ?? {};
  const own = probabilities.pick([positive]);
  return missingWith(
    own,
    value === undefined ? argmax(probabilities) : own.ifBelow(value, 1 - positive, positive),
  );
}

/** The outcome's quantile at each level. `rows` are the columns that the model takes. */
export function quantilesGraph(
  intervals: Intervals,
  predicted: Tensor,
  rows: Tensor,
  levels: readonly number[],
): Tensor[] {
  const { base, curves } = intervals.scale;
  const lines = curves.map(({ knots, logs }) => ({
    // A last piece of no width makes a curve of one knot a constant.
    edges: [...knots, knots[knots.length - 1]],
    powers: [logs, logs.map((log, k) => (logs[k + 1] ?? log) - log)],
  }));
  const along = join([predicted, rows]).pick(curves.map(({ column }) => column));
  const scale = (curves.length ? piecewise(along, lines).reduce('sum') : toTensor(0)).plus(base).map('exp');
  return levels.map((level) => predicted.plus(scale.times(errorAt(intervals, level))));
}
