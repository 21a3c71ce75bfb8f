import { KernelkitError } from '../../core/errors.ts';
import { encodeLabels, type Label } from '../../core/labels.ts';
import type { Plan } from '../../core/plan.ts';
import { Table } from '../../core/table.ts';
import { median } from '../../numeric/quantile.ts';
import type { Selection } from '../../schema/select.ts';
import type { BandwidthRule } from '../../smoothing/bandwidth.ts';
import { widthsOf } from '../../smoothing/curve-points.ts';
import { refuseNegative } from '../../smoothing/density/fit.ts';
import { OPEN, requireWithin } from '../../smoothing/density/input.ts';
import { type DensityModel, type DensityOptions, fitDensity } from '../../smoothing/density.ts';
import { Axis } from '../curves/axis.ts';
import { curveName, type FittedCurve, requireFewGroups, splitByGroup } from '../curves/groups.ts';
import type { DensitySettings } from './options.ts';
import { ValueStore } from './store.ts';

export interface FittedDensity extends FittedCurve<DensityModel> {
  /** Whether it took the other groups' bandwidth. */
  borrowed?: true;
}

/** From fewer values than this, a rule's bandwidth can be a spike that dwarfs the other groups. */
const LEAST_VALUES = 10;

/** Takes the chosen rows a batch at a time, and then fits a density to each column of each group. */
export class DensityRows {
  readonly warnings: string[] = [];
  /** False once a fit has needed more detail than a summary kept. */
  served = true;
  readonly #settings: DensitySettings;
  readonly #holdAll: boolean;
  readonly #groups = new Map<string, { group: Label | undefined; stores: ValueStore[] }>();
  #axes: Axis[] = [];
  #schema: Selection['schema'] = [];

  constructor(settings: DensitySettings, holdAll = false) {
    this.#settings = settings;
    this.#holdAll = holdAll;
  }

  add(rows: Selection): void {
    const { data } = rows;
    if (this.#axes.length === 0) this.#axes = data.names.map((name) => new Axis(rows.field(name)));
    this.#schema = rows.schema;
    for (const [j, axis] of this.#axes.entries()) {
      const { bounds, warp } = this.#optionsAlong(axis);
      if (bounds && bounds !== OPEN) requireWithin(data.columns[j], axis.name, bounds);
      if (warp === 'log') refuseNegative(data.columns[j], axis.name, 'warp: "log"');
    }
    for (const { group, data: own, weights } of splitByGroup(rows, data, this.#settings)) {
      const stores =
        this.#groups.get(String(group))?.stores ?? this.#axes.map(() => new ValueStore(this.#holdAll));
      this.#groups.set(String(group), { group, stores });
      for (const [j, store] of stores.entries()) store.add(own.columns[j], weights);
    }
    requireFewGroups(this.#groups.size);
  }

  /** The curves of each column in turn. */
  *fit(): Plan<FittedDensity[][]> {
    const found = Array.from(this.#groups.values(), ({ group }) => group);
    const groups =
      this.#settings.by === undefined ? found : encodeLabels(found as Label[], found.length).classes;
    const columns: FittedDensity[][] = [];
    for (let j = 0; j < this.#axes.length; j++) {
      yield { stage: 'Fitting densities', fraction: j / this.#axes.length };
      const curves = this.#fitColumn(j, groups);
      if (curves.length > 0) columns.push(curves);
    }
    if (columns.length > 0) return columns;
    const message =
      'There are no values to estimate a density from: every row is missing one, or has no weight.';
    throw new KernelkitError('insufficient-data', message);
  }

  #fitColumn(j: number, groups: readonly (Label | undefined)[]): FittedDensity[] {
    const axis = this.#axes[j];
    const options = this.#optionsAlong(axis);
    const storeOf = (group: Label | undefined) => this.#groups.get(String(group))?.stores[j] as ValueStore;
    const fit = (group: Label | undefined, changes?: DensityOptions) => {
      const { values, ...weighting } = storeOf(group).sample();
      const column = new Table([values], [axis.name], [this.#schema[j]]);
      const model = fitDensity(column, { ...options, ...weighting, ...changes });
      this.served &&= storeOf(group).serves(model);
      return model;
    };
    const curves = groups.flatMap((group): FittedDensity[] => {
      const { count } = storeOf(group);
      if (count > 0) return [{ model: fit(group), axis, group, count }];
      this.warnings.push(`${curveName(axis.name, group)} has no values, so it has no curve.`);
      return [];
    });
    if (curves.length < 2 || typeof options.bandwidth === 'number' || options.counts) return curves;
    const { bandwidth, borrowers } = sharedBandwidth(curves);
    for (const curve of borrowers) {
      // Where the other groups cannot be negative, neither can this one.
      const open = options.period || options.bounds || curves.every(({ model }) => model.bounds[0] < 0);
      const bounds = open || curve.model.extent[0] < 0 ? options.bounds : ([0, null] as const);
      Object.assign(curve, {
        model: fit(curve.group, { bandwidth, adjust: 1, warp: 'none', bounds }),
        borrowed: true,
      });
    }
    if (borrowers.length === 0) return curves;
    const which = curveName(axis.name, ...borrowers.map(({ group }) => group));
    this.warnings.push(
      `${which}: Too few different values to choose a bandwidth from, so it is the other groups' median.`,
    );
    return curves;
  }

  /** The options of `fitDensity`, in its units. The start of 1970 is no bound, and no origin for a logarithm. */
  #optionsAlong(axis: Axis) {
    const { adjust, kernel, counts, warp, zeroInflated, ...given } = this.#settings;
    const bandwidth = axis.length<BandwidthRule>('bandwidth', given.bandwidth);
    const period = axis.length<number>('period', given.period);
    const bounds = axis.interval('bounds', given.bounds) ?? (axis.dated && !period ? OPEN : undefined);
    return { adjust, kernel, counts, warp, zeroInflated, bandwidth, period, bounds };
  }
}

/** The median bandwidth of a column's groups, and those that should take it: the constant, and the small if theirs is less. */
function sharedBandwidth(curves: readonly FittedDensity[]) {
  const constant = ({ model }: FittedDensity) => model.extent[0] === model.extent[1];
  const width = ({ model }: FittedDensity) =>
    model.warp === 'none'
      ? model.bandwidth
      : widthsOf(model, Float64Array.of(median(model.toState().values)))[0];
  const large = curves.filter((curve) => curve.count >= LEAST_VALUES && !constant(curve));
  const bandwidth = median(large.map(width));
  const needsIt = (curve: FittedDensity) =>
    constant(curve) || (curve.count < LEAST_VALUES && width(curve) < bandwidth);
  return { bandwidth, borrowers: large.length > 0 ? curves.filter(needsIt) : [] };
}
