import { median } from '../../numeric/quantile.ts';
import type { SmoothingKernel } from '../kernels.ts';
import { type Choice, chosen, constantChoice, searchBandwidth } from '../rules/search.ts';
import { FIELDS, MASS, X } from '../runs.ts';
import { ScaledPoints } from './curve.ts';
import { RunFitter } from './run-fitter.ts';
import { blockMeans, wanders } from './serial.ts';

export const SMOOTHER_RULES = ['leave-one-out', 'plug-in'] as const;

/** A way to choose a smoother's bandwidth from the data. */
export type SmootherRule = (typeof SMOOTHER_RULES)[number];

/** With fewer runs than this a score is so cheap that the scan always goes on. */
const CHEAP_RUNS = 750;

/** A bandwidth of fewer usual gaps than this may come from errors that tied rows, or neighbours, share. */
const COLLAPSED = { 'leave-one-out': { tied: 2.5, serial: 1 }, 'plug-in': { tied: 4, serial: 4 } };
/** With fewer values of x than this, as with doses, each one's own mean may well be the best curve. */
const LEAST_DISTINCT = 40;

/** The bandwidth by a rule: between 0.4 of the usual gap between distinct x, and the range of x. */
export function chooseSmootherBandwidth(
  points: ScaledPoints,
  rule: SmootherRule,
  degree: number,
  kernel: SmoothingKernel,
): Choice {
  const { x } = points;
  if (x[0] === x[x.length - 1]) return constantChoice(x[0]);
  const gap = usualGap(x);
  const apply = (to: ScaledPoints, usual: number) => applyRule(to, rule, degree, kernel, usual);
  let choice = apply(points, gap);
  if (choice.bandwidth > COLLAPSED[rule].tied * gap) return choice;

  // Both rules assume independent errors. Where errors are shared, they follow single points.
  const distinct = blockMeans(points, 0);
  const count = distinct.x.length;
  if (count >= LEAST_DISTINCT && count < x.length) {
    const { bandwidth } = apply(new ScaledPoints(distinct), gap);
    const warning = `Rows with the same x share part of their error, so the ${rule} rule was applied to their means.`;
    if (bandwidth > 2 * choice.bandwidth) choice = chosen(bandwidth, warning);
  }
  if (choice.bandwidth > COLLAPSED[rule].serial * gap || !wanders(distinct)) return choice;
  const length = Math.round(Math.cbrt(count));
  const { bandwidth } = apply(new ScaledPoints(blockMeans(points, (length - 0.49) * gap)), length * gap);
  return chosen(
    Math.max(bandwidth, 0.6 * length * gap),
    `Neighbouring errors are correlated, as in a time series, so the ${rule} rule was applied to the means of blocks of ${length} points. For finer detail, give a bandwidth.`,
  );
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
      (rises > 12 || best <= Math.max(noise * (1 + 4 / Math.sqrt(x.length)), 1e-14 * total)),
  });
}

function usualGap(x: Float64Array): number {
  const gaps = new Float64Array(x.length - 1);
  for (let i = 1; i < x.length; i++) gaps[i - 1] = x[i] - x[i - 1] || Number.NaN;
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
