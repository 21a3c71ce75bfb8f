import { findRoot } from '../../numeric/brent.ts';
import { extentOf } from '../../numeric/moments.ts';
import { hasCorner } from '../kernels.ts';
import { distinctSources } from '../sums/distinct.ts';
import type { DensityState } from './curve.ts';
import type { DensityEstimate } from './estimate.ts';
import type { Interval } from './input.ts';
import { pointsNearData } from './near-data.ts';

/** A log slope per bandwidth below this is rounding, on a flat stretch of the curve. */
const FLAT = 1e-9;

/** Ascending points, so close that the curve turns at most once between two. A warp moves turns by `shift` bandwidths. */
function pointsBetweenTurns(state: DensityState, shift: number): Float64Array {
  const { values, kernel, bandwidth, bounds } = state;
  // A Gaussian sum is concave only within one bandwidth of a value. Other kernels have finer detail.
  if (kernel === 'gaussian') return pointsNearData(state, 12, 1.25 + shift);
  const points = pointsNearData(state, 24, 2 + shift);
  if (!hasCorner(kernel)) return points;
  const beside = (sign: number) =>
    values.map((value) => value + sign * Math.max(1e-9 * bandwidth, 4e-16 * Math.abs(value)));
  const all = Float64Array.from([...points, ...beside(-1), ...beside(1)]);
  return distinctSources(all, undefined).values.filter((t) => t >= bounds[0] && t <= bounds[1]);
}

/** A local maximum or minimum: about where it is, and two points that it lies between. */
export interface Turn {
  near: number;
  from: number;
  to: number;
}

const settled = (at: number): Turn => ({ near: at, from: at, to: at });

/** The bounds, moved in past any tail that stays below a `share` of the peak. Long tails have most of the turns. */
function prominentRange({ curve, warp }: DensityEstimate, share: number): Interval {
  const { kernel, bounds, period } = curve.state;
  if (share === 0 || kernel !== 'gaussian' || warp || period) return bounds;
  const points = pointsNearData(curve.state, 0.75, 1.25);
  const heights = curve.pdf(points);
  // Two thirds of a bandwidth from a mode, a Gaussian sum has at least 0.8 of its height.
  const least = 0.8 * share * extentOf(heights).max;
  const tall = (height: number) => height >= least;
  return [
    points[heights.findIndex(tall) - 2] ?? bounds[0],
    points[heights.findLastIndex(tall) + 2] ?? bounds[1],
  ];
}

/** The points of a circle from its lowest, or the next at which the density rises, once around to the same point. */
function onceAround(estimate: DensityEstimate, points: Float64Array, period: number): Float64Array {
  const heights = estimate.pdf(points);
  const lowest = heights.indexOf(extentOf(heights).min);
  const twice = Float64Array.from([...points, ...points.map((point) => point + period)]);
  const slopes = estimate.logSlope(twice.subarray(lowest, lowest + points.length));
  const first =
    (lowest +
      Math.max(
        0,
        slopes.findIndex((slope) => slope > FLAT),
      )) %
    points.length;
  return twice.subarray(first, first + points.length + 1);
}

/** The turns of a curve, in ascending order: a mode, an antimode, …, a mode. Some below a `share` of the peak are left out. */
export function turnsOf(estimate: DensityEstimate, share: number): Turn[] {
  const { warp, period, bandwidth } = estimate.state;
  // A log-normal's mode is σ² below its median on the log scale.
  const shift = warp ? 2 + (warp.type === 'log' ? bandwidth : 0) : 0;
  const near = pointsBetweenTurns(
    { ...estimate.curve.state, bounds: prominentRange(estimate, share) },
    shift,
  );
  const points = period ? onceAround(estimate, near, period) : estimate.pointsFrom(near);
  const slopes = estimate.logSlope(points);
  const turns: Turn[] = [];
  // The curve counts as rising before the first point and falling after the last, so a bound can be a mode.
  let direction = 1;
  let previous = -1;
  for (let i = 0; i < points.length; i++) {
    if (!(Math.abs(slopes[i]) > FLAT)) continue;
    if (slopes[i] * direction < 0) {
      direction = -direction;
      const [from, to] = [points[previous], points[i]];
      if (previous < 0) turns.push(settled(points[0]));
      else if (i > previous + 2) turns.push(settled(from + (to - from) / 2));
      else
        turns.push({
          near: from + (to - from) * (slopes[previous] / (slopes[previous] - slopes[i]) || 0.5),
          from,
          to,
        });
    }
    previous = i;
  }
  const end = points[points.length - 1];
  if (direction > 0 && !(period && turns.length > 0))
    turns.push(settled(previous < 0 ? points[0] + (end - points[0]) / 2 : end));
  return turns;
}

/** Exactly where a turn is. */
export function locateTurn(estimate: DensityEstimate, { from, to }: Turn): number {
  const slopeAt = (t: number) => {
    const [slope] = estimate.logSlope(Float64Array.of(t));
    return Math.abs(slope) > FLAT ? slope : 0;
  };
  return from === to ? from : findRoot(slopeAt, from, to, 1e-9 * (to - from));
}

/**
 * The indices of the turning points that are left when every rise or fall of less than `least` is ignored.
 * They alternate as the turning points do.
 */
export function prominentTurns(heights: Float64Array, least: number): number[] {
  if (least === 0) return Array.from(heights.keys());
  const kept: number[] = [];
  let [direction, extreme] = [1, 0];
  for (let i = 1; i < heights.length; i++) {
    const gain = direction * (heights[i] - heights[extreme]);
    if (gain > 0) extreme = i;
    else if (-gain >= least && (direction < 0 || heights[extreme] >= least)) {
      kept.push(extreme);
      [direction, extreme] = [-direction, i];
    }
  }
  return direction > 0 ? [...kept, extreme] : kept;
}
