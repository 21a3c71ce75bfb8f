// A date as a trend and as places in the cycles of the day, the week and the year.

import * as v from 'valibot';
import { DAY } from '../../core/dates.ts';
import { KernelkitError, show, showAll } from '../../core/errors.ts';
import { defineEstimator } from '../../core/estimator.ts';
import { indicator } from '../../core/graph/functions.ts';
import { join } from '../../core/graph/tensor.ts';
import { savedFinite, savedText } from '../../core/model.ts';
import { described, parseOptions } from '../../core/options.ts';
import { Table } from '../../core/table.ts';
import { argsort } from '../../numeric/sort.ts';
import { affine } from '../../numeric/standardize.ts';
import { defineStage } from './stage.ts';

export interface DatesOptions {
  /** The columns that hold dates, as milliseconds since 1970. Default: those that were read as dates. */
  columns?: readonly string[];
}

const datesOptions = { columns: v.optional(described(savedText, 'an array of column names'), []) };

/** In days. The year is the Gregorian mean. */
const PERIODS = { hour: 1, weekday: 7, season: 365.2425 };
/** From 1 January 1970 on. */
const WEEKDAYS = ['Thursday', 'Friday', 'Saturday', 'Sunday', 'Monday', 'Tuesday', 'Wednesday'];

type Cycle = keyof typeof PERIODS;
const CYCLES = Object.keys(PERIODS) as Cycle[];

const index = v.pipe(v.number(), v.integer(), v.minValue(0));

const calendar = defineStage(
  'dates',
  {
    width: index,
    dates: v.array(v.object({ column: index, origin: savedFinite, cycles: v.array(v.picklist(CYCLES)) })),
  },
  ({ width, dates }) => dates.every(({ column }) => column < width) && width,
  ({ dates }) => ({
    /** Each date becomes days since its `origin`, and its cycles are appended. They are 0 where it is missing. */
    transform(table: Table): Table {
      const [columns, names] = [[...table.columns], [...table.names]];
      for (const { column, origin, cycles } of dates) {
        const times = table.columns[column];
        columns[column] = affine(times, origin, 1 / DAY);
        for (const [label, feature] of cycles.flatMap(featuresOf)) {
          names.push(`${names[column]} ${label}`);
          columns.push(times.map((time) => feature(time / DAY) || 0));
        }
      }
      return new Table(columns, names);
    },
  }),
);

function featuresOf(cycle: Cycle): [string, (days: number) => number][] {
  if (cycle === 'weekday')
    return WEEKDAYS.map((name, k) => [`is ${name}`, (days) => +((Math.floor(days) - k) % 7 === 0)]);
  const angle = (days: number) => (2 * Math.PI * days) / PERIODS[cycle];
  return [
    [`${cycle} sine`, (days) => Math.sin(angle(days))],
    [`${cycle} cosine`, (days) => Math.cos(angle(days))],
  ];
}

/** A cycle is used if the dates span it once and some lie less than half of it apart, which is Nyquist's limit. */
function fitCalendar(table: Table, options: DatesOptions) {
  const dates = parseOptions(datesOptions, options).columns.map((name) => {
    const column = table.names.indexOf(name);
    if (column < 0) {
      const message = `There is no column ${show(name)} of dates. The numeric columns are ${showAll(table.names)}.`;
      throw new KernelkitError('column-mismatch', message, { column: name });
    }
    const { values } = argsort(table.columns[column].filter((time) => !Number.isNaN(time)));
    const span = (values[values.length - 1] - values[0]) / DAY;
    const step = values.reduce(
      (least, time, i) => Math.min(least, (time - values[i - 1]) / DAY || Infinity),
      Infinity,
    );
    const cycles = CYCLES.filter(
      (cycle) => span + step >= Math.floor(PERIODS[cycle]) && step < PERIODS[cycle] / 2,
    );
    return { column, origin: values[0] ?? 0, cycles };
  });
  return calendar.create({ width: table.columns.length, dates });
}

export const datesStep = defineEstimator({
  name: 'dates',
  role: 'transformer',
  options: datesOptions,
  fit: (data, _, options: DatesOptions) => fitCalendar(data, options),
  loadStep: calendar.loader,
  graph({ dates }, x) {
    const [origins, scales] = [new Float64Array(x.width), new Float64Array(x.width).fill(1)];
    const features = dates.flatMap(({ column, origin, cycles }) => {
      [origins[column], scales[column]] = [origin, 1 / DAY];
      const days = x.pick([column]).over(DAY);
      return cycles.map((cycle) => {
        const turns = days.over(PERIODS[cycle]);
        // The cosine is the sine a quarter of a turn later.
        const angles = turns.plus([0, 0.25]).times(2 * Math.PI);
        if (cycle !== 'weekday') return days.ifMissing(0, angles.map('sin'));
        const weekday = days.map('floor').minus(turns.map('floor').times(PERIODS.weekday));
        return days.ifMissing(0, indicator(weekday, [...WEEKDAYS.keys()]));
      });
    });
    return join([x.minus(origins).times(scales), ...features]);
  },
  columnwise: true,
});
