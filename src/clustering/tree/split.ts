// The tree from above: a group is cut in two along a direction. This finds groups that lie side by side, too
// close for the neighbour graph to tell apart, and gives the levels below the last valley.
import { principalComponents } from '../../numeric/principal-components.ts';
import { multiplyColumns } from '../../numeric/products.ts';
import { ROUNDS, STARTS } from './constants.ts';
import { Group, wardCost } from './group.ts';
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
    // A valley along a direction is no evidence in a group that is bent.
    const most = group.isConvex ? Infinity : 0;
    return halves ? [{ halves, strength: Math.min(most, strengthAlong(...halves, STARTS)) }] : [];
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
