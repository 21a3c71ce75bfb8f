import * as v from 'valibot';
import { requireLength } from '../core/checks.ts';
import type { Column, Data } from '../core/columns.ts';
import { toVector } from '../core/input.ts';
import { described, parseOptions, whole } from '../core/options.ts';
import { type BandwidthRule, bandwidthSchema, chooseBandwidth } from './bandwidth.ts';
import { adjusted, type DensityOptions, densityOptions, type Interval } from './density/input.ts';
import { surface } from './density/surface.ts';
import { coarseWarnings, evenPoints, extentSchema, paddedExtent } from './grid-axis.ts';
import type { Choice } from './rules/search.ts';
import { describe, type Sample, spreadOf, toSamples } from './sample.ts';

/** One setting for both axes, or one for x and one for y. */
type PerAxis<Setting> = Setting | readonly [x: Setting, y: Setting];

export interface DensityGrid2dOptions extends Pick<DensityOptions, 'adjust' | 'weights' | 'counts'> {
  /** The Gaussian kernel's standard deviation in data units, or a rule. `'sheather-jones'` by default. */
  bandwidth?: PerAxis<number | BandwidthRule>;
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
  /** The density at (x[i], y[j]) is at index i + j × x.length, as d3-contour and Plot take it. */
  density: Float64Array;
  /** The lengths of `x` and `y`. */
  size: [width: number, height: number];
  bandwidth: [x: number, y: number];
  /** Whether the points are more than a bandwidth apart along either axis. */
  coarse: boolean;
  warnings: string[];
}

function perAxis<Schema extends v.GenericSchema>(schema: Schema) {
  return v.union([schema, described(v.strictTuple([schema, schema]), 'a pair of those')]);
}

const { adjust, weights, counts } = densityOptions;
const gridOptions = {
  adjust,
  weights,
  counts,
  bandwidth: v.optional(perAxis(bandwidthSchema), 'sheather-jones'),
  size: v.optional(perAxis(whole(2, 1024)), 128),
  extent: v.optional(described(v.strictTuple([extentSchema, extentSchema]), '[[low, high], [low, high]]')),
};

/**
 * A two-dimensional Gaussian density on a grid, for contours and heat maps: within 1e-3 of the exact surface's
 * peak. Rows that miss x or y are skipped. A rule is applied to each axis, then widened for two dimensions.
 *
 * @example const grid = densityGrid2d(x, y); contours().size(grid.size)(grid.density)
 */
export function densityGrid2d(
  x: Column | Data,
  y: Column | Data,
  options: DensityGrid2dOptions = {},
): DensityGrid2d {
  const settings = parseOptions(gridOptions, options);
  const columns = { x: toVector(x, 'x'), y: toVector(y, 'y') };
  requireLength(columns.y, columns.x.length, 'y');
  const samples = toSamples(Object.entries(columns), settings.weights, settings.counts);
  const rules = samples.map((_, axis) => [settings.bandwidth].flat().at(-axis) as number | BandwidthRule);
  const choices = samples.map((sample, axis) => chooseBandwidth(sample, rules[axis], 'gaussian'));
  if (rules.every((rule) => rule === 'sheather-jones')) evenOut(choices, samples);
  const [across, up] = samples.map((sample, axis) => {
    const [rule, choice, size] = [rules[axis], choices[axis], [settings.size].flat().at(-axis) as number];
    // The best bandwidth shrinks as n^(−1/6) in two dimensions, and as n^(−1/5) in one.
    const widening = typeof rule === 'number' ? 1 : sample.size ** (1 / 30);
    const bandwidth = adjusted(choice.bandwidth * widening, settings.adjust);
    const extent = settings.extent?.[axis] ?? paddedExtent(sample.range, bandwidth);
    const coarse = coarseWarnings(extent, size, bandwidth, `${'xy'[axis]} axis`);
    const notes = choice.warnings.map((warning) => `Along ${'xy'[axis]}: ${warning}`);
    return { sample, bandwidth, size, extent, coarse, notes };
  });
  return {
    x: evenPoints(across.extent, across.size),
    y: evenPoints(up.extent, up.size),
    density: surface(across, up),
    size: [across.size, up.size],
    bandwidth: [across.bandwidth, up.bandwidth],
    coarse: across.coarse.length + up.coarse.length > 0,
    warnings: [...across.notes, ...up.notes, ...across.coarse, ...up.coarse],
  };
}

/**
 * One sharp feature, such as a cap or a heap at zero, narrows an axis's bandwidth, and the whole surface then breaks into
 * streaks. So, in spreads, it is widened to half of the other's, or by 2.5 times if that is less.
 */
function evenOut(choices: Choice[], samples: Sample[]): void {
  const widths = samples.map((sample, axis) => choices[axis].bandwidth / spreadOf(describe(sample, true)));
  if (!widths.every(Number.isFinite)) return;
  for (const [axis, choice] of choices.entries())
    choice.bandwidth *= Math.min(2.5, Math.max(1, widths[1 - axis] / widths[axis] / 2));
}
