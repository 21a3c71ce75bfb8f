// The one measure of a split. A window is laid on the lower of two peaks and on the valley between them, and the
// points in it are counted. The strength is how many standard errors the fall is beyond what chance would give.
import { select } from '../../numeric/quantile.ts';
import { MAX_NEIGHBOURS } from '../../numeric/spatial-index.ts';
import { dot } from '../../numeric/vectors.ts';
import { DENSEST, FEWEST_ROWS, SHALLOWEST, WINDOW } from './constants.ts';
import { type Group, scatterFactor, whiten } from './group.ts';
import type { Sample } from './sample.ts';

/** The links of the neighbour graph between two groups. */
export interface Links {
  /** The two ends of each, one link after another. */
  ends: number[];
  /** Whether any is between points that are each other's neighbours. */
  mutual: boolean;
  /** The least rank, among a point's neighbours, of one across the border. */
  shortest: number;
}

/** The variance of the root of a Poisson count is ¼; with a triangular window's weights it is ⅙. */
const FLAT = 1 / 4;
const TRIANGULAR = 1 / 6;
/** Steps of the window from one mean to the other. Only the resolution depends on it. */
const STEPS = 32;

/** The fall from a peak to a valley, in standard errors. */
function fallOf(peak: number, valley: number, variance: number): number {
  return (Math.sqrt(peak) - Math.sqrt(valley)) / Math.sqrt(2 * variance);
}

/** Above 0, the valley is both deep and beyond chance. The largest of m normal values is about √(2 log m). */
function strengthOf(peak: number, valley: number, variance: number, windows: number): number {
  const strength = fallOf(peak, valley, variance) - Math.sqrt(2 * Math.log(windows));
  return valley > SHALLOWEST * peak ? Math.min(0, strength) : strength;
}

/** The strength of the split between two groups, in whichever window shows it best. */
export function strengthBetween(a: Group, b: Group, links: Links): number {
  const { linkCount, neighbours } = a.sample;
  const [smaller, both] = [Math.min(a.size, b.size), a.size + b.size];
  // With no mutual link the valley is empty, whatever the window.
  const gap = !links.mutual && smaller >= linkCount;
  let best = strengthOf(gap ? smaller : 0, 0, FLAT, both / smaller);
  if (smaller < FEWEST_ROWS || gap) return best;
  if (a.mean.length === 2 && smaller >= linkCount)
    best = Math.max(best, channelStrength(a.sample, links, both));
  // Balls overlap, so about two are independent for each ballful of points.
  for (let count = neighbours.count; count > FEWEST_ROWS; count >>= 1) {
    if (count > smaller) continue;
    // Not even an empty valley would do better.
    if (strengthOf(count - 1, 0, FLAT, (2 * both) / count) <= best) continue;
    const saddle = saddleCount(a.sample, links, Math.max(a.peakRadius(count), b.peakRadius(count)));
    best = Math.max(best, strengthOf(count - 1, saddle, FLAT, (2 * both) / count));
  }
  // The projection of a bent group has valleys that the group has not.
  return a.with(b).isConvex ? Math.max(best, strengthAlong(a, b)) : best;
}

/**
 * Curves side by side leave a channel that long links cross and short ones never do. At one contact, each rank
 * is missing with a chance of a half, and its links number about the square of the ranks that are left.
 */
function channelStrength({ linkCount }: Sample, { ends, shortest }: Links, windows: number): number {
  const contacts = ends.length / 2 / (linkCount - shortest + 1) ** 2;
  // A count is 0 with that chance if its mean is this.
  return strengthOf(contacts * (shortest - 1) * Math.LN2, 0, FLAT, windows);
}

/** The other points within `radius` where a border is densest. A link is as dense as its sparser end. */
function saddleCount({ neighbours }: Sample, { ends }: Links, radius: number): number {
  const { distances, count } = neighbours;
  const counts = new Float64Array(ends.length / 2);
  for (let link = 0; link < counts.length; link++) {
    const [a, b] = [ends[2 * link] * count, ends[2 * link + 1] * count];
    let others = 0;
    // A binary search, without branches that depend on the distances.
    for (let step = MAX_NEIGHBOURS >> 1; step > 0; step >>= 1) {
      const rank = others + step;
      if (rank < count)
        others += step * (+(distances[a + rank] <= radius) & +(distances[b + rank] <= radius));
    }
    counts[link] = others;
  }
  return select(counts, counts.length - 1 - Math.floor(DENSEST * counts.length));
}

/**
 * The strength of the deepest valley along the direction that parts two groups, chosen from so many
 * `directions`. Every point counts there, so it shows valleys in many columns, where balls are too noisy.
 */
export function strengthAlong(a: Group, b: Group, directions = 1): number {
  // The table holds so many pairs of this size, and a chance valley in any would split it.
  const windows = ((directions / WINDOW) * a.sample.points.length) / (a.size + b.size);
  const scores = Math.min(a.size, b.size) < FEWEST_ROWS ? new Float64Array() : discriminantScores(a, b);
  return bestValley(scores, (peak, valley) => strengthOf(peak, valley, TRIANGULAR, windows));
}

/** The deepest valley among discriminant scores, in standard errors, with no allowance for chance. */
export function deepestFall(scores: Float64Array): number {
  return bestValley(scores, (peak, valley) => fallOf(peak, valley, TRIANGULAR));
}

/** The greatest `measure` of the count in a window, against the lower of the peaks on its two sides. */
function bestValley(scores: Float64Array, measure: (peak: number, valley: number) => number): number {
  // The heights run from a quarter before one mean to a quarter past the other.
  const heights = new Float64Array(1.5 * STEPS);
  const reach = WINDOW * STEPS;
  for (const score of scores) {
    const at = (score + 1 / 4) * STEPS;
    for (let step = Math.max(0, Math.ceil(at - reach)); step < Math.min(heights.length, at + reach); step++)
      heights[step] += 1 - Math.abs(step - at) / reach;
  }
  const measures = heights.map((height, step) =>
    measure(Math.min(highest(heights, 0, step + 1), highest(heights, step, heights.length)), height),
  );
  return highest(measures, 0, measures.length);
}

function highest(values: Float64Array, start: number, end: number): number {
  let most = -Infinity;
  for (let i = start; i < end; i++) most = Math.max(most, values[i]);
  return most;
}

/**
 * Fisher's discriminant score of each point of `a` and then of `b`: 0 at the mean of `a`, and 1 at that of `b`.
 * Each point is left out of its own score (by Sherman and Morrison's formula), or in many columns any two
 * groups would seem apart.
 */
export function discriminantScores(a: Group, b: Group): Float64Array {
  const scores = new Float64Array(a.size + b.size).fill(1, a.size);
  const factor = scatterFactor(a, b);
  if (!factor) return scores;
  const between = whiten(factor, b.mean, a.mean, new Float64Array(a.mean.length));
  const separation = dot(between, between);
  const offset = new Float64Array(between.length);
  let at = 0;
  for (const group of [a, b]) {
    // Leaving a point out multiplies its offset by `stretch`, and adds `pull` times the offset to `between`.
    const stretch = group.size / Math.max(1, group.size - 1);
    const pull = ((group === a ? 1 : -1) * stretch) / group.size;
    for (const point of group.members) {
      whiten(factor, group.sample.points[point], group.mean, offset);
      const [leverage, along] = [dot(offset, offset), dot(offset, between)];
      const [moved, rest] = [along + pull * leverage, Math.max(Number.EPSILON, 1 - stretch * leverage)];
      const length = separation + pull * (along + moved) + (stretch * moved ** 2) / rest;
      scores[at++] += (stretch * moved) / rest / length || 0;
    }
  }
  return scores;
}
