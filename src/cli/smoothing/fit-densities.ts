import { concatenate } from '../../core/arrays.ts';
import { KernelkitError } from '../../core/errors.ts';
import { encodeLabels, type Label } from '../../core/labels.ts';
import { Table } from '../../core/table.ts';
import { extentOf } from '../../numeric/moments.ts';
import { median } from '../../numeric/quantile.ts';
import { createKdiSummary } from '../../scaling/summary/summary.ts';
import { type DensityOptions, type Interval, requireWithin } from '../../smoothing/density/input.ts';
import { type DensityModel, fitDensity } from '../../smoothing/density.ts';
import type { Scan } from '../input/scan.ts';
import { Axis } from './axis.ts';
import {
  type CurveContext,
  curveName,
  type Fitted,
  type Part,
  requireFewGroups,
  splitByGroup,
} from './curves.ts';

/** The library's options for the column along an axis. */
type OptionsFor = (axis: Axis) => Omit<DensityOptions, 'weights' | 'bounds'> & { bounds?: Interval };

/** Takes one group's rows a batch at a time, and then fits a density to any of their columns. */
interface Store {
  add(part: Part): void;
  density(column: string, options: ReturnType<OptionsFor>): DensityModel;
}

interface Group {
  store: Store;
  /** The usable values in each column. */
  counts: number[];
}

/** From fewer values than this, a rule's bandwidth can be a spike that dwarfs the other groups. */
const LEAST_VALUES = 10;

/**
 * A density for each column and group. A large file is read once, into summaries of bounded size. The values
 * themselves are kept if they are few, if they have weights, or if a summary proves too coarse for the bandwidth.
 */
export async function fitDensities(
  context: CurveContext,
  input: Scan,
  optionsFor: OptionsFor,
): Promise<Fitted<DensityModel>[]> {
  const summarised = !input.whole && context.flags.weights === undefined;
  const first = await gatherGroups(context, input, optionsFor, summarised ? summaryStore : valueStore);
  try {
    return fitGroups(context, first, optionsFor);
  } catch (error) {
    if (!summarised || (error as KernelkitError).code !== 'limit-exceeded') throw error;
    return fitGroups(context, await gatherGroups(context, input, optionsFor, valueStore), optionsFor);
  }
}

function summaryStore(): Store {
  const summary = createKdiSummary();
  return {
    add: ({ data }) => void summary.add(data),
    density: (column, options) => summary.density(column, options),
  };
}

function valueStore(): Store {
  const parts: Part[] = [];
  const joined = (pick: (part: Part) => Float64Array) => concatenate(parts.map(pick));
  return {
    add: (part) => void parts.push(part),
    density: (column, options) =>
      fitDensity(new Table([joined(({ data }) => data.column(column))], [column]), {
        ...options,
        weights: parts[0].weights && joined(({ weights }) => weights as Float64Array),
      }),
  };
}

function gatherGroups(context: CurveContext, input: Scan, optionsFor: OptionsFor, createStore: () => Store) {
  const start = () => ({
    axes: [] as Axis[],
    groups: new Map<Label | undefined, Group>(),
  });
  return input.fold(start, ({ axes, groups }, rows) => {
    if (axes.length === 0) axes.push(...rows.data.names.map((name) => new Axis(rows.sheet.field(name))));
    for (const axis of axes) {
      const { bounds } = optionsFor(axis);
      if (bounds) requireWithin(rows.data.column(axis.name), axis.name, bounds);
    }
    for (const part of splitByGroup(context, rows, rows.data, groups.keys())) {
      const group = groups.get(part.group) ?? { store: createStore(), counts: axes.map(() => 0) };
      groups.set(part.group, group);
      group.store.add(part);
      for (const [j, column] of part.data.columns.entries()) group.counts[j] += usable(column, part.weights);
    }
    requireFewGroups(groups.size, context.flags.by ?? '');
  });
}

function usable(column: Float64Array, weights: Float64Array | undefined): number {
  return extentOf(weights ? column.filter((_, row) => weights[row] > 0) : column).count;
}

function fitGroups(
  context: CurveContext,
  { axes, groups }: Awaited<ReturnType<typeof gatherGroups>>,
  optionsFor: OptionsFor,
) {
  const labels = groups.has(undefined)
    ? [undefined]
    : encodeLabels([...groups.keys()] as Label[], groups.size).classes;
  const curves = axes.flatMap((axis, j) => {
    const options = optionsFor(axis);
    const fit = (group: Label | undefined, settings: typeof options) =>
      (groups.get(group) as Group).store.density(axis.name, settings);
    const own = labels.flatMap((group) => {
      const count = (groups.get(group) as Group).counts[j];
      if (count > 0) return { model: fit(group, options), axis, group, count };
      context.warn(`${curveName(axis.name, group)} has no values, so it has no curve.`);
      return [];
    });
    const { usual, borrowers } = lending(typeof options.bandwidth === 'number' || options.counts ? [] : own);
    for (const curve of borrowers)
      Object.assign(curve, {
        model: fit(curve.group, { ...options, bandwidth: usual, adjust: 1 }),
        borrowed: true,
      });
    if (borrowers.length > 0) {
      const which = curveName(axis.name, ...borrowers.map(({ group }) => group));
      context.warn(
        `${which}: Too few different values to choose a bandwidth from, so it is the other groups' median.`,
      );
    }
    return own;
  });
  if (curves.length > 0) return curves;
  throw new KernelkitError(
    'insufficient-data',
    'There are no values to estimate a density from: every row is missing one, or has no weight.',
  );
}

/** The usual bandwidth of a column's groups, and those that should take it: the constant, and the small if theirs is less. */
function lending(curves: readonly Fitted<DensityModel>[]) {
  const constant = ({ model }: Fitted) => model.extent[0] === model.extent[1];
  const lenders = curves.filter((curve) => curve.count >= LEAST_VALUES && !constant(curve));
  const usual = median(lenders.map(({ model }) => model.bandwidth));
  const needy = (curve: Fitted) =>
    constant(curve) || (curve.count < LEAST_VALUES && curve.model.bandwidth < usual);
  return { usual, borrowers: lenders.length > 0 ? curves.filter(needy) : [] };
}
