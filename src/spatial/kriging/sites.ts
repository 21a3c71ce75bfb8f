// Where the rows lie, and the distinct sites among them.
import { firstEqualRows } from '../../core/equal-rows.ts';
import { sequence } from '../../core/random.ts';
import { gather, type Table } from '../../core/table.ts';
import { extentOf } from '../../numeric/moments.ts';
import { toSphere } from '../../numeric/sphere.ts';
import { affine } from '../../numeric/standardize.ts';

export const METRICS = ['euclidean', 'great-circle'] as const;
export type Metric = (typeof METRICS)[number];

/** Coordinates as three columns whose Euclidean distances are the metric's, or on the sphere its chords. */
export function embed({ columns, names, rowCount }: Table, metric: Metric): Float64Array[] {
  if (metric === 'great-circle') return toSphere(columns[0], columns[1], names);
  return [0, 1, 2].map((j) => columns[j] ?? new Float64Array(rowCount));
}

/** The centre of the box around some positions, and half its diagonal. */
export function boundsOf(positions: readonly Float64Array[]): { centre: number[]; radius: number } {
  const extents = positions.map(extentOf);
  return {
    centre: extents.map(({ min, max }) => min / 2 + max / 2),
    radius: Math.hypot(...extents.map(({ min, max }) => max / 2 - min / 2)),
  };
}

/** Positions about a centre, so that a map's large offsets cost no digits. */
export function about(positions: readonly Float64Array[], centre: readonly number[]): Float64Array[] {
  return positions.map((column, j) => affine(column, centre[j], 1));
}

export interface Sites {
  /** One row at each site. */
  rows: Int32Array;
  positions: Float64Array[];
  /** The number of rows at each. */
  counts: Float64Array;
  /** Each column's mean at each site. */
  means: Float64Array[];
  /** Each column less its site's mean, in the rows that share a site. */
  deviations: Float64Array[];
}

/** Merges the rows that share a position. Sites are sorted by it, so the order of the rows does not matter. */
export function mergeSites(positions: readonly Float64Array[], columns: readonly Float64Array[]): Sites {
  const [x, y, z] = positions;
  const firsts = firstEqualRows(positions);
  const rows = firsts.filter((first, row) => first === row);
  rows.sort((a, b) => x[a] - x[b] || y[a] - y[b] || z[a] - z[b]);
  const numbers = new Int32Array(firsts.length);
  for (const [site, row] of rows.entries()) numbers[row] = site;
  const siteOf = firsts.map((first) => numbers[first]);
  const counts = new Float64Array(rows.length);
  for (const site of siteOf) counts[site]++;
  const means = columns.map((column) => {
    // Summed about the site's first value, so that equal values have exactly that mean.
    const sums = new Float64Array(rows.length);
    for (let row = 0; row < column.length; row++) sums[siteOf[row]] += column[row] - column[firsts[row]];
    return sums.map((sum, site) => column[rows[site]] + sum / counts[site]);
  });
  const repeated = sequence(firsts.length).filter((row) => counts[siteOf[row]] > 1);
  return {
    rows,
    positions: positions.map((column) => gather(column, rows)),
    counts,
    means,
    deviations: columns.map((column, j) =>
      Float64Array.from(repeated, (row) => column[row] - means[j][siteOf[row]]),
    ),
  };
}

/** The share of the nugget that is left in each site's mean, if the share `within` varies between its repeats. */
export function noiseShares(counts: Float64Array, within: number): Float64Array {
  return counts.map((count) => 1 - within + within / count);
}
