import * as v from 'valibot';
import { requireLength } from '../core/checks.ts';
import type { Column, ColumnSpec, Data } from '../core/columns.ts';
import { matchTable, specOf, toNamedVector } from '../core/input.ts';
import type { Model } from '../core/model.ts';
import { list, parseOptions, positive, proportion } from '../core/options.ts';
import { gather } from '../core/table.ts';
import { normalQuantile } from '../numeric/normal.ts';
import { argsort } from '../numeric/sort.ts';
import { adjusted } from './density/input.ts';
import { kernelOption, type SmoothingKernel } from './kernels.ts';
import type { Provenance } from './rules/search.ts';
import { toSamples } from './sample.ts';
import { SmootherError } from './smoother/band.ts';
import { chooseSmootherBandwidth, SMOOTHER_RULES, type SmootherRule } from './smoother/bandwidth.ts';
import { ScaledPoints, SmootherCurve, type SmootherState } from './smoother/curve.ts';
import { chooseTails, drawIn } from './smoother/tails.ts';
import { inBlocks } from './sums/index.ts';

export interface SmootherOptions {
  /** 1 (the default) fits a line about each point; 0 takes the local mean, as Nadaraya and Watson do. */
  degree?: 0 | 1;
  /** The kernel's standard deviation in the units of x, `'leave-one-out'` (the default) or `'plug-in'`. */
  bandwidth?: number | SmootherRule;
  /** Multiplies the bandwidth. 1 by default. */
  adjust?: number;
  /** `'gaussian'` (the default) or `polyExp(order)`. */
  kernel?: SmoothingKernel;
  /** A weight for each row, none negative. Only their ratios matter. Equal by default. */
  weights?: Column;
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
  bandwidth: v.optional(v.union([positive, v.picklist(SMOOTHER_RULES)]), 'leave-one-out'),
  adjust: v.optional(positive, 1),
  kernel: kernelOption,
  weights: v.optional(list),
};

const bandOptions = { level: v.optional(proportion, 0.95) };

/**
 * Fits a kernel regression curve: at each point, the weighted least-squares line or mean of the nearby rows.
 * Rows that miss x or y are skipped. Time and memory are linear in the rows, which the model keeps.
 *
 * @example fitSmoother(dose, response).band([1, 2, 5])
 */
export function fitSmoother(
  x: Column | Data,
  y: Column | Data,
  options: SmootherOptions = {},
): SmootherModel {
  const { degree, kernel, bandwidth: rule, ...settings } = parseOptions(smootherOptions, options);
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
  const points = new ScaledPoints(rows);
  const choice = chooseSmootherBandwidth(points, rule, degree, kernel);
  const bandwidth = adjusted(choice.bandwidth, settings.adjust);
  const tails = typeof rule === 'number' ? undefined : chooseTails(points, degree, kernel, choice);
  const state = { ...rows, columns, degree, kernel, ...choice, bandwidth, tails };
  return new SmootherModel(state, tails ? undefined : points);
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
  readonly #state: SmootherState;
  readonly #curve: SmootherCurve;
  #error: SmootherError | undefined;

  /** @internal */
  constructor(
    state: SmootherState & Provenance,
    points = new ScaledPoints({ ...state, x: drawIn(state.x, state.tails) }),
  ) {
    this.columns = specOf(state.columns);
    this.bandwidth = state.bandwidth;
    this.degree = state.degree;
    this.kernel = state.kernel;
    this.extent = Object.freeze([state.x[0], state.x[state.x.length - 1]] as const);
    this.converged = state.converged;
    this.warnings = Object.freeze(state.warnings);
    this.#state = state;
    this.#curve = new SmootherCurve(points, state.degree, state.kernel, state.bandwidth);
    Object.freeze(this);
  }

  /** The curve. More than five bandwidths from any x, it runs straight across a gap and level past the ends. */
  predict(at: Column | Data): Float64Array {
    const curve = this.#curve;
    const { centre, scale } = curve.points;
    const fits = inBlocks(this.#placesOf(at), (block) => curve.bridge(block, (near) => curve.fit(near)));
    for (let i = 0; i < fits.length; i++) fits[i] = centre + scale * fits[i];
    return fits;
  }

  /** The curve with a pointwise confidence band, which allows for smoothing bias and for noise that varies with x. */
  band(at: Column | Data, options: BandOptions = {}): Band {
    const z = -normalQuantile((1 - parseOptions(bandOptions, options).level) / 2);
    const points = matchTable(at, this.columns).columns[0];
    this.#error ??= new SmootherError(this.#curve, this.#state);
    const error = this.#error;
    const upper = inBlocks(this.#placesOf(points), (block) => error.halfWidths(block, z));
    const fit = this.predict(points);
    const lower = new Float64Array(fit.length);
    const { scale } = this.#curve.points;
    for (let i = 0; i < fit.length; i++) {
      lower[i] = fit[i] - scale * upper[i];
      upper[i] = fit[i] + scale * upper[i];
    }
    return { fit, lower, upper };
  }

  /** @internal */
  toState(): SmootherState & Provenance {
    const { x, y, weights, inflation, tails } = this.#state;
    const { columns, degree, bandwidth, kernel, converged, warnings } = this;
    return { columns, x, y, weights, degree, bandwidth, kernel, inflation, tails, converged, warnings };
  }

  #placesOf(at: Column | Data): Float64Array {
    return drawIn(matchTable(at, this.columns).columns[0], this.#state.tails);
  }
}
