import { smoothBorders } from './borders.ts';
import { FINER_ROUNDS, FIRST_SPLIT } from './constants.ts';
import { type Group, groupsOf, type Level } from './group.ts';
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
  /** The finest groups that valleys part. */
  supported: readonly Group[];
  /** The levels from two groups up to those. */
  coarser: Level[];
}

export function growTree(sample: Sample): Tree {
  const basins = basinsOf(sample);
  const merged = smoothBorders(mendCurves(mergeUnsupported(groupsOf(sample, basins))));
  const split = merged.flatMap(splitSupported);
  const cut = treeOf(basins, split);
  const smoothed = split.length > merged.length ? treeOf(basins, smoothBorders(split)) : cut;
  // Where groups are far from normal, smoothing can move a border out of its valley.
  const tree = supportOf(smoothed) > supportOf(cut) / 2 ? smoothed : cut;
  if (tree.coarser.some(({ strength }) => strength > FIRST_SPLIT)) return tree;
  const all = whole(split);
  const level = splitOverlapping(all);
  if (!level) return treeOf(basins, [all]);
  const groups = [...smoothBorders(level.groups)];
  return { basins, supported: groups, coarser: [{ ...level, groups }] };
}

/** The strengths of all the supported splits together. */
export function supportOf({ coarser }: Tree): number {
  return coarser.reduce((sum, { strength }) => sum + Math.max(0, strength), 0);
}

function treeOf(basins: Int32Array, supported: readonly Group[]): Tree {
  return { basins, supported, coarser: [...coarsen(supported)].reverse() };
}

const whole = (groups: readonly Group[]) => groups.reduce((all, group) => all.with(group));

/** The tree's levels, from two clusters up to `most`, and the groups at level `count` or the last before it. */
export function levelsOf({ supported, coarser }: Tree, count: number, most: number) {
  const levels = [...coarser];
  const finer = refine(supported);
  while (levels.length + 1 < most) {
    const next = finer.next();
    if (next.done) break;
    // These were not taken, so they are shown against what they would have had to pass.
    const strength = next.value.strength - (coarser.length > 0 ? 0 : FIRST_SPLIT);
    levels.push({ groups: next.value.groups, strength: Math.min(0, strength) });
  }
  const groups = levels[Math.min(count - 2, levels.length - 1)]?.groups ?? [whole(supported)];
  return {
    groups: count > supported.length ? smoothBorders(groups, FINER_ROUNDS) : groups,
    levels: levels.map(({ groups, strength }): TreeLevel => ({ clusters: groups.length, strength })),
  };
}
