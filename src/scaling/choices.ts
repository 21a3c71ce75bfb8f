// What a pipeline tries for alpha: 'auto'.

import { toDigits } from '../core/errors.ts';
import type { KdiOptions } from './options.ts';

export interface KdiStepOptions extends Omit<KdiOptions, 'alpha'> {
  /** As for `fitKdi`, or `'auto'` to choose it by cross-validation, and `spread` too unless that is given. */
  alpha?: KdiOptions['alpha'] | 'auto';
}

/** Twenty values from 0.1 to 10, evenly spaced in their logarithms, and short enough to type again. */
export const ALPHAS = Array.from({ length: 20 }, (_, k) => toDigits(10 ** ((2 * k) / 19 - 1)));

/** Each alpha with each spread, and the two limits, where the spread makes no difference. */
export function kdiChoices({ spread }: Pick<KdiOptions, 'spread'>, alphas: readonly number[] = ALPHAS) {
  const spreads = spread ? [spread] : (['sd', 'robust'] as const);
  const between = alphas.filter((alpha) => alpha !== 0 && alpha !== Infinity);
  return [
    { alpha: Infinity, spread: spreads[0] },
    ...spreads.flatMap((spread) => between.map((alpha) => ({ alpha, spread }))),
    { alpha: 0, spread: spreads[0] },
  ];
}
