import { marginOf } from '../sums/gaussian-tree.ts';
import type { DensityState } from './curve.ts';
import type { Interval } from './input.ts';

/** The map t ↦ edge + sign × (t − edge) + shift, written so that an offset in the data costs no digits. */
export interface Mirror {
  edge: number;
  sign: 1 | -1;
  shift: number;
}

/**
 * The identity, then each reflection that can bring a point within `reach` of the bounds. Adding up a
 * kernel's images keeps its whole area between them. Two bounds reflect each other's images again.
 */
export function mirrorsOf([low, high]: Interval, reach: number): Mirror[] {
  const mirrors: Mirror[] = [{ edge: 0, sign: 1, shift: 0 }];
  for (const edge of [low, high]) if (Number.isFinite(edge)) mirrors.push({ edge, sign: -1, shift: 0 });
  const period = 2 * (high - low);
  for (let shift = period; shift - period / 2 < reach; shift += period) {
    mirrors.push({ edge: 0, sign: 1, shift }, { edge: 0, sign: 1, shift: -shift });
    mirrors.push({ edge: low, sign: -1, shift: -shift }, { edge: high, sign: -1, shift });
  }
  return mirrors;
}

export function reflect({ edge, sign, shift }: Mirror, t: number): number {
  return edge + (sign * (t - edge) + shift);
}

/**
 * Where the image of a point must lie to add to its Gaussian sums. If a value lies a from a bound, a point b ≥ a from it
 * is b − a from that value, and its image is at least b from all. As b² ≥ (b − a)² + a², a large enough a drowns the image.
 */
export function imageRange({ values, weights, bandwidth, kernel, bounds }: DensityState): Interval {
  if (kernel !== 'gaussian') return [-Infinity, Infinity];
  const enough = bandwidth * Math.sqrt(marginOf(weights, values.length));
  const depths = bounds.filter(Number.isFinite).map((bound) => {
    let least = Infinity;
    for (let i = 0; i < values.length; i++) {
      const distance = Math.abs(values[i] - bound);
      if (distance >= enough && distance < least && weights?.[i] !== 0) least = distance;
    }
    return least;
  });
  // On a circle, a point near one bound has its image beyond the other.
  const depth = Math.max(...depths);
  return [bounds[0] - depth, bounds[1] + depth];
}

/** Where a point lands after bouncing between the bounds. */
export function fold(t: number, [low, high]: Interval): number {
  if (t >= low && t <= high) return t;
  if (high === Infinity) return low + (low - t);
  if (low === -Infinity) return high - (t - high);
  const along = Math.abs(t - low) % (2 * (high - low));
  return Math.min(high, low + Math.min(along, 2 * (high - low) - along));
}

/** The identity, then each whole number of turns that can bring a point within `reach` of one turn of a circle. */
export function turnsWithin(period: number, reach: number): Mirror[] {
  const mirrors: Mirror[] = [{ edge: 0, sign: 1, shift: 0 }];
  for (let shift = period; shift - period < reach; shift += period)
    mirrors.push({ edge: 0, sign: 1, shift }, { edge: 0, sign: 1, shift: -shift });
  return mirrors;
}

/** The same place on a circle, within the turn from `low` to `high`. */
export function wrap(t: number, [low, high]: Interval): number {
  if (t >= low && t < high) return t;
  const along = (t - low) % (high - low);
  return Math.min(high, low + (along < 0 ? along + (high - low) : along));
}
