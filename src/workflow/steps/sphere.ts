// Steps that put rows on a sphere, where Euclidean distance ranks pairs as another metric does.
import * as v from 'valibot';
import { KernelkitError, showAll } from '../../core/errors.ts';
import { defineEstimator } from '../../core/estimator.ts';
import { parseOptions, whole } from '../../core/options.ts';
import { Table } from '../../core/table.ts';
import { extentOf } from '../../numeric/moments.ts';
import { geographicAxes, toSphere } from '../../numeric/sphere.ts';
import { normalise, sumOf } from '../../numeric/vectors.ts';
import { defineStage } from './stage.ts';

const unitRows = defineStage(
  'cosine',
  { width: whole(1) },
  ({ width }) => width,
  () => ({ transform: toUnitRows }),
);

const globe = defineStage(
  'great-circle',
  { longitude: v.picklist([0, 1]) },
  () => 2,
  ({ longitude }) => ({
    transform: ({ columns, names }: Table) => {
      const [east, north] = [longitude, 1 - longitude];
      return new Table(toSphere(columns[east], columns[north], [names[east], names[north]]), ['x', 'y', 'z']);
    },
  }),
);

/** Scales each row to length 1. Rows at an angle θ are then 2 sin(θ/2) apart. */
export function fitCosine(table: Table, options: object = {}) {
  parseOptions({}, options);
  return unitRows.create({ width: table.columns.length });
}

/** Turns a latitude and a longitude into kilometres from the Earth's centre. Unless named so, they are in that order. */
export function fitGreatCircle(table: Table, options: object = {}) {
  parseOptions({}, options);
  if (table.columns.length !== 2) {
    throw new KernelkitError(
      'invalid-data',
      `Great-circle distances need just a latitude and a longitude, but the columns are ${showAll(table.names)}. Choose two with option columns.`,
    );
  }
  // With no rows only the names count. The values are checked when they are turned.
  return globe.create({ longitude: geographicAxes(table.take([]))?.[0] === 0 ? 0 : 1 });
}

/** A latitude and a longitude, with the longitudes moved by whole turns if a region straddles their seam. */
export function withNearLongitudes(table: Table): Table {
  const { longitude } = fitGreatCircle(table);
  const degrees = table.columns[longitude];
  const [x, y] = toSphere(degrees, table.columns[1 - longitude]).map(sumOf);
  const middle = (Math.atan2(y, x) * 180) / Math.PI;
  // The middle is written as the table writes it, from 0 to 360 or from −180 to 180.
  const own = middle < 0 && degrees.some((value) => value > 180) ? middle + 360 : middle;
  const near = degrees.map((value) => value - 360 * Math.round((value - own) / 360));
  return extentWidth(near) < extentWidth(degrees) / 2
    ? table.withColumns(table.columns.with(longitude, near))
    : table;
}

function extentWidth(values: Float64Array): number {
  const { min, max } = extentOf(values);
  return max - min;
}

function toUnitRows(table: Table): Table {
  const columns = table.columns.map((column) => column.slice());
  const values = new Float64Array(columns.length);
  for (let row = 0; row < table.rowCount; row++) {
    for (let j = 0; j < columns.length; j++) values[j] = columns[j][row];
    if (normalise(values) === 0) {
      const message = `Row ${row + 1} has only zeros, so it has no direction. Leave it out, or use another metric.`;
      throw new KernelkitError('invalid-data', message, { row });
    }
    for (let j = 0; j < columns.length; j++) columns[j][row] = values[j];
  }
  return table.withColumns(columns);
}

export const sphereSteps = [
  defineEstimator({
    name: 'cosine',
    role: 'transformer',
    options: {},
    fit: (data, _, options: object) => fitCosine(data, options),
    loadStep: unitRows.loader,
  }),
  defineEstimator({
    name: 'great-circle',
    role: 'transformer',
    options: {},
    fit: (data, _, options: object) => fitGreatCircle(data, options),
    loadStep: globe.loader,
  }),
] as const;
