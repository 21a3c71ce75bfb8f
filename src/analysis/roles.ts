// Options that give a column a role, such as a weight or a time.
import * as v from 'valibot';
import { KernelkitError } from '../core/errors.ts';
import { described } from '../core/options.ts';
import { gather } from '../core/table.ts';
import type { Role, Selection } from '../schema/select.ts';

const isRole = (given: unknown) => typeof given === 'string' || (typeof given === 'object' && given !== null);

export const roleOption = v.optional(
  described(v.custom<Role>(isRole), "a column's name, or a value for each row"),
);

/** The role, unless it is `'none'` or `'rows'`. Those are keywords even in a table that has a column of that name. */
export const withoutKeywords = <Given extends Role>(role: Given | undefined) =>
  role === 'none' || role === 'rows' ? undefined : role;

/** Each row's time: from a column, or its place in the table for `'rows'`, and none for `'none'`. */
export function timesOf(selection: Selection, role: Role): Float64Array | undefined {
  if (role === 'none') return undefined;
  return role === 'rows' ? Float64Array.from(selection.rows) : selection.numbers(role);
}

/** The columns of dates that have no gap and can be read. One that was not asked for cannot make the table unreadable. */
export function datesIn({ sheet, rows, target }: Selection): { name: string; times: Float64Array }[] {
  return sheet.fields.flatMap((field) => {
    if (field.type !== 'date' || field.missingCount > 0 || field.name === target) return [];
    try {
      return { name: field.name, times: gather(field.numbers(), rows) };
    } catch (error) {
      if (error instanceof KernelkitError) return [];
      throw error;
    }
  });
}
