import * as v from 'valibot';
import { DAY, parseDate } from '../../core/dates.ts';
import { described, optionError } from '../../core/options.ts';
import type { Interval } from '../../smoothing/density/input.ts';

const SECOND = 1000;
const UNITS: Record<string, number> = {
  s: SECOND,
  min: 60 * SECOND,
  h: DAY / 24,
  d: DAY,
  w: 7 * DAY,
  y: 365.25 * DAY,
};

/** A number in data units. Along dates, a number of days, or a length with its unit: `'90min'`, `'12h'`, `'2w'`, `'1y'`. */
export type Length = number | `${number}${'s' | 'min' | 'h' | 'd' | 'w' | 'y'}`;

/** Two places in ascending order: numbers, or along dates `Date`s or ISO text. `null` is an open side. */
export type Ends = readonly (number | string | Date | null)[];

export const lengthOption = v.optional(v.union([v.number(), v.string()]));
export const endsOption = v.optional(described(v.custom<Ends>(Array.isArray), '[low, high]'));

/** The column that a curve runs along. Dates are milliseconds to a model, and dates and days to an analysis. */
export class Axis {
  readonly name: string;
  readonly dated: boolean;
  /** A model's units in one of the analysis's. */
  readonly unit: number;

  constructor({ name, type }: { name: string; type: string }) {
    this.name = name;
    this.dated = type === 'date';
    this.unit = this.dated ? DAY : 1;
  }

  /** A length in a model's units. Other text, such as the name of a rule, is left for the model to check. */
  length<Rule>(option: string, given: number | string | undefined): number | Rule | undefined {
    if (typeof given !== 'string') return given && given * (given > 0 ? this.unit : 1);
    const [, count, unit] = /^([\d.]+) ?([a-z]+)$/i.exec(given) ?? [];
    if (!this.dated || !count) return given.toLowerCase() as Rule;
    const length = Number(count) * UNITS[unit.toLowerCase()];
    if (length > 0) return length;
    throw optionError(option, `a length of time in ${Object.keys(UNITS).join(', ')}, such as 30d`, given);
  }

  interval(option: string, given: Ends | undefined): Interval | undefined {
    const ends = given?.map((end, side) => {
      if (end === null || Math.abs(Number(end)) === Infinity) return side ? Infinity : -Infinity;
      if (!this.dated) return Number(end);
      if (typeof end === 'string') return /^\d{4}\D/.test(end) ? parseDate(end, 'dmy') : Number.NaN;
      return end instanceof Date ? Number(end) : Number.NaN;
    });
    if (!ends || (ends.length === 2 && ends[0] < ends[1])) return ends as Interval | undefined;
    const example = this.dated ? '2024-01-01,2024-12-31' : '0,10';
    throw optionError(option, `two ends in ascending order, such as ${example}`, given);
  }

  /** Moves ascending points onto whole days, seconds or milliseconds, if they are dates and far enough apart. */
  rounded(points: Float64Array): Float64Array {
    if (!this.dated) return points;
    const unit =
      [DAY, SECOND].find((each) => points.every((point, i) => !(point - points[i - 1] < each))) ?? 1;
    return points.map((point) => Math.round(point / unit) * unit);
  }

  cell(value: number): number | Date {
    return this.dated ? new Date(value) : value;
  }
}
