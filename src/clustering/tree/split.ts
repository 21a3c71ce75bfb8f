// The tree from above: a group is cut in two along a direction. This finds groups that lie side by side, too
// close for the neighbour graph to tell apart, and gives the levels below the last valley.
import { principalComponents } from '../../numeric/principal-components.ts';
import { multiplyColumns } from '../../numeric/products.ts';
import { dot } from '../../numeric/vectors.ts';
import { FEWEST_ROWS, ROUNDS, STARTS } from './constants.ts';
import { Group, groupsOf, labelsOf, scatterFactor, wardCost, whiten } from './group.ts';
import { forLinks } from './sample.ts';
import { discriminantScores, strengthAlong } from './strength.ts';

interface Cut {
  halves: [Group, Group];
  strength: number;
}

/** Cuts a convex group at its strongest valley, and so on while there is one. */
export function splitSupported(group: Group): Group[] {
  const [best] = group.isConvex ? cutsOf(group).toSorted((a, b) => b.strength - a.strength) : [];
  return best?.strength > 0 ? best.halves.flatMap(splitSupported) : [group];
}

/** Cuts one group after another, valley or not. Gives the groups after each cut, and its strength. */
export function* refine(start: readonly Group[]): Generator<{ groups: Group[]; strength: number }> {
  // A cut that lowers the sum of squares most is taken first, as in bisecting k-means; a hint of a valley counts too.
  const merit = ({ halves, strength }: Cut) => Math.log(wardCost(...halves)) + strength / 2;
  for (let groups = [...start]; ; ) {
    const cuts = groups.flatMap((group, index) => cutsOf(group).map((cut) => ({ cut, index })));
    if (cuts.length === 0) return;
    const { cut, index } = cuts.reduce((best, each) => (merit(each.cut) > merit(best.cut) ? each : best));
    groups = groups.toSpliced(index, 1, ...cut.halves);
    yield { groups, strength: cut.strength };
  }
}

const knownCuts = new WeakMap<Group, Cut[]>();

/** A cut from each leading principal component: at the mean, and then turned to the discriminant of its halves. */
function cutsOf(group: Group): Cut[] {
  const known = knownCuts.get(group);
  if (known || group.size < 2) return known ?? [];
  const { sample, members, mean } = group;
  const columns = Array.from(mean, (_, j) =>
    new Float64Array(group.size).map((_, i) => sample.points[members[i]][j]),
  );
  const components = principalComponents(columns, STARTS);
  const starts = components.deviations.length
    ? multiplyColumns(columns, components.directions, components)
    : [];
  const cuts = starts.flatMap((scores) => {
    const first = halve(group, members, scores, 0);
    const halves = first && settle(first);
    return halves ? [{ halves, strength: strengthAlong(...halves, STARTS) }] : [];
  });
  knownCuts.set(group, cuts);
  return cuts;
}

function settle(start: [Group, Group]): [Group, Group] {
  let [a, b] = start;
  for (let round = 0; round < ROUNDS; round++) {
    const scores = discriminantScores(a, b);
    const moves = scores.some((score, i) => score > 1 / 2 !== i >= a.size);
    const next = moves && halve(a, a.members.concat(b.members), scores, 1 / 2);
    if (!next) break;
    [a, b] = next;
  }
  return [a, b];
}

function halve(
  { sample }: Group,
  points: readonly number[],
  scores: Float64Array,
  at: number,
): [Group, Group] | undefined {
  const sides: number[][] = [[], []];
  for (let i = 0; i < points.length; i++) sides[+(scores[i] > at)].push(points[i]);
  return sides.every((side) => side.length > 0)
    ? [new Group(sample, sides[0]), new Group(sample, sides[1])]
    : undefined;
}

/**
 * Moves each point on a border between convex groups to the one under whose normal density it is likeliest
 * (classification EM). Only mutual links are followed, so no point crosses a gap.
 */
export function smoothBorders(start: readonly Group[]): readonly Group[] {
  const { sample } = start[0];
  let groups = start;
  for (let round = 0; round < ROUNDS && groups.length > 1; round++) {
    const labels = labelsOf(groups);
    const densities = groups.map(logDensityOf);
    const moved = labels.map((own, point) => {
      let best = own;
      forLinks(sample, point, (other, mutual) => {
        const [kept, rival] = [densities[best], densities[labels[other]]];
        if (mutual && kept && rival && rival !== kept && rival(point) > kept(point)) best = labels[other];
      });
      return best;
    });
    const next = groupsOf(sample, moved);
    if (next.length < groups.length || moved.every((label, point) => label === labels[point])) break;
    groups = next;
  }
  return groups;
}

/** The log of a convex group's size times its normal density, but for a constant. */
function logDensityOf(group: Group): ((point: number) => number) | undefined {
  const factor = group.size >= FEWEST_ROWS && group.isConvex && scatterFactor(group);
  if (!factor) return undefined;
  const { size, mean, sample } = group;
  const offset = new Float64Array(mean.length);
  let height = Math.log(size);
  for (let j = 0; j < mean.length; j++) height -= Math.log(factor[j * mean.length + j] / Math.sqrt(size));
  return (point) => {
    whiten(factor, sample.points[point], mean, offset);
    return height - (size * dot(offset, offset)) / 2;
  };
}
