import { extentOf } from './moments.ts';
import {
  build,
  claim,
  nearest,
  nearestMarks,
  openDense,
  reopen,
  windowMean,
} from './simd/generated/kd-tree.ts';
import { createWorkspace, f64s, i32s, type Workspace, withWorkspace } from './simd/workspace.ts';

/** Points to index, as plain data. */
export interface Points {
  columns: readonly Float64Array[];
  weights?: Float64Array | undefined;
  /** A length of the order of the radii to come. Distances are squared in this unit, so none underflows. */
  unit: number;
}

/** Each row's `count` nearest rows, itself included and nearest first, row after row. */
export interface Neighbours {
  count: number;
  rows: Int32Array;
  distances: Float64Array;
}

/** The groups of dense points that chains of short steps join. */
export interface Components {
  /** A dense row's group; for any other, that of the nearest dense row within the radius, or −1. */
  groups: Int32Array;
  dense: Uint8Array;
}

/** The most neighbours that one search finds. */
export const MAX_NEIGHBOURS = 64;
/** No scaled coordinate is larger, so that no sum of squares overflows. */
const LARGEST = 1e150;
/** Queries in one call of a routine. */
const BLOCK = 128;
/** As in the routines: the fewest points in a leaf, and the marks of points that have no group yet, or get none. */
const LEAST_LEAF = 8;
const OPEN = -2;
const EXCLUDED = -1;
/** Lengths this close count as equal, so that 0.4 − 0.3 is within a radius of 0.1. */
export const ROUNDING = 1e-9;
/** Bandwidths at which a Gaussian window is cut off. Its weight there is 2e-11. */
const GAUSSIAN_REACH = 7;

function layoutOf({ columns, weights }: Points) {
  const count = columns[0].length;
  const width = columns.length + (columns.length % 2);
  return {
    nodes: f64s(2 * Math.ceil((count + 1) / LEAST_LEAF + 1) * (4 + 3 * width), 'unfilled'),
    points: f64s((count + 3) * width),
    weights: f64s(count, weights ?? 'unfilled'),
    rows: i32s(count, 'unfilled'),
    marks: i32s(count),
    squares: f64s(4 * LEAST_LEAF),
    drift: f64s(width),
    header: i32s(8),
    queries: f64s(BLOCK * width),
    mean: f64s(width),
    found: i32s(Math.max(count, BLOCK * MAX_NEIGHBOURS), 'unfilled'),
    best: f64s(BLOCK * MAX_NEIGHBOURS, 'unfilled'),
  };
}

/** Runs `job` with an index that is valid until it returns. */
export function withIndex<Result>(points: Points, job: (index: SpatialIndex) => Result): Result {
  return withWorkspace(layoutOf(points), (arrays) => job(new SpatialIndex(points, arrays)));
}

const lasting = new WeakMap<Points, SpatialIndex>();

/** An index that is built once, and kept for as long as this `points` object is. */
export function indexOf(points: Points): SpatialIndex {
  const index = lasting.get(points) ?? new SpatialIndex(points, createWorkspace(layoutOf(points)));
  lasting.set(points, index);
  return index;
}

/**
 * A k-d tree whose nodes know their box, weight and centroid, so that a search takes or skips whole nodes
 * in few dimensions and becomes a SIMD scan of the leaves in many. Memory is linear in the points.
 */
export class SpatialIndex {
  readonly #arrays: Workspace<ReturnType<typeof layoutOf>>;
  /** A power of two, so that scaling by it is exact. */
  readonly #scale: number;

  constructor({ columns, weights, unit }: Points, arrays: Workspace<ReturnType<typeof layoutOf>>) {
    const { nodes, points, rows, marks, squares, drift, header } = arrays;
    const largest = columns.map(extentOf).reduce((most, { min, max }) => Math.max(most, -min, max), 0);
    const scale = 2 ** -Math.round(Math.log2(Math.max(unit, largest / LARGEST, 2 ** -1000)));
    const width = drift.length;
    interleave(columns, 0, rows.length, scale, points, width);
    for (let row = 0; row < rows.length; row++) rows[row] = row;
    if (!weights) arrays.weights.fill(1);
    header.set([nodes, points, arrays.weights, rows, marks, squares, drift].map((array) => array.byteOffset));
    header[7] = drift.byteLength;
    build(header, rows.length);
    reopen(header);
    this.#arrays = arrays;
    this.#scale = scale;
  }

  /** For each query, the nearest indexed row within `radius`, or −1. */
  nearest(columns: readonly Float64Array[], radius = Infinity): Int32Array {
    const { header, rows, queries, mean, found, best } = this.#arrays;
    const result = new Int32Array(columns[0].length);
    for (let first = 0; first < result.length; first += BLOCK) {
      const size = Math.min(BLOCK, result.length - first);
      interleave(columns, first, size, this.#scale, queries, mean.length);
      nearest(header, queries, size, this.#reach(radius), 1, found, best);
      for (let i = 0; i < size; i++) result[first + i] = found[i] < 0 ? -1 : rows[found[i]];
    }
    return result;
  }

  /** The `count` indexed rows nearest to one point, nearest first. `count` is at most the rows, and 8,192. */
  nearestTo(point: ArrayLike<number>, count: number): Pick<Neighbours, 'rows' | 'distances'> {
    const { header, rows, queries, found, best } = this.#arrays;
    for (let j = 0; j < point.length; j++) queries[j] = point[j] * this.#scale;
    nearest(header, queries, 1, Infinity, count, found, best);
    return {
      rows: found.slice(0, count).map((position) => rows[position]),
      distances: best.slice(0, count).map((square) => Math.sqrt(square) / this.#scale),
    };
  }

  /** The nearest rows to each indexed row. `count` is at most the number of rows. */
  neighbours(count: number): Neighbours {
    const { header, points, rows, mean, found, best } = this.#arrays;
    const result = {
      count,
      rows: new Int32Array(rows.length * count),
      distances: new Float64Array(rows.length * count),
    };
    const unscale = 1 / this.#scale;
    for (let first = 0; first < rows.length; first += BLOCK) {
      const size = Math.min(BLOCK, rows.length - first);
      nearest(header, points.subarray(first * mean.length), size, Infinity, count, found, best);
      for (let i = 0; i < size; i++) {
        for (let rank = 0, to = rows[first + i] * count; rank < count; rank++, to++) {
          result.rows[to] = rows[found[i * count + rank]];
          result.distances[to] = Math.sqrt(best[i * count + rank]) * unscale;
        }
      }
    }
    return result;
  }

  /** Takes each row, in `order` or else its own, that is not within `radius` of one taken before. Stops after `most` + 1. */
  cover(radius: number, most = Infinity, order?: Int32Array): number[] {
    const { header, rows, marks, found } = this.#arrays;
    const positions = new Int32Array(rows.length);
    for (let position = 0; position < rows.length; position++) positions[rows[position]] = position;
    const taken: number[] = [];
    openDense(header, 0, 0);
    for (let rank = 0; rank < rows.length && taken.length <= most; rank++) {
      const row = order ? order[rank] : rank;
      if (marks[positions[row]] !== OPEN) continue;
      claim(header, found, positions[row], this.#reach(radius), 0, 0);
      taken.push(row);
    }
    this.#reset();
    return taken;
  }

  /** Joins the rows that have `weight` within `radius` by steps of at most that radius. */
  components(radius: number, weight: number): Components {
    const { header, rows, marks, found, best } = this.#arrays;
    const reach = this.#reach(radius);
    openDense(header, reach, weight * (1 - ROUNDING));
    this.#joinOpen(reach);
    reopen(header);
    const groups = new Int32Array(rows.length);
    const dense = new Uint8Array(rows.length);
    for (let first = 0; first < rows.length; first += BLOCK) {
      const end = Math.min(first + BLOCK, rows.length);
      nearestMarks(header, first, end, reach, found, best);
      for (let position = first; position < end; position++) {
        dense[rows[position]] = +(marks[position] >= 0);
        groups[rows[position]] = found[position - first];
      }
    }
    this.#reset();
    return { groups, dense };
  }

  /** The groups of {@link components} for equal weights, far sooner, from at least `count` known neighbours. */
  groupsFrom(known: Neighbours, radius: number, count: number): Int32Array {
    const { header, rows, marks } = this.#arrays;
    const within = (at: number) => known.distances[at] <= radius * (1 + ROUNDING);
    for (let position = 0; position < rows.length; position++)
      marks[position] = within(rows[position] * known.count + count - 1) ? OPEN : EXCLUDED;
    reopen(header);
    this.#joinOpen(this.#reach(radius));
    const dense = new Int32Array(rows.length);
    for (let position = 0; position < rows.length; position++) dense[rows[position]] = marks[position];
    this.#reset();
    const groups = dense.slice();
    for (let row = 0; row < rows.length; row++) {
      for (let at = row * known.count; groups[row] < 0 && within(at); at++)
        groups[row] = dense[known.rows[at]];
    }
    return groups;
  }

  /** Moves `point` to the mean of a flat or Gaussian window about it, and gives the weight in that window. */
  shift(point: Float64Array, bandwidth: number, gaussian: boolean): number {
    const { header, queries, mean } = this.#arrays;
    for (let j = 0; j < point.length; j++) queries[j] = point[j] * this.#scale;
    const reach = this.#reach(gaussian ? GAUSSIAN_REACH * bandwidth : bandwidth);
    const weight = windowMean(
      header,
      queries,
      reach,
      gaussian ? 0.5 / (bandwidth * this.#scale) ** 2 : 0,
      mean,
    );
    for (let j = 0; j < point.length; j++) point[j] = mean[j] / this.#scale;
    return weight;
  }

  #joinOpen(reach: number): void {
    const { header, marks, found } = this.#arrays;
    for (let position = 0, group = 0; position < marks.length; position++) {
      if (marks[position] === OPEN) claim(header, found, position, reach, group++, 1);
    }
  }

  #reach(radius: number): number {
    return (radius * this.#scale * (1 + ROUNDING)) ** 2;
  }

  #reset(): void {
    this.#arrays.marks.fill(0);
    reopen(this.#arrays.header);
  }
}

/** Copies `count` rows, from row `first` on and multiplied by `scale`, to points of `width` values each. */
function interleave(
  columns: readonly Float64Array[],
  first: number,
  count: number,
  scale: number,
  points: Float64Array,
  width: number,
): void {
  for (let j = 0; j < columns.length; j++) {
    const column = columns[j];
    for (let i = 0; i < count; i++) points[i * width + j] = column[first + i] * scale;
  }
}
