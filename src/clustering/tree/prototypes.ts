// The tree as a rule for any row: it belongs to the cluster of its nearest prototype.
import { firstEqualRows } from '../../core/equal-rows.ts';
import { KernelkitError } from '../../core/errors.ts';
import { sequence } from '../../core/random.ts';
import { nearestIn, type Rows } from '../points.ts';
import { squaredDistance } from './group.ts';
import type { Sample } from './sample.ts';

/** Points in the table's own units, each with its cluster. */
export class Prototypes {
  points: Float64Array[] = [];
  labels: number[] = [];
  readonly unit: number;

  constructor(unit: number) {
    this.unit = unit;
  }

  get columns(): Float64Array[] {
    return Array.from(this.points[0], (_, j) => Float64Array.from(this.points, (point) => point[j]));
  }

  /** Adds a prototype, in the place of any that is equal to it. */
  put(point: Float64Array, label: number): void {
    const equal = this.points.findIndex((other) => other.every((value, j) => value === point[j]));
    const at = equal < 0 ? this.points.length : equal;
    this.points[at] = point;
    this.labels[at] = label;
  }

  assign(columns: readonly Float64Array[]): Int32Array {
    return nearestIn(this.columns, columns, this.unit).map((nearest) => this.labels[nearest]);
  }

  /** Drops the prototypes of clusters that none of these labels names. */
  keep(labels: Int32Array): void {
    const used = new Set(labels);
    this.points = this.points.filter((_, at) => used.has(this.labels[at]));
    this.labels = this.labels.filter((label) => used.has(label));
  }

  /** What a model saves, with the clusters renumbered to their places in `order`. */
  toState(order: Int32Array) {
    const prototypeLabels = Int32Array.from(this.labels, (label) => order.indexOf(label));
    return { prototypes: this.columns, prototypeLabels, unit: this.unit };
  }
}

const pointAt = (columns: readonly Float64Array[], row: number) =>
  Float64Array.from(columns, (column) => column[row]);

/**
 * The mean of each basin's rows in each cluster, and then the sampled rows that those would put in another
 * cluster (Hart's condensed nearest neighbour rule).
 */
export function prototypesOf({ table, unit }: Sample, basins: Int32Array, clusters: Int32Array): Prototypes {
  const { columns } = table;
  const prototypes = new Prototypes(unit);
  const firsts = firstEqualRows(columns);
  const labels = firsts.map((first) => clusters[first]);
  const pieces = firstEqualRows([basins, labels]);
  const sizes = new Int32Array(pieces.length);
  for (const piece of pieces) sizes[piece]++;
  const means = columns.map((column) => {
    // Summed about the piece's first row, so that equal rows give that row exactly.
    const mean = column.slice();
    for (const [row, piece] of pieces.entries())
      mean[piece] += column[row] / sizes[piece] - column[piece] / sizes[piece];
    return mean;
  });
  for (const piece of new Set(pieces)) prototypes.put(pointAt(means, piece), labels[piece]);
  const open = new Set(firsts);
  for (;;) {
    const assigned = prototypes.assign(columns);
    const wrong = [...open].filter((row) => assigned[row] !== labels[row]);
    if (wrong.length === 0) {
      prototypes.keep(assigned);
      return prototypes;
    }
    for (const row of wrong) {
      prototypes.put(pointAt(columns, row), labels[row]);
      open.delete(row);
    }
  }
}

/**
 * Makes up a count of clusters that the sample fell short of, since its rows were too much alike. Each new
 * cluster starts at the row that lies furthest from the first of its own.
 */
export function fillTo(
  count: number,
  prototypes: Prototypes,
  { table, weights }: Rows,
  { order }: Sample,
): void {
  const kept = table.take(order.rows.filter((row) => weights?.[row] !== 0));
  const firsts = firstEqualRows(kept.columns);
  const { columns, rowCount } = kept.take(sequence(firsts.length).filter((row) => firsts[row] === row));
  if (rowCount < count) {
    throw new KernelkitError(
      'insufficient-data',
      `Option clusters is ${count}, but there ${rowCount > 1 ? `are only ${rowCount} distinct rows` : 'is only 1 distinct row'}. Ask for fewer.`,
    );
  }
  const scaled = Array.from({ length: rowCount }, (_, row) =>
    pointAt(columns, row).map((value) => value / prototypes.unit),
  );
  for (let round = 0; round < rowCount; round++) {
    const labels = prototypes.assign(columns);
    const used = new Set(labels);
    prototypes.keep(labels);
    if (used.size >= count) return;
    const anchors = firstEqualRows([labels]);
    const squares = scaled.map((point, row) =>
      anchors[row] === row ? -1 : squaredDistance(point, scaled[anchors[row]]),
    );
    const furthest = squares.reduce((best, square, row) => (square > squares[best] ? row : best), 0);
    prototypes.put(pointAt(columns, anchors[furthest]), labels[furthest]);
    prototypes.put(pointAt(columns, furthest), sequence(count).find((label) => !used.has(label)) as number);
  }
}
