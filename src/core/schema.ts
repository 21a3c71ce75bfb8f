import type { DateOrder } from './dates.ts';
import type { DecimalMark } from './numerals.ts';

export const COLUMN_TYPES = ['number', 'category', 'date', 'identifier', 'other'] as const;

/** What a column holds. An `'identifier'` measures nothing, and an `'other'` column only passes through. */
export type ColumnType = (typeof COLUMN_TYPES)[number];

/** One column's type, and how its text is read. */
export interface Reading {
  readonly type: ColumnType;
  /** Without one, 1.250 is 1.25 and 1,250 is refused. */
  readonly decimal?: DecimalMark;
  /** `%` or a currency sign, if its numbers carry one. */
  readonly unit?: string;
  /** The cells that mean "missing", besides the usual marks. */
  readonly missing?: readonly string[];
  /** Usual marks of a missing value that are labels here, as `NA` is for Namibia. */
  readonly notMissing?: readonly string[];
  readonly dateOrder?: DateOrder;
  /** The first of the hundred years that two digits stand for. */
  readonly firstYear?: number;
  /** Its categories, in sorted order. */
  readonly levels?: readonly string[];
}

/** How each column of a table was read, in the columns' order. A model reads new rows by it. */
export type Schema = readonly Reading[];

/** The reading of numbers that came as numbers. */
export const NUMBER: Reading = /* @__PURE__ */ Object.freeze({ type: 'number' });

/** The reading of dates that came as `Date` objects. */
export const DATE: Reading = /* @__PURE__ */ Object.freeze({ type: 'date' });

/** A copy of a reading that cannot be changed, as a model must have it. */
export function frozen(reading: Reading): Reading {
  if (Object.isFrozen(reading)) return reading;
  if (reading.type === 'number' && Object.keys(reading).length === 1) return NUMBER;
  return JSON.parse(JSON.stringify(reading), (_, value) => Object.freeze(value));
}
