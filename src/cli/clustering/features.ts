import { showAll } from '../../core/errors.ts';
import type { Field } from '../../schema/field.ts';
import { CALENDAR_NAME } from '../../schema/headings.ts';
import type { Context } from '../framework/context.ts';
import { measurementsAmong } from '../input/measurements.ts';

/** A column of two values up to this many is a flag or a code. */
const MOST_CODES = 3;

/**
 * The columns to cluster by default. Rows part cleanly at each step of a code or a calendar, which would cut
 * every real group in pieces, so such columns are left out where most are measurements.
 */
export function featuresAmong(context: Pick<Context, 'note'>, fields: readonly Field[]): string[] {
  const stepped = fields.filter((field) => tellsTime(field) || isCode(field.numbers()));
  if (stepped.length === 0 || 2 * stepped.length >= fields.length) return measurementsAmong(context, fields);
  const names = showAll(stepped.map(({ name }) => name));
  context.note(`Not used, as flags, codes or times: ${names}. Option columns chooses others.`);
  return measurementsAmong(
    context,
    fields.filter((field) => !stepped.includes(field)),
  );
}

/** A `time` that ever falls is a duration, and so a measurement. */
function tellsTime(field: Field): boolean {
  if (!/^time$/i.test(field.name)) return CALENDAR_NAME.test(field.name);
  return !field.numbers().some((time, row, times) => time < times[row - 1]);
}

function isCode(values: Float64Array): boolean {
  // In a few rows, a measurement may have few values too.
  if (values.length < 10 * MOST_CODES) return false;
  const seen = new Set<number>();
  for (let row = 0; row < values.length && seen.size <= MOST_CODES; row++)
    if (!Number.isNaN(values[row])) seen.add(values[row]);
  return seen.size > 1 && seen.size <= MOST_CODES;
}
