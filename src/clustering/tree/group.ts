import { cholesky, solveLower } from '../../numeric/cholesky.ts';
import { select } from '../../numeric/quantile.ts';
import { addScaled } from '../../numeric/vectors.ts';
import { DENSEST } from './constants.ts';
import { radiusAt, type Sample } from './sample.ts';

/** Some points of a sample. What is measured of them is kept. */
export class Group {
  readonly sample: Sample;
  readonly members: readonly number[];
  readonly mean: Float64Array;
  #scatter: Float64Array | undefined;
  #isConvex: boolean | undefined;
  readonly #peakRadii = new Map<number, number>();

  constructor(sample: Sample, members: readonly number[]) {
    this.sample = sample;
    this.members = members;
    this.mean = new Float64Array(sample.points[0].length);
    for (const point of members) addScaled(this.mean, 1 / members.length, sample.points[point]);
  }

  get size(): number {
    return this.members.length;
  }

  /** Σ (x − mean)(x − mean)ᵀ, in the upper triangle. */
  get scatter(): Float64Array {
    if (this.#scatter) return this.#scatter;
    const { mean } = this;
    const scatter = new Float64Array(mean.length ** 2);
    const offset = new Float64Array(mean.length);
    for (const point of this.members) {
      const values = this.sample.points[point];
      for (let j = 0; j < mean.length; j++) {
        offset[j] = values[j] - mean[j];
        for (let i = 0; i <= j; i++) scatter[j * mean.length + i] += offset[i] * offset[j];
      }
    }
    this.#scatter = scatter;
    return scatter;
  }

  /** About the mean. */
  get sumOfSquares(): number {
    return this.scatter.reduce((sum, value, at) => (at % (this.mean.length + 1) ? sum : sum + value), 0);
  }

  /** Whether its mean lies among its points, as a blob's does and an arc's does not: no sparser there than all but a few. */
  get isConvex(): boolean {
    if (this.#isConvex !== undefined) return this.#isConvex;
    const count = Math.min(this.sample.linkCount, this.size);
    const squares = this.#valuesOf((point) => squaredDistance(this.sample.points[point], this.mean));
    this.#isConvex = Math.sqrt(select(squares, Math.max(0, count - 2))) <= this.radiusFor(count, 1 - DENSEST);
    return this.#isConvex;
  }

  /** The radius that holds `count` points at its peak. */
  peakRadius(count: number): number {
    if (!this.#peakRadii.has(count)) this.#peakRadii.set(count, this.radiusFor(count, DENSEST));
    return this.#peakRadii.get(count) as number;
  }

  /** The radius that holds `count` points about a `share` of its own. */
  radiusFor(count: number, share: number): number {
    const radii = this.#valuesOf((point) => radiusAt(this.sample, point, count));
    return select(radii, Math.floor(share * (this.size - 1)));
  }

  with(other: Group): Group {
    return new Group(this.sample, this.members.concat(other.members));
  }

  #valuesOf(measure: (point: number) => number): Float64Array {
    const values = new Float64Array(this.size);
    for (let i = 0; i < values.length; i++) values[i] = measure(this.members[i]);
    return values;
  }
}

/** A partition, and the strength of the last split that made it. */
export interface Level {
  groups: Group[];
  strength: number;
}

/** The groups that labels below the number of points make, in the order of their first points. */
export function groupsOf(sample: Sample, labels: Int32Array): Group[] {
  const members: number[][] = [];
  const places = new Int32Array(labels.length).fill(-1);
  for (let point = 0; point < labels.length; point++) {
    if (places[labels[point]] < 0) places[labels[point]] = members.push([]) - 1;
    members[places[labels[point]]].push(point);
  }
  return members.map((points) => new Group(sample, points));
}

/** The index of each point's group. */
export function labelsOf(groups: readonly Group[]): Int32Array {
  const labels = new Int32Array(groups[0].sample.points.length);
  for (const [label, { members }] of groups.entries()) for (const point of members) labels[point] = label;
  return labels;
}

/** What joining two groups adds to the sum of squares about the means (Ward's criterion). */
export function wardCost(a: Group, b: Group): number {
  return (squaredDistance(a.mean, b.mean) * a.size * b.size) / (a.size + b.size);
}

export function squaredDistance(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let j = 0; j < a.length; j++) sum += (a[j] - b[j]) ** 2;
  return sum;
}

/**
 * The Cholesky factor of the groups' pooled scatter, shrunk towards a sphere as far as their number of points
 * calls for. Nothing if they have no spread.
 *
 * @see Chen, Wiesel, Eldar and Hero, "Shrinkage algorithms for MMSE covariance estimation", 2010 (OAS)
 */
export function scatterFactor(...groups: Group[]): Float64Array | undefined {
  const width = groups[0].mean.length;
  const scatter = new Float64Array(width * width);
  let [count, trace, squares] = [0, 0, 0];
  for (const group of groups) {
    addScaled(scatter, 1, group.scatter);
    count += group.size;
  }
  for (let j = 0; j < width; j++) {
    trace += scatter[j * width + j];
    for (let i = 0; i <= j; i++) squares += (i === j ? 1 : 2) * scatter[j * width + i] ** 2;
  }
  const excess = (count + 1 - 2 / width) * Math.max(0, squares - trace ** 2 / width);
  const shrinkage = Math.min(1, ((1 - 2 / width) * squares + trace ** 2) / excess || 1);
  const shrunk = scatter.map((value) => (1 - shrinkage) * value);
  for (let j = 0; j < width; j++) shrunk[j * width + j] += (shrinkage * trace) / width;
  return cholesky(shrunk, width);
}

/** Sets `result` to U⁻ᵀ(point − mean), whose length is the Mahalanobis distance under the factor U. */
export function whiten(
  factor: Float64Array,
  point: Float64Array,
  mean: Float64Array,
  result: Float64Array,
): Float64Array {
  for (let j = 0; j < mean.length; j++) result[j] = point[j] - mean[j];
  return solveLower(factor, result);
}
