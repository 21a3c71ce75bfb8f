import * as v from 'valibot';
import type { Column, ColumnSpec, Data } from '../core/columns.ts';
import { cellError } from '../core/errors.ts';
import { matchTable, specOf, toNamedVector, toVector } from '../core/input.ts';
import type { Model } from '../core/model.ts';
import { described, nonNegative, parseOptions, seed, whole } from '../core/options.ts';
import { createRandom } from '../core/random.ts';
import { extentOf } from '../numeric/moments.ts';
import { bandwidthSchema, chooseBandwidth } from './bandwidth.ts';
import { DensityCurve, type DensityState } from './density/curve.ts';
import { drawFrom } from './density/draws.ts';
import { type DensityOptions, densityOptions, type Interval, readDensity } from './density/input.ts';
import { quantileFunction } from './density/quantiles.ts';
import { locateTurn, prominentTurns, type Turn, turnsOf } from './density/turns.ts';
import type { SmoothingKernel } from './kernels.ts';
import type { Provenance } from './rules/search.ts';
import { inBlocks } from './sums/index.ts';

export interface ModeOptions {
  /** How far a mode must stand above the dips beside it, as a share of the highest peak. 0, the default, keeps all. */
  prominence?: number;
}

export const fitOptions = { bandwidth: v.optional(bandwidthSchema, 'sheather-jones'), ...densityOptions };

const modeOptions = {
  prominence: v.optional(described(v.pipe(nonNegative, v.maxValue(1)), 'a number from 0 to 1'), 0),
};

const MOST_DRAWS = 2 ** 28;

/**
 * Fits a kernel density estimate, f(t) = Σ wᵢ K_h(t − xᵢ) / Σ wᵢ, which is evaluated exactly at any point.
 * Missing values are skipped. Time and memory are linear in the values, which the model keeps.
 *
 * @example fitDensity(income, { bounds: [0, null] }).quantile([0.1, 0.5, 0.9])
 */
export function fitDensity(x: Column | Data, options: DensityOptions = {}): DensityModel {
  const settings = parseOptions(fitOptions, options);
  const { sample, ...choice } = readDensity(toNamedVector(x, 'x'), settings, chooseBandwidth);
  const { kernel, bounds } = settings;
  return new DensityModel({
    values: sample.values.slice(),
    weights: sample.weights,
    kernel,
    bounds,
    ...choice,
  });
}

/** A density estimate. Its functions take an array and give an array, and pass missing values through. */
export class DensityModel implements Model {
  readonly kind = 'density';
  /** The column that was fitted. If it had a name, a table of points is searched for that name. */
  readonly columns: ColumnSpec;
  /** The kernel's standard deviation, in data units. */
  readonly bandwidth: number;
  readonly kernel: SmoothingKernel;
  /** The least and greatest value that were fitted. */
  readonly extent: Interval;
  /** Infinite on an open side. */
  readonly bounds: Interval;
  /** False if the bandwidth rule fell back, or ended at the edge of its range. `warnings` says which. */
  readonly converged: boolean;
  readonly warnings: readonly string[];
  readonly #curve: DensityCurve;
  #quantile: ReturnType<typeof quantileFunction> | undefined;
  #found: { prominence: number; turns: Turn[] } | undefined;

  /** @internal */
  constructor(state: DensityState & Provenance) {
    const { min, max } = extentOf(state.values);
    this.columns = specOf(state.columns);
    this.extent = Object.freeze([min, max] as const);
    this.bandwidth = state.bandwidth;
    this.kernel = state.kernel;
    this.bounds = Object.freeze(state.bounds);
    this.converged = state.converged;
    this.warnings = Object.freeze(state.warnings);
    this.#curve = new DensityCurve(state);
    Object.freeze(this);
  }

  /** The density. */
  pdf(at: Column | Data): Float64Array {
    return this.#curve.pdf(matchTable(at, this.columns).columns[0]);
  }

  /** The logarithm of the density, which is right far beyond where the density underflows. */
  logPdf(at: Column | Data): Float64Array {
    return this.#curve.logPdf(matchTable(at, this.columns).columns[0]);
  }

  /** The probability of a value at or below each point. */
  cdf(at: Column | Data): Float64Array {
    return this.#curve.cdf(matchTable(at, this.columns).columns[0]);
  }

  /** The inverse of {@link cdf}. The probabilities 0 and 1 give the bounds. */
  quantile(probabilities: Column | Data): Float64Array {
    const levels = toVector(probabilities, 'probabilities');
    const row = levels.findIndex((level) => level < 0 || level > 1);
    if (row >= 0)
      throw cellError('out-of-range', row, 'probabilities', `is ${levels[row]}. It must be from 0 to 1.`);
    this.#quantile ??= quantileFunction(this.#curve);
    return inBlocks(levels, this.#quantile);
  }

  /** Where the density has a local maximum, in ascending order. */
  modes(options: ModeOptions = {}): Float64Array {
    return this.#locateTurns(options, 0);
  }

  /** Where the density is least between each mode and the next. */
  antimodes(options: ModeOptions = {}): Float64Array {
    return this.#locateTurns(options, 1);
  }

  /** Random draws from the density. The same `seed`, 0 by default, gives the same draws. */
  sample(count: number, options: { seed?: number } = {}): Float64Array {
    parseOptions({ count: whole(0, MOST_DRAWS) }, { count });
    return drawFrom(this.#curve.state, count, createRandom(parseOptions({ seed }, options).seed));
  }

  /** @internal */
  toState(): DensityState & Provenance {
    const { values, weights } = this.#curve.state;
    const { columns, bandwidth, kernel, bounds, converged, warnings } = this;
    return { columns, values, weights, bandwidth, kernel, bounds, converged, warnings };
  }

  /** Every other prominent turn, from the `first`. */
  #locateTurns(options: ModeOptions, first: 0 | 1): Float64Array {
    const { prominence } = parseOptions(modeOptions, options);
    if (this.#found?.prominence !== prominence)
      this.#found = { prominence, turns: turnsOf(this.#curve, prominence) };
    const { turns } = this.#found;
    const heights = this.#curve.pdf(Float64Array.from(turns, ({ near }) => near));
    const peak = heights.reduce((most, height) => Math.max(most, height));
    const wanted = prominentTurns(heights, prominence * peak).filter((_, k) => k % 2 === first);
    return Float64Array.from(wanted, (i) => locateTurn(this.#curve, turns[i]));
  }
}
