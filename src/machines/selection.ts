// How a kernel machine's 'auto' options are chosen, by cross-validation inside the training rows.
import * as v from 'valibot';
import type { Label } from '../core/labels.ts';
import { list } from '../core/options.ts';
import type { Plan } from '../core/plan.ts';
import { noiseOf, planChoice, type Trial } from '../numeric/selection.ts';
import type { Kernel } from './kernels.ts';

export interface SelectionOptions {
  /** A label for each row, such as its subject. Cross-validation never splits the rows that share one. */
  groups?: ArrayLike<Label>;
}

export const selectionOptions = { groups: v.optional(list) };

/** The first had the best mean accuracy on six microbiome tables, so it is kept unless another is clearly better. */
const POWERS = [0.25, 0.5, 1, 0.125];

/** Held-out rows that are enough to rank the candidates. */
export const ENOUGH_HELD_OUT = 1000;

/** The kernel at each power that it allows. */
export function powersOf(kernel: Kernel): Kernel[] {
  return kernel.power === 'auto' ? POWERS.map((power) => Object.freeze({ ...kernel, power })) : [kernel];
}

/** Fits the kernel at each power that it allows, and keeps the one that is chosen. */
export function* bestPower<Fit extends Trial>(
  kernel: Kernel,
  rowCount: number,
  fit: (kernel: Kernel) => Plan<Fit>,
): Plan<Fit> {
  if (kernel.power !== 'auto') return yield* fit(kernel);
  const kernels = powersOf(kernel);
  function* fitAt(each: Kernel) {
    yield { stage: 'choosing the power', fraction: kernels.indexOf(each) / kernels.length };
    return yield* fit(each);
  }
  return yield* planChoice<Kernel, Fit>(kernels, fitAt, { margin: noiseOf(rowCount), patience: Infinity });
}
