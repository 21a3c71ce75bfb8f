import * as v from 'valibot';
import type { Column, ColumnSpec, Data } from '../core/columns.ts';
import { cellError } from '../core/errors.ts';
import { matchTable, specOf, toNamedVector, toVector } from '../core/input.ts';
import type { Model } from '../core/model.ts';
import { described, nonNegative, parseOptions, seed, whole } from '../core/options.ts';
import { createRandom } from '../core/random.ts';
import { readOnly } from '../core/read-only.ts';
import { extentOf } from '../numeric/moments.ts';
import type { BandwidthRule } from './bandwidth.ts';
import { DensityEstimate, type EstimateState, type WarpedValues } from './density/estimate.ts';
import { fitEstimate, fitOptions } from './density/fit.ts';
import type { Interval, KernelEstimateOptions } from './density/input.ts';
import { wrap } from './density/reflection.ts';
import { locateTurn, prominentTurns, type Turn, turnsOf } from './density/turns.ts';
import type { WarpName } from './density/warp.ts';
import type { SmoothingKernel } from './kernels.ts';
import type { Provenance } from './rules/search.ts';

export interface DensityOptions extends KernelEstimateOptions {
  /** The kernel's standard deviation on the warp's scale, or a rule that chooses it. Sheather and Jones's by default. */
  bandwidth?: number | BandwidthRule;
  /**
   * The scale to estimate on, so that kernels widen in a long tail. `'auto'` chooses by leave-one-out likelihood.
   * It is the default, unless a `bandwidth` is given: then `'none'` is.
   */
  warp?: 'auto' | WarpName;
  /** Makes the density circular: 360 for degrees, 24 for hours. None by default. */
  period?: number;
  /** Whether exact zeros are a point mass. By default, if no `bandwidth` is given and they are too many for rounding. */
  zeroInflated?: boolean;
}

export interface ModeOptions {
  /** How far a mode must stand above the dips beside it, as a share of the highest peak. 0, the default, keeps all. */
  prominence?: number;
}

const modeOptions = {
  prominence: v.optional(described(v.pipe(nonNegative, v.maxValue(1)), 'a number from 0 to 1'), 0),
};

/** So many draws take 2 GB. */
const MOST_DRAWS = 2 ** 28;

/**
 * Fits a kernel density estimate, f(t) = Σ wᵢ K_h(t − xᵢ) / Σ wᵢ, which is evaluated exactly at any point.
 * Skewed or long-tailed values are first warped by an increasing T, and the density is then g(T(t)) T′(t).
 * Missing values are skipped. Time and memory are linear in the values, which the model keeps.
 *
 * @example fitDensity(income, { bounds: [0, null] }).quantile([0.1, 0.5, 0.9])
 */
export function fitDensity(x: Column | Data, options: DensityOptions = {}): DensityModel {
  const settings = parseOptions(fitOptions, options);
  const { values, columns } = toNamedVector(x, 'x');
  const { warped, ...state } = fitEstimate(values, columns.names[0], settings);
  return new DensityModel({ ...state, columns, values: state.values.slice() }, warped);
}

/** A density estimate. Its functions take an array and give an array, and pass missing values through. */
export class DensityModel implements Model {
  readonly kind = 'density';
  /** The column that was fitted. If it had a name, a table of points is searched for that name. */
  readonly columns: ColumnSpec;
  /** The kernel's standard deviation: in data units, which under `'kdi'` hold where values are densest, or in log units. */
  readonly bandwidth: number;
  readonly warp: WarpName;
  readonly period: number | undefined;
  /** The probability of exactly zero, if zeros are a point mass; otherwise 0. `pdf` has the rest of the area. */
  readonly zeroShare: number;
  readonly kernel: SmoothingKernel;
  /** The least and greatest value that were fitted. */
  readonly extent: Interval;
  /** Infinite on an open side. With a period, the turn that results are given in. */
  readonly bounds: Interval;
  /** False if the bandwidth rule fell back, or ended at the edge of its range. `warnings` says which. */
  readonly converged: boolean;
  readonly warnings: readonly string[];
  readonly #state: EstimateState;
  readonly #warped: WarpedValues | undefined;
  #estimate: DensityEstimate | undefined;
  #found: { prominence: number; turns: Turn[] } | undefined;

  /** @internal */
  constructor(state: EstimateState & Provenance, warped?: WarpedValues) {
    const { min, max } = extentOf(state.values);
    this.columns = specOf(state.columns);
    this.extent = Object.freeze([state.zeroShare ? 0 : min, max] as const);
    this.bandwidth = state.bandwidth;
    this.warp = state.warp?.type ?? 'none';
    this.period = state.period;
    this.zeroShare = state.zeroShare ?? 0;
    this.kernel = readOnly(state.kernel);
    this.bounds = readOnly(state.bounds);
    this.converged = state.converged;
    this.warnings = Object.freeze(state.warnings);
    this.#state = state;
    this.#warped = warped;
    Object.freeze(this);
  }

  /** The density. */
  pdf(at: Column | Data): Float64Array {
    return this.estimate.pdf(matchTable(at, this.columns).columns[0]);
  }

  /**
   * The logarithm of the density, which is right far beyond where it underflows. Of a point mass, the log probability.
   * Below a bound of zero that was inferred, and not given, it is very low but finite.
   */
  logPdf(at: Column | Data): Float64Array {
    return this.estimate.logPdf(matchTable(at, this.columns).columns[0]);
  }

  /** The probability of a value at or below each point. */
  cdf(at: Column | Data): Float64Array {
    return this.estimate.cdf(matchTable(at, this.columns).columns[0]);
  }

  /** The inverse of {@link cdf}. The probabilities 0 and 1 give the bounds. */
  quantile(probabilities: Column | Data): Float64Array {
    const levels = toVector(probabilities, 'probabilities');
    const row = levels.findIndex((level) => level < 0 || level > 1);
    if (row >= 0)
      throw cellError('out-of-range', row, 'probabilities', `is ${levels[row]}. It must be from 0 to 1.`);
    return this.estimate.quantile(levels);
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
    return this.estimate.sample(count, createRandom(parseOptions({ seed }, options).seed));
  }

  /** @internal */
  toState(): EstimateState & Provenance {
    const { values, weights, warp, zeroShare, inferredBound } = this.#state;
    const { columns, bandwidth, kernel, bounds, period, converged, warnings } = this;
    return {
      columns,
      values,
      weights,
      bandwidth,
      kernel,
      bounds,
      warp,
      period,
      zeroShare,
      inferredBound,
      converged,
      warnings,
    };
  }

  /** @internal */
  get estimate(): DensityEstimate {
    this.#estimate ??= new DensityEstimate(this.#state, this.#warped);
    return this.#estimate;
  }

  /** Every other prominent turn, from the `first`. */
  #locateTurns(options: ModeOptions, first: 0 | 1): Float64Array {
    const { prominence } = parseOptions(modeOptions, options);
    const { estimate, period, bounds } = this;
    if (this.#found?.prominence !== prominence)
      this.#found = { prominence, turns: turnsOf(estimate, prominence) };
    const { turns } = this.#found;
    const heights = estimate.pdf(Float64Array.from(turns, ({ near }) => near));
    const kept = prominentTurns(heights, prominence * extentOf(heights).max);
    // The turns of a circle end at its lowest antimode, between the last mode and the first.
    if (period && kept.length % 2 === 1 && turns.length > 1) kept.push(turns.length - 1);
    const places = Float64Array.from(
      kept.filter((_, k) => k % 2 === first),
      (i) => locateTurn(estimate, turns[i]),
    );
    return period ? places.map((place) => wrap(place, bounds)).sort() : places;
  }
}
