import { type Basin, depthOf, type Pass, radiiAt, type Terrain } from './valleys.ts';

/** A point looks for a denser one among this many, itself included. */
const CLIMB = 6;

/**
 * Groups points by the peaks of their density, once for each of some ascending `depths`, and gives each point
 * the row of its group's root. Points climb to denser neighbours; then basins are joined, the most closely
 * linked first, until every valley left is deeper than asked. No length is assumed, so groups may have any
 * shapes and densities.
 */
export function densityPeaks(terrain: Terrain, depths: readonly number[]): Int32Array[] {
  const parents = climb(terrain);
  const passes = findPasses(terrain, parents);
  return depths.map((depth) => {
    for (let pass = closest(passes, depth); pass; pass = closest(passes, depth)) {
      pass.depth ??= depthOf(pass, terrain);
      if (pass.depth > depth) continue;
      const [kept, lost] = pass.ends.sort((a, b) => b.rows.length - a.rows.length);
      parents[lost.rows[0]] = kept.rows[0];
      absorb(kept, lost, passes);
    }
    return parents.map((_, row) => rootOf(parents, row));
  });
}

/** Of the passes that are not known to be deeper than `depth`, the one that links the greatest share of pairs. */
function closest(passes: Set<Pass>, depth: number): Pass | undefined {
  let found: Pass | undefined;
  let most = 0;
  for (const pass of passes) {
    const share = pass.links.length / (pass.ends[0].rows.length * pass.ends[1].rows.length);
    if (share <= most || (pass.depth ?? depth) > depth) continue;
    found = pass;
    most = share;
  }
  return found;
}

function rootOf(parents: Int32Array, row: number): number {
  while (parents[row] !== row) row = parents[row] = parents[parents[row]];
  return row;
}

/** Each row's nearest denser neighbour, or itself. */
function climb({ neighbours, linkCount }: Terrain): Int32Array {
  const { count, rows } = neighbours;
  const radii = radiiAt(neighbours, linkCount);
  const reach = Math.min(CLIMB, Math.ceil(radii.length / 4));
  return new Int32Array(radii.length).map((_, row) => {
    for (let rank = 1; rank < reach; rank++) {
      const other = rows[row * count + rank];
      if (radii[other] < radii[row]) return other;
    }
    return row;
  });
}

function findPasses({ neighbours, linkCount }: Terrain, parents: Int32Array): Set<Pass> {
  const { count, rows, distances } = neighbours;
  const basinOf: Basin[] = new Array(parents.length);
  for (let row = 0; row < parents.length; row++) {
    const root = rootOf(parents, row);
    basinOf[root] ??= { rows: [root], passes: new Map(), shape: undefined };
    basinOf[row] = basinOf[root];
    if (row !== root) basinOf[root].rows.push(row);
  }
  const passes = new Set<Pass>();
  for (let row = 0; row < parents.length; row++) {
    for (let rank = 2; rank <= linkCount; rank++) {
      const other = rows[row * count + rank - 1];
      if (basinOf[row] === basinOf[other]) continue;
      let pass = basinOf[row].passes.get(basinOf[other]);
      if (!pass) {
        pass = { ends: [basinOf[row], basinOf[other]], links: [], rank: Infinity, depth: undefined };
        passes.add(attach(pass));
      }
      const length = distances[row * count + rank - 1];
      let mutual = rank;
      while (mutual < Math.min(count, pass.rank) && distances[other * count + mutual] <= length) mutual++;
      pass.rank = Math.min(pass.rank, mutual);
      pass.links.push(row, other);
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
  kept.rows = kept.rows.concat(lost.rows);
  kept.shape = undefined;
  for (const [other, pass] of lost.passes) {
    other.passes.delete(lost);
    const twin = kept.passes.get(other);
    if (twin) {
      twin.rank = Math.min(twin.rank, pass.rank);
      twin.links = twin.links.concat(pass.links);
    }
    if (twin || other === kept) passes.delete(pass);
    else attach(Object.assign(pass, { ends: [kept, other] }));
  }
  for (const pass of kept.passes.values()) pass.depth = undefined;
}
