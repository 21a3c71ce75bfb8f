import * as v from 'valibot';
import { completeTable } from '../core/checks.ts';
import type { ColumnSpec, Data } from '../core/columns.ts';
import { toDigits } from '../core/errors.ts';
import { matchTable, specOf } from '../core/input.ts';
import type { Model } from '../core/model.ts';
import { list, parseOptions, positive, seed } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { sequence } from '../core/random.ts';
import { readOnly } from '../core/read-only.ts';
import { type Table, tableLike } from '../core/table.ts';
import { type HistogramScale, histogramScale } from '../smoothing/histogram/scale.ts';
import { chooseRegions, type DbscanCandidate, planRegions, type Regions } from './dbscan/regions.ts';
import { nearestIn, toRows } from './points.ts';
import { referenceOf, searchWarnings } from './search.ts';

export interface DbscanOptions {
  /**
   * In data units; a row at exactly this distance is a neighbour. `'auto'`, the default, takes the candidate
   * that best matches the cluster tree; `'histogram-scale'` 0.85 times the finest critical scale.
   */
  radius?: number | 'auto' | 'histogram-scale';
  /** The rows, or the weight, within the radius of a core row, itself included. Chosen with an `'auto'` radius, or else 5. */
  minPoints?: number;
  /** A weight for each row. Whole weights count as repeated rows. */
  weights?: ArrayLike<number>;
  /** Seeds the sample that a radius is chosen on. 0 by default. */
  seed?: number;
}

export const dbscanOptions = {
  radius: v.optional(v.union([positive, v.picklist(['auto', 'histogram-scale'])]), 'auto'),
  minPoints: v.optional(positive),
  weights: v.optional(list),
  seed,
};

/** The default of scikit-learn and of R's dbscan. */
const MIN_POINTS = 5;
/** The ratio of a radius to its critical scale. Tuned on the development sets. */
const ALPHA = 0.85;

interface DbscanState {
  columns: ColumnSpec;
  radius: number;
  minPoints: number;
  cores: readonly Float64Array[];
  coreLabels: Int32Array;
  sizes: Float64Array;
  candidates: readonly DbscanCandidate[];
  warnings: readonly string[];
}

/** Regions of high density. A row belongs to the nearest core row within the radius, or is noise. */
export class DbscanModel implements Model {
  readonly kind = 'dbscan';
  readonly columns: ColumnSpec;
  readonly radius: number;
  readonly minPoints: number;
  /** The cluster of each fitted row, numbered from 0 by falling size, or −1 for noise. It is not saved. */
  readonly labels: Int32Array;
  /** 1 for each fitted row that is a core row, and otherwise 0. It is not saved. */
  readonly isCore: Uint8Array;
  /** The core rows, and the cluster of each. */
  readonly cores: Table;
  readonly coreLabels: Int32Array;
  /** The rows, or the weight, in each cluster. */
  readonly sizes: Float64Array;
  /** The chosen setting and then the alternatives, best first. Empty unless the radius was `'auto'`. */
  readonly candidates: readonly DbscanCandidate[];
  /** The curve that the radius was chosen from, if it was. It is not saved. */
  readonly histogram: HistogramScale | undefined;
  readonly warnings: readonly string[];
  readonly #state: DbscanState;

  /** @internal */
  constructor(state: DbscanState, fitted?: Regions, histogram?: HistogramScale) {
    this.columns = specOf(state.columns);
    this.#state = state;
    this.radius = state.radius;
    this.minPoints = state.minPoints;
    this.labels = fitted?.labels ?? new Int32Array();
    this.isCore = fitted?.isCore ?? new Uint8Array();
    this.cores = readOnly(tableLike(this.columns, state.cores));
    this.coreLabels = readOnly(state.coreLabels);
    this.sizes = readOnly(state.sizes);
    this.candidates = readOnly(state.candidates);
    this.histogram = histogram;
    this.warnings = readOnly(state.warnings);
    Object.freeze(this);
  }

  /** The cluster of the nearest core row within the radius of each row, or −1. */
  predict(data: Data): Int32Array {
    const table = completeTable(matchTable(data, this.columns));
    return nearestIn(this.#state.cores, table.columns, this.radius, this.radius).map((core) =>
      core < 0 ? -1 : this.#state.coreLabels[core],
    );
  }

  /** @internal */
  toState(): DbscanState {
    const { sizes, warnings, radius, minPoints, cores, coreLabels, candidates } = this.#state;
    return { columns: this.columns, sizes, warnings, radius, minPoints, cores, coreLabels, candidates };
  }
}

/**
 * Clusters rows into dense regions of any shape, and marks the rest as noise. Distances are Euclidean, so
 * columns in unlike units need scaling first. Memory is linear in the rows, whatever the radius.
 *
 * @example fitDbscan(points).labels
 * @see Ester, Kriegel, Sander and Xu
 */
export function fitDbscan(data: Data, options: DbscanOptions = {}): DbscanModel {
  return runPlan(planDbscan(data, options));
}

export function* planDbscan(data: Data, options: DbscanOptions = {}): Plan<DbscanModel> {
  const { radius: rule, minPoints, ...settings } = parseOptions(dbscanOptions, options);
  const { table, weights } = toRows(data, settings.weights);
  const total = weights?.reduce((sum, weight) => sum + weight, 0) ?? table.rowCount;
  const reference = rule === 'auto' ? referenceOf({ table, weights }, settings.seed) : undefined;
  const histogram =
    rule === 'histogram-scale'
      ? histogramScale(table, { weights, seed: settings.seed })
      : reference?.histogram;
  const starts = histogram?.candidates.map(({ scale }) => ALPHA * scale).sort((a, b) => a - b) ?? [];
  const start = typeof rule === 'number' ? rule : (starts[0] ?? 1);
  const points = { columns: table.columns, weights, unit: start };
  const usual = rule === 'auto' ? Math.min(total, MIN_POINTS) : MIN_POINTS;
  const { fit, candidates } =
    reference && (minPoints ?? 0) <= total
      ? yield* chooseRegions(reference, { points, total, starts, minPoints })
      : { fit: yield* planRegions(points, start, minPoints ?? usual), candidates: [] };
  const warnings =
    fit.sizes.length === 0 ? [allNoise(fit)] : searchWarnings(reference, rule, fit.sizes.length);
  const coreRows = sequence(table.rowCount).filter((row) => fit.isCore[row]);
  const cores = { cores: table.take(coreRows).columns, coreLabels: coreRows.map((row) => fit.labels[row]) };
  return new DbscanModel(
    {
      columns: specOf(table),
      radius: fit.radius,
      minPoints: fit.minPoints,
      sizes: fit.sizes,
      ...cores,
      candidates,
      warnings,
    },
    fit,
    histogram,
  );
}

function allNoise({ minPoints, radius }: Regions): string {
  return `No row has ${minPoints} rows within ${toDigits(radius)} of it, so all are noise. Widen the radius or ask for fewer points.`;
}
