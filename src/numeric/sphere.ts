// Longitude and latitude, as points in space.
import { cellError } from '../core/errors.ts';
import type { Table } from '../core/table.ts';
import { extentOf } from './moments.ts';

/** The Earth's mean radius in kilometres (IUGG). */
export const EARTH_RADIUS = 6371.0088;

const RADIANS = Math.PI / 180;
const AXES = [
  {
    name: 'longitude',
    pattern: /(?:^|[^a-z])(?:decimal)?(?:lon|long|lng|longitude)(?:[^a-z]|$)/i,
    most: 360,
  },
  { name: 'latitude', pattern: /(?:^|[^a-z])(?:decimal)?(?:lat|latitude)(?:[^a-z]|$)/i, most: 90 },
];

/** The indices of the columns of longitude and latitude, if two are named so and their values can be degrees. */
export function geographicAxes({ names, columns }: Table): [number, number] | undefined {
  const [longitude, latitude] = AXES.map(({ pattern, most }) =>
    names.findIndex((name, j) => {
      if (!pattern.test(name)) return false;
      const { min, max } = extentOf(columns[j]);
      return min >= -most && max <= most;
    }),
  );
  return longitude >= 0 && latitude >= 0 && longitude !== latitude ? [longitude, latitude] : undefined;
}

/**
 * Three columns, in kilometres from the Earth's centre. Points an arc θ apart are 2R sin(θ/2) apart there.
 * `names` are what errors call the two columns.
 */
export function toSphere(
  longitudes: Float64Array,
  latitudes: Float64Array,
  names: readonly string[] = AXES.map(({ name }) => name),
): Float64Array[] {
  for (const [j, column] of [longitudes, latitudes].entries()) {
    const { name, most } = AXES[j];
    const row = column.findIndex((degrees) => Math.abs(degrees) > most);
    if (row >= 0)
      throw cellError(
        'out-of-range',
        row,
        names[j],
        `is ${column[row]}, but a ${name} lies within ±${most}.`,
      );
  }
  const [x, y, z] = [0, 1, 2].map(() => new Float64Array(longitudes.length));
  for (let row = 0; row < x.length; row++) {
    // Wrapped first, so that 190 and −170 are the same point to the last bit.
    const longitude = (longitudes[row] - 360 * Math.round(longitudes[row] / 360)) * RADIANS;
    const fromAxis = EARTH_RADIUS * Math.cos(latitudes[row] * RADIANS);
    x[row] = fromAxis * Math.cos(longitude);
    y[row] = fromAxis * Math.sin(longitude);
    z[row] = EARTH_RADIUS * Math.sin(latitudes[row] * RADIANS);
  }
  return [x, y, z];
}
