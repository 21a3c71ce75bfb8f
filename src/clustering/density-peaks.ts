import type { Neighbours } from '../numeric/spatial-index.ts';

/** The numbers of neighbours that density is read at. Few find small clusters, and many shallow valleys. */
const LEVELS = [8, 11, 16, 23, 32, 45, 64];
/** The most neighbours that a point looks among for a denser one. */
const CLIMB = 12;
/** Points are linked to log₂ n neighbours and this many more, which leaves no gaps by chance. */
const SPARE_LINKS = 5;
/** Density falls as distance to the power of the dimension, but estimates of it above this are too noisy. */
const MOST_DIMENSIONS = 4;

/** The points that climb to one peak. Its arrays have a value for each level. */
interface Basin {
  root: number;
  size: number;
  /** The least radius that holds the level's number of points: small where the peak is high. */
  peaks: Float64Array;
  /** The sum over its points of 1 / local dimension. */
  growth: Float64Array;
  passes: Map<Basin, Pass>;
}

/** The easiest way between two basins. */
interface Pass {
  ends: [Basin, Basin];
  /** At each level, the radius at the sparser end of the densest link. */
  radii: Float64Array;
  /** The fewest neighbours within which two of their points find each other. */
  rank: number;
  /** Standard errors by which the valley is deeper than chance would make it. */
  depth: number;
}

/**
 * Groups points by the peaks of their density that chance does not explain, and gives each the row of its
 * group's root. Points climb to denser neighbours; then basins are joined, shallowest valley first, until
 * every valley left is significant. No length is assumed, so groups may have any shapes and densities.
 */
export function densityPeaks(neighbours: Neighbours): Int32Array {
  const pointCount = neighbours.rows.length / neighbours.count;
  const levels = LEVELS.filter((level) => level <= neighbours.count);
  const links = Math.min(neighbours.count, linksFor(pointCount), Math.max(3, Math.ceil(pointCount / 2)));
  const parents = climb(neighbours, links, Math.min(links, CLIMB, Math.ceil(pointCount / 4)));
  const basinOf = measureBasins(neighbours, parents, levels);
  const passes = findPasses(neighbours, basinOf, levels, links);
  for (const pass of passes) pass.depth = depthOf(pass, levels, links);
  for (;;) {
    let shallowest: Pass | undefined;
    for (const pass of passes) if (pass.depth <= (shallowest?.depth ?? 0)) shallowest = pass;
    if (!shallowest) return parents.map((_, row) => rootOf(parents, row));
    const [kept, lost] = shallowest.ends;
    parents[lost.root] = kept.root;
    absorb(kept, lost, passes);
    for (const pass of kept.passes.values()) pass.depth = depthOf(pass, levels, links);
  }
}

function linksFor(pointCount: number): number {
  return Math.round(Math.log2(pointCount) + SPARE_LINKS);
}

/** The radius about a row that holds `level` points, itself included. */
export function radiusAt({ count, distances }: Neighbours, row: number, level: number): number {
  return distances[row * count + level - 1];
}

function rootOf(parents: Int32Array, row: number): number {
  while (parents[row] !== row) row = parents[row] = parents[parents[row]];
  return row;
}

/** Each row's nearest denser neighbour among its first `reach`, or itself. */
function climb(neighbours: Neighbours, level: number, reach: number): Int32Array {
  const { count, rows } = neighbours;
  return new Int32Array(rows.length / count).map((_, row) => {
    for (let rank = 1; rank < reach; rank++) {
      const other = rows[row * count + rank];
      if (radiusAt(neighbours, other, level) < radiusAt(neighbours, row, level)) return other;
    }
    return row;
  });
}

/** The basin of each row. */
function measureBasins(neighbours: Neighbours, parents: Int32Array, levels: number[]): Basin[] {
  const byRoot: Basin[] = [];
  const spans = levels.map((level) => Math.log((level - 1.5) / ((level >> 1) - 1.5)));
  return Array.from(parents, (_, row) => {
    const root = rootOf(parents, row);
    byRoot[root] ??= {
      root,
      size: 0,
      peaks: new Float64Array(levels.length).fill(Infinity),
      growth: new Float64Array(levels.length),
      passes: new Map(),
    };
    const basin = byRoot[root];
    basin.size++;
    for (let l = 0; l < levels.length; l++) {
      const radius = radiusAt(neighbours, row, levels[l]);
      basin.peaks[l] = Math.min(basin.peaks[l], radius);
      basin.growth[l] += Math.log(radius / radiusAt(neighbours, row, levels[l] >> 1)) / spans[l];
    }
    return basin;
  });
}

function findPasses(neighbours: Neighbours, basinOf: Basin[], levels: number[], links: number): Set<Pass> {
  const { count, rows, distances } = neighbours;
  const passes = new Set<Pass>();
  for (let row = 0; row < basinOf.length; row++) {
    for (let rank = 2; rank <= links; rank++) {
      const other = rows[row * count + rank - 1];
      if (basinOf[row] === basinOf[other]) continue;
      let pass = basinOf[row].passes.get(basinOf[other]);
      if (!pass) {
        const radii = new Float64Array(levels.length).fill(Infinity);
        pass = { ends: [basinOf[row], basinOf[other]], radii, rank: Infinity, depth: 0 };
        passes.add(attach(pass));
      }
      const length = radiusAt(neighbours, row, rank);
      let mutual = rank;
      while (mutual < Math.min(count, pass.rank) && distances[other * count + mutual] <= length) mutual++;
      pass.rank = Math.min(pass.rank, mutual);
      for (let l = 0; l < levels.length; l++) {
        const sparser = Math.max(
          radiusAt(neighbours, row, levels[l]),
          radiusAt(neighbours, other, levels[l]),
        );
        pass.radii[l] = Math.min(pass.radii[l], sparser);
      }
    }
  }
  return passes;
}

function attach(pass: Pass): Pass {
  const [first, second] = pass.ends;
  first.passes.set(second, pass);
  second.passes.set(first, pass);
  return pass;
}

function absorb(kept: Basin, lost: Basin, passes: Set<Pass>): void {
  kept.size += lost.size;
  kept.peaks = kept.peaks.map((radius, l) => Math.min(radius, lost.peaks[l]));
  kept.growth = kept.growth.map((sum, l) => sum + lost.growth[l]);
  for (const [other, pass] of lost.passes) {
    other.passes.delete(lost);
    const twin = kept.passes.get(other);
    if (twin) {
      twin.rank = Math.min(twin.rank, pass.rank);
      twin.radii = twin.radii.map((radius, l) => Math.min(radius, pass.radii[l]));
    }
    if (twin || other === kept) passes.delete(pass);
    else attach(Object.assign(pass, { ends: [kept, other] }));
  }
}

/**
 * The log of the ratio of the lower peak's density to the pass's has standard error √(2/k) at level k.
 * From it comes what the best of many tries would reach by chance: the peak is the highest place in its
 * basin, and along a thin curve the pass is the lowest.
 */
function depthOf({ ends: [a, b], radii, rank }: Pass, levels: number[], links: number): number {
  const [smaller, both] = [Math.min(a.size, b.size), a.size + b.size];
  if (smaller >= links && rank > linksFor(both)) return Infinity;
  const usable = levels.filter((level) => level <= smaller);
  const dimensions = usable.map((_, l) => Math.max(1, both / (a.growth[l] + b.growth[l])));
  const thickness = Math.min(...dimensions);
  let depth = -Infinity;
  for (let l = 0; l < usable.length; l++) {
    const drop =
      Math.min(dimensions[l], MOST_DIMENSIONS) * Math.log(radii[l] / Math.max(a.peaks[l], b.peaks[l]));
    const chance = luck(smaller / levels[l]) + luck(both / levels[l]) / thickness ** 2;
    depth = Math.max(depth, drop * Math.sqrt(levels[l] / 2) - chance);
  }
  // A basin too small to judge joins first, by its lowest pass.
  return depth > -Infinity ? depth : -100 - Math.max(a.peaks[0], b.peaks[0]) / radii[0] || -100;
}

/** About the largest of so many standard normal values. */
function luck(tries: number): number {
  return Math.sqrt(2 * (1 + Math.log(tries)));
}
