// The tree from below: groups are joined, those that the neighbour graph links most closely first.
import { median } from '../../numeric/quantile.ts';
import { CURVE_DIMENSION, FEWEST_ROWS, SPARE_LINKS } from './constants.ts';
import { type Group, groupsOf, type Level, labelsOf, wardCost } from './group.ts';
import { isMutual, radiusAt, type Sample } from './sample.ts';
import { type Links, strengthBetween } from './strength.ts';

/** Where two groups touch. They are known by their places in the list of groups. */
interface Border extends Links {
  sides: [number, number];
  /** The share of their pairs of points that are linked (average linkage), or with no link, minus Ward's cost. */
  closeness: number;
  /** Measured when it is first needed. */
  strength: number | undefined;
}

/** For each point, the local peak that it reaches by steps to its nearest denser neighbour. */
export function basinsOf(sample: Sample): Int32Array {
  const { neighbours, linkCount, points } = sample;
  const reach = Math.min(FEWEST_ROWS, linkCount >> 1, points.length - 1);
  const isDenser = (a: number, b: number) => radiusAt(sample, a, linkCount) < radiusAt(sample, b, linkCount);
  const parents = Int32Array.from(points, (_, point) => {
    const near = neighbours.rows.subarray(point * neighbours.count + 1, point * neighbours.count + 1 + reach);
    return near.find((other) => isDenser(other, point)) ?? point;
  });
  return parents.map((start) => {
    let peak = start;
    while (parents[peak] !== peak) peak = parents[peak];
    return peak;
  });
}

/** Joins neighbouring groups until a valley parts every two that touch. Those with more than `mostLinks` stay apart. */
export function mergeUnsupported(groups: readonly Group[], mostLinks = Infinity): Group[] {
  const graph = new GroupGraph(groups);
  for (let border = graph.closest(0); border; border = graph.closest(0)) {
    if (border.ends.length / 2 > mostLinks) border.strength = Infinity;
    if (graph.strengthOf(border) <= 0) graph.merge(border);
  }
  return graph.groups;
}

/**
 * Where the points lie along curves, chance leaves wider gaps than in a plane. So the groups are judged again with
 * the longer links of a line, where they meet end to end: curves that run side by side share many more links.
 */
export function mendCurves(groups: readonly Group[]): readonly Group[] {
  const { sample } = groups[0];
  const { neighbours, points } = sample;
  const linkCount = Math.min(sample.linkCount + SPARE_LINKS, neighbours.count, points.length >> 1);
  if (groups.length < 2 || points[0].length < 2 || linkCount <= sample.linkCount) return groups;
  if (!(localDimension(sample) < CURVE_DIMENSION)) return groups;
  // At one meeting, each end gives no more links than one point has.
  const joined = mergeUnsupported(groupsOf({ ...sample, linkCount }, labelsOf(groups)), 2 * linkCount);
  return groupsOf(sample, labelsOf(joined));
}

/** The power of the radius by which the typical point's neighbours grow (Farahmand, Szepesvári and Audibert, 2007). */
function localDimension(sample: Sample): number {
  const half = sample.linkCount >> 1;
  const growths = sample.points.map(
    (_, point) => radiusAt(sample, point, 2 * half + 1) / radiusAt(sample, point, half + 1),
  );
  return Math.LN2 / Math.log(median(growths));
}

/** Joins the closest two groups, again and again. Gives the groups before each join, and the strength that it undoes. */
export function* coarsen(groups: readonly Group[]): Generator<Level> {
  const graph = new GroupGraph(groups);
  for (let a = 0; a < groups.length; a++) for (let b = 0; b < a; b++) graph.measure(graph.borderOf(a, b));
  for (let border = graph.closest(); border; border = graph.closest()) {
    yield { groups: graph.groups, strength: graph.strengthOf(border) };
    graph.merge(border);
  }
}

/** Groups, and the borders between them. */
class GroupGraph {
  readonly #groups: Map<number, Group>;
  readonly #around: Map<number, Border>[];
  readonly #borders = new Set<Border>();

  constructor(groups: readonly Group[]) {
    this.#groups = new Map(groups.entries());
    this.#around = groups.map(() => new Map());
    const labels = labelsOf(groups);
    const { sample } = groups[0];
    for (let point = 0; point < labels.length; point++) {
      for (let rank = 1; rank < sample.linkCount; rank++) {
        const at = point * sample.neighbours.count + rank;
        const other = sample.neighbours.rows[at];
        if (labels[other] === labels[point]) continue;
        const border = this.borderOf(labels[point], labels[other]);
        border.ends.push(point, other);
        border.mutual ||= isMutual(sample, at);
        border.shortest = Math.min(border.shortest, rank);
      }
    }
    for (const border of this.#borders) this.measure(border);
  }

  get groups(): Group[] {
    return [...this.#groups.values()];
  }

  /** The closest border that is not known to be stronger than `limit`. */
  closest(limit = Infinity): Border | undefined {
    let found: Border | undefined;
    for (const border of this.#borders) {
      if ((border.strength ?? limit) <= limit && (!found || border.closeness > found.closeness))
        found = border;
    }
    return found;
  }

  strengthOf(border: Border): number {
    border.strength ??= strengthBetween(...this.#groupsAt(border), border);
    return border.strength;
  }

  merge(joined: Border): void {
    const [kept, lost] = joined.sides.toSorted((a, b) => this.#around[b].size - this.#around[a].size);
    const [a, b] = this.#groupsAt(joined);
    this.#groups.set(kept, a.with(b)).delete(lost);
    for (const [other, old] of this.#around[lost]) {
      this.#around[other].delete(lost);
      this.#borders.delete(old);
      if (other === kept) continue;
      const border = this.borderOf(kept, other);
      border.ends = border.ends.concat(old.ends);
      border.mutual ||= old.mutual;
      border.shortest = Math.min(border.shortest, old.shortest);
    }
    for (const border of this.#around[kept].values()) this.measure(border);
  }

  borderOf(a: number, b: number): Border {
    const known = this.#around[a].get(b);
    if (known) return known;
    const border: Border = {
      sides: [a, b],
      ends: [],
      mutual: false,
      shortest: Infinity,
      closeness: 0,
      strength: undefined,
    };
    this.#around[a].set(b, border);
    this.#around[b].set(a, border);
    this.#borders.add(border);
    return border;
  }

  measure(border: Border): void {
    const [a, b] = this.#groupsAt(border);
    // In a plane, the parts of a curve are to be joined before it is joined to one that runs beside it.
    const discount = a.mean.length === 2 ? border.shortest ** 2 : 1;
    border.closeness = border.ends.length / (a.size * b.size * discount) || -wardCost(a, b);
    border.strength = undefined;
  }

  #groupsAt({ sides }: Border): [Group, Group] {
    return [this.#groups.get(sides[0]) as Group, this.#groups.get(sides[1]) as Group];
  }
}
