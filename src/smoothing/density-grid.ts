import * as v from 'valibot';
import type { Column, Data } from '../core/columns.ts';
import { toNamedVector } from '../core/input.ts';
import { parseOptions, positive, type Settings, whole } from '../core/options.ts';
import type { Extent } from '../numeric/moments.ts';
import { binLinear } from './binning.ts';
import { mirrorsOf } from './density/reflection.ts';
import {
  adjusted,
  type DensityOptions,
  densityOptions,
  type Interval,
  readDensity,
} from './density-input.ts';
import { coarseWarnings, evenPoints, extentSchema, paddedExtent } from './grid-axis.ts';
import { heightAt, type KernelTable, tabulate } from './kernel-table.ts';
import { chooseDirectly, DIRECT_RULES, type DirectRule } from './rules/direct.ts';
import type { Sample } from './sample.ts';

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
  const { size, bounds } = settings;
  const table = tabulate(settings.kernel, 1e-6, TABLE_REFINEMENT);
  const { sources, count, extent, bandwidth, warnings } = readSources(x, settings, table);
  const step = (extent[1] - extent[0]) / (size - 1);
  const density = new Float64Array(size);
  for (const { edge, sign, shift } of mirrorsOf(bounds, table.reach * bandwidth)) {
    // The first point's image, from the sources' origin.
    const start =
      sign > 0 ? extent[0] - sources.origin + shift : edge - sources.origin + (edge - extent[0]) + shift;
    spread(sources, start, sign * step, bandwidth, table, density);
  }
  const points = evenPoints(extent, size);
  for (let i = 0; i < size; i++) {
    density[i] = points[i] < bounds[0] || points[i] > bounds[1] ? 0 : density[i] / count / bandwidth;
  }
  const coarse = coarseWarnings(extent, size, bandwidth);
  return { x: points, density, bandwidth, coarse: coarse.length > 0, warnings: [...warnings, ...coarse] };
}

/** Checks the values, settles the bandwidth and the extent, and bins. */
function readSources(x: Column | Data, settings: Settings<typeof gridOptions>, table: KernelTable) {
  const { size, bounds, extent: given, bandwidth: rule } = settings;
  const column = toNamedVector(x, 'x');
  const { values } = column;
  let sources: Sources | undefined;
  // With nothing left to choose, one pass will do: if every value lands in a bin, none is missing or infinite.
  if (
    given &&
    typeof rule === 'number' &&
    !settings.weights &&
    bounds.every((bound) => !Number.isFinite(bound))
  ) {
    const bandwidth = adjusted(rule, settings.adjust);
    const binned = binNear(
      { values, weights: undefined, range: { min: -Infinity, max: Infinity } },
      given,
      size,
      bandwidth,
      table,
    );
    const total = binned.weights?.reduce((sum, mass) => sum + mass);
    if (total && total > values.length - 0.5)
      return { sources: binned, count: values.length, extent: given, bandwidth, warnings: [] };
    if (total) sources = binned;
  }
  const { sample, bandwidth, warnings } = readDensity(column, settings, chooseDirectly);
  const extent = given ?? paddedExtent(sample.range, bandwidth, bounds);
  sources ??= binNear(sample, extent, size, bandwidth, table);
  return { sources, count: sample.values.length, extent, bandwidth, warnings };
}

/** The values that reach the extent, in bins much finer than the bandwidth; or as they are, if that is less work. */
function binNear(
  sample: Pick<Sample, 'values' | 'weights'> & { range: Pick<Extent, 'min' | 'max'> },
  extent: Interval,
  size: number,
  bandwidth: number,
  table: KernelTable,
): Sources {
  const { values, weights, range } = sample;
  const fineness = table.fineness / TABLE_REFINEMENT;
  const step = bandwidth / fineness;
  const start = Math.max(range.min, extent[0] - table.reach * bandwidth);
  const end = Math.min(range.max, extent[1] + table.reach * bandwidth);
  const bins = Math.max(0, Math.floor((end - start) / step)) + 3;
  if (bins > Math.min(values.length, 2 * fineness * size)) return { positions: values, weights, origin: 0 };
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
    for (let i = first | 0; i <= last; i++)
      sums[i] += weight * heightAt(heights, Math.abs(i - centre) * stride);
  }
}
