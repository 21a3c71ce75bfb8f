// Whether a supervised machine is exact, or approximates its kernel through landmarks.
import * as v from 'valibot';
import { described, seed, whole } from '../core/options.ts';
import { MAX_RANK } from './gram/nystrom.ts';

export interface SupervisedRankOptions {
  /**
   * Approximates the kernel through this many rows drawn at random (Nyström's method), up to 5,000. Time then
   * grows with rows × rank². Default: `'exact'`, unless that would take minutes; then up to 1,000, with a warning.
   */
  rank?: number | 'exact';
  /** Seeds that draw, and any cross-validation. Default 0. */
  seed?: number;
}

export const supervisedRankOptions = {
  rank: v.optional(
    described(
      v.union([whole(1, MAX_RANK), v.literal('exact')]),
      `a whole number from 1 to ${MAX_RANK} or "exact"`,
    ),
  ),
  seed,
};

export const SUPERVISED_RANK_HELP =
  'approximate the kernel through this many rows (default: exact, unless slow)';

/** The features of all rows are this many values at most, which take 1.6 GB and about ten seconds. */
const MOST_FEATURE_VALUES = 2e8;
const [LEAST_DEFAULT_RANK, MOST_DEFAULT_RANK] = [200, 1000];

export interface RankChoice {
  /** Absent for the exact kernel. */
  rank?: number;
  /** The same, if no rank was given. */
  defaultRank?: number;
}

export function chooseRank(
  given: SupervisedRankOptions['rank'],
  rowCount: number,
  isExactAffordable: () => boolean,
): RankChoice {
  if (typeof given === 'number') return { rank: given };
  if (given === 'exact' || isExactAffordable()) return {};
  const affordable = Math.floor(MOST_FEATURE_VALUES / rowCount);
  const rank = Math.max(LEAST_DEFAULT_RANK, Math.min(MOST_DEFAULT_RANK, affordable));
  return { rank, defaultRank: rank };
}

export const savedDefaultRank = v.optional(whole(1));

export function rankWarnings(defaultRank: number | undefined): string[] {
  return defaultRank
    ? [
        `The exact fit would be slow, so the kernel is approximated with rank: ${defaultRank}. A higher rank is more accurate.`,
      ]
    : [];
}
