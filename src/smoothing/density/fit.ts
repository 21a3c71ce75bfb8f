import * as v from 'valibot';
import { cellError } from '../../core/errors.ts';
import { flag, optionError, positive, type Settings } from '../../core/options.ts';
import { extentOf } from '../../numeric/moments.ts';
import { bandwidthSchema, chooseBandwidth } from '../bandwidth.ts';
import type { Choice } from '../rules/search.ts';
import { type Sample, toSamples } from '../sample.ts';
import { turnOf, unroll, wrapSample } from './circle.ts';
import type { EstimateState, WarpedValues } from './estimate.ts';
import { chooseWarp, chooseWarpedBandwidth, warpSample } from './held-out.ts';
import { boundedAtZero, densityOptions, type Interval, OPEN, readSample, withinBounds } from './input.ts';
import { WARPS } from './warp.ts';

export const warpSchema = v.picklist(['auto', ...WARPS]);

export const fitOptions = {
  bandwidth: v.optional(bandwidthSchema),
  ...densityOptions,
  warp: v.optional(warpSchema),
  period: v.optional(positive),
  zeroInflated: v.optional(flag),
};

type FitSettings = Settings<typeof fitOptions>;

/** Settles all that defines a density. Given a bandwidth or a rule, it does nothing that was not asked for. */
export function fitEstimate(
  values: Float64Array,
  name: string,
  settings: FitSettings,
): EstimateState & Choice & { warped?: WarpedValues } {
  const whole = readSample(values, name, settings);
  if (settings.period !== undefined) return fitCircular(whole, settings.period, settings);
  const { bandwidth: given, kernel, warp: wanted } = settings;
  if (wanted === 'log') refuseNegative(values, name, 'warp: "log"');
  if (settings.zeroInflated) refuseNegative(values, name, 'zeroInflated: true');
  const inflated =
    settings.zeroInflated ??
    (wanted === 'log' || (given === undefined && (settings.bounds?.[0] ?? 0) === 0 && hasExcessZeros(whole)));
  const { sample, zeroShare } = inflated ? withoutZeros(whole) : { sample: whole, zeroShare: undefined };
  if (wanted === 'log' && sample.range.min === 0)
    throw optionError('warp', 'other than "log" for zeros', wanted);
  const bounds: Interval | undefined = zeroShare ? [0, settings.bounds?.[1] ?? Infinity] : settings.bounds;
  const warp = resolveWarp(sample, bounds, settings);
  const shared = { values: sample.values, weights: sample.weights, kernel, zeroShare };
  const bounded = (limits: Interval) => ({
    bounds: limits,
    inferredBound: (!settings.bounds && limits[0] === 0) || undefined,
  });
  if (warp === 'none') {
    const choice = chooseBandwidth(sample, given ?? 'sheather-jones', kernel);
    const limits = bounds ?? (given === undefined ? boundedAtZero(sample, choice.bandwidth) : OPEN);
    return { ...shared, ...bounded(limits), ...withinBounds(choice, limits, settings) };
  }
  const scale = warpSample(sample, warp, bounds);
  const choice = withinBounds(chooseWarpedBandwidth(scale, given, kernel), scale.warpedBounds, settings);
  return {
    ...shared,
    ...bounded(scale.bounds),
    warp: scale.state,
    ...choice,
    warped: { values: scale.sample.values, bounds: scale.warpedBounds },
  };
}

/** The warp that the options ask for. A bandwidth given as a number has the units of one scale, so none is chosen. */
export function resolveWarp(
  sample: Sample,
  bounds: Interval | undefined,
  { bandwidth, warp = bandwidth === undefined ? 'auto' : 'none' }: Pick<FitSettings, 'bandwidth' | 'warp'>,
) {
  if (warp === 'auto') return typeof bandwidth === 'number' ? 'none' : chooseWarp(sample, bounds);
  return warp === 'kdi' && sample.range.min === sample.range.max ? 'none' : warp;
}

function fitCircular(whole: Sample, period: number, settings: FitSettings): EstimateState & Choice {
  const { bandwidth: rule = 'sheather-jones', kernel, warp = 'none', bounds: given, zeroInflated } = settings;
  if (warp === 'log' || warp === 'kdi') throw optionError('warp', '"none" with a period', warp);
  if (given) throw optionError('bounds', 'left out with a period', given);
  if (zeroInflated) throw optionError('zeroInflated', 'false with a period', zeroInflated);
  const bounds = turnOf(whole, period);
  const sample = wrapSample(whole, bounds);
  const choice = chooseBandwidth(typeof rule === 'number' ? sample : unroll(sample, bounds), rule, kernel);
  const { values, weights } = sample;
  return { values, weights, kernel, bounds, period, ...withinBounds(choice, bounds, settings) };
}

export function refuseNegative(values: Float64Array, name: string, option: string): void {
  const row = values.findIndex((value) => value < 0);
  if (row >= 0)
    throw cellError('out-of-range', row, name, `is ${values[row]}, but ${option} takes no negative values.`);
}

/** Whether the least value is zero, and over twice as common as the next. Rounding makes it at most as common. */
function hasExcessZeros({ values, weights, range, size, counts }: Sample): boolean {
  if (range.min !== 0 || range.max === 0) return false;
  let [zeros, least, next] = [0, Infinity, 0];
  for (let i = 0; i < values.length; i++) {
    const weight = weights && counts ? weights[i] : 1;
    if (values[i] === 0) zeros += weight;
    else if (values[i] === least) next += weight;
    else if (values[i] < least) [least, next] = [values[i], weight];
  }
  return size > 2 && least < range.max && zeros > 2 * next;
}

function withoutZeros(whole: Sample): { sample: Sample; zeroShare: number | undefined } {
  const { values, weights, size, counts, range } = whole;
  if (range.min > 0 || range.max === 0) return { sample: whole, zeroShare: undefined };
  const rest = values.map((value) => value || Number.NaN);
  const repeats = weights?.map((weight) => (weight * size) / values.length);
  const [sample] = toSamples([['x', rest]], repeats, counts);
  const zeros = weights
    ? weights.reduce((sum, weight, i) => (values[i] === 0 ? sum + weight : sum), 0)
    : values.length - extentOf(rest).count;
  return { sample, zeroShare: zeros / values.length };
}
