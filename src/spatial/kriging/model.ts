import * as v from 'valibot';
import { completeTable, requireLength } from '../../core/checks.ts';
import { type ColumnSpec, type Data, toColumns } from '../../core/columns.ts';
import { KernelkitError, showAll } from '../../core/errors.ts';
import { matchTable } from '../../core/input.ts';
import {
  defineLoader,
  type Model,
  savedColumns,
  savedFinite,
  savedNumbers,
  savedText,
} from '../../core/model.ts';
import { parseOptions, whole } from '../../core/options.ts';
import { readOnly } from '../../core/read-only.ts';
import { type Table, tableLike } from '../../core/table.ts';
import { intervalOptions } from '../../numeric/error-distribution.ts';
import { normalQuantile } from '../../numeric/normal.ts';
import { standardize } from '../../numeric/standardize.ts';
import { addScaled } from '../../numeric/vectors.ts';
import { covarianceSchema, inRanges } from '../covariance.ts';
import { fieldOf } from './likelihood.ts';
import { krige, type Predictor } from './predict.ts';
import { about, boundsOf, embed, METRICS, type Metric } from './sites.ts';
import type { Variogram } from './variogram.ts';

/** The matrix of this many neighbours takes 500 MB. */
export const MOST_NEIGHBOURS = 8000;
/** A point is moved in to this many times the sites' radius. Its covariances are 0 there, and its squares finite. */
const FARTHEST = 2 ** 40;

const savedKriging = v.pipe(
  v.object({
    coordinates: savedColumns,
    /** The order in which the columns of coordinates are taken: longitude comes first. */
    axes: v.array(whole(0, 1)),
    covariates: savedColumns,
    metric: v.picklist(METRICS),
    covariance: covarianceSchema,
    /** Multiplies variances, for the error in a fitted covariance. */
    inflation: v.pipe(savedFinite, v.minValue(1)),
    lags: v.array(v.object({ distance: savedFinite, semivariance: savedFinite, pairs: whole(1) })),
    neighbours: whole(1, MOST_NEIGHBOURS),
    /** For each site: its coordinates in the order of `axes`, its share of the nugget, and its residual. */
    sites: v.array(savedNumbers),
    noise: savedNumbers,
    residuals: savedNumbers,
    /** The covariates' standardization, and their standardized values at the sites. */
    centres: savedNumbers,
    scales: savedNumbers,
    design: v.array(savedNumbers),
    /** The trend's level, and then its slope on each standardized covariate. */
    weights: savedNumbers,
    information: savedNumbers,
    warnings: savedText,
  }),
  v.check(({ coordinates, axes, covariates, metric, sites, noise, residuals, ...trend }) => {
    const { centres, scales, design, weights, information } = trend;
    const width = covariates.names.length + 1;
    return (
      axes.toSorted().join() === [...coordinates.names.keys()].join() &&
      sites.length === axes.length &&
      axes.length >= (metric === 'great-circle' ? 2 : 1) &&
      [...sites, noise, ...design].every(({ length }) => length === residuals.length && length > 0) &&
      [centres, scales, design].every(({ length }) => length === width - 1) &&
      weights.length === width &&
      information.length === width ** 2 &&
      weights.every((_, j) => information[j * width + j] > 0) &&
      noise.every((share) => share > 0 && share <= 1)
    );
  }, 'The sizes of its parts do not agree'),
);

type KrigingState = v.InferOutput<typeof savedKriging>;

export interface KrigingInputs {
  /** The covariates at the points. By default they are looked for, by name, beside the coordinates. */
  covariates?: Data;
}

const inputOptions = { covariates: v.optional(v.custom<Data>(() => true)) };

/** A trend in the covariates, plus a Gaussian process over the coordinates, plus noise. */
export class KrigingModel implements Model {
  readonly kind = 'kriging';
  /** The coordinates, and then the covariates. */
  readonly columns: ColumnSpec;
  /** The names of the coordinates: x and y, or longitude and latitude. */
  readonly coordinates: readonly string[];
  readonly metric: Metric;
  /** The covariance of the residuals, and their sample variogram. */
  readonly variogram: Variogram;
  /** The trend is `intercept` plus each covariate times its coefficient. */
  readonly intercept: number;
  readonly coefficients: Readonly<Record<string, number>>;
  /** The number of sites that each prediction uses. */
  readonly neighbours: number;
  readonly warnings: readonly string[];
  readonly #state: KrigingState;
  readonly #centre: number[];
  readonly #predictor: Predictor;

  /** @internal */
  constructor(state: KrigingState) {
    const { coordinates, covariates, covariance, metric, weights, centres, scales, residuals } = state;
    this.#state = state;
    const names = Object.freeze([...new Set([...coordinates.names, ...covariates.names])]);
    this.columns = Object.freeze({ names, named: coordinates.named && covariates.named });
    this.coordinates = Object.freeze(state.axes.map((j) => coordinates.names[j]));
    this.metric = metric;
    this.variogram = readOnly({ ...covariance, lags: state.lags });
    const slopes = scales.map((scale, j) => scale * weights[j + 1]);
    this.intercept = slopes.reduce((level, slope, j) => level - slope * centres[j], weights[0]);
    this.coefficients = readOnly(Object.fromEntries(covariates.names.map((name, j) => [name, slopes[j]])));
    this.neighbours = state.neighbours;
    this.warnings = readOnly(state.warnings);
    const positions = embed(this.sites, metric);
    this.#centre = boundsOf(positions).centre;
    const field = fieldOf(about(positions, this.#centre), state.noise, covariance);
    const { centre, radius } = boundsOf(field.positions);
    this.#predictor = {
      field,
      points: {
        columns: field.positions.slice(0, metric === 'great-circle' ? 3 : 2),
        unit: radius + Math.hypot(...centre) || 1,
      },
      neighbours: state.neighbours,
      residuals,
      design: [new Float64Array(residuals.length).fill(1), ...state.design],
      information: state.information,
    };
    Object.freeze(this);
  }

  /** The distinct sites that it was fitted on. */
  get sites(): Table {
    const columns = this.#state.sites.map((column) => column.slice());
    return tableLike({ names: this.coordinates, named: true }, columns);
  }

  /** The best linear unbiased prediction at each point. */
  predict(coordinates: Data, inputs?: KrigingInputs): Float64Array {
    return this.#solve(coordinates, parseOptions(inputOptions, inputs), false).predicted;
  }

  /** The kriging variance: the expected squared error against a new measurement, so it includes the nugget. */
  variance(coordinates: Data, inputs?: KrigingInputs): Float64Array {
    return this.#solve(coordinates, parseOptions(inputOptions, inputs), true).variances;
  }

  /**
   * Predictions, with normal intervals that hold a new measurement with probability `level`: 0.9 by default.
   *
   * @example const { predicted, lower, upper } = model.predictInterval(grid, { covariates, level: 0.95 })
   */
  predictInterval(coordinates: Data, options?: KrigingInputs & { level?: number }) {
    const { level, ...inputs } = parseOptions({ ...inputOptions, ...intervalOptions }, options);
    const { predicted, variances } = this.#solve(coordinates, inputs, true);
    const reach = normalQuantile((1 + level) / 2);
    for (let row = 0; row < variances.length; row++) variances[row] = Math.sqrt(variances[row]);
    const [lower, upper] = [-reach, reach].map((factor) => addScaled(predicted.slice(), factor, variances));
    return { predicted, lower, upper };
  }

  #solve(data: Data, inputs: KrigingInputs, withVariances: boolean) {
    const { coordinates, axes, covariance, inflation, weights } = this.#state;
    const given = completeTable(matchTable(data, coordinates));
    const ordered = tableLike(
      { names: this.coordinates, named: true },
      axes.map((j) => given.columns[j]),
    );
    const queries = inRanges(about(embed(ordered, this.metric), this.#centre), covariance);
    const limit = FARTHEST * this.#predictor.points.unit;
    for (const column of queries) {
      for (let row = 0; row < column.length; row++) if (!(Math.abs(column[row]) < limit)) column[row] = limit;
    }
    const trend = [
      new Float64Array(given.rowCount).fill(1),
      ...this.#covariatesOf(data, inputs, given.rowCount),
    ];
    const { kriged, variances } = krige(this.#predictor, queries, withVariances ? trend : undefined);
    for (const [j, column] of trend.entries()) addScaled(kriged, weights[j], column);
    for (let row = 0; row < variances.length; row++)
      variances[row] *= inflation * (covariance.sill + covariance.nugget);
    return { predicted: kriged, variances };
  }

  #covariatesOf(data: Data, { covariates }: KrigingInputs, rowCount: number): Float64Array[] {
    const wanted = this.#state.covariates;
    if (wanted.names.length === 0) return [];
    if (!covariates && !(this.columns.named && toColumns(data).named))
      throw new KernelkitError(
        'column-mismatch',
        `The model needs ${showAll(wanted.names)} at the points too. Give option covariates.`,
      );
    const { columns } = completeTable(matchTable(covariates ?? data, wanted));
    requireLength(columns[0], rowCount, 'covariates');
    return standardize(columns, this.#state);
  }

  /** @internal */
  toState(): object {
    return this.#state;
  }
}

export const loadKriging = /* @__PURE__ */ defineLoader(savedKriging, (state) => new KrigingModel(state));
