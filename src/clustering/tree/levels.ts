import { sumOf } from '../../numeric/vectors.ts';
import { smoothBorders } from './borders.ts';
import { FINER_ROUNDS, FIRST_SPLIT } from './constants.ts';
import { type Group, groupsOf, type Level, labelsOf } from './group.ts';
import { basinsOf, coarsen, mendCurves, mergeUnsupported } from './merge.ts';
import { splitOverlapping } from './overlap.ts';
import type { Sample } from './sample.ts';
import { refine, splitSupported } from './split.ts';

/** One level of the tree. */
export interface TreeLevel {
  clusters: number;
  /** That of the split which makes this level, in standard errors beyond chance. Above 0, a valley supports it. */
  strength: number;
}

export interface Tree {
  /** Each point's local peak. */
  basins: Int32Array;
  /** All the points. */
  root: Group;
  /** The finest groups that valleys part. */
  supported: readonly Group[];
  /** The levels from two groups up to those. */
  coarser: Level[];
}

export function growTree(sample: Sample): Tree {
  const basins = basinsOf(sample);
  const merged = smoothBorders(mendCurves(mergeUnsupported(groupsOf(sample, basins))));
  const split = merged.flatMap(splitSupported);
  const root = split.reduce((all, group) => all.with(group));
  const treeOf = (supported: readonly Group[]) => ({
    basins,
    root,
    supported,
    coarser: [...coarsen(supported)].reverse(),
  });
  const cut = treeOf(split);
  const smoothed = split.length > merged.length ? treeOf(smoothBorders(split)) : cut;
  // Where groups are far from normal, smoothing can move a border out of its valley.
  const tree = supportOf(smoothed) > supportOf(cut) / 2 ? smoothed : cut;
  if (tree.coarser.some(({ strength }) => strength > FIRST_SPLIT)) return tree;
  const level = splitOverlapping(root);
  if (!level) return treeOf([root]);
  const groups = [...smoothBorders(level.groups)];
  return { basins, root, supported: groups, coarser: [{ ...level, groups }] };
}

/** The strengths of all the supported splits together. */
export function supportOf({ coarser }: Tree): number {
  return coarser.reduce((sum, { strength }) => sum + Math.max(0, strength), 0);
}

/** The tree's levels, from two clusters up to `most`. */
export function levelsOf({ supported, coarser }: Tree, most: number): Level[] {
  // These were not taken, so they are shown against what they would have had to pass.
  const bar = coarser.length > 0 ? 0 : FIRST_SPLIT;
  const finer = refine(supported, most).map(({ groups, strength }) => ({
    groups,
    strength: Math.min(0, strength - bar),
  }));
  return [...coarser, ...finer];
}

/**
 * So many groups, or as many as there can be. At a count that the valleys do not give, the tree's own level may
 * spend clusters on small stray groups. So if its groups are convex, it competes with cuts from the root down.
 */
export function groupsAt(tree: Tree, count: number): readonly Group[] {
  const { root, supported } = tree;
  if (count === 1) return [root];
  if (count === supported.length) return supported;
  const own = levelsOf(tree, count)
    .slice(0, count - 1)
    .at(-1)?.groups ?? [root];
  const divided = own.every(({ isConvex }) => isConvex) ? refine([root], count).at(-1)?.groups : undefined;
  if (divided?.length === count && partitionCost(divided) < partitionCost(own))
    return smoothBorders(divided, FINER_ROUNDS);
  return count > supported.length ? smoothBorders(own, FINER_ROUNDS) : own;
}

/** The normalized cut of the neighbour graph times the sum of squares, so that neither needs a weight or a unit. */
function partitionCost(groups: readonly Group[]): number {
  const { neighbours, linkCount } = groups[0].sample;
  const labels = labelsOf(groups);
  const crossing = new Float64Array(groups.length);
  for (let point = 0; point < labels.length; point++) {
    for (let rank = 1; rank < linkCount; rank++) {
      const other = labels[neighbours.rows[point * neighbours.count + rank]];
      const crosses = +(other !== labels[point]);
      crossing[other] += crosses;
      crossing[labels[point]] += crosses;
    }
  }
  return (
    sumOf(groups.map(({ size }, label) => crossing[label] / size)) *
    sumOf(groups.map(({ sumOfSquares }) => sumOfSquares))
  );
}
