import { median } from '../../numeric/quantile.ts';
import { FIELDS } from '../approximate/runs.ts';
import type { SmoothingKernel } from '../kernels.ts';
import { type Choice, chosen, constantChoice, searchBandwidth } from '../rules/search.ts';
import { plugIn } from './plug-in.ts';
import { ScaledPoints } from './points.ts';
import { RunFitter } from './run-fitter.ts';
import { findSerial } from './serial.ts';
import { hasTies, LEAST_DISTINCT, sharedInflation, tieMeans } from './ties.ts';

export const SMOOTHER_RULES = ['corrected-cv', 'leave-one-out', 'plug-in'] as const;

/**
 * A way to choose a smoother's bandwidth from the data. `'corrected-cv'` is `'leave-one-out'`, corrected where errors are
 * shared by tied or neighbouring rows, or where outlying x would decide. `'plug-in'` has the same corrections.
 */
export type SmootherRule = (typeof SMOOTHER_RULES)[number];

/** With fewer runs than this a score is so cheap that the scan always goes on. */
const CHEAP_RUNS = 750;

/** A bandwidth of fewer usual gaps than this may come from errors that rows share. */
const NARROW_GAPS = 6;
/** The median of so many gaps has a standard error of about 1.5%. */
const MOST_GAPS = 10_000;
/** In usual gaps. */
const LEAST_POOLED = 0.5;
/** A random walk has no trend, so its bandwidth is held to the range of x over this. */
const LEAST_BANDWIDTHS_IN_RANGE = 25;

/** The share of the rows at each end that may be outlying in x. */
const OUTLYING_SHARE = 0.05;
/** They are outlying only if they stretch the range of x by this factor. */
const OUTLYING_STRETCH = 1.3;
/** Over √rows, the share by which an error must fall to be more than chance. */
const CLEAR_GAIN = 2;

export interface SmootherChoice extends Choice {
  /** The factor by which shared errors raise the curve's variance, if they do. */
  inflation?: number;
  /** Whether the bandwidth is that of the central rows alone. */
  central?: boolean;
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
  let choice = typeof rule === 'number' ? chosen(rule) : applyRule(points, rule, degree, kernel, gap);
  if (typeof rule === 'number' || rule === 'leave-one-out')
    return { ...choice, inflation: inflationAt(choice.bandwidth) };

  // The rules assume independent errors. Where errors are shared, they follow single points.
  choice = forCentralRows(points, choice.bandwidth, rule, degree, kernel, gap) ?? choice;
  const narrow = () => choice.bandwidth < NARROW_GAPS * gap;
  if (shared > 1 || (distinct < x.length && distinct >= 2 * LEAST_DISTINCT && narrow())) {
    const { bandwidth } = applyRule(new ScaledPoints(tieMeans(points)), rule, degree, kernel, gap);
    const warning = `Rows with the same x share part of their error, so the bandwidth was chosen for their means.`;
    if (bandwidth > 2 * choice.bandwidth) choice = chosen(bandwidth, warning);
  }
  const serial = narrow() && findSerial(tieMeans(points));
  if (!serial) return { ...choice, inflation: inflationAt(choice.bandwidth) };
  const { correlation } = serial;
  const bandwidth = Math.min(serial.bandwidth, range / LEAST_BANDWIDTHS_IN_RANGE);
  const inflation = (shared * (1 + correlation)) / (1 - correlation);
  if (bandwidth < 1.2 * choice.bandwidth) return { ...choice, inflation };
  const warning = `Neighbouring errors are correlated, as in a time series, so the bandwidth follows the trend. For finer detail, give one.`;
  return { ...chosen(bandwidth, warning), inflation };
}

/**
 * On a steep curve, the errors at a few outlying x can outweigh all the others, and force a window too wide for
 * them. This gives the rule's choice for the central rows, if it predicts those far better than `bandwidth`.
 */
function forCentralRows(
  { x, y, weights }: ScaledPoints,
  bandwidth: number,
  rule: SmootherRule,
  degree: number,
  kernel: SmoothingKernel,
  gap: number,
): SmootherChoice | undefined {
  const trimmed = Math.ceil(OUTLYING_SHARE * x.length);
  const central = (column: Float64Array) => column.subarray(trimmed, -trimmed);
  const range = x[x.length - 1 - trimmed] - x[trimmed];
  if (x.length < LEAST_DISTINCT || !(range > 0) || x[x.length - 1] - x[0] < OUTLYING_STRETCH * range)
    return undefined;
  const core = new ScaledPoints({ x: central(x), y: central(y), weights: weights && central(weights) });
  const fitter = new RunFitter(core, degree, kernel, range);
  const errorAt = (width: number) => fitter.leaveOneOut(fitter.runsAt(width), width) / core.x.length;
  const enough = errorAt(bandwidth) / (1 + CLEAR_GAIN / Math.sqrt(core.x.length));
  if (!(enough > core.noise().noise)) return undefined;
  const choice = applyRule(core, rule, degree, kernel, gap);
  return choice.bandwidth < bandwidth && errorAt(choice.bandwidth) < enough
    ? { ...choice, central: true }
    : undefined;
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
