// How 'auto' is settled, by cross-validation inside the training rows.
import * as v from 'valibot';
import { type Fold, innerFolds } from '../core/folds.ts';
import type { Label } from '../core/labels.ts';
import { list } from '../core/options.ts';
import type { Plan } from '../core/plan.ts';
import type { Kernel } from './kernels.ts';

export interface SelectionOptions {
  /** A label for each row, such as its subject. Cross-validation never splits the rows that share one. */
  groups?: ArrayLike<Label>;
}

export const selectionOptions = { groups: v.optional(list) };

/** The first suits most tables of counts, so it is kept unless another is clearly better. */
const POWERS = [0.25, 0.5, 1, 0.125];
const FOLDS = 5;
/** Further folds are skipped once this many rows have been held out. */
const ENOUGH_HELD_OUT = 1000;
/** A candidate replaces an earlier, simpler one only if its loss is below this share of the other's. */
const GAIN = 0.998;
/** On many rows, a loss this far above the best is past the turn, and the next candidate is the slowest yet. */
const SETBACK = 1.02;

/** A choice, and its loss on held-out rows. */
export interface Scored {
  loss: number;
}

/**
 * Fits the kernel at each power that it allows, and keeps the fit of least loss. The first has a head start
 * of about the standard error of a loss on this many rows, since on few rows the least loss is mostly luck.
 */
export function* bestPower<Fit extends Scored>(
  kernel: Kernel,
  rowCount: number,
  fit: (kernel: Kernel) => Plan<Fit>,
): Plan<Fit> {
  if (kernel.power !== 'auto') return yield* fit(kernel);
  let best: Fit | undefined;
  let bar = Infinity;
  for (const [k, power] of POWERS.entries()) {
    const next = yield* fit(Object.freeze({ ...kernel, power }));
    if (!best || next.loss < bar) [best, bar] = [next, next.loss * (best ? 1 : 1 - 1 / Math.sqrt(rowCount))];
    yield { stage: 'choosing the power', fraction: (k + 1) / POWERS.length };
  }
  return best as Fit;
}

/** Tries values from the smoothest fit on, until two in a row bring no gain, or one is plainly worse or `final`. */
export function bestAlong<Fit extends Scored & { final?: boolean }>(
  values: readonly number[],
  rowCount: number,
  score: (value: number) => Fit,
): Fit & { value: number } {
  let best: (Fit & { value: number }) | undefined;
  let misses = 0;
  for (const value of values) {
    const next = { ...score(value), value };
    if (!best || next.loss < GAIN * best.loss) [best, misses] = [next, 0];
    else if (++misses === 2 || (rowCount >= ENOUGH_HELD_OUT && next.loss > SETBACK * best.loss)) break;
    if (next.final) break;
  }
  return best as Fit & { value: number };
}

/** Folds to judge a fit by. With `classes`, a row counts only if its class is among the training rows. */
export function heldOutFolds(
  rowCount: number,
  settings: { seed: number; groups?: ArrayLike<Label> },
  classes?: Int32Array,
  enough = ENOUGH_HELD_OUT,
): Fold[] {
  const folds = innerFolds(rowCount, FOLDS, settings, classes).slice(
    0,
    Math.ceil((enough * FOLDS) / rowCount),
  );
  if (!classes) return folds;
  return folds.map(({ train, test }) => {
    const known = new Set(train.map((row) => classes[row]));
    return { train, test: test.filter((row) => known.has(classes[row])) };
  });
}
