// The one permutation engine: the statistics of many arrangements, and p-values from them.
import * as v from 'valibot';
import { KernelkitError } from '../../core/errors.ts';
import type { Label } from '../../core/labels.ts';
import { described, seed, whole } from '../../core/options.ts';
import { inPieces, type Plan, type Task } from '../../core/plan.ts';
import { createRandom, sequence } from '../../core/random.ts';
import { deviationOf, meanOf, momentsOf } from '../../numeric/moments.ts';
import { argsort } from '../../numeric/sort.ts';
import { arrange, countArrangements, type Design } from './design.ts';
import { batchSize, scaleOf, statisticsOf, unitCount, type Variables } from './statistics.ts';

export interface PermutationOptions {
  /** Random rearrangements to try. A design that has no more than this many is enumerated. Default 999. */
  permutations?: number;
  /** A label for each row, such as its subject or cage, when rows that share one are not independent. */
  blocks?: ArrayLike<Label>;
  /** Whether values are exchanged `'within'` each block, or between `'whole'` blocks. Default: where they vary. */
  permute?: 'within' | 'whole';
  /** Default 0. */
  seed?: number;
}

export const permutationCount = whole(1, 10_000_000);

export const permutationOptions = {
  permutations: v.optional(permutationCount, 999),
  blocks: v.optional(
    described(
      v.custom<ArrayLike<Label>>((given) => typeof given === 'object' && !!given),
      'a label for each row',
    ),
  ),
  permute: v.optional(v.picklist(['within', 'whole'])),
  seed,
};

/** What a permutation test found. */
export interface PermutationResult {
  statistic: number;
  /** The share of arrangements, the observed one included, whose statistic is at least as large. */
  pValue: number;
  /** The arrangements that were tried, besides the observed one. */
  permutations: number;
  /** Whether those are all that the design has, so that the p-value does not depend on the seed. */
  exact: boolean;
}

/** The usual level of significance, which warnings are about. */
export const LEVEL = 0.05;

/** Warns of a design too small to find anything. */
export function smallDesignWarnings(design: Design, subject = 'The design'): string[] {
  const count = countArrangements(design);
  return count > 1 / LEVEL
    ? []
    : [`${subject} has only ${count} arrangements, so p cannot be below ${LEVEL}.`];
}

/** The error for a comparison that the design cannot test. */
export const untestable = (reason: string) => new KernelkitError('insufficient-data', reason);

export interface Sampling {
  permutations: number;
  seed: number;
}

interface Shared {
  variables: Variables;
  design: Design;
  /** The arrangements to try: the first so many of all, or random ones from a seed. */
  count: number;
  seed: number | undefined;
}

/** A piece is one batch of arrangements, with a random stream of its own. */
export const permutationTask: Task<Shared, number, Float64Array> = {
  name: 'permutations',
  prepare({ variables, design, count, seed }) {
    const [batch, sources] = [batchSize(variables), new Int32Array(unitCount(variables))];
    return (piece) => {
      const random = seed === undefined ? undefined : createRandom(seed, piece);
      let index = piece * batch;
      return statisticsOf(variables, Math.min(batch, count - index), () => {
        arrange(design, random ?? index++, sources);
        return sources;
      });
    };
  },
};

/** One statistic's permutation distribution. */
export interface Distribution {
  observed: number;
  /** Its value in each arrangement, the observed one among them. */
  values: Float64Array;
  exact: boolean;
  /** Values this close are equal: arrangements that tie add their terms in different orders. */
  tolerance: number;
  /** Whether it counts among several statistics only if its own p is very small. */
  discounted?: boolean;
}

/** The distribution of each statistic. Variables of one type and shape meet the same arrangements for a seed. */
export function* planDistributions(
  variables: Variables,
  design: Design,
  { permutations, seed }: Sampling,
): Plan<Distribution[]> {
  const all = countArrangements(design);
  const exact = all <= permutations + 1;
  const count = exact ? all : permutations;
  const pieces = Array.from({ length: Math.ceil(count / batchSize(variables)) }, (_, piece) => piece);
  const batches = yield* inPieces(
    permutationTask,
    { variables, design, count, seed: exact ? undefined : seed },
    pieces,
  );
  const statistics = statisticsOf(variables, 1, () => sequence(unitCount(variables)));
  if (!exact) batches.push(statistics);
  const tolerance = 1e-11 * scaleOf(variables);
  return Array.from(statistics, (observed, k) => {
    const values = new Float64Array(exact ? count : count + 1);
    let filled = 0;
    for (const batch of batches)
      for (let at = k; at < batch.length; at += statistics.length) values[filled++] = batch[at];
    return { observed, values, exact, tolerance };
  });
}

/** How many of some ascending values are at least `bar`. */
export function countFrom(sorted: Float64Array, bar: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < bar) low = middle + 1;
    else high = middle;
  }
  return sorted.length - low;
}

export function resultOf({ observed, values, exact, tolerance }: Distribution): PermutationResult {
  let hits = 0;
  for (let a = 0; a < values.length; a++) hits += +!(values[a] < observed - tolerance);
  return { statistic: observed, pValue: hits / values.length, permutations: values.length - 1, exact };
}

/** A discounted p is multiplied by 1 + p / this. It then takes about 0.005 from a level of 0.05, and is whole near 0. */
const DISCOUNT_FROM = 0.001;

/**
 * One p for several statistics of the same arrangements: the least of their p-values, calibrated on those arrangements
 * (Westfall and Young). Ties go to the statistic that is the most standard deviations above its mean.
 */
export function leastP(distributions: readonly Distribution[]): number {
  const count = distributions[0].values.length;
  // The last place is the observed arrangement's.
  const [least, scores] = [new Float64Array(count + 1).fill(Infinity), new Float64Array(count + 1)];
  for (const { observed, values, tolerance, discounted } of distributions) {
    const sorted = argsort(values).values;
    const moments = momentsOf(sorted);
    const [mean, sd] = [meanOf(moments), deviationOf(moments)];
    for (let a = 0; a <= count; a++) {
      const hits = countFrom(sorted, (a < count ? values[a] : observed) - tolerance);
      // Values that tie get the score of the least of them, so they tie in that too.
      const score = sd > tolerance ? (sorted[count - hits] - mean) / sd : 0;
      const rank = discounted ? hits * (1 + (hits - 1) / count / DISCOUNT_FROM) : hits;
      if (rank < least[a] || (rank === least[a] && score > scores[a])) [least[a], scores[a]] = [rank, score];
    }
  }
  let hits = 0;
  for (let a = 0; a < count; a++) hits += +((least[a] - least[count] || scores[count] - scores[a]) <= 0);
  return hits / count;
}
