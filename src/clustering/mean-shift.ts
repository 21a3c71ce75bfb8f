import * as v from 'valibot';
import { completeTable } from '../core/checks.ts';
import type { ColumnSpec, Data } from '../core/columns.ts';
import { matchTable, specOf } from '../core/input.ts';
import type { Model } from '../core/model.ts';
import { list, parseOptions, positive, seed, whole } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { readOnly } from '../core/read-only.ts';
import { type Table, tableLike } from '../core/table.ts';
import { type HistogramScale, histogramScale } from '../smoothing/histogram/scale.ts';
import { chooseCentres, type MeanShiftCandidate, planCentres } from './mean-shift/centres.ts';
import type { Window } from './mean-shift/modes.ts';
import { canonicalOrder } from './order.ts';
import { nearestIn, toRows } from './points.ts';
import { referenceOf, searchWarnings } from './search.ts';

export interface MeanShiftOptions {
  /**
   * In data units: a flat window's radius, or a Gaussian one's standard deviation. `'auto'`, the default,
   * takes the candidate that best matches the cluster tree; `'histogram-scale'` the strongest.
   */
  bandwidth?: number | 'auto' | 'histogram-scale';
  /** `'flat'` by default. */
  kernel?: Window;
  /**
   * Only so many modes are kept, those with most rows, and the others' rows go to the nearest of them. With an
   * `'auto'` bandwidth minor modes are dropped anyway; otherwise all are kept by default.
   */
  maxClusters?: number;
  /** Where climbs start: at `'all'` rows, or at rows `'spaced'` at most a window apart. By default all of up to 1,000. */
  seeds?: 'all' | 'spaced';
  /** A weight for each row. Whole weights count as repeated rows. */
  weights?: ArrayLike<number>;
  /** Seeds the sample that a bandwidth is chosen on. 0 by default. */
  seed?: number;
}

export const windowSchema = v.picklist(['flat', 'gaussian']);

export const meanShiftOptions = {
  bandwidth: v.optional(v.union([positive, v.picklist(['auto', 'histogram-scale'])]), 'auto'),
  kernel: v.optional(windowSchema, 'flat'),
  maxClusters: v.optional(whole(1)),
  seeds: v.optional(v.picklist(['all', 'spaced'])),
  weights: v.optional(list),
  seed,
};

/** Up to this many rows, all are seeds. A budget: the time grows as their square. */
const FEW_ROWS = 1000;

interface MeanShiftState {
  columns: ColumnSpec;
  bandwidth: number;
  kernel: Window;
  centers: readonly Float64Array[];
  sizes: Float64Array;
  converged: boolean;
  candidates: readonly MeanShiftCandidate[];
  warnings: readonly string[];
}

/** The modes of a density. A row belongs to the nearest. */
export class MeanShiftModel implements Model {
  readonly kind = 'mean-shift';
  readonly columns: ColumnSpec;
  readonly bandwidth: number;
  readonly kernel: Window;
  /** The cluster of each fitted row, numbered from 0 by falling size. It is not saved. */
  readonly labels: Int32Array;
  /** A row for each cluster. */
  readonly centers: Table;
  /** The rows, or the weight, in each cluster. */
  readonly sizes: Float64Array;
  /** Whether every climb came to rest. */
  readonly converged: boolean;
  /** The chosen bandwidth and then the alternatives, best first. Empty unless the bandwidth was `'auto'`. */
  readonly candidates: readonly MeanShiftCandidate[];
  /** The curve that the bandwidth was chosen from, if it was. It is not saved. */
  readonly histogram: HistogramScale | undefined;
  readonly warnings: readonly string[];
  readonly #state: MeanShiftState;

  /** @internal */
  constructor(state: MeanShiftState, labels: Int32Array = new Int32Array(), histogram?: HistogramScale) {
    this.columns = specOf(state.columns);
    this.#state = state;
    this.bandwidth = state.bandwidth;
    this.kernel = state.kernel;
    this.labels = labels;
    this.centers = readOnly(tableLike(this.columns, state.centers));
    this.sizes = readOnly(state.sizes);
    this.converged = state.converged;
    this.candidates = readOnly(state.candidates);
    this.histogram = histogram;
    this.warnings = readOnly(state.warnings);
    Object.freeze(this);
  }

  /** The cluster whose centre is nearest to each row. */
  predict(data: Data): Int32Array {
    return nearestIn(
      this.#state.centers,
      completeTable(matchTable(data, this.columns)).columns,
      this.bandwidth,
    );
  }

  /** @internal */
  toState(): MeanShiftState {
    const { sizes, warnings, bandwidth, kernel, centers, converged, candidates } = this.#state;
    return { columns: this.columns, sizes, warnings, bandwidth, kernel, centers, converged, candidates };
  }
}

/**
 * Clusters rows by the modes of their density. It suits round clusters, even ones that overlap. Distances
 * are Euclidean, so columns in unlike units need scaling first. Memory is linear in the rows.
 *
 * @example fitMeanShift(points).labels
 * @see Comaniciu and Meer
 */
export function fitMeanShift(data: Data, options: MeanShiftOptions = {}): MeanShiftModel {
  return runPlan(planMeanShift(data, options));
}

export function* planMeanShift(data: Data, options: MeanShiftOptions = {}): Plan<MeanShiftModel> {
  const settings = parseOptions(meanShiftOptions, options);
  const { kernel, bandwidth: rule, maxClusters = Infinity } = settings;
  const rows = toRows(data, settings.weights);
  const exhaustive = settings.seeds ? settings.seeds === 'all' : rows.table.rowCount <= FEW_ROWS;
  const reference = rule === 'auto' ? referenceOf(rows, settings.seed) : undefined;
  const histogram =
    rule === 'histogram-scale'
      ? histogramScale(rows.table, { weights: rows.weights, seed: settings.seed })
      : reference?.histogram;
  // A flat window of radius r has standard deviation r / √(d + 2) along each of d columns.
  const ratio = kernel === 'flat' ? 1 : 1 / Math.sqrt(rows.table.columns.length + 2);
  const start = typeof rule === 'number' ? rule : ratio * (histogram?.candidates[0]?.bandwidth ?? 1);
  const points = { columns: rows.table.columns, weights: rows.weights, unit: start };
  const order = exhaustive ? undefined : (reference?.sample.order ?? canonicalOrder(rows.table)).rows;
  const climb = { points, bandwidth: start, kernel, exhaustive, order };
  const { fit, candidates } = reference
    ? yield* chooseCentres(reference, climb, ratio, maxClusters)
    : { fit: yield* planCentres(climb, maxClusters), candidates: [] };
  const warnings = maxClusters > 1 ? searchWarnings(reference, rule, fit.sizes.length) : [];
  if (!fit.converged)
    warnings.push('Some seeds were still moving at the last step, so a cluster may be split in two.');
  const { labels, ...partition } = fit;
  return new MeanShiftModel(
    { columns: specOf(rows.table), ...partition, kernel, candidates, warnings },
    labels,
    histogram,
  );
}
