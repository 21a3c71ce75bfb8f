// How far the valley between two basins of a density is deeper than chance would make it, in standard errors.
import { quantiles, select } from '../../numeric/quantile.ts';
import { MAX_NEIGHBOURS, type Neighbours, withIndex } from '../../numeric/spatial-index.ts';
import { dipBetween, type Spread, spreadOf } from './dips.ts';

/** Density is read at these numbers of neighbours, each twice the last. The first only measures dimension. */
const LEVELS = [3, 6, 12, 24, 48];
/** So many links from each of n points leave no gaps by chance. On a line there is no way round one. */
const linksFor = (n: number, width: number) => Math.log2(n) + (width > 1 ? 5 : 9);
/** Estimates of the dimension above this are too noisy to use. */
const MOST_DIMENSIONS = 4;
/** The depth that chance reaches is `LUCK` × the largest of so many normal values ÷ the dimension, less `SLACK`. */
const LUCK = 1.3;
const SLACK = 0.8;
/** A curve that is seen from one side has dips too. So in fewer dimensions, groups must be this round to show one. */
const ROUND = 0.7;
/** The interquartile range of log(r₈/r₄) over its median in a random sample, where (r₄/r₈)ᵈ is Beta(3, 4). */
const RANDOM_SPREAD = 0.72;

/** A sample of points, with what its valleys are judged by. */
export interface Terrain {
  columns: readonly Float64Array[];
  neighbours: Neighbours;
  /** The neighbours that each point is linked to. */
  linkCount: number;
  /** For each level, the log of the radius that holds so many points about each point. */
  sparseness: Float64Array[];
  /** The noise in these points' density over that in a random sample's. */
  dispersion: number;
}

/** The points that climb to one peak, or to several that have been joined. */
export interface Basin {
  /** Its root comes first. */
  rows: number[];
  passes: Map<Basin, Pass>;
  /** Measured when it is first needed. */
  shape: Shape | undefined;
}

interface Shape extends Spread {
  /** At each level, the sparseness that its densest quarter reaches, and the sum over its points. */
  crests: number[];
  totals: number[];
}

/** Where two basins touch. */
export interface Pass {
  ends: [Basin, Basin];
  /** The pairs of linked rows, one pair after another. */
  links: number[];
  /** The fewest neighbours within which two of their points find each other. */
  rank: number;
  depth: number | undefined;
}

/** The radius about each row that holds `level` points, itself included, or all that are known. */
export function radiiAt({ count, distances }: Neighbours, level: number): Float64Array {
  const radii = new Float64Array(distances.length / count);
  const rank = Math.min(level, count) - 1;
  for (let row = 0; row < radii.length; row++) radii[row] = distances[row * count + rank];
  return radii;
}

export function terrainOf(columns: readonly Float64Array[], unit: number): Terrain {
  const size = columns[0].length;
  const count = Math.min(size, MAX_NEIGHBOURS);
  const neighbours = withIndex({ columns, unit }, (index) => index.neighbours(count));
  const logsAt = (level: number) => {
    const logs = radiiAt(neighbours, level);
    for (let row = 0; row < size; row++) logs[row] = Math.log(logs[row] / unit);
    return logs;
  };
  // Points that were laid out evenly vary less than random ones, and so show shallower valleys.
  const inner = logsAt(4);
  const growths = logsAt(8).map((log, row) => log - inner[row] || 0);
  const [low, middle, high] = quantiles(growths, [0.25, 0.5, 0.75]);
  const evenness = (high - low) / middle / RANDOM_SPREAD + 3 / Math.sqrt(size);
  return {
    columns: columns.map((column) => column.map((value) => value / unit)),
    neighbours,
    linkCount: Math.min(count, Math.round(linksFor(size, columns.length)), Math.max(3, Math.ceil(size / 2))),
    sparseness: LEVELS.map(logsAt),
    dispersion: evenness < 1 ? Math.max(0.5, evenness ** 2) : 1,
  };
}

/** The strongest of three signs that a pass parts two clusters. Above 0 it does. */
export function depthOf(pass: Pass, terrain: Terrain): number {
  const [a, b] = pass.ends;
  const [smaller, both] = [Math.min(a.rows.length, b.rows.length), a.rows.length + b.rows.length];
  if (smaller < LEVELS[1]) return -Infinity;
  a.shape ??= shapeOf(a.rows, terrain);
  b.shape ??= shapeOf(b.rows, terrain);
  // A dense group beside a sparse one has no valley, but a gap. One that the links barely cross has depth 1.
  const gap = 1 + (pass.rank - linksFor(both, terrain.columns.length)) / 2;
  const { depths, dimension } = valleyDepths(pass, a.shape, b.shape, terrain);
  const roundness = (a.shape.roundness * a.rows.length + b.shape.roundness * b.rows.length) / both;
  const signs = [
    smaller < terrain.linkCount ? -Infinity : gap,
    roundness > ROUND || dimension === MOST_DIMENSIONS
      ? dipBetween(a.shape, b.shape, terrain.columns)
      : -Infinity,
    ...depths,
  ];
  return Math.max(...signs.filter((sign) => !Number.isNaN(sign)));
}

function shapeOf(rows: number[], { columns, sparseness }: Terrain): Shape {
  const values = new Float64Array(rows.length);
  const crests: number[] = [];
  const totals: number[] = [];
  for (let l = 0; LEVELS[l] <= rows.length; l++) {
    let total = 0;
    for (let i = 0; i < rows.length; i++) {
      values[i] = sparseness[l][rows[i]];
      total += values[i];
    }
    totals.push(total);
    crests.push(l && select(values, rows.length >> 2));
  }
  const spread = spreadOf(rows, columns, sparseness[Math.min(2, totals.length - 1)]);
  return Object.assign(spread, { crests, totals });
}

/**
 * At level k, the log of the ratio of the lower crest's density to the pass's has standard error √(2/k).
 * Along a thin curve the pass is the lowest of many places, so a valley there must be deeper to count.
 */
function valleyDepths({ links }: Pass, a: Shape, b: Shape, { sparseness, dispersion }: Terrain) {
  const both = a.rows.length + b.rows.length;
  const depths: number[] = [];
  let dimension = MOST_DIMENSIONS;
  for (let l = Math.min(a.totals.length, b.totals.length) - 1; l > 0; l--) {
    // The radius grows as the d-th root of the points that it holds. A tube is solid from near by and a line
    // from afar, and its density varies as a line's does, so the least dimension so far is kept.
    const growth = (a.totals[l] - a.totals[l - 1] + b.totals[l] - b.totals[l - 1]) / both;
    const measured = Math.log((LEVELS[l] - 1.5) / (LEVELS[l - 1] - 1.5)) / growth;
    dimension = Math.min(dimension, Math.max(1, measured));
    let saddle = Infinity;
    for (let i = 0; i < links.length; i += 2)
      saddle = Math.min(saddle, Math.max(sparseness[l][links[i]], sparseness[l][links[i + 1]]));
    const drop = dimension * (saddle - Math.max(a.crests[l], b.crests[l]));
    const chance = (LUCK * Math.sqrt(2 * (1 + Math.log(both / LEVELS[l])))) / dimension - SLACK;
    depths.push((drop * Math.sqrt(LEVELS[l] / 2)) / dispersion - chance);
  }
  return { depths, dimension };
}
