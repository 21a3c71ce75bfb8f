// An increasing map T of the values. With g the kernel estimate of T(x), the density of x is g(T(x)) T′(x).
import { extentOf } from '../../numeric/moments.ts';
import { quantiles } from '../../numeric/quantile.ts';
import { binLinear } from '../approximate/binning.ts';
import { deviationOfSample, type Sample } from '../sample.ts';
import { type Distinct, distinctSources, runningTotals } from '../sums/distinct.ts';
import { DensityCurve } from './curve.ts';
import type { Interval } from './input.ts';
import { pointsNearData } from './near-data.ts';
import { quantileFunction } from './quantiles.ts';

export const WARPS = ['none', 'log', 'kdi'] as const;

/** The scale that a density is estimated on. */
export type WarpName = (typeof WARPS)[number];

/** The distribution function of a wide pilot estimate of z = asinh((x − centre) / scale), from binned z. */
export interface KdiWarp {
  type: 'kdi';
  centre: number;
  scale: number;
  nodes: Float64Array;
  masses: Float64Array;
  bandwidth: number;
}

export type WarpState = { type: 'log' } | KdiWarp;

export interface Warp {
  forward(x: Float64Array): Float64Array;
  inverse(u: Float64Array): Float64Array;
  /** log T′ */
  logDerivative(x: Float64Array): Float64Array;
  /** T″ / T′ */
  curvature(x: Float64Array): Float64Array;
  /** Points so close that T′ turns at most once between two of them. */
  points(): Float64Array;
}

/** The pilot's bandwidth, in standard deviations. On real columns, more put too much area past the last value. */
const PILOT_ALPHA = 0.25;
/** Nodes in one bandwidth of the pilot. Any pilot gives a proper density, so binning costs no accuracy. */
const PILOT_FINENESS = 8;

const LOG: Warp = {
  forward(x) {
    const logs = new Float64Array(x.length);
    for (let i = 0; i < x.length; i++) logs[i] = x[i] < 0 ? -Infinity : Math.log(x[i]);
    return logs;
  },
  inverse: (u) => u.map(Math.exp),
  logDerivative: (x) => x.map((value) => -Math.log(Math.max(value, Number.MIN_VALUE))),
  curvature: (x) => x.map((value) => -1 / value),
  points: () => new Float64Array(),
};

export function toWarp(state: WarpState): Warp {
  if (state.type === 'log') return LOG;
  const { centre, scale, nodes: values, masses: weights, bandwidth } = state;
  const pilot = new DensityCurve({
    values,
    weights,
    bandwidth,
    kernel: 'gaussian',
    bounds: [-Infinity, Infinity],
  });
  // T has slope 1 at the centre, so a bandwidth is in data units there.
  const height = scale / pilot.pdf(Float64Array.of(0))[0];
  const stretch = (x: number) => Math.hypot(scale, x - centre);
  let quantile: ReturnType<typeof quantileFunction> | undefined;
  return {
    forward(x) {
      const levels = pilot.cdf(compress(x, state));
      for (let i = 0; i < x.length; i++) levels[i] *= height;
      return levels;
    },
    inverse(u) {
      quantile ??= quantileFunction(pilot);
      return expand(quantile(u.map((value) => Math.min(1, Math.max(0, value / height)))), state);
    },
    logDerivative: (x) =>
      pilot.logPdf(compress(x, state)).map((log, i) => log + Math.log(height / stretch(x[i]))),
    curvature: (x) =>
      pilot
        .logSlope(compress(x, state))
        .map((slope, i) => (slope / bandwidth - (x[i] - centre) / stretch(x[i])) / stretch(x[i])),
    points: () => expand(pointsNearData(pilot.state, PILOT_FINENESS, 7), state),
  };
}

/** asinh((x − centre) / scale): linear near the centre, and logarithmic far from it on both sides. */
export function compress(
  x: Float64Array,
  { centre, scale }: Pick<KdiWarp, 'centre' | 'scale'>,
): Float64Array {
  const z = new Float64Array(x.length);
  for (let i = 0; i < x.length; i++) z[i] = Math.asinh((x[i] - centre) / scale);
  return z;
}

export function expand(z: Float64Array, { centre, scale }: Pick<KdiWarp, 'centre' | 'scale'>): Float64Array {
  return z.map((value) => centre + scale * Math.sinh(value));
}

/** The values and bounds on a warp's scale. */
export function warpValues(warp: Warp, values: Float64Array, bounds: Interval) {
  const [low, high] = warp.forward(Float64Array.from(bounds));
  // Rounding must not take a value past a bound.
  const warped = warp.forward(values);
  for (let i = 0; i < warped.length; i++) {
    if (warped[i] < low) warped[i] = low;
    else if (warped[i] > high) warped[i] = high;
  }
  return { values: warped, bounds: [low, high] as Interval };
}

/**
 * A smooth KDI curve. Of x itself, it would rise in steps at the lone values of a long tail, so the tails are
 * first compressed about the densest half of `typical`, which is some or all of the sample. The pilot's kernel is at
 * least `leastWidth` wide there, in data units.
 */
export function fitKdiWarp(sample: Sample, typical: Sample, leastWidth: number): KdiWarp {
  const distinct = distinctSources(typical.values, typical.weights);
  const [from, to] = shorth(distinct);
  // Where the densest half runs up to an end of the values, the peak is at that end, and is sharper than the half.
  const end = [distinct.values[0], distinct.values[distinct.values.length - 1]].find(
    (value) => Math.min(Math.abs(value - from), Math.abs(value - to)) < (to - from) / 20,
  );
  const centre = end ?? from + (to - from) / 2;
  const distances = typical.values.map((value) => Math.abs(value - centre) || Number.NaN);
  const [typicalDistance] = quantiles(distances, [end === undefined ? 0.5 : 0.25], typical.weights);
  const span = sample.range.max - sample.range.min;
  // The farthest value, in units of the scale, must not overflow.
  const scale = Math.max(typicalDistance || span, 1e-300 * span);
  const values = compress(sample.values, { centre, scale });
  const range = extentOf(values);
  const bandwidth = Math.max(
    PILOT_ALPHA * deviationOfSample({ ...sample, values, range }),
    Math.asinh(leastWidth / scale),
  );
  const step = bandwidth / PILOT_FINENESS;
  const size = Math.floor((range.max - range.min) / step) + 3;
  const binned = binLinear(values, { start: range.min, step, size }, sample.weights);
  const nodes = binned.map((_, i) => range.min + i * step).filter((_, i) => binned[i] > 0);
  return { type: 'kdi', centre, scale, nodes, masses: binned.filter((mass) => mass > 0), bandwidth };
}

/** The shortest interval that holds half of the weight. */
function shorth({ values, weights }: Distinct): Interval {
  const totals = runningTotals(weights);
  const half = totals[values.length] / 2;
  let [from, length] = [values[0], Infinity];
  for (let first = 0, last = 0; last < values.length; last++) {
    while (totals[last + 1] - totals[first + 1] > half) first++;
    // Of intervals that are equal but for rounding, the first is kept.
    if (totals[last + 1] - totals[first] > half && values[last] - values[first] < length * (1 - 1e-9))
      [from, length] = [values[first], values[last] - values[first]];
  }
  return [from, from + length];
}
