import { cholesky } from '../../numeric/cholesky.ts';
import { addScaled, dot } from '../../numeric/vectors.ts';
import { ROUNDS } from './constants.ts';
import { type Group, groupsOf, labelsOf, whiten } from './group.ts';
import { isMutual, type Sample } from './sample.ts';

/**
 * Moves each point on a border between convex groups to the one under whose normal density it is likeliest
 * (classification EM). In a plane only mutual links are followed, so that no point crosses a gap; past that, too few are mutual.
 */
export function smoothBorders(start: readonly Group[], rounds = ROUNDS): readonly Group[] {
  const { sample } = start[0];
  let groups = start;
  for (let round = 0; round < rounds && groups.length > 1; round++) {
    const labels = labelsOf(groups);
    const pooled = pooledCovariance(groups);
    const moved = likeliestLabels(
      sample,
      labels,
      groups.map((group) => normalOf(group, pooled)),
    );
    const next = groupsOf(sample, moved);
    if (next.length < groups.length || moved.every((label, point) => label === labels[point])) break;
    groups = next;
  }
  return groups;
}

/** A convex group as a normal distribution. */
interface Normal {
  mean: Float64Array;
  /** The Cholesky factor of its covariance, and the number of points that this stands on. */
  factor: Float64Array;
  count: number;
  /** The log of its size times its density at the mean, but for a constant. */
  height: number;
}

/** For each point, the likeliest of its own group and those that it is linked to. */
function likeliestLabels(sample: Sample, labels: Int32Array, normals: (Normal | undefined)[]): Int32Array {
  const { neighbours, linkCount, unspread } = sample;
  const offset = new Float64Array(unspread[0].length);
  const judgedFor = new Int32Array(normals.length).fill(-1);
  const result = labels.slice();
  for (let point = 0; point < labels.length; point++) {
    const own = normals[labels[point]];
    let most: number | undefined;
    judgedFor[labels[point]] = point;
    for (let at = point * neighbours.count + 1; own && at < point * neighbours.count + linkCount; at++) {
      const label = labels[neighbours.rows[at]];
      const rival = judgedFor[label] !== point && normals[label];
      if (!rival || (offset.length <= 2 && !isMutual(sample, at))) continue;
      judgedFor[label] = point;
      most ??= logDensity(own, unspread[point], true, offset);
      const height = logDensity(rival, unspread[point], false, offset);
      if (!(height > most)) continue;
      most = height;
      result[point] = label;
    }
  }
  return result;
}

/** The covariance within groups. A trace of ridge keeps a constant column from making it singular. */
function pooledCovariance(groups: readonly Group[]): Float64Array {
  const { sample, mean } = groups[0];
  const pooled = new Float64Array(mean.length ** 2);
  for (const { scatter } of groups) addScaled(pooled, 1 / sample.points.length, scatter);
  for (let j = 0; j < mean.length; j++) pooled[j * mean.length + j] += Math.sqrt(Number.EPSILON);
  return pooled;
}

/** The pooled covariance counts as so many further points as a covariance has entries. */
function normalOf(group: Group, pooled: Float64Array): Normal | undefined {
  const { size, mean, scatter } = group;
  const prior = (mean.length * (mean.length + 1)) / 2;
  const covariance = scatter.map((value, at) => (value + prior * pooled[at]) / (size + prior));
  const factor = group.isConvex && cholesky(covariance, mean.length);
  if (!factor) return undefined;
  let height = Math.log(size);
  for (let j = 0; j < mean.length; j++) height -= Math.log(factor[j * mean.length + j]);
  return { mean, factor, count: size + prior, height };
}

function logDensity(normal: Normal, point: Float64Array, isMember: boolean, offset: Float64Array): number {
  whiten(normal.factor, point, normal.mean, offset);
  const square = dot(offset, offset);
  if (!isMember) return normal.height - square / 2;
  // A member is judged without its own share of the covariance, or in many dimensions none would leave.
  const rest = 1 - square / normal.count;
  return normal.height - (square / rest + Math.log(rest)) / 2;
}
