import { optionError } from '../../core/options.ts';
import { parseDate } from '../../schema/dates.ts';
import type { Field } from '../../schema/field.ts';
import { DAY } from '../../smoothing/curve-points.ts';
import { brief } from '../framework/messages.ts';

const SECOND = 1000;
const UNITS: Record<string, number> = {
  s: SECOND,
  min: 60 * SECOND,
  h: DAY / 24,
  d: DAY,
  w: 7 * DAY,
  y: 365.25 * DAY,
};

/** The column that a curve runs along. Dates are milliseconds to the library, and dates and days to the user. */
export class Axis {
  readonly name: string;
  readonly dated: boolean;
  /** The library's units in one of the user's. */
  readonly unit: number;

  constructor({ name, type }: Field) {
    this.name = name;
    this.dated = type === 'date';
    this.unit = this.dated ? DAY : 1;
  }

  /** `--bandwidth` in the library's units. The name of a rule is left as it is. */
  bandwidth<Rule extends string>(given: number | Rule | undefined): number | Rule | undefined {
    if (typeof given !== 'string') return given && given * (given > 0 ? this.unit : 1);
    const [, count, unit] = /^([\d.]+) ?([a-z]+)$/i.exec(given) ?? [];
    if (!this.dated || !count) return given.toLowerCase() as Rule;
    const length = Number(count) * UNITS[unit.toLowerCase()];
    if (length > 0) return length;
    throw optionError(
      'bandwidth',
      `a rule, or a length of time in ${Object.keys(UNITS).join(', ')}, such as 30d`,
      given,
    );
  }

  /** `LOW,HIGH` as numbers. An empty side is infinite. */
  interval(option: string, text: string): [number, number] {
    const ends = text.split(',').map((end, side) => {
      if (/^\s*([-+]?inf(inity)?)?\s*$/i.test(end)) return end.includes('-') || !side ? -Infinity : Infinity;
      if (!this.dated) return Number(end);
      return /^\s*\d{4}\D/.test(end) ? parseDate(end.trim(), 'dmy') : Number.NaN;
    });
    if (ends.length === 2 && ends[0] < ends[1]) return [ends[0], ends[1]];
    throw optionError(
      option,
      `LOW,HIGH in ascending order, such as ${this.dated ? '2024-01-01,2024-12-31' : '0,10'}`,
      text,
    );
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

  /** A place on the axis, for a summary, in enough digits to tell it from one `precision` away. */
  place(value: number, precision: number): string {
    if (this.dated) return new Date(value).toISOString().slice(0, precision < DAY ? 19 : 10);
    if (Math.abs(value) < precision / 100) return '0';
    return brief(value, Math.min(15, Math.max(1, Math.ceil(Math.log10(Math.abs(value) / precision)) + 2)));
  }

  /** A length along the axis, for a summary. */
  length(value: number): string {
    return brief(value / this.unit) + (this.dated ? ' days' : '');
  }
}
