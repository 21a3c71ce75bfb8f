import type { Neighbours } from '../numeric/spatial-index.ts';
import {
  type Basin,
  CREST_POINTS,
  depthOf,
  dispersionOf,
  firmDepth,
  growthOf,
  linksFor,
  type Pass,
  radiusAt,
} from './valleys.ts';

/** The numbers of neighbours that density is read at. Few find small clusters, and many shallow valleys. */
const LEVELS = [6, 8, 11, 16, 23, 32, 45, 64];
/** The most neighbours that a point looks among for a denser one. */
const CLIMB = 8;

/**
 * Groups points by the peaks of their density that chance does not explain, and gives each the row of its
 * group's root. Points climb to denser neighbours; then basins are joined, shallowest valley first, until
 * every valley left is significant. No length is assumed, so groups may have any shapes and densities.
 * A long or large group has many places for a false valley, and the `firm` groups allow for that.
 */
export function densityPeaks(neighbours: Neighbours): { significant: Int32Array; firm: Int32Array } {
  const pointCount = neighbours.rows.length / neighbours.count;
  const levels = LEVELS.filter((level) => level <= neighbours.count);
  const links = Math.min(neighbours.count, linksFor(pointCount), Math.max(3, Math.ceil(pointCount / 2)));
  const parents = climb(neighbours, links, Math.min(links, CLIMB, Math.ceil(pointCount / 4)));
  const basinOf = measureBasins(neighbours, parents, levels);
  const passes = findPasses(neighbours, basinOf, levels, links);
  const gauge = { levels, links, dispersion: dispersionOf(neighbours) };
  const join = (needed: (pass: Pass) => number) => {
    const judge = (pass: Pass) => {
      pass.depth = depthOf(pass, gauge) - needed(pass);
    };
    passes.forEach(judge);
    for (let pass = shallowest(passes); pass && pass.depth <= 0; pass = shallowest(passes)) {
      const [kept, lost] = pass.ends;
      parents[lost.root] = kept.root;
      absorb(kept, lost, passes);
      kept.passes.forEach(judge);
    }
    return parents.map((_, row) => rootOf(parents, row));
  };
  return { significant: join(() => 0), firm: join(firmDepth) };
}

function shallowest(passes: Set<Pass>): Pass | undefined {
  let found: Pass | undefined;
  for (const pass of passes) if (!found || pass.depth < found.depth) found = pass;
  return found;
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
  const members: number[][] = [];
  for (let row = 0; row < parents.length; row++) {
    const root = rootOf(parents, row);
    members[root] ??= [];
    members[root].push(row);
  }
  const basins = members.map((rows, root) => ({
    root,
    size: rows.length,
    crests: levels.map((level) => crestOf(rows.map((row) => radiusAt(neighbours, row, level)))),
    growth: levels.map((level) => growthOf(neighbours, rows, level)),
    passes: new Map(),
  }));
  return Array.from(parents, (_, row) => basins[rootOf(parents, row)]);
}

function crestOf(radii: number[]): Float64Array {
  return new Float64Array(radii).sort().subarray(0, CREST_POINTS);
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
  kept.crests = kept.crests.map((radii, l) => mergeCrests(radii, lost.crests[l]));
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

function mergeCrests(a: Float64Array, b: Float64Array): Float64Array {
  const merged = new Float64Array(Math.min(CREST_POINTS, a.length + b.length));
  for (let i = 0, j = 0; i + j < merged.length; ) {
    merged[i + j] = j === b.length || (i < a.length && a[i] <= b[j]) ? a[i++] : b[j++];
  }
  return merged;
}
