import * as v from 'valibot';
import { requireLength } from '../core/checks.ts';
import type { Column, ColumnSpec, Data } from '../core/columns.ts';
import { cellError } from '../core/errors.ts';
import { matchTable, specOf, toNamedVector } from '../core/input.ts';
import type { Model } from '../core/model.ts';
import { flag, list, parseOptions, positive, proportion, type Settings } from '../core/options.ts';
import { readOnly } from '../core/read-only.ts';
import { gather } from '../core/table.ts';
import { normalQuantile } from '../numeric/normal.ts';
import { argsort } from '../numeric/sort.ts';
import { adjusted } from './density/input.ts';
import { kernelOption, type SmoothingKernel } from './kernels.ts';
import type { Provenance } from './rules/search.ts';
import { toSamples } from './sample.ts';
import { chooseSmootherBandwidth, SMOOTHER_RULES, type SmootherRule } from './smoother/bandwidth.ts';
import { binomial, leastSquares, type Regression, type SmootherState } from './smoother/families.ts';
import { LogisticCurve, logistic } from './smoother/logistic.ts';
import { ScaledPoints } from './smoother/points.ts';
import { reweight } from './smoother/robust.ts';
import { varianceInflation } from './smoother/serial.ts';
import { chooseTails } from './smoother/tails.ts';
import { type Rows, sharedInflation } from './smoother/ties.ts';

/** How y varies about the curve: `'gaussian'` is fitted by least squares, and `'binomial'` by local logistic regression. */
export type Family = 'gaussian' | 'binomial';

export interface SmootherOptions {
  /** 1 (the default) fits a line about each point; 0 takes the local mean, as Nadaraya and Watson do. */
  degree?: 0 | 1;
  /** The kernel's standard deviation in the units of x, or a rule. `'corrected-cv'` by default. */
  bandwidth?: number | SmootherRule;
  /** Multiplies the bandwidth. 1 by default. */
  adjust?: number;
  /** `'gaussian'` (the default) or `polyExp(order)`. */
  kernel?: SmoothingKernel;
  /** A weight for each row, none negative. Only their ratios matter. Equal by default. */
  weights?: Column;
  /** By default `'binomial'` if the values of y are 0 and 1, and otherwise `'gaussian'`. */
  family?: 'auto' | Family;
  /** Whether rows with an outlying y lose their weight. `false` by default. A 0/1 outcome has no outliers. */
  robust?: boolean;
}

export interface BandOptions {
  /** The chance that the band holds the true curve at a given point. 0.95 by default. */
  level?: number;
}

/** A curve between the edges of its pointwise confidence band. */
export interface Band {
  fit: Float64Array;
  lower: Float64Array;
  upper: Float64Array;
}

export const smootherOptions = {
  degree: v.optional(v.picklist([0, 1]), 1),
  bandwidth: v.optional(v.union([positive, v.picklist(SMOOTHER_RULES)]), 'corrected-cv'),
  adjust: v.optional(positive, 1),
  kernel: kernelOption,
  weights: v.optional(list),
  family: v.optional(v.picklist(['auto', 'gaussian', 'binomial']), 'auto'),
  robust: v.optional(flag, false),
};

export const bandOptions = { level: v.optional(proportion, 0.95) };

/** At half the bandwidth a curve has a quarter of the bias, and their difference about the variance of the fit. */
const PILOT = 0.5;

/**
 * Fits a kernel regression curve: at each point, the weighted least-squares line or mean of the nearby rows,
 * or for a 0/1 outcome their logistic regression.
 * Rows that miss x or y are skipped. Time and memory are linear in the rows, which the model keeps.
 *
 * @example fitSmoother(dose, response).band([1, 2, 5])
 */
export function fitSmoother(
  x: Column | Data,
  y: Column | Data,
  options: SmootherOptions = {},
): SmootherModel {
  const settings = parseOptions(smootherOptions, options);
  const { values: inputs, columns } = toNamedVector(x, 'x');
  const target = toNamedVector(y, 'y');
  requireLength(target.values, inputs.length, 'y');
  const [{ values, weights }, responses] = toSamples(
    [
      [columns.names[0], inputs],
      [target.columns.names[0], target.values],
    ],
    settings.weights,
  );
  const { values: sorted, order } = argsort(values);
  const rows = { x: sorted, y: gather(responses.values, order), weights: weights && gather(weights, order) };
  if (familyOf(target.values, target.columns.names[0], settings.family) === 'binomial') {
    const { state, regression } = fitLogistic(rows, settings);
    return new SmootherModel({ ...state, columns }, regression);
  }
  const predict = (some: Rows) => leastSquares(fitLeastSquares(some, settings).state).predict(rows.x);
  const { rows: kept, outliers } = settings.robust ? reweight(rows, predict) : { rows, outliers: undefined };
  const { state, points } = fitLeastSquares(kept, settings);
  return new SmootherModel({ ...state, columns, outliers }, leastSquares(state, points));
}

/** The family that an option stands for. A binomial y that is not 0 or 1 is refused. */
export function familyOf(y: Float64Array, name: string, given: 'auto' | Family): Family {
  if (given === 'gaussian') return given;
  const row = y.findIndex((value) => value !== 0 && value !== 1 && !Number.isNaN(value));
  if (given === 'auto') return row < 0 && y.includes(0) && y.includes(1) ? 'binomial' : 'gaussian';
  if (row < 0) return given;
  throw cellError('invalid-data', row, name, `is ${y[row]}, but family: "binomial" takes only 0 and 1.`);
}

function fitLeastSquares(
  rows: Rows,
  { degree, kernel, bandwidth: rule, adjust }: Settings<typeof smootherOptions>,
) {
  const points = new ScaledPoints(rows);
  const choice = chooseSmootherBandwidth(points, rule, degree, kernel);
  const corrected = rule === 'corrected-cv' || rule === 'plug-in';
  const tails = corrected ? chooseTails(points, degree, kernel, choice) : undefined;
  const state = {
    ...rows,
    degree,
    kernel,
    ...choice,
    bandwidth: adjusted(choice.bandwidth, adjust),
    tails,
    pilot: PILOT,
  };
  return { state, points: tails ? undefined : points };
}

/** Least squares finds the scale of the finest detail, and any sign of shared errors. The log odds are seldom less straight. */
function fitLogistic(
  rows: Rows,
  { degree, kernel, bandwidth: rule, adjust }: Settings<typeof smootherOptions>,
) {
  const { x, y } = rows;
  const points = new ScaledPoints(rows);
  const curve = new LogisticCurve(rows, degree, kernel);
  const first = chooseSmootherBandwidth(points, rule, degree, kernel);
  const searched = (rule === 'corrected-cv' || rule === 'leave-one-out') && x[0] < x[x.length - 1];
  const choice = searched ? curve.chooseBandwidth(first.bandwidth / (first.inflation ? 1 : 2)) : first;
  const bandwidth = adjusted(choice.bandwidth, adjust);
  // A steep rise looks like correlated errors to least squares, so the logistic curve's own residuals decide.
  const fitted = curve.fit(bandwidth);
  const residuals = fitted(x, 'logOdds');
  for (let i = 0; i < x.length; i++) residuals[i] = y[i] - logistic(residuals[i]);
  const inflation = Math.max(
    sharedInflation(points.noise(), x.length),
    varianceInflation({ ...rows, y: residuals }),
  );
  const state = { ...rows, degree, kernel, ...choice, bandwidth, inflation, family: 'binomial' as const };
  return { state, regression: binomial(state, curve, fitted) };
}

/** A regression curve. Its functions pass missing values through. */
export class SmootherModel implements Model {
  readonly kind = 'smoother';
  /** The column of x. If it had a name, a table of points is searched for that name. */
  readonly columns: ColumnSpec;
  /** The kernel's standard deviation, in the units of x. */
  readonly bandwidth: number;
  readonly degree: 0 | 1;
  readonly kernel: SmoothingKernel;
  /** The least and greatest x that were fitted. */
  readonly extent: readonly [low: number, high: number];
  /** False if the bandwidth rule ended at the edge of its range. `warnings` says which. */
  readonly converged: boolean;
  readonly warnings: readonly string[];
  readonly family: Family;
  /** The number of rows that a robust fit gave no weight. */
  readonly outlierCount: number;
  readonly #state: SmootherState;
  readonly #regression: Regression;

  /** @internal */
  constructor(state: SmootherState & Provenance, regression?: Regression) {
    this.columns = specOf(state.columns);
    this.bandwidth = state.bandwidth;
    this.degree = state.degree;
    this.kernel = readOnly(state.kernel);
    this.extent = Object.freeze([state.x[0], state.x[state.x.length - 1]] as const);
    this.converged = state.converged;
    this.warnings = Object.freeze(state.warnings);
    this.family = state.family ?? 'gaussian';
    this.outlierCount = state.outliers?.x.length ?? 0;
    this.#state = state;
    this.#regression = regression ?? (state.family ? binomial(state) : leastSquares(state));
    Object.freeze(this);
  }

  /** The curve. Far from any x, it runs straight across a gap and level past the ends. */
  predict(at: Column | Data): Float64Array {
    return this.#regression.predict(matchTable(at, this.columns).columns[0]);
  }

  /** The curve with a pointwise confidence band, which allows for smoothing bias and for noise that varies with x. */
  band(at: Column | Data, options: BandOptions = {}): Band {
    const z = -normalQuantile((1 - parseOptions(bandOptions, options).level) / 2);
    const [points] = matchTable(at, this.columns).columns;
    const fit = this.#regression.predict(points);
    return { fit, ...this.#regression.edges(points, fit, z) };
  }

  /** @internal */
  toState(): SmootherState & Provenance {
    const { x, y, weights, family, inflation, tails, pilot, outliers } = this.#state;
    const { columns, degree, bandwidth, kernel, converged, warnings } = this;
    return {
      columns,
      x,
      y,
      weights,
      degree,
      bandwidth,
      kernel,
      family,
      inflation,
      tails,
      pilot,
      outliers,
      converged,
      warnings,
    };
  }
}
