import * as v from 'valibot';
import { completeVector, requireFinite } from '../core/checks.ts';
import type { Column, Data } from '../core/columns.ts';
import { toVector } from '../core/input.ts';
import { list, parseOptions, positive, whole } from '../core/options.ts';
import { extentOf } from '../numeric/moments.ts';
import { kernelOption, type SmoothingKernel } from './kernels.ts';
import { prepareSums } from './sums/index.ts';

export interface KernelSumOptions {
  /** The kernel's standard deviation, in data units. 1 by default. */
  bandwidth?: number;
  /** `'gaussian'` (the default) or `polyExp(order)`. */
  kernel?: SmoothingKernel;
  /** A weight for each value, of either sign. All 1 by default. */
  weights?: Column;
  /** The points to evaluate at, in any order. By default, the values themselves. */
  at?: Column;
  /** 0 (the default) for the sum; 1 or 2 for its first or second derivative with respect to the point. */
  derivative?: 0 | 1 | 2;
}

const entries = {
  bandwidth: v.optional(positive, 1),
  kernel: kernelOption,
  weights: v.optional(list),
  at: v.optional(list),
  derivative: v.optional(whole(0, 2), 0),
};

/**
 * Σᵢ wᵢ K_h(t − xᵢ) at each point t, where K_h has area 1 and standard deviation h. Time and memory are linear
 * in the values and the points. Missing values add nothing, and a missing point gives `NaN`.
 *
 * @example kernelSum([0, 1, 3], { bandwidth: 1, kernel: polyExp(1), at: [1] })
 * @see Hofmeyr, "Fast exact evaluation of univariate kernel sums", 2021
 */
export function kernelSum(x: Column | Data, options: KernelSumOptions = {}): Float64Array {
  const { bandwidth, kernel, derivative, ...given } = parseOptions(entries, options);
  const values = toVector(x, 'x');
  const weights = given.weights && completeVector(given.weights, values.length, 'weights');
  const { count, ...range } = extentOf(values);
  requireFinite(values, 'x', range);

  const complete = count === values.length;
  const present = (column: Float64Array) =>
    complete ? column : column.filter((_, i) => !Number.isNaN(values[i]));
  const sums = prepareSums(present(values), [weights && present(weights)], kernel, bandwidth);
  const terms = [{ derivative }];
  const [[result]] =
    complete && !given.at ? sums.atSources(terms) : sums.at(toVector(given.at ?? values, 'at'), terms);
  for (let k = 0; k <= derivative; k++) {
    for (let i = 0; i < result.length; i++) result[i] /= bandwidth;
  }
  return result;
}
