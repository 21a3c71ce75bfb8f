import { completeTable, requireRows, toWeights } from '../core/checks.ts';
import type { Data } from '../core/columns.ts';
import { toTable } from '../core/input.ts';
import { sequence } from '../core/random.ts';
import type { Table } from '../core/table.ts';
import { indexOf, type Points, withIndex } from '../numeric/spatial-index.ts';

/** The rows to cluster, all complete, and their weights if they have any. */
export interface Rows {
  table: Table;
  weights: Float64Array | undefined;
}

export function toRows(data: Data, weights: ArrayLike<number> | undefined): Rows {
  const table = completeTable(toTable(data));
  requireRows(table);
  return { table, weights: weights && toWeights(weights, table.rowCount) };
}

/** What a model says when it chose one cluster. */
export const ONE_CLUSTER =
  'No valley in the density is deeper than chance would make it, so the rows form one cluster.';

/** A partition whose clusters are numbered from the heaviest down. */
export interface Numbered {
  /** Each row's cluster, or −1 for noise. */
  labels: Int32Array;
  /** The weight of each cluster. */
  sizes: Float64Array;
  /** The group that each cluster was. */
  groups: Int32Array;
}

/** Renumbers groups by weight, and equal ones by their first rows. Groups with no rows are dropped. */
export function numberBySize(groups: Int32Array, weights?: Float64Array): Numbered {
  let count = 0;
  for (let row = 0; row < groups.length; row++) count = Math.max(count, groups[row] + 1);
  const totals = new Float64Array(count);
  const firstRows = new Int32Array(totals.length).fill(-1);
  for (let row = groups.length - 1; row >= 0; row--) {
    if (groups[row] < 0) continue;
    totals[groups[row]] += weights ? weights[row] : 1;
    firstRows[groups[row]] = row;
  }
  const order = sequence(totals.length)
    .filter((group) => firstRows[group] >= 0)
    .sort((a, b) => totals[b] - totals[a] || firstRows[a] - firstRows[b]);
  const ranks = new Int32Array(totals.length);
  for (const [rank, group] of order.entries()) ranks[group] = rank;
  return {
    labels: groups.map((group) => (group < 0 ? -1 : ranks[group])),
    sizes: Float64Array.from(order, (group) => totals[group]),
    groups: order,
  };
}

/** A model's own points, with their index once it has many. */
const indexed = new WeakMap<readonly Float64Array[], Points>();
/** An index of fewer points than this is quicker to build than to keep. */
const WORTH_KEEPING = 256;

/** For each query, the nearest of some points within `radius`, or −1. `unit` is the model's own length. */
export function nearestIn(
  columns: readonly Float64Array[],
  queries: readonly Float64Array[],
  unit: number,
  radius = Infinity,
): Int32Array {
  if (columns[0].length === 0) return new Int32Array(queries[0].length).fill(-1);
  const points = indexed.get(columns) ?? { columns, unit };
  if (columns[0].length < WORTH_KEEPING) return withIndex(points, (index) => index.nearest(queries, radius));
  indexed.set(columns, points);
  return indexOf(points).nearest(queries, radius);
}
