// The tree from above: a group is cut in two along a direction. This finds groups that lie side by side, too
// close for the neighbour graph to tell apart, and gives the levels below the last valley.
import { symmetricEigen } from '../../numeric/eigen.ts';
import { dot, sumOf } from '../../numeric/vectors.ts';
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

/** Cuts one group after another, valley or not, until there are `most`. Gives the groups after each cut, and its strength. */
export function refine(start: readonly Group[], most: number): Level[] {
  // A cut that lowers the sum of squares most is taken first, as in bisecting k-means; a hint of a valley counts too.
  const merit = ({ halves, strength }: Cut) => Math.log(wardCost(...halves)) + strength / 2;
  const levels: Level[] = [];
  for (let groups = [...start]; groups.length < most; ) {
    const cuts = groups.flatMap((group, index) => cutsOf(group).map((cut) => ({ cut, index })));
    if (cuts.length === 0) break;
    const { cut, index } = cuts.reduce((best, each) => (merit(each.cut) > merit(best.cut) ? each : best));
    groups = groups.toSpliced(index, 1, ...cut.halves);
    levels.push({ groups, strength: cut.strength });
  }
  return levels;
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
  const whitened = new Float64Array(members.length * width);
  const offset = new Float64Array(width);
  for (const [i, point] of members.entries())
    whitened.set(whiten(factor, sample.points[point], mean, offset), i * width);
  const symmetric = group.scatter.map(
    (value, at, all) => value || all[(at % width) * width + Math.floor(at / width)],
  );
  for (const direction of symmetricEigen(symmetric, width, Math.min(width, STARTS)).vectors) {
    const centre = dot(direction, mean);
    const sides = new Uint8Array(members.length);
    for (let i = 0; i < sides.length; i++) sides[i] = +(dot(direction, sample.points[members[i]]) > centre);
    settle(whitened, sides);
    const [a, b] = [0, 1].map(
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
function settle(whitened: Float64Array, sides: Uint8Array): void {
  const { length } = sides;
  const width = whitened.length / length;
  const slopes = new Float64Array(width);
  const next = new Uint8Array(length);
  for (let round = 0; round < ROUNDS; round++) {
    slopes.fill(0);
    for (let i = 0; i < length; i++)
      if (sides[i]) for (let j = 0; j < width; j++) slopes[j] += whitened[i * width + j];
    const share = sumOf(sides) / length;
    // Halfway between the mean fitted values of the two sides.
    const middle = (dot(slopes, slopes) * (1 / share - 1 / (1 - share))) / (2 * length);
    let [moved, upper] = [0, 0];
    for (let i = 0; i < length; i++) {
      let [fitted, leverage] = [0, 0];
      for (let j = 0; j < width; j++) {
        fitted += slopes[j] * whitened[i * width + j];
        leverage += whitened[i * width + j] ** 2;
      }
      next[i] = +(fitted - leverage * (sides[i] - share) > middle * (1 - leverage));
      moved += next[i] ^ sides[i];
      upper += next[i];
    }
    if (moved === 0 || upper === 0 || upper === length) return;
    sides.set(next);
  }
}
