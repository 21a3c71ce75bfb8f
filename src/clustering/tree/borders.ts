import { cholesky } from '../../numeric/cholesky.ts';
import { addScaled, dot } from '../../numeric/vectors.ts';
import { ROUNDS } from './constants.ts';
import { type Group, groupsOf, labelsOf, whiten } from './group.ts';
import { forLinks } from './sample.ts';

/**
 * Moves each point on a border between convex groups to the one under whose normal density it is likeliest
 * (classification EM). In a plane only mutual links are followed, so that no point crosses a gap; past that, too few are mutual.
 */
export function smoothBorders(start: readonly Group[]): readonly Group[] {
  const { sample } = start[0];
  const isFlat = sample.points[0].length <= 2;
  let groups = start;
  for (let round = 0; round < ROUNDS && groups.length > 1; round++) {
    const labels = labelsOf(groups);
    const pooled = pooledCovariance(groups);
    const densities = groups.map((group) => logDensityOf(group, pooled));
    const moved = labels.map((own, point) => {
      let best = own;
      forLinks(sample, point, (other, mutual) => {
        const [kept, rival] = [densities[best], densities[labels[other]]];
        if ((mutual || !isFlat) && kept && rival && rival !== kept && rival(point) > kept(point))
          best = labels[other];
      });
      return best;
    });
    const next = groupsOf(sample, moved);
    if (next.length < groups.length || moved.every((label, point) => label === labels[point])) break;
    groups = next;
  }
  return groups;
}

/** The covariance within groups. A trace of ridge keeps a constant column from making it singular. */
function pooledCovariance(groups: readonly Group[]): Float64Array {
  const { sample, mean } = groups[0];
  const pooled = new Float64Array(mean.length ** 2);
  for (const { scatter } of groups) addScaled(pooled, 1 / sample.points.length, scatter);
  for (let j = 0; j < mean.length; j++) pooled[j * mean.length + j] += Math.sqrt(Number.EPSILON);
  return pooled;
}

/**
 * The log of a convex group's size times its normal density, but for a constant. The pooled covariance counts as so
 * many further points as a covariance has entries.
 */
function logDensityOf(group: Group, pooled: Float64Array): ((point: number) => number) | undefined {
  const { size, mean, sample, scatter } = group;
  const prior = (mean.length * (mean.length + 1)) / 2;
  const covariance = scatter.map((value, at) => (value + prior * pooled[at]) / (size + prior));
  const factor = group.isConvex && cholesky(covariance, mean.length);
  if (!factor) return undefined;
  const own = new Set(group.members);
  const offset = new Float64Array(mean.length);
  let height = Math.log(size);
  for (let j = 0; j < mean.length; j++) height -= Math.log(factor[j * mean.length + j]);
  return (point) => {
    whiten(factor, sample.points[point], mean, offset);
    const square = dot(offset, offset);
    // A member is judged without its own share of the covariance, or in many dimensions none would leave.
    const rest = own.has(point) ? 1 - square / (size + prior) : 1;
    return height - (square / rest + Math.log(rest)) / 2;
  };
}
