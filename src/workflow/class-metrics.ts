// Scores of classes that are numbered from 0. Each takes a weight for each row, or none.
import { argsort } from '../numeric/sort.ts';
import { sumOf } from '../numeric/vectors.ts';

export interface Tally {
  /** For each class: the weight of its rows, of the rows predicted as it, and of the rows that are both. */
  actual: Float64Array;
  predicted: Float64Array;
  hits: Float64Array;
}

/** A predicted code below 0 is none of the classes. */
export function tally(
  codes: Int32Array,
  predicted: Int32Array,
  count: number,
  weights?: Float64Array,
): Tally {
  const sums = {
    actual: new Float64Array(count),
    predicted: new Float64Array(count),
    hits: new Float64Array(count),
  };
  for (let row = 0; row < codes.length; row++) {
    const weight = weights ? weights[row] : 1;
    sums.actual[codes[row]] += weight;
    if (predicted[row] >= 0) sums.predicted[predicted[row]] += weight;
    if (predicted[row] === codes[row]) sums.hits[codes[row]] += weight;
  }
  return sums;
}

export const accuracyOf = ({ hits, actual }: Tally) => sumOf(hits) / sumOf(actual);

export const recallOf = ({ hits, actual }: Tally, code: number) => hits[code] / actual[code];

/** 0 for a class that is never predicted. */
export const precisionOf = ({ hits, predicted }: Tally, code: number) =>
  hits[code] && hits[code] / predicted[code];

/** The score of the `positive` class, or without one the mean over the classes that have rows. */
export function overClasses(
  sizes: ArrayLike<number>,
  score: (code: number) => number,
  positive?: number,
): number {
  if (positive !== undefined) return score(positive);
  const present = Array.from(sizes, (_, code) => code).filter((code) => sizes[code] > 0);
  return sumOf(Float64Array.from(present, score)) / present.length;
}

/** Of two classes, the one with fewer rows, or the later if they tie. */
export function rarerOf(counts: ArrayLike<number>): number | undefined {
  return counts.length === 2 ? +(counts[1] <= counts[0]) : undefined;
}

export interface Ranking {
  /** The Mann-Whitney statistic, with ties counted as half. */
  auroc: number;
  /** The mean precision at the thresholds that each positive row sets. */
  averagePrecision: number;
  /** If it was asked for, the threshold of highest F1: midway between two scores, for rows at or above it. */
  bestThreshold: number;
}

/** How well `scores` put one class before the rest, from one sweep down the thresholds. */
export function rank(
  codes: Int32Array,
  positive: number,
  scores: Float64Array,
  weights?: Float64Array,
  withThreshold = false,
): Ranking {
  const { values, order } = argsort(scores);
  // Looked up apart from the counting, so that the scattered reads overlap.
  const sorted = weights && Float64Array.from(order, (row) => weights[row]);
  for (let i = 0; i < order.length; i++) order[i] = +(codes[order[i]] === positive);
  // The weight of the positive and negative rows at or above the current score.
  let hits = 0;
  let misses = 0;
  let wins = 0;
  let precisions = 0;
  let best = { f1: -1, at: -1 };
  const all = withThreshold ? order.reduce((total, hit, i) => total + hit * (sorted ? sorted[i] : 1), 0) : 0;
  for (let i = values.length - 1; i >= 0; ) {
    const value = values[i];
    const last = i;
    let positives = 0;
    for (; i >= 0 && values[i] === value; i--) positives += sorted ? order[i] * sorted[i] : order[i];
    const negatives = (sorted ? sumOf(sorted.subarray(i + 1, last + 1)) : last - i) - positives;
    wins += negatives * (hits + positives / 2);
    hits += positives;
    misses += negatives;
    precisions += (positives * hits) / (hits + misses || 1);
    if (all && 2 * hits > best.f1 * (hits + misses + all))
      best = { f1: (2 * hits) / (hits + misses + all), at: i };
  }
  const bestThreshold = all ? (values[Math.max(0, best.at)] + values[best.at + 1]) / 2 : Number.NaN;
  return { auroc: wins / (hits * misses), averagePrecision: precisions / hits, bestThreshold };
}

/** Probabilities are floored at 2⁻⁵², so one confident mistake does not make it infinite. */
export function logLossOf(
  codes: Int32Array,
  probabilities: readonly Float64Array[],
  weights?: Float64Array,
): number {
  let total = 0;
  for (let row = 0; row < codes.length; row++) {
    total -=
      (weights ? weights[row] : 1) * Math.log(Math.max(probabilities[codes[row]][row], Number.EPSILON));
  }
  return total / (weights ? sumOf(weights) : codes.length);
}
