import { quantiles } from '../numeric/quantile.ts';
import type { Neighbours } from '../numeric/spatial-index.ts';

/** The numbers of neighbours that density is read at. Few find small clusters, and many shallow valleys. */
const LEVELS = [6, 8, 11, 16, 23, 32, 45, 64];
/** The most neighbours that a point looks among for a denser one. */
const CLIMB = 8;
/** Points are linked to log₂ n neighbours and this many more, which leaves no gaps by chance. */
const SPARE_LINKS = 5;
const GAP_MARGIN = 2;
/** Density falls as distance to the power of the dimension, but estimates of it above this are too noisy. */
const MOST_DIMENSIONS = 8;
/** Points lie on a line below the first dimension, and have ways round any chance dip from the second. */
const LINE = 1.3;
const SOLID = 3;
/** A peak's height is the density that this share of its points reach, or this many if that is fewer. */
const CREST_SHARE = 0.25;
const CREST_POINTS = 128;
/** The depth that chance reaches is `LUCK` × the largest of so many normal values, less `SLACK`. */
const LUCK = 1.3;
const SLACK = 0.8;
/** The interquartile range of log(r₈/r₄) over its median in a random sample, where (r₄/r₈)ᵈ is Beta(3, 4). */
const RANDOM_SPREAD = 0.72;
const LEAST_DISPERSION = 0.5;
/** Less than any depth that is measured. */
const UNJUDGED = -1000;

/** The points that climb to one peak. Its arrays have a value for each level. */
interface Basin {
  root: number;
  size: number;
  /** The radii that hold the level's number of points, ascending, about its densest points. */
  crests: Float64Array[];
  /** The sum over its points of 1 / local dimension. */
  growth: number[];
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
  const dispersion = dispersionOf(neighbours);
  for (const pass of passes) pass.depth = depthOf(pass, levels, links, dispersion);
  for (let pass = shallowest(passes); pass && pass.depth <= 0; pass = shallowest(passes)) {
    const [kept, lost] = pass.ends;
    parents[lost.root] = kept.root;
    absorb(kept, lost, passes);
    for (const each of kept.passes.values()) each.depth = depthOf(each, levels, links, dispersion);
  }
  return parents.map((_, row) => rootOf(parents, row));
}

/**
 * The noise in these points' density over that in a random sample's. Points that were laid out evenly show
 * shallower valleys. It compares the spread of log(r₈/r₄), which is the same in any dimension.
 */
function dispersionOf(neighbours: Neighbours): number {
  const pointCount = neighbours.rows.length / neighbours.count;
  if (neighbours.count < 8) return 1;
  const growths = Float64Array.from({ length: pointCount }, (_, row) =>
    Math.log(radiusAt(neighbours, row, 8) / radiusAt(neighbours, row, 4)),
  );
  const [low, middle, high] = quantiles(growths, [0.25, 0.5, 0.75]);
  const ratio = (high - low) / middle / RANDOM_SPREAD + 3 / Math.sqrt(pointCount);
  // Evenness tells more over many neighbours than over these few.
  return ratio < 1 ? Math.max(LEAST_DISPERSION, ratio ** 2) : 1;
}

function shallowest(passes: Set<Pass>): Pass | undefined {
  let found: Pass | undefined;
  for (const pass of passes) if (!found || pass.depth < found.depth) found = pass;
  return found;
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

/** In d dimensions, the radius grows as the d-th root of the points that it holds. */
function growthOf(neighbours: Neighbours, rows: number[], level: number): number {
  const half = level >> 1;
  let sum = 0;
  for (const row of rows) sum += Math.log(radiusAt(neighbours, row, level) / radiusAt(neighbours, row, half));
  return sum / Math.log((level - 1.5) / (half - 1.5));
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

/**
 * At level k, the log of the ratio of the lower peak's density to the pass's has standard error √(2/k).
 * Along a thin curve the pass is the lowest of many places, so a valley there must be deeper to count.
 */
function depthOf(
  { ends: [a, b], radii, rank }: Pass,
  levels: number[],
  links: number,
  dispersion: number,
): number {
  const [smaller, both] = [Math.min(a.size, b.size), a.size + b.size];
  const peakOf = ({ crests, size }: Basin, l: number) =>
    crests[l][Math.min(CREST_POINTS - 1, Math.floor(CREST_SHARE * size))];
  const drop = (l: number) => Math.log(radii[l] / Math.max(peakOf(a, l), peakOf(b, l)));
  const usable = levels.filter((level) => level <= smaller);
  const dimensions = usable.map((_, l) => Math.max(1, both / (a.growth[l] + b.growth[l])));
  // A dense group beside a sparse one has no valley, but a gap. Points on a line leave wider gaps by chance.
  const gap = linksFor(both) + (dimensions[0] < LINE ? GAP_MARGIN : -GAP_MARGIN);
  if (smaller >= links && rank > gap) return Infinity;
  const depths = usable.map((level, l) => {
    // A tube is solid from near by and a line from afar, and its density varies as a line's does.
    const dimension = Math.min(MOST_DIMENSIONS, ...dimensions.slice(l));
    const chance = (LUCK * Math.sqrt(2 * (1 + Math.log(both / level)))) / Math.min(dimension, SOLID) - SLACK;
    return (dimension * drop(l) * Math.sqrt(level / 2)) / dispersion - chance;
  });
  // A basin too small to judge joins before any other, by its shallowest pass.
  return depths.some(Number.isFinite)
    ? Math.max(...depths)
    : UNJUDGED + (levels.length ? Math.atan(drop(0)) || 0 : 0);
}
