// Space is cut into the cells of a quadtree, and all the points in a cell share the sites nearest its centre,
// and so one factorisation. The cells depend on the sites alone, so a point's result is the same in any batch.
import { sequence } from '../../core/random.ts';
import { extentOf } from '../../numeric/moments.ts';
import { indexOf, type Points } from '../../numeric/spatial-index.ts';

/**
 * A cell's half-diagonal is at most this share of the distance to its last neighbour. Each point in it then has
 * all the sites within 0.7 of that distance, which are about half of the neighbours.
 */
const CELL_SHARE = 0.3;

/** Calls `visit` for each cell that holds some of the queries. The sites lie within `unit` of the origin. */
export function forEachTile(
  sites: Points,
  neighbours: number,
  queries: readonly Float64Array[],
  visit: (near: Int32Array, rows: Int32Array) => void,
): void {
  const all = sequence(queries[0].length);
  if (all.length === 0) return;
  if (neighbours >= sites.columns[0].length) {
    visit(sequence(sites.columns[0].length), all);
    return;
  }
  const index = indexOf(sites);
  const split = (rows: Int32Array, centre: number[], half: number, axis: number): void => {
    if (rows.length === 0) return;
    if (axis < centre.length) {
      const below = partition(rows, queries[axis], centre[axis]);
      split(rows.subarray(0, below), centre.with(axis, centre[axis] - half / 2), half, axis + 1);
      split(rows.subarray(below), centre.with(axis, centre[axis] + half / 2), half, axis + 1);
      return;
    }
    const near = index.nearestTo(centre, neighbours);
    if ((half / 2) * Math.sqrt(centre.length) <= CELL_SHARE * near.distances[neighbours - 1])
      visit(near.rows, rows);
    else split(rows, centre, half / 2, 0);
  };
  // A cell of this size or more with a corner at the origin is always split, so the root's size changes nothing.
  let half = sites.unit;
  for (const { min, max } of queries.map(extentOf)) while (half <= Math.max(-min, max)) half *= 2;
  split(all, Array(sites.columns.length).fill(0), half, 0);
}

/** Moves the rows whose value is below the cut to the front, and gives their number. */
function partition(rows: Int32Array, values: Float64Array, cut: number): number {
  let below = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (values[row] >= cut) continue;
    rows[i] = rows[below];
    rows[below++] = row;
  }
  return below;
}
