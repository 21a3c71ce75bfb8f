import { median } from '../../numeric/quantile.ts';
import { FIELDS } from '../approximate/runs.ts';
import type { SmoothingKernel } from '../kernels.ts';
import { type Choice, chosen, constantChoice, searchBandwidth } from '../rules/search.ts';
import { ScaledPoints } from './curve.ts';
import { plugIn } from './plug-in.ts';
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
