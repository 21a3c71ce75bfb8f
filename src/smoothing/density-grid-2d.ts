import * as v from 'valibot';
import { requireLength } from '../core/checks.ts';
import type { Column, Data } from '../core/columns.ts';
import { toVector } from '../core/input.ts';
import { described, optionError, parseOptions, whole } from '../core/options.ts';
import { type BandwidthRule, bandwidthSchema, chooseBandwidth } from './bandwidth.ts';
import { refuseNegative, resolveWarp, warpSchema } from './density/fit.ts';
import { chooseWarpedBandwidth, warpSample } from './density/held-out.ts';
import {
  adjusted,
  boundedAtZero,
  densityOptions,
  type Interval,
  type KernelEstimateOptions,
  OPEN,
} from './density/input.ts';
import { fineSurface, type Mesh, meshQuantiles, type ScaledAxis } from './density/mesh.ts';
import { surface } from './density/surface.ts';
import type { WarpName } from './density/warp.ts';
import { coarseWarnings, evenPoints, extentSchema, paddedExtent } from './grid-axis.ts';
import { describe, type Sample, spreadOf, toSamples } from './sample.ts';

/** One setting for both axes, or one for x and one for y. */
type PerAxis<Setting> = Setting | readonly [x: Setting, y: Setting];

export interface DensityGrid2dOptions extends Pick<KernelEstimateOptions, 'adjust' | 'weights' | 'counts'> {
  /** The Gaussian kernel's standard deviation on the warp's scale, or a rule. By default as for `fitDensity`. */
  bandwidth?: PerAxis<number | BandwidthRule>;
  /** As for `fitDensity`: chosen for each axis by default, unless a `bandwidth` is given. */
  warp?: PerAxis<'auto' | WarpName>;
  /** The number of points along an axis. 128 by default. */
  size?: PerAxis<number>;
  /** The first and last point of each axis. By default the data's range and three bandwidths more. */
  extent?: readonly [x: Interval, y: Interval];
}

/** A density at the points of a rectangular grid. */
export interface DensityGrid2d {
  /** The points along each axis, ascending. */
  x: Float64Array;
  y: Float64Array;
  /**
   * The density at (x[i], y[j]) is at index i + j × x.length, as d3-contour and Plot take it. With a `mesh`, it is
   * the mean over the cell about that point.
   */
  density: Float64Array;
  /** The lengths of `x` and `y`. */
  size: [width: number, height: number];
  bandwidth: [x: number, y: number];
  warp: [x: WarpName, y: WarpName];
  /** If an axis is warped, bounded at zero, or by default too coarse: the same surface in more detail, on cells that are small where it is dense. */
  mesh?: Mesh;
  /** Whether the points are more than a bandwidth apart along either axis. */
  coarse: boolean;
  warnings: string[];
}

function perAxis<Schema extends v.GenericSchema>(schema: Schema) {
  return v.union([schema, described(v.strictTuple([schema, schema]), 'a pair of those')]);
}

const { adjust, weights, counts } = densityOptions;
export const grid2dOptions = {
  adjust,
  weights,
  counts,
  bandwidth: v.optional(perAxis(bandwidthSchema)),
  warp: v.optional(perAxis(warpSchema)),
  size: v.optional(perAxis(whole(2, 1024)), 128),
  extent: v.optional(described(v.strictTuple([extentSchema, extentSchema]), '[[low, high], [low, high]]')),
};

/**
 * A two-dimensional Gaussian density on a grid, for contours and heat maps: within 1e-3 of the exact surface's
 * peak, unless it is warped. Rows that miss x or y are skipped. A rule is applied to each axis, then widened for two dimensions.
 *
 * @example const grid = densityGrid2d(x, y); contours().size(grid.size)(grid.density)
 */
export function densityGrid2d(
  x: Column | Data,
  y: Column | Data,
  options: DensityGrid2dOptions = {},
): DensityGrid2d {
  const settings = parseOptions(grid2dOptions, options);
  const columns = { x: toVector(x, 'x'), y: toVector(y, 'y') };
  requireLength(columns.y, columns.x.length, 'y');
  const samples = toSamples(Object.entries(columns), settings.weights, settings.counts);
  const pick = <Setting>(setting: PerAxis<Setting>, axis: number) => [setting].flat().at(-axis) as Setting;
  const axes = samples.map((sample, axis) => {
    const [bandwidth, warp] = [pick(settings.bandwidth, axis), pick(settings.warp, axis)];
    if (warp === 'log') refuseNegative(Object.values(columns)[axis], 'xy'[axis], 'warp: "log"');
    return scaleAxis(sample, bandwidth, warp);
  });
  if (axes.every(({ rule }) => (rule ?? 'sheather-jones') === 'sheather-jones')) evenOut(axes);
  for (const axis of axes) {
    // The best bandwidth shrinks as n^(−1/6) in two dimensions, and as n^(−1/5) in one.
    const widening = typeof axis.rule === 'number' ? 1 : axis.sample.size ** (1 / 30);
    axis.bandwidth = adjusted(axis.bandwidth * widening, settings.adjust);
  }
  // By default, a grid that is too coarse for the kernel also has the means over its cells.
  const needsMesh = ({ bounds, sample: { range }, bandwidth }: ChosenAxis, axis: number) =>
    bounds !== OPEN ||
    (!settings.bandwidth &&
      !settings.extent &&
      range.max - range.min > (pick(settings.size, axis) - 7) * bandwidth);
  const fine = axes.some(needsMesh) ? fineSurface(axes) : undefined;
  const [across, up] = axes.map((scaled, axis) => {
    const size = pick(settings.size, axis);
    const extent =
      settings.extent?.[axis] ??
      defaultExtent(scaled, samples[axis], size, fine && meshQuantiles(fine.mesh, axis));
    const coarse = fine ? [] : coarseWarnings(extent, size, scaled.bandwidth, `${'xy'[axis]} axis`);
    const notes = scaled.warnings.map((warning) => `Along ${'xy'[axis]}: ${warning}`);
    return { ...scaled, size, extent, points: evenPoints(extent, size), coarse, notes };
  });
  return {
    x: across.points,
    y: up.points,
    density: fine ? fine.meansAt(across.points, up.points) : surface(across, up),
    size: [across.size, up.size],
    bandwidth: [fine?.bandwidths[0] ?? across.bandwidth, fine?.bandwidths[1] ?? up.bandwidth],
    warp: [across.name, up.name],
    mesh: fine?.mesh,
    coarse: across.coarse.length + up.coarse.length > 0,
    warnings: [...across.notes, ...up.notes, ...across.coarse, ...up.coarse],
  };
}

/** The mass that a mesh's default extent may leave out on each side: about that beyond three bandwidths. */
const TAIL = 0.001;

type ChosenAxis = ScaledAxis & { name: WarpName; rule?: number | BandwidthRule; warnings: string[] };

/** One axis as `fitDensity` would estimate it, but that zeros are no point mass. */
function scaleAxis(
  sample: Sample,
  rule: number | BandwidthRule | undefined,
  wanted?: 'auto' | WarpName,
): ChosenAxis {
  const name = resolveWarp(sample, undefined, { bandwidth: rule, warp: wanted });
  if (name === 'none') {
    const choice = chooseBandwidth(sample, rule ?? 'sheather-jones', 'gaussian');
    return { ...choice, name, rule, sample, bounds: rule ? OPEN : boundedAtZero(sample, choice.bandwidth) };
  }
  if (name === 'log' && sample.range.min === 0) throw optionError('warp', 'other than "log" for zeros', name);
  const warped = warpSample(sample, name, undefined);
  const choice = chooseWarpedBandwidth(warped, rule, 'gaussian');
  return { ...choice, name, rule, sample: warped.sample, bounds: warped.warpedBounds, warp: warped.warp };
}

/** The data and the kernel's tails. With a mesh, one empty cell more on each side, so that contours close at a bound. */
function defaultExtent(
  axis: ScaledAxis,
  { range }: Sample,
  size: number,
  quantile?: (level: number) => number,
): Interval {
  if (!quantile) return paddedExtent(range, axis.bandwidth);
  // A tail is cut short, but a bound is not.
  const low = Math.min(range.min, quantile(quantile(0) >= 0 ? 0 : TAIL));
  const high = Math.max(range.max, quantile(1 - TAIL));
  const half = size > 2 ? (high - low) / (size - 2) / 2 : 0;
  return [low - half, high + half];
}

/**
 * One sharp feature, such as a cap or a heap at zero, narrows an axis's bandwidth, and the whole surface then breaks into
 * streaks. So, in spreads, it is widened to half of the other's, or by 2.5 times if that is less.
 */
function evenOut(axes: ScaledAxis[]): void {
  const widths = axes.map(({ bandwidth, sample }) => bandwidth / spreadOf(describe(sample, true)));
  if (!widths.every(Number.isFinite)) return;
  for (const [k, axis] of axes.entries())
    axis.bandwidth *= Math.min(2.5, Math.max(1, widths[1 - k] / widths[k] / 2));
}
