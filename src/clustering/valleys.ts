// Whether the valley between two peaks of a nearest-neighbour density is deeper than chance would make it.
import { quantiles } from '../numeric/quantile.ts';
import type { Neighbours } from '../numeric/spatial-index.ts';

/** Points are linked to log₂ n neighbours and this many more, which leaves no gaps by chance. */
const SPARE_LINKS = 5;
/** Neighbours more or fewer than that which make a gap, for points that do or do not lie on a line. */
const GAP_MARGIN = 2;
/** Density falls as distance to the power of the dimension, but estimates of it above this are too noisy. */
const MOST_DIMENSIONS = 8;
/** Points lie on a line below the first dimension, and have ways round any chance dip from the second. */
const LINE = 1.3;
const SOLID = 3;
/** A peak's height is the density that this share of its points reach, or this many if that is fewer. */
const CREST_SHARE = 0.25;
export const CREST_POINTS = 128;
/** The depth that chance reaches is `LUCK` × the largest of so many normal values, less `SLACK`. */
const LUCK = 1.3;
const SLACK = 0.8;
/** The interquartile range of log(r₈/r₄) over its median in a random sample, where (r₄/r₈)ᵈ is Beta(3, 4). */
const RANDOM_SPREAD = 0.72;
const LEAST_DISPERSION = 0.5;
/** A firm valley is this deep across a tube, of fewer dimensions than `TUBE` from afar. */
const FIRM_IN_TUBE = 2.5;
const TUBE = 1.6;
/** Anywhere, it is this deep for each doubling of its smaller side past `LARGE` points. */
const FIRM_PER_DOUBLING = 0.6;
const LARGE = 64;
/** Less than any depth that is measured. */
const UNJUDGED = -1000;

/** The points that climb to one peak. Its arrays have a value for each level. */
export interface Basin {
  root: number;
  size: number;
  /** The radii that hold the level's number of points, ascending, about its densest points. */
  crests: Float64Array[];
  /** The sum over its points of 1 / local dimension. */
  growth: number[];
  passes: Map<Basin, Pass>;
}

/** The easiest way between two basins. */
export interface Pass {
  ends: [Basin, Basin];
  /** At each level, the radius at the sparser end of the densest link. */
  radii: Float64Array;
  /** The fewest neighbours within which two of their points find each other. */
  rank: number;
  /** Standard errors by which the valley is deeper than chance would make it. */
  depth: number;
}

/** What every valley of one sample is judged by. */
export interface Gauge {
  /** The numbers of neighbours that density is read at. */
  levels: number[];
  /** The neighbours that each point is linked to. */
  links: number;
  dispersion: number;
}

export function linksFor(pointCount: number): number {
  return Math.round(Math.log2(pointCount) + SPARE_LINKS);
}

/** The radius about a row that holds `level` points, itself included. */
export function radiusAt({ count, distances }: Neighbours, row: number, level: number): number {
  return distances[row * count + level - 1];
}

/** In d dimensions, the radius grows as the d-th root of the points that it holds. */
export function growthOf(neighbours: Neighbours, rows: number[], level: number): number {
  const half = level >> 1;
  let sum = 0;
  for (const row of rows) sum += Math.log(radiusAt(neighbours, row, level) / radiusAt(neighbours, row, half));
  return sum / Math.log((level - 1.5) / (half - 1.5));
}

/**
 * The noise in these points' density over that in a random sample's. Points that were laid out evenly show
 * shallower valleys. It compares the spread of log(r₈/r₄), which is the same in any dimension.
 */
export function dispersionOf(neighbours: Neighbours): number {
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

/** How sure it is that a pass parts two clusters. Above 0 it does. */
export function depthOf(pass: Pass, gauge: Gauge): number {
  const [a, b] = pass.ends;
  const [smaller, both] = [Math.min(a.size, b.size), a.size + b.size];
  const usable = gauge.levels.filter((level) => level <= smaller);
  const dimensions = usable.map((_, l) => Math.max(1, both / (a.growth[l] + b.growth[l])));
  // A dense group beside a sparse one has no valley, but a gap. Points on a line leave wider gaps by chance.
  const gap = linksFor(both) + (dimensions[0] < LINE ? GAP_MARGIN : -GAP_MARGIN);
  const depth = valleyDepth(pass, dimensions, gauge);
  if (pass.rank < gap - GAP_MARGIN) return depth;
  // A small basin crosses a gap last, by when it may have grown large enough to keep it.
  const width = (pass.rank - gap - 0.5) / 2;
  return Math.max(depth, smaller >= gauge.links ? width : Math.min(-0.01 / pass.rank, width));
}

/** The depth at which a valley is beyond doubt. */
export function firmDepth({ ends: [a, b] }: Pass): number {
  const isTube = (a.size + b.size) / ((a.growth.at(-1) ?? 0) + (b.growth.at(-1) ?? 0)) < TUBE;
  return Math.max(isTube ? FIRM_IN_TUBE : 0, FIRM_PER_DOUBLING * Math.log2(Math.min(a.size, b.size) / LARGE));
}

/**
 * At level k, the log of the ratio of the lower peak's density to the pass's has standard error √(2/k).
 * Along a thin curve the pass is the lowest of many places, so a valley there must be deeper to count.
 */
function valleyDepth(
  { ends: [a, b], radii }: Pass,
  dimensions: number[],
  { levels, dispersion }: Gauge,
): number {
  const peakOf = ({ crests, size }: Basin, l: number) =>
    crests[l][Math.min(CREST_POINTS - 1, Math.floor(CREST_SHARE * size))];
  const drop = (l: number) => Math.log(radii[l] / Math.max(peakOf(a, l), peakOf(b, l)));
  const depths = dimensions.map((_, l) => {
    // A tube is solid from near by and a line from afar, and its density varies as a line's does.
    const dimension = Math.min(MOST_DIMENSIONS, ...dimensions.slice(l));
    const largest = Math.sqrt(2 * (1 + Math.log((a.size + b.size) / levels[l])));
    const chance = (LUCK * largest) / Math.min(dimension, SOLID) - SLACK;
    return (dimension * drop(l) * Math.sqrt(levels[l] / 2)) / dispersion - chance;
  });
  if (depths.some(Number.isFinite)) return Math.max(...depths.filter(Number.isFinite));
  // A basin too small to judge joins before any other, by its shallowest pass.
  return UNJUDGED + (levels.length > 0 ? Math.atan(drop(0)) || 0 : 0);
}
