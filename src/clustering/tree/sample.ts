import { firstEqualRows } from '../../core/equal-rows.ts';
import { createRandom, type Random } from '../../core/random.ts';
import { keepVaried, sampleRows } from '../../core/sample-rows.ts';
import { gather, type Table } from '../../core/table.ts';
import { principalComponents } from '../../numeric/principal-components.ts';
import { multiplyColumns } from '../../numeric/products.ts';
import { median } from '../../numeric/quantile.ts';
import { argsort } from '../../numeric/sort.ts';
import { MAX_NEIGHBOURS, type Neighbours, withIndex } from '../../numeric/spatial-index.ts';
import { addScaled } from '../../numeric/vectors.ts';
import { type CanonicalOrder, canonicalOrder, compareLists } from '../order.ts';
import type { Rows } from '../points.ts';
import { COMPONENTS, SAMPLE_SIZE, SPARE_LINKS } from './constants.ts';

/** The rows that a tree is built on. They are the same whatever the order of the table's rows and columns. */
export interface Sample {
  /** Their places in the table, and their values. */
  rows: Int32Array;
  table: Table;
  /** That of the whole table. */
  order: CanonicalOrder;
  /** A typical distance among them, in the table's units. */
  unit: number;
  /** The columns in that unit, with their ties spread. */
  columns: Float64Array[];
  /** Each row of those as a point, in at most {@link COMPONENTS} dimensions. */
  points: Float64Array[];
  /** Where each point lay before its ties were spread. */
  unspread: Float64Array[];
  neighbours: Neighbours;
  /** The neighbours that each point is linked to, itself included. */
  linkCount: number;
}

/** A column with fewer values than this is a flag. */
const FEWEST_STEPS = 4;
/** In a table of at most so many distinct rows, as is the palette of a flat picture, each of them is a group. */
const PALETTE_ROWS = 16;
/** No coordinate is further out than this many units, so that no product of four overflows. */
const FURTHEST = 1e30;

export function sampleOf({ table: all, weights }: Rows, seed: number, most = SAMPLE_SIZE): Sample {
  const order = canonicalOrder(all);
  const drawn = sampleRows(all.rowCount, most, seed, weights && gather(weights, order.rows));
  const rows = keepVaried(
    all.columns,
    thinRepeats(
      all,
      drawn.map((rank) => order.rows[rank]),
      seed,
    ),
    weights,
  );
  const table = all.take(rows);
  const { columns, unit } = centre(order.columns.map((j) => table.columns[j]));
  const isPalette = new Set(firstEqualRows(columns)).size <= PALETTE_ROWS;
  const spread = columns.map((column, j) => spreadTies(column, isPalette, createRandom(seed, j + 1)));
  const reduce = reducerOf(spread);
  const reduced = reduce(spread);
  const size = rows.length;
  const count = Math.min(size, MAX_NEIGHBOURS);
  const links = Math.round(Math.log2(size) + SPARE_LINKS * (columns.length > 1 ? 1 : 2));
  return {
    rows,
    table,
    order,
    unit,
    columns: spread,
    points: pointsOf(reduced),
    unspread: pointsOf(reduce(columns)),
    neighbours: withIndex({ columns: reduced, unit: 1 }, (index) => index.neighbours(count)),
    // In a few rows, two groups can show only if a row is linked to no more than half of them.
    linkCount: Math.min(count, links, Math.max(3, Math.ceil(size / 2))),
  };
}

/** The radius about a point that holds `count` points, itself included, or all that are known. */
export function radiusAt({ neighbours }: Pick<Sample, 'neighbours'>, point: number, count: number): number {
  return neighbours.distances[point * neighbours.count + Math.min(count, neighbours.count) - 1];
}

/** The median distance from a point to its nearest neighbour, in the table's units. The points are made of halves. */
export function spacingOf(sample: Sample): number {
  return 2 * sample.unit * median(sample.points.map((_, point) => radiusAt(sample, point, 2)));
}

/** The neighbours of the sampled rows as they are, in the table's units. */
export function neighboursOfRows({ table, unit, points, unspread, neighbours }: Sample): Neighbours {
  const { columns } = table;
  const areRows =
    points[0].length === columns.length && points.every((point, i) => !compareLists(point, unspread[i]));
  if (!areRows) return withIndex({ columns, unit }, (index) => index.neighbours(neighbours.count));
  // The points are made of halves.
  const distances = new Float64Array(neighbours.distances.length);
  return { ...neighbours, distances: addScaled(distances, 2 * unit, neighbours.distances) };
}

/** Whether the link at this place in `neighbours` is returned: the point is among its neighbour's own links. */
export function isMutual(sample: Sample, at: number): boolean {
  return sample.neighbours.distances[at] <= radiusAt(sample, sample.neighbours.rows[at], sample.linkCount);
}

/** Some of `rows`, thinned until the typical row stands once: copies of everything are no sign of clusters. */
function thinRepeats(table: Table, rows: Int32Array, seed: number): Int32Array {
  const copies = new Float64Array(rows.length);
  for (const first of firstEqualRows(table.take(rows).columns)) copies[first]++;
  // Enough stay for two groups to fill the widest window.
  const size = Math.max(2 * MAX_NEIGHBOURS, Math.round(rows.length / median(copies.filter(Boolean))));
  return size >= rows.length ? rows : sampleRows(rows.length, size, seed, copies).map((i) => rows[i]);
}

/** The columns about their medians, in units of the widest one's typical deviation. Halves cannot overflow. */
function centre(columns: Float64Array[]): { columns: Float64Array[]; unit: number } {
  const halves = columns.map((column) => {
    const middle = median(column.map((value) => value / 2));
    return column.map((value) => value / 2 - middle);
  });
  const deviations = halves.map((column) => median(column.filter(Boolean).map(Math.abs)) || 0);
  const unit = deviations.reduce((most, deviation) => Math.max(most, deviation)) || 1;
  const limited = (value: number) => Math.max(-FURTHEST, Math.min(FURTHEST, value / unit));
  return { columns: halves.map((column) => column.map(limited)), unit };
}

/**
 * Spreads each tied value towards the values beside it, so that a lattice is not taken for clusters. The noise is
 * triangular, which makes the density of a rounded column its frequency polygon. A flag's is uniform, the least that
 * closes the gap: one flag then leaves no valley, but flags that vary together do. A palette's flags keep their gaps.
 */
function spreadTies(column: Float64Array, isPalette: boolean, random: Random): Float64Array {
  const { values, order } = argsort(column);
  const starts = [0];
  for (let i = 1; i < values.length; i++) if (values[i] > values[i - 1]) starts.push(i);
  const gaps = starts.slice(1).map((start) => values[start] - values[start - 1]);
  const isFlag = starts.length < FEWEST_STEPS;
  const widths = new Float64Array(column.length);
  for (const [step, start] of starts.entries()) {
    const end = starts[step + 1] ?? values.length;
    if (end - start < 2 || gaps.length === 0) continue;
    const below = Math.max(0, Math.min(step - 1, gaps.length - 2));
    const width = Math.min(gaps[below], gaps[below + 1] ?? Infinity);
    for (let i = start; i < end; i++) widths[order[i]] = isFlag && isPalette ? width / 100 : width;
  }
  return column.map(
    (value, row) => value + widths[row] * (random.uniform() - (isFlag ? 0.5 : random.uniform())),
  );
}

/** The projection on the leading principal components of these columns, if they are many. */
function reducerOf(columns: Float64Array[]): (like: Float64Array[]) => Float64Array[] {
  if (columns.length <= COMPONENTS) return (like) => like;
  const components = principalComponents(columns, COMPONENTS);
  if (components.deviations.length === 0) return (like) => like.slice(0, 1);
  return (like) => multiplyColumns(like, components.directions, components);
}

/** The rows, as views of one array. */
function pointsOf(columns: readonly Float64Array[]): Float64Array[] {
  const [width, { length }] = [columns.length, columns[0]];
  const values = new Float64Array(length * width);
  for (const [j, column] of columns.entries())
    for (let i = 0; i < length; i++) values[i * width + j] = column[i];
  return Array.from({ length }, (_, i) => values.subarray(i * width, (i + 1) * width));
}
