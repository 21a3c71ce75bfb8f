import { smoothBorders } from './borders.ts';
import { type Group, groupsOf } from './group.ts';
import { basinsOf, coarsen, mergeUnsupported } from './merge.ts';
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
}

export function growTree(sample: Sample): Tree {
  const basins = basinsOf(sample);
  const merged = smoothBorders(mergeUnsupported(groupsOf(sample, basins)));
  const split = merged.flatMap(splitSupported);
  return { basins, supported: split.length > merged.length ? smoothBorders(split) : merged };
}

/** The tree's levels, from two clusters up to `most`, and the groups at level `count` or the last before it. */
export function levelsOf({ supported }: Tree, count: number, most: number) {
  const levels = [...coarsen(supported)].reverse();
  const finer = refine(supported);
  while (levels.length + 1 < most) {
    const next = finer.next();
    if (next.done) break;
    levels.push(next.value);
  }
  const groups = levels[Math.min(count - 2, levels.length - 1)]?.groups ?? [
    supported.reduce((all, group) => all.with(group)),
  ];
  return {
    groups: count > supported.length ? smoothBorders(groups) : groups,
    levels: levels.map(({ groups, strength }): TreeLevel => ({ clusters: groups.length, strength })),
  };
}
