import * as v from 'valibot';
import type { Column, Data, Value } from '../core/columns.ts';
import { show } from '../core/errors.ts';
import { toVector } from '../core/input.ts';
import { described, optionError, parseOptions, type Settings } from '../core/options.ts';
import { isList } from '../core/rows.ts';
import { gather } from '../core/table.ts';
import { sumOf } from '../numeric/vectors.ts';
import { binNear, sumAt, tableOf } from './approximate/grid-sums.ts';
import type { KernelTable } from './approximate/kernel-table.ts';
import {
  adjusted,
  boundedAtZero,
  densityOptions,
  type Interval,
  type KernelEstimateOptions,
  OPEN,
  readSample,
  withinBounds,
} from './density/input.ts';
import { coarseWarnings, evenPoints, extentSchema, hull, paddedExtent } from './grid-axis.ts';
import { chooseDirectly, DIRECT_RULES, type DirectRule } from './rules/direct.ts';
import type { Choice } from './rules/search.ts';
import { type Sample, toSamples } from './sample.ts';

/** A field of each record: its name, or a function of the record. */
export type Accessor<Row, Result> = string | ((row: Row, index: number) => Result);

export interface DensityGridOptions<Row = never> extends KernelEstimateOptions {
  /** The kernel's standard deviation in data units, or a rule that needs no search. Sheather and Jones's by default. */
  bandwidth?: number | DirectRule;
  /** Each record's value, if the data are an array of records. */
  value?: Accessor<Row, Value>;
  /** Each record's group. Every group gets a curve of area 1, with its own bandwidth, on the same points. */
  by?: Accessor<Row, unknown>;
  /** The number of points. 512 by default. */
  size?: number;
  /** The first and last point. By default the data's range and three bandwidths more, within the bounds. */
  extent?: Interval;
}

/** One group's density, at the points of its grid. */
export interface GroupDensity {
  group: unknown;
  /** The group's share of all the values. */
  share: number;
  density: Float64Array;
  bandwidth: number;
}

/** A density at equally spaced points. */
export class DensityGrid {
  declare x: Float64Array;
  /** Of all the values: with groups, the mixture of their curves. */
  declare density: Float64Array;
  /** The kernel's standard deviation, in data units; with groups, the least of theirs. */
  declare bandwidth: number;
  /** In order of first appearance. Empty without `by`. */
  declare groups: GroupDensity[];
  /** Whether the points are more than a bandwidth apart. Each is still right, but a line through them is not. */
  declare coarse: boolean;
  declare warnings: string[];

  /** A plain record for each point of each curve, as Vega and Observable Plot take them. */
  toRecords(): { group?: unknown; x: number; density: number }[] {
    const records = (density: Float64Array, label?: object) =>
      Array.from(this.x, (x, i) => ({ ...label, x, density: density[i] }));
    return this.groups.length > 0
      ? this.groups.flatMap(({ group, density }) => records(density, { group }))
      : records(this.density);
  }
}

export const MAX_GRID_SIZE = 2 ** 20;
export const MOST_GROUPS = 1000;

const accessor = v.optional(
  described(
    v.custom<Accessor<never, unknown>>((given) => /^(string|function)$/.test(typeof given)),
    'a name or a function',
  ),
);

// These are checked by hand, since Valibot's schemas for them would add half a kilobyte to the bundle.
const isBandwidth = (given: unknown) =>
  DIRECT_RULES.includes(given as DirectRule) || (Number.isFinite(given) && Number(given) > 0);
const isSize = (size: unknown) =>
  Number.isInteger(size) && Number(size) >= 2 && Number(size) <= MAX_GRID_SIZE;

const gridOptions = {
  bandwidth: v.optional(
    described(
      v.custom<number | DirectRule>(isBandwidth),
      `a positive number or ${DIRECT_RULES.map(show).join(' or ')}`,
    ),
  ),
  ...densityOptions,
  size: v.optional(described(v.custom<number>(isSize), `a whole number from 2 to ${MAX_GRID_SIZE}`), 512),
  extent: v.optional(extentSchema),
  value: accessor,
  by: accessor,
};

type GridSettings = Settings<typeof gridOptions>;

/** What one curve is summed from. */
interface Curve extends Choice {
  sample: Pick<Sample, 'values' | 'weights' | 'range'>;
  bounds: Interval;
  group?: unknown;
  mass: number;
}

/**
 * A density at equally spaced points, for plotting: within 1e-3 of the exact curve's peak, from one pass that
 * bins the values. Values outside the extent count too. It takes no warp, which keeps it quick and small.
 *
 * @example const { x, density } = densityGrid(values); Plot.lineY(density, { x })
 * @example densityGrid(penguins, { value: 'mass', by: 'species' }).toRecords()
 */
export function densityGrid<Row = never>(
  data: readonly Row[] | Column | Data,
  options: DensityGridOptions<Row> = {},
): DensityGrid {
  const settings = parseOptions(gridOptions, options);
  const { size, kernel, value, by } = settings;
  const table = tableOf(kernel);
  const x = value === undefined ? data : (fieldOf(data, value, 'value') as Column);
  const quick = inOnePass(x, settings, table);
  if (quick) return quick;
  const name = typeof value === 'string' ? value : 'x';
  const values = toVector(x, name);
  const whole = readSample(values, name, settings);
  const parts =
    by === undefined ? [{ sample: whole, mass: 1 }] : splitGroups(values, fieldOf(data, by, 'by'), settings);
  const curves = parts.map((part): Curve => {
    const choice = chooseDirectly(part.sample, settings.bandwidth ?? 'sheather-jones');
    const bounds =
      settings.bounds ?? (settings.bandwidth ? OPEN : boundedAtZero(part.sample, choice.bandwidth));
    return { ...part, bounds, ...withinBounds(choice, bounds, settings) };
  });
  const spans = curves.map(({ sample, bandwidth, bounds }) => paddedExtent(sample.range, bandwidth, bounds));
  const extent = settings.extent ?? hull(spans);
  const points = evenPoints(extent, size);
  const total = curves.reduce((sum, { mass }) => sum + mass, 0);
  const groups = curves.map(({ group, mass, sample, bandwidth, bounds }) => {
    const sources = binNear(sample, extent, size, bandwidth, table) ?? sample;
    return {
      group,
      share: mass / total,
      bandwidth,
      density: sumAt(points, sources, sample.values.length, bandwidth, bounds, table),
    };
  });
  const warnings = [...new Set(curves.flatMap((curve) => curve.warnings))];
  if (by === undefined) return toGrid(points, groups[0].density, groups[0].bandwidth, warnings);
  const mixture = points.map((_, i) =>
    groups.reduce((sum, { share, density }) => sum + share * density[i], 0),
  );
  return toGrid(points, mixture, Math.min(...groups.map(({ bandwidth }) => bandwidth)), warnings, groups);
}

function toGrid(
  x: Float64Array,
  density: Float64Array,
  bandwidth: number,
  notes: string[],
  groups: GroupDensity[] = [],
) {
  const coarse = coarseWarnings([x[0], x[x.length - 1]], x.length, bandwidth);
  const warnings = [...notes, ...coarse];
  return Object.assign(new DensityGrid(), {
    x,
    density,
    bandwidth,
    groups,
    coarse: coarse.length > 0,
    warnings,
  });
}

function fieldOf(rows: unknown, field: Accessor<never, unknown>, option: string): unknown[] {
  if (!Array.isArray(rows) || (typeof field === 'string' && !rows.some((row) => row?.[field] !== undefined)))
    throw optionError(option, 'a field of an array of records', field);
  return rows.map(
    typeof field === 'string' ? (row) => row?.[field] : (row, index) => field(row as never, index),
  );
}

/** The values of each group. Rows that miss their group, their value or any weight are left out. */
function splitGroups(values: Float64Array, labels: unknown[], { weights, counts }: GridSettings) {
  const shares = weights && Float64Array.from(weights);
  const members = new Map<unknown, number[]>();
  for (const [row, label] of labels.entries()) {
    if (label === null || label === undefined || Number.isNaN(values[row]) || shares?.[row] === 0) continue;
    // Equal dates are different objects.
    const key = label.valueOf();
    if (!members.get(key)?.push(row)) members.set(key, [row]);
  }
  if (members.size === 0 || members.size > MOST_GROUPS)
    throw optionError('by', `a field of 1 to ${MOST_GROUPS} groups`, members.size);
  return Array.from(members.values(), (rows) => {
    const own = shares && gather(shares, rows);
    const [sample] = toSamples([['x', gather(values, rows)]], own, counts);
    return {
      group: labels[rows[0]],
      sample,
      mass: own ? sumOf(own) : rows.length,
    };
  });
}

/** With nothing left to choose, one pass will do: if every value lands in a bin, each is a finite number. */
function inOnePass(x: Column | Data, settings: GridSettings, table: KernelTable): DensityGrid | undefined {
  const { size, extent, bandwidth: given } = settings;
  if (
    !extent ||
    typeof given !== 'number' ||
    settings.weights ||
    settings.bounds ||
    settings.by ||
    !isList(x)
  )
    return;
  const bandwidth = adjusted(given, settings.adjust);
  const sources = binNear(
    { values: x, range: { min: -Infinity, max: Infinity } },
    extent,
    size,
    bandwidth,
    table,
  );
  if (!sources || sumOf(sources.values) < x.length - 0.5) return;
  const points = evenPoints(extent, size);
  return toGrid(points, sumAt(points, sources, x.length, bandwidth, OPEN, table), bandwidth, []);
}
