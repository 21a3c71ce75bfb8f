// The distribution of held-out errors, which bounds new ones (conformal prediction).
import * as v from 'valibot';
import { savedNumbers } from '../core/model.ts';
import { proportion } from '../core/options.ts';
import { gather } from '../core/table.ts';
import { argsort } from './sort.ts';

/** Errors over their scales, in ascending order, and the probability of one below each. */
export const savedErrors = v.object({ errors: savedNumbers, levels: savedNumbers });

export type ErrorDistribution = v.InferOutput<typeof savedErrors>;

/** The share of outcomes that a prediction interval holds. */
export const intervalOptions = { level: v.optional(proportion, 0.9) };

/** The errors that are kept, however many rows there are. Their levels are then under 0.008 apart. */
const MOST_ERRORS = 201;

/** A new error falls below the k-th of n with probability k / (n + 1). The tails are kept most densely. */
export function distributionOf(errors: Float64Array): ErrorDistribution {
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
export function errorAt({ errors, levels }: ErrorDistribution, level: number): number {
  const last = errors.length - 1;
  const tail = +(errors[last] > errors[0]);
  if (level <= levels[0]) return errors[0] - tail * Math.log(levels[0] / level);
  if (level >= levels[last]) return errors[last] + tail * Math.log((1 - levels[last]) / (1 - level));
  const k = levels.findIndex((each) => each > level);
  return (
    errors[k - 1] + ((level - levels[k - 1]) / (levels[k] - levels[k - 1])) * (errors[k] - errors[k - 1])
  );
}

/** Whether saved errors and their levels both ascend. */
export function isDistribution({ errors, levels }: ErrorDistribution): boolean {
  return (
    errors.length > 0 &&
    errors.length === levels.length &&
    levels.every(
      (level, k) => level > (levels[k - 1] ?? 0) && level < 1 && errors[k] >= errors[Math.max(0, k - 1)],
    )
  );
}
