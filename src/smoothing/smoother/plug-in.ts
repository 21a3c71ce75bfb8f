import { FIELDS, MASS, X } from '../approximate/runs.ts';
import { type Choice, chosen } from '../rules/search.ts';
import type { ScaledPoints } from './points.ts';
import type { RunFitter } from './run-fitter.ts';

/** The share of the weight at each end that the plug-in rule leaves out, since curvature is unreliable there. */
const TRIMMED = 0.05;

/**
 * h⁵ = σ² × range / (2√π Σ m″(xᵢ)²), iterated up from a small bandwidth, with the curvature m″ read from a
 * pilot curve that is wider by n^(1/10) (after Gasser, Kneip and Köhler).
 */
export function plugIn(points: ScaledPoints, fitter: RunFitter, low: number, high: number): Choice {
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
