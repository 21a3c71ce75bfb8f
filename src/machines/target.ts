import { completeVector } from '../core/checks.ts';
import type { Column } from '../core/columns.ts';
import { deviationOf, meanOf, momentsOf } from '../numeric/moments.ts';
import { affine } from '../numeric/standardize.ts';
import type { KernelFunction } from './gram/expansion.ts';

/** A regression's target with mean 0 and variance 1, so that nothing depends on its units. */
export function standardTarget(given: Column, rowCount: number) {
  const target = completeVector(given, rowCount, 'target');
  const moments = momentsOf(target);
  const [mean, deviation] = [meanOf(moments), deviationOf(moments) || 1];
  return {
    target: affine(target, mean, 1 / deviation),
    deviation,
    /** A function of the standard target, in the target's own units. */
    rescale: ({ indices, values, offset }: KernelFunction): KernelFunction => ({
      indices,
      values: Float64Array.from(values, (value) => value * deviation),
      offset: mean + offset * deviation,
    }),
  };
}

/** The sum of the squared errors of predictions for some rows. */
export function squaredError(
  predictions: Float64Array,
  target: Float64Array,
  rows: Int32Array,
  weights?: Float64Array,
): number {
  return predictions.reduce(
    (sum, prediction, i) => sum + (weights?.[rows[i]] ?? 1) * (prediction - target[rows[i]]) ** 2,
    0,
  );
}
