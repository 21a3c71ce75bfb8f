// The tree from above: a group is cut in two along a direction. This finds groups that lie side by side, too
// close for the neighbour graph to tell apart, and gives the levels below the last valley.
import { symmetricEigen } from '../../numeric/eigen.ts';
import { addScaled, dot } from '../../numeric/vectors.ts';
import { ROUNDS, STARTS } from './constants.ts';
import { Group, type Level, scatterFactor, wardCost, whiten } from './group.ts';
import { strengthAlong } from './strength.ts';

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
export function* refine(start: readonly Group[]): Generator<Level> {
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
  const cuts = knownCuts.get(group) ?? [];
  const factor = !knownCuts.has(group) && scatterFactor(group);
  knownCuts.set(group, cuts);
  if (!factor) return cuts;
  const { sample, members, mean } = group;
  const width = mean.length;
  const whitened = members.map((point) =>
    whiten(factor, sample.points[point], mean, new Float64Array(width)),
  );
  const symmetric = group.scatter.map(
    (value, at, all) => value || all[(at % width) * width + Math.floor(at / width)],
  );
  for (const direction of symmetricEigen(symmetric, width, Math.min(width, STARTS)).vectors) {
    const centre = dot(direction, mean);
    const sides = settle(
      whitened,
      members.map((point) => dot(direction, sample.points[point]) > centre),
    );
    const [a, b] = [false, true].map(
      (side) =>
        new Group(
          sample,
          members.filter((_, i) => sides[i] === side),
        ),
    );
    if (a.size === 0 || b.size === 0) continue;
    // The search is worth about as many directions as the covariance that it turns by has entries.
    cuts.push({ halves: [a, b], strength: strengthAlong(a, b, width ** 2) });
  }
  return cuts;
}

/**
 * Gives each point, round after round, the side that the other points' discriminant gives it. For whitened points
 * that is the least-squares fit to the sides, whose leave-one-out form is (fitted − leverage × own)/(1 − leverage).
 */
function settle(whitened: Float64Array[], start: boolean[]): boolean[] {
  const leverages = whitened.map((point) => dot(point, point));
  let sides = start;
  for (let round = 0; round < ROUNDS; round++) {
    const share = sides.filter(Boolean).length / sides.length;
    const slopes = new Float64Array(whitened[0].length);
    for (let i = 0; i < sides.length; i++) if (sides[i]) addScaled(slopes, 1, whitened[i]);
    // Halfway between the mean fitted values of the two sides.
    const middle = (dot(slopes, slopes) * (1 / share - 1 / (1 - share))) / (2 * sides.length);
    const next = sides.map(
      (side, i) => dot(slopes, whitened[i]) - leverages[i] * (+side - share) > middle * (1 - leverages[i]),
    );
    if (next.every((side, i) => side === sides[i]) || next.every((side) => side === next[0])) break;
    sides = next;
  }
  return sides;
}
