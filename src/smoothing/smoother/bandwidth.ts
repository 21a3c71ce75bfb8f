import { median } from '../../numeric/quantile.ts';
import type { SmoothingKernel } from '../kernels.ts';
import { type Choice, chosen, constantChoice, searchBandwidth } from '../rules/search.ts';
import { FIELDS, MASS, X } from '../runs.ts';
import { ScaledPoints } from './curve.ts';
import { RunFitter } from './run-fitter.ts';
import { findSerial } from './serial.ts';
import { hasTies, LEAST_DISTINCT, sharedInflation, tieMeans } from './ties.ts';

export const SMOOTHER_RULES = ['leave-one-out', 'plug-in'] as const;

/** A way to choose a smoother's bandwidth from the data. */
export type SmootherRule = (typeof SMOOTHER_RULES)[number];

/** With fewer runs than this a score is so cheap that the scan always goes on. */
const CHEAP_RUNS = 750;

/** A bandwidth of fewer usual gaps than this may come from errors that rows share. */
const COLLAPSED = 6;
const MOST_GAPS = 10_000;
/** In usual gaps. */
const LEAST_POOLED = 0.5;
/** A series that only wanders has no trend to find, but a straight line would hide its course. */
const LEAST_BENDS = 25;

/** With the factor by which shared errors raise the curve's variance, if they do. */
export interface SmootherChoice extends Choice {
  inflation?: number;
}

/** The bandwidth that a number or a rule stands for. A rule's is from 0.4 of the usual gap in x to the range of x. */
export function chooseSmootherBandwidth(
  points: ScaledPoints,
  rule: number | SmootherRule,
  degree: number,
  kernel: SmoothingKernel,
): SmootherChoice {
  const { x } = points;
  const range = x[x.length - 1] - x[0];
  if (range === 0) return typeof rule === 'number' ? chosen(rule) : constantChoice(x[0]);
  if (typeof rule === 'number' && !hasTies(x)) return chosen(rule);
  const distinct = Math.round(x.length / points.noise().size);
  const gap = usualGap(x, distinct);
  const shared = sharedInflation(points.noise(), x.length);
  // With less smoothing each x keeps its own mean, and the scatter of the means may be the curve's own.
  const inflationAt = (bandwidth: number) =>
    shared > 1 && bandwidth > LEAST_POOLED * gap ? shared : undefined;
  if (typeof rule === 'number') return { ...chosen(rule), inflation: inflationAt(rule) };

  // Both rules assume independent errors. Where errors are shared, they follow single points.
  let choice = applyRule(points, rule, degree, kernel, gap);
  const collapsed = () => choice.bandwidth < COLLAPSED * gap;
  if (shared > 1 || (distinct < x.length && distinct >= 2 * LEAST_DISTINCT && collapsed())) {
    const { bandwidth } = applyRule(new ScaledPoints(tieMeans(points)), rule, degree, kernel, gap);
    const warning = `Rows with the same x share part of their error, so the ${rule} rule was applied to their means.`;
    if (bandwidth > 2 * choice.bandwidth) choice = chosen(bandwidth, warning);
  }
  const serial = collapsed() && findSerial(tieMeans(points));
  if (!serial) return { ...choice, inflation: inflationAt(choice.bandwidth) };
  const { correlation } = serial;
  const bandwidth = Math.min(serial.bandwidth, range / LEAST_BENDS);
  const inflation = (shared * (1 + correlation)) / (1 - correlation);
  if (bandwidth < 1.2 * choice.bandwidth) return { ...choice, inflation };
  const warning = `Neighbouring errors are correlated, as in a time series, which misleads the ${rule} rule. The bandwidth follows the trend; for finer detail, give one.`;
  return { ...chosen(bandwidth, warning), inflation };
}

function applyRule(
  points: ScaledPoints,
  rule: SmootherRule,
  degree: number,
  kernel: SmoothingKernel,
  gap: number,
): Choice {
  const { x } = points;
  const high = x[x.length - 1] - x[0];
  const low = 0.4 * gap;
  const fitter = new RunFitter(points, rule === 'plug-in' ? 1 : degree, kernel, high);
  if (rule === 'plug-in') return plugIn(points, fitter, low, high);
  const { noise, total } = points.noise();
  return searchBandwidth({
    scorer: (finest) => {
      const runs = fitter.runsAt(finest);
      // Below this floor the score is rounding, as for points on a line.
      return (bandwidth) => Math.max(fitter.leaveOneOut(runs, bandwidth) / x.length, 1e-14 * total);
    },
    low,
    high,
    // Once the score is down to the noise, no finer detail is left to find.
    enough: (bandwidth, rises, best) =>
      rises > 1 &&
      fitter.runsAt(bandwidth).length > CHEAP_RUNS * FIELDS &&
      best <= Math.max(noise * (rises > 12 ? 1.1 : 1) * (1 + 4 / Math.sqrt(x.length)), 1e-14 * total),
  });
}

/** The median gap between some ascending values, `distinct` of which differ. */
function usualGap(x: Float64Array, distinct: number): number {
  const stride = Math.ceil(distinct / MOST_GAPS) | 1;
  const gaps: number[] = [];
  for (let i = 1, passed = 0; i < x.length; i++)
    if (x[i] !== x[i - 1] && passed++ % stride === 0) gaps.push(x[i] - x[i - 1]);
  return median(gaps);
}

/** The share of the weight at each end that the plug-in rule leaves out, since curvature is unreliable there. */
const TRIMMED = 0.05;

/**
 * h⁵ = σ² × range / (2√π Σ m″(xᵢ)²), iterated up from a small bandwidth, with the curvature m″ read from a
 * pilot curve that is wider by n^(1/10) (after Gasser, Kneip and Köhler).
 */
function plugIn(points: ScaledPoints, fitter: RunFitter, low: number, high: number): Choice {
  const { x, weights } = points;
  const size = weights ? x.length ** 2 / weights.reduce((sum, weight) => sum + weight * weight, 0) : x.length;
  const { noise } = points.noise();
  let bandwidth = Math.min(high, (low * size) ** 0.5 * low ** 0.5);
  for (let round = 0; round < 30; round++) {
    const pilot = Math.max(2.5 * low, 0.6 * bandwidth * size ** 0.1);
    const { curvature, range, share } = curvatureOf(fitter, pilot, x.length);
    const best = pilot * ((noise * range) / (2 * Math.sqrt(Math.PI) * size * share * curvature)) ** 0.2;
    const before = bandwidth;
    bandwidth = best < high ? Math.max(low, best) : high;
    if (Math.abs(bandwidth / before - 1) < 0.005) break;
  }
  const end = bandwidth === low ? 'narrowest' : bandwidth === high && 'widest';
  return chosen(
    bandwidth,
    end ? `The plug-in rule chose the ${end} bandwidth that it allows. Check the curve.` : '',
  );
}

/** The mean of m″² over the middle of the data, with that middle's range and share of the weight. Lengths are in bandwidths. */
function curvatureOf(fitter: RunFitter, bandwidth: number, total: number) {
  const runs = fitter.runsAt(bandwidth);
  let passed = 0;
  let mass = 0;
  let squares = 0;
  let range = 0;
  let slopeBefore = 0;
  for (let at = 0; at < runs.length; at += FIELDS) {
    fitter.fit(runs, at, runs[at + MASS], bandwidth);
    const { slope } = fitter.line;
    if (at > 0 && passed >= TRIMMED * total && passed <= (1 - TRIMMED) * total) {
      const gap = (runs[at + X] - runs[at - FIELDS + X]) / bandwidth;
      const between = (runs[at + MASS] + runs[at - FIELDS + MASS]) / 2;
      squares += between * ((slope - slopeBefore) / gap) ** 2;
      mass += between;
      range += Math.min(gap, 4);
    }
    passed += runs[at + MASS];
    slopeBefore = slope;
  }
  return { curvature: squares / mass, range, share: mass / total };
}
