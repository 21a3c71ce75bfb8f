// Columns of a recording that are no channels: clocks, counters of epochs, and triggers.
import { toDigits } from '../../core/errors.ts';
import { FEW_VALUES } from '../../core/labels.ts';
import { differencesOf, sumOf } from '../../numeric/vectors.ts';
import type { Field } from '../../schema/field.ts';
import { allNumeric } from '../../schema/survey.ts';

/** A marker's events last ten rows or more on average, so it keeps its value in this share of the rows. */
const HELD = 0.9;
/** A clock keeps its step in this share of the rows. A noisy signal rises in only about half. */
const STEADY = 2 / 3;
/** Event codes are one byte. */
const MOST_CODES = 256;
/** A row out of place makes one fall. More must be restarts. */
const MOST_FALLS = 2;
/** Times rounded to milliseconds give a rate to about this share over a second or more. */
const RATE_ROUNDING = 1e-3;

/** The steps from row to row, of a column of numbers or dates that has enough of them to judge. */
function stepsOf(field: Field): { values: Float64Array; steps: Float64Array } | undefined {
  if (field.type !== 'date' && !allNumeric(field.tally)) return undefined;
  const all = field.numbers();
  const values = field.missingCount > 0 ? all.filter((value) => !Number.isNaN(value)) : all;
  return values.length > FEW_VALUES ? { values, steps: differencesOf(values) } : undefined;
}

function shareOf(steps: Float64Array, sign: number): number {
  let count = 0;
  for (let row = 0; row < steps.length; row++) count += Number(Math.sign(steps[row]) === sign);
  return count / steps.length;
}

/** A clock's step, if the column is one: it rises by steady steps, and falls only to start again. */
export function clockStep(field: Field): number | undefined {
  const { values, steps } = stepsOf(field) ?? {};
  if (!values || !steps || shareOf(steps, 1) < STEADY) return undefined;
  if (steps.filter((step, row) => step < 0 && values[row + 1] > values[0]).length > MOST_FALLS)
    return undefined;
  const usual = steps.sort()[steps.length >> 1];
  const steady = steps.filter((step) => Math.abs(step - usual) <= usual / 2);
  return steady.length >= STEADY * steps.length ? sumOf(steady) / steady.length : undefined;
}

/** Whether a column mostly holds its value, and either counts up or jumps among a few codes. */
export function isMarker(field: Field): boolean {
  const { values, steps } = stepsOf(field) ?? {};
  if (!values || !steps || shareOf(steps, 0) < HELD) return false;
  return shareOf(steps, -1) === 0 || new Set(values).size <= MOST_CODES;
}

/** Rows in a second, by a clock of dates or of fractions. Steps of 1 or more could be in any unit. */
export function rateOf(clock: Field): number | undefined {
  const step = clockStep(clock);
  if (!step || (clock.type !== 'date' && step >= 1)) return undefined;
  const rate = (clock.type === 'date' ? 1000 : 1) / step;
  return Math.abs(Math.round(rate) / rate - 1) < RATE_ROUNDING ? Math.round(rate) : toDigits(rate, 9);
}
