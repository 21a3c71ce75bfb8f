// The scale that a density is estimated on, chosen by leave-one-out likelihood (after Wand, Marron and Ruppert, 1991).
import { sampleRows } from '../../core/sample-rows.ts';
import { gather } from '../../core/table.ts';
import { extentOf } from '../../numeric/moments.ts';
import { quantiles } from '../../numeric/quantile.ts';
import { choose } from '../../numeric/selection.ts';
import { type BandwidthRule, chooseBandwidth } from '../bandwidth.ts';
import type { SmoothingKernel } from '../kernels.ts';
import { likelihoodScorer } from '../rules/cross-validation.ts';
import { LEAST_ROUNDED, STEPS_SMOOTHED, tiesOf } from '../rules/pair-rule.ts';
import { type Choice, chosen } from '../rules/search.ts';
import { describe, deviationOfSample, type Sample, spreadOf, toSamples } from '../sample.ts';
import { distinctSources } from '../sums/distinct.ts';
import { boundedAtZero, type Interval } from './input.ts';
import { fitKdiWarp, toWarp, WARPS, type Warp, type WarpName, type WarpState, warpValues } from './warp.ts';

/** The mean log likelihood of this many rows has a standard error of about {@link LEAST_GAIN}. */
const SCORED_ROWS = 8192;
/** A warp must make the typical value 1% more likely, or a simpler one is kept. */
const LEAST_GAIN = 0.01;
/** The KDI curve is fitted to the values that it scores, which biases its likelihood up by its degrees of freedom, Σ K(0) / (n f). */
const KDI_FREEDOM = 7;
/** A logarithm that draws single values as spikes must make the typical value 10% more likely than the KDI curve does. */
const SPIKE_PENALTY = 0.1;
/** Half the 95% point of χ²₁: a gain in log likelihood of less than this is chance. */
const LEAST_SIGNIFICANT = 1.92;
/** A value with less than this share of the rows is too rare to set the bandwidth of all the others. */
const COMMON = 0.01;
/** Trial bandwidths, as shares of the widest. */
const NARROWINGS = Array.from({ length: 16 }, (_, step) => 1.5 ** -step);

/** A sample on a warp's scale. */
export interface Warped {
  state: WarpState;
  warp: Warp;
  /** In data units. */
  bounds: Interval;
  sample: Sample;
  warpedBounds: Interval;
  /** The least bandwidth that smooths over the rounding of the values. */
  least: number;
}

/** The warp under which each value is likeliest, given the others. `bounds` are the caller's, if any. */
export function chooseWarp(whole: Sample, bounds: Interval | undefined): WarpName {
  const sample = thinSample(whole);
  if (distinctSources(sample.values, undefined).values.length < LEAST_ROUNDED) return 'none';
  const { size, weights } = sample;
  // In a small sample the Bayesian information criterion asks for more: log(n) / 2 for one further choice.
  const margin = Math.max(LEAST_GAIN, Math.log(size) / (2 * size));
  const scoreOf = (name: WarpName) => {
    if (name === 'none') {
      const { bandwidth } = chooseBandwidth(sample, 'sheather-jones', 'gaussian');
      return leaveOneOut(sample, bounds ?? boundedAtZero(sample, bandwidth))(bandwidth);
    }
    if (name === 'log' && (whole.range.min <= 0 || (bounds && bounds[0] < 0))) return -Infinity;
    const warped = warpSample(sample, name, bounds);
    const bandwidth = defaultBandwidth(warped);
    const logs = warped.warp.logDerivative(sample.values);
    const jacobian = logs.reduce((sum, log, i) => sum + log * (weights?.[i] ?? 1), 0) / logs.length;
    const penalty =
      name === 'kdi' ? KDI_FREEDOM / size : spikesNearZero(sample, bandwidth) ? SPIKE_PENALTY : 0;
    return leaveOneOut(warped.sample, warped.warpedBounds)(bandwidth) + jacobian - penalty;
  };
  return choose(WARPS, (name) => ({ loss: Math.exp(-scoreOf(name)) }), { margin }).value;
}

/** Unless bounds are given, values that are never negative stay so. */
export function warpSample(original: Sample, name: 'log' | 'kdi', given: Interval | undefined): Warped {
  const [low, high] = given ?? [original.range.min < 0 ? -Infinity : 0, Infinity];
  const bounds: Interval = [name === 'log' ? Math.max(0, low) : low, high];
  const thinned = thinSample(original);
  const { step } = tiesOf(thinned);
  const state = name === 'log' ? { type: name } : fitKdiWarp(original, thinned, STEPS_SMOOTHED * step);
  const warp = toWarp(state);
  const { values, bounds: warpedBounds } = warpValues(warp, original.values, bounds);
  const sample = { ...original, values, range: extentOf(values) };
  return {
    state,
    warp,
    bounds,
    sample,
    warpedBounds,
    least: STEPS_SMOOTHED * widestStep(thinned, step, warp),
  };
}

/** The widest that a warp stretches one step of rounding after a common value. A narrower kernel would draw a comb. */
function widestStep(sample: Sample, step: number, warp: Warp): number {
  if (step === 0) return 0;
  const { values, weights } = distinctSources(sample.values, sample.weights);
  const least = Math.max(1.5, COMMON * sample.values.length);
  const common = values.filter((value, i) => weights[i] > least && values[i + 1] - value < 1.5 * step);
  const next = values.filter((value, i) => weights[i - 1] > least && value - values[i - 1] < 1.5 * step);
  const starts = warp.forward(common);
  return Math.max(0, ...warp.forward(next).map((end, i) => end - starts[i]));
}

/** The bandwidth on a warp's scale that a number or a rule stands for, or else the default. */
export function chooseWarpedBandwidth(
  warped: Warped,
  rule: number | BandwidthRule | undefined,
  kernel: SmoothingKernel,
): Choice {
  const { sample, least } = warped;
  if (rule === undefined && sample.range.min < sample.range.max) return chosen(defaultBandwidth(warped));
  const choice = chooseBandwidth(sample, rule ?? 'silverman', kernel);
  return typeof rule === 'number' ? choice : { ...choice, bandwidth: Math.max(least, choice.bandwidth) };
}

/**
 * The geometric mean of two rules that err in opposite ways. Sheather and Jones's follows heaps at round numbers and
 * the jumps at bounds. The likelihood of each value without its ties ignores both, but is too wide for rounded values.
 */
function defaultBandwidth({ sample: whole, warpedBounds, least }: Warped): number {
  const thinned = thinSample(whole);
  const sample = thinned.range.min < thinned.range.max ? thinned : whole;
  const plugIn = chooseBandwidth(sample, 'sheather-jones', 'gaussian').bandwidth;
  const { values, weights } = distinctSources(sample.values, sample.weights);
  const scoreAt = leaveOneOut(toSamples([['x', values]], weights)[0], warpedBounds);
  // Terrell's bound: no density of this variance is best served by more.
  const widest = 1.144 * deviationOfSample(sample) * sample.size ** -0.2;
  const trial = (share: number) => ({
    loss: Math.exp(-scoreAt(share * widest)),
    final: share * widest < Math.max(least, plugIn),
  });
  const likeliest = widest * choose(NARROWINGS, trial, { margin: LEAST_SIGNIFICANT / sample.size }).value;
  return Math.max(least, Math.sqrt(likeliest) * Math.sqrt(plugIn) * (sample.size / whole.size) ** 0.2);
}

/** Whether, on the log scale, the least value is rare, and yet its kernel is taller than the density of the lowest tenth. */
function spikesNearZero({ values, weights, size, range }: Sample, bandwidth: number): boolean {
  const [decile] = quantiles(values, [0.1], weights);
  const tied = values.reduce((sum, value, i) => (value === range.min ? sum + (weights?.[i] ?? 1) : sum), 0);
  const share = tied < COMMON * values.length ? tied / values.length : 1 / size;
  return share / (Math.sqrt(2 * Math.PI) * bandwidth * range.min) > 0.1 / decile;
}

/** The mean log density of each value, given the others, by bandwidth. */
function leaveOneOut(sample: Sample, bounds: Interval): (bandwidth: number) => number {
  const described = describe(sample);
  const spread = spreadOf(described);
  const count = sample.values.length;
  const scorer = likelihoodScorer(described, 'gaussian', bounds, 3);
  return (bandwidth) => -scorer(bandwidth / spread)(bandwidth / spread) / count - Math.log(spread * count);
}

/** At most {@link SCORED_ROWS} observations, spread evenly over a sample. */
function thinSample(sample: Sample): Sample {
  const { values, weights, size } = sample;
  if (Math.max(values.length, size) <= SCORED_ROWS) return sample;
  // Whole weights are drawn from as counts.
  const counts = weights?.map((weight) => Math.ceil(weight * SCORED_ROWS));
  const kept = gather(values, sampleRows(values.length, Math.min(Math.ceil(size), SCORED_ROWS), 0, counts));
  return { values: kept, weights: undefined, size: kept.length, counts: false, range: extentOf(kept) };
}
