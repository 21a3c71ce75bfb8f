import * as v from 'valibot';
import type { Column, Data } from '../core/columns.ts';
import { toNamedVector } from '../core/input.ts';
import { parseOptions, positive, type Settings, whole } from '../core/options.ts';
import { isList } from '../core/rows.ts';
import type { Extent } from '../numeric/moments.ts';
import { binLinear } from './approximate/binning.ts';
import { heightAt, type KernelTable, tabulate } from './approximate/kernel-table.ts';
import {
  adjusted,
  type DensityOptions,
  densityOptions,
  type Interval,
  readDensity,
} from './density/input.ts';
import { mirrorsOf } from './density/reflection.ts';
import { coarseWarnings, evenPoints, extentSchema, paddedExtent } from './grid-axis.ts';
import type { SmoothingKernel } from './kernels.ts';
import { chooseDirectly, DIRECT_RULES, type DirectRule } from './rules/direct.ts';

export interface DensityGridOptions extends DensityOptions {
  /** As for `fitDensity`, but of the rules only those that need no search. For another, pass a fitted model's `bandwidth`. */
  bandwidth?: number | DirectRule;
  /** The number of points. 512 by default. */
  size?: number;
  /** The first and last point. By default the data's range and three bandwidths more, within the bounds. */
  extent?: Interval;
}

/** A density at equally spaced points. */
export interface DensityGrid {
  x: Float64Array;
  density: Float64Array;
  /** The kernel's standard deviation, in data units. */
  bandwidth: number;
  /** Whether the points are more than a bandwidth apart. Each is still right, but a line through them is not. */
  coarse: boolean;
  warnings: string[];
}

/** The kernel's table is finer than the bins, which leaves them nearly all of the allowed error. */
const TABLE_REFINEMENT = 3;
/** A cubic through this many knots a bandwidth errs by 1.2e-4 of a Gaussian's peak at most. */
const KNOTS = 5;

const tableOf = (kernel: SmoothingKernel) => tabulate(kernel, 1e-6, TABLE_REFINEMENT);
let gaussianTable: KernelTable | undefined;

export const MAX_GRID_SIZE = 2 ** 20;

const gridOptions = {
  bandwidth: v.optional(v.union([positive, v.picklist(DIRECT_RULES)]), 'sheather-jones'),
  ...densityOptions,
  size: v.optional(whole(2, MAX_GRID_SIZE), 512),
  extent: v.optional(extentSchema),
};

/** Weighted points at `origin` + `positions`. */
interface Sources {
  positions: Float64Array;
  weights: Float64Array | undefined;
  origin: number;
}

/**
 * A density at equally spaced points, for plotting: within 1e-3 of the exact curve's peak, from one pass that
 * bins the values. Values outside the extent count too.
 *
 * @example const { x, density } = densityGrid(values); Plot.lineY(density, { x })
 */
export function densityGrid(x: Column | Data, options: DensityGridOptions = {}): DensityGrid {
  const settings = parseOptions(gridOptions, options);
  const { size, bounds, kernel } = settings;
  gaussianTable ??= tableOf('gaussian');
  const table = kernel === 'gaussian' ? gaussianTable : tableOf(kernel);
  const { sources, count, extent, bandwidth, warnings } = readSources(x, settings, table);
  const gap = (extent[1] - extent[0]) / (size - 1);
  // Where the points are much closer than the curve needs, it is summed at fewer knots, from one before the first.
  const knotted = kernel === 'gaussian' && 1.5 * KNOTS * gap < bandwidth;
  const [step, lead] = knotted ? [bandwidth / KNOTS, bandwidth / KNOTS] : [gap, 0];
  const sums = new Float64Array(knotted ? Math.ceil((size * gap) / step) + 4 : size);
  for (const { edge, sign, shift } of mirrorsOf(bounds, table.reach * bandwidth)) {
    // The first point's image, from the sources' origin.
    const start =
      sign > 0 ? extent[0] - sources.origin + shift : edge - sources.origin + (edge - extent[0]) + shift;
    spread(sources, start - sign * lead, sign * step, bandwidth, table, sums);
  }
  const points = evenPoints(extent, size);
  const density = knotted ? interpolate(sums, gap / step, size) : sums;
  const scale = 1 / count / bandwidth;
  for (let i = 0; i < size; i++) {
    density[i] = points[i] < bounds[0] || points[i] > bounds[1] || density[i] < 0 ? 0 : density[i] * scale;
  }
  const coarse = coarseWarnings(extent, size, bandwidth);
  return { x: points, density, bandwidth, coarse: coarse.length > 0, warnings: [...warnings, ...coarse] };
}

/** `size` points, `gap` knots apart from the second knot on, each on the cubic through the four knots around it. */
function interpolate(knots: Float64Array, gap: number, size: number): Float64Array {
  const values = new Float64Array(size);
  for (let i = 0; i < size; i++) {
    const k = (i * gap) | 0;
    const t = i * gap - k;
    const rise = knots[k + 2] - knots[k + 1];
    const bends = (2 - t) * (knots[k] - knots[k + 1] + rise) + (1 + t) * (knots[k + 3] - knots[k + 2] - rise);
    values[i] = knots[k + 1] + t * (rise - (1 - t) * bends * (1 / 6));
  }
  return values;
}

/** Checks the values, settles the bandwidth and the extent, and bins. */
function readSources(x: Column | Data, settings: Settings<typeof gridOptions>, table: KernelTable) {
  const { size, bounds, extent: given, bandwidth: rule } = settings;
  // With nothing left to choose, one pass will do: if every value lands in a bin, each is a finite number.
  if (given && typeof rule === 'number' && !settings.weights && !bounds.some(Number.isFinite) && isList(x)) {
    const bandwidth = adjusted(rule, settings.adjust);
    const everywhere = { min: -Infinity, max: Infinity };
    const sources = binNear({ values: x, range: everywhere }, given, size, bandwidth, table);
    if (sources && sources.weights.reduce((sum, mass) => sum + mass) > x.length - 0.5)
      return { sources, count: x.length, extent: given, bandwidth, warnings: [] };
  }
  const { sample, bandwidth, warnings } = readDensity(toNamedVector(x, 'x'), settings, chooseDirectly);
  const { values, weights, range } = sample;
  const extent = given ?? paddedExtent(range, bandwidth, bounds);
  const sources = binNear(sample, extent, size, bandwidth, table) ?? {
    positions: values,
    weights,
    origin: 0,
  };
  return { sources, count: values.length, extent, bandwidth, warnings };
}

/** The values that reach the extent, in bins much finer than the bandwidth; `undefined` if that would be more work. */
function binNear(
  sample: { values: ArrayLike<unknown>; weights?: Float64Array; range: Pick<Extent, 'min' | 'max'> },
  extent: Interval,
  size: number,
  bandwidth: number,
  table: KernelTable,
) {
  const { values, weights, range } = sample;
  const fineness = table.fineness / TABLE_REFINEMENT;
  const step = bandwidth / fineness;
  const start = Math.max(range.min, extent[0] - table.reach * bandwidth);
  const end = Math.min(range.max, extent[1] + table.reach * bandwidth);
  const bins = Math.max(0, Math.floor((end - start) / step)) + 3;
  if (bins > Math.min(values.length, 2 * fineness * size)) return undefined;
  const masses = binLinear(values, { start, step, size: bins }, weights);
  return { positions: evenPoints([0, (bins - 1) * step], bins), weights: masses, origin: start };
}

/** Adds each source's kernel to the points `start + i × step` that it reaches. */
function spread(
  { positions, weights }: Sources,
  start: number,
  step: number,
  bandwidth: number,
  { heights, fineness, reach }: KernelTable,
  sums: Float64Array,
): void {
  const perUnit = 1 / step;
  const radius = Math.abs(reach * bandwidth * perUnit);
  const stride = Math.abs(step / bandwidth) * fineness;
  for (let source = 0; source < positions.length; source++) {
    const centre = (positions[source] - start) * perUnit;
    const weight = weights ? weights[source] : 1;
    const first = Math.max(0, Math.ceil(centre - radius));
    const last = Math.min(sums.length - 1, Math.floor(centre + radius));
    if (!(first <= last) || weight === 0) continue;
    for (let i = first | 0, end = last | 0; i <= end; i++)
      sums[i] += weight * heightAt(heights, Math.abs(i - centre) * stride);
  }
}
