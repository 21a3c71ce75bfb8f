import { median } from '../numeric/quantile.ts';
import { tabulate } from './kernel-table.ts';
import { kernelFunction, type SmoothingKernel } from './kernels.ts';
import { LocalLine } from './local-line.ts';
import { FIELDS, MASS, ONE, runsFor, sumAround, X, XX, XY, Y, YY } from './runs.ts';
import { type Choice, chosen, constantChoice, searchBandwidth } from './search.ts';
import { blockMeans, wanders } from './serial.ts';
import { ScaledPoints } from './smoother-curve.ts';

export const SMOOTHER_RULES = ['leave-one-out', 'plug-in'] as const;

/** A way to choose a smoother's bandwidth from the data. */
export type SmootherRule = (typeof SMOOTHER_RULES)[number];

/** With fewer runs than this a score is so cheap that the scan always goes on. */
const CHEAP_RUNS = 750;

/** A rule that gives fewer usual gaps than this is following single points. */
const COLLAPSED = { 'leave-one-out': 1, 'plug-in': 4 };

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
  const choice = applyRule(points, rule, degree, kernel, gap);
  if (choice.bandwidth > COLLAPSED[rule] * gap) return choice;
  const distinct = blockMeans(points, 0);
  if (!wanders(distinct)) return choice;
  const length = Math.round(Math.cbrt(distinct.x.length));
  const blocks = new ScaledPoints(blockMeans(points, (length - 0.49) * gap));
  const { bandwidth } = applyRule(blocks, rule, degree, kernel, length * gap);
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

/** Local fits to runs of merged points, at the runs themselves. */
class RunFitter {
  readonly runsAt: (bandwidth: number) => Float64Array;
  readonly line: LocalLine;
  readonly #table;
  readonly #sums = new Float64Array(5);

  constructor(points: ScaledPoints, degree: number, kernel: SmoothingKernel, range: number) {
    this.runsAt = runsFor(points, range);
    this.line = new LocalLine(degree, kernelFunction(kernel), points.noise);
    this.#table = tabulate(kernel, 1e-8, 8);
  }

  /** The fit at a run that counts with the mass `own`; `NaN` if nothing is in reach. */
  fit(runs: Float64Array, at: number, own: number, bandwidth: number): number {
    const sums = this.#sums;
    sumAround(runs, at, own, this.#table, bandwidth, sums);
    return this.line.fit(sums[0], sums[1], sums[2], sums[3], sums[4]);
  }

  /** The weighted sum of squared errors when each point is predicted without itself. */
  leaveOneOut(runs: Float64Array, bandwidth: number): number {
    const { line } = this;
    let sum = 0;
    for (let at = 0; at < runs.length; at += FIELDS) {
      const fit = this.fit(runs, at, runs[at + MASS] - runs[at + ONE], bandwidth);
      if (!Number.isFinite(fit)) {
        sum += runs[at + MASS] * (runs[at + Y] - fromNeighbours(runs, at)) ** 2 + runs[at + YY];
        continue;
      }
      const slope = line.slope / bandwidth;
      const scatter = runs[at + YY] - slope * (2 * runs[at + XY] - slope * runs[at + XX]);
      // Leaving a point out also moves its run's mean away from it.
      const recoil = 1 + runs[at + ONE] * line.level * this.#table.heights[0];
      sum += runs[at + MASS] * (runs[at + Y] - fit) ** 2 + (scatter > 0 ? scatter * recoil * recoil : 0);
    }
    return sum;
  }
}

/** A run's y as its neighbours give it: on the line between them, or level with the only one. */
function fromNeighbours(runs: Float64Array, at: number): number {
  if (runs.length === FIELDS) return runs[Y];
  if (at === 0 || at + FIELDS === runs.length) return runs[(at === 0 ? FIELDS : at - FIELDS) + Y];
  const share = (runs[at + X] - runs[at - FIELDS + X]) / (runs[at + FIELDS + X] - runs[at - FIELDS + X]) || 0;
  return runs[at - FIELDS + Y] + share * (runs[at + FIELDS + Y] - runs[at - FIELDS + Y]);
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
