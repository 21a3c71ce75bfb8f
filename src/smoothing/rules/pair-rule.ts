import { sampleRows } from '../../core/sample-rows.ts';
import { median } from '../../numeric/quantile.ts';
import { type Described, type Sample, spreadOf } from '../sample.ts';
import { type PairSum, pairSums } from './pair-sums.ts';
import { type Choice, chosen } from './search.ts';

/** Rows that the chance of a tie is estimated from. */
const TIE_ROWS = 2048;
/** Fewer repeated values than this are categories, and each keeps its own peak. */
export const LEAST_ROUNDED = 8;
/** A bandwidth of this many steps of rounding leaves ripples of under 0.2%. */
export const STEPS_SMOOTHED = 0.6;

/** What a rule that reads the density's shape from pairs of values works with. Lengths are in spreads. */
export interface Pairs {
  size: number;
  psi: PairSum;
  silverman: number;
  /** The range of sensible bandwidths. */
  low: number;
  high: number;
  hasTies: boolean;
  /** Whether a bandwidth is so narrow that it shows tied values as spikes. */
  tied(bandwidth: number): boolean;
}

/** Applies such a rule. They all take ties for spikes and shrink towards them, so the result may be widened. */
export function applyPairRule(
  sample: Described,
  name: string,
  fineness: number,
  rule: (pairs: Pairs) => Choice,
): Choice {
  const size = Math.max(sample.size, 2);
  const silverman = 0.9 * size ** -0.2;
  // No density of this variance is best served by more than half of this.
  const high = (2.3 * size ** -0.2 * sample.deviation) / spreadOf(sample);
  const psi = pairSums(sample, fineness);
  const { ties, step } = tiesOf(sample);
  const widened = Math.max(silverman, (STEPS_SMOOTHED * step) / spreadOf(sample));
  // Ties are then over half of ∫f̂².
  const tied = (h: number) =>
    h < widened && ties > 0 && ties > Math.sqrt(Math.PI) * h * psi(0, Math.SQRT2 * h);
  const choice = rule({ size, psi, silverman, low: silverman * 1e-6, high, hasTies: ties > 0, tied });
  if (!tied(choice.bandwidth)) return choice;
  return chosen(
    widened,
    `Many values are tied, which misleads the ${name} rule, so the bandwidth was widened to smooth over the ties.`,
  );
}

/** The chance that two observations are equal, and the step that the values seem rounded to, or 0. */
export function tiesOf({ values, weights, size, counts }: Sample) {
  const rows = sampleRows(values.length, values.length <= 3 * TIE_ROWS ? Infinity : TIE_ROWS);
  const masses = new Map<number, number>();
  const repeated = new Set<number>();
  let total = 0;
  let squares = 0;
  let tied = 0;
  for (const row of rows) {
    const weight = weights ? weights[row] : 1;
    const before = masses.get(values[row]) ?? 0;
    masses.set(values[row], before + weight);
    if (before || (counts && weight * size > 1.5 * values.length)) repeated.add(values[row]);
    tied += 2 * before * weight;
    total += weight;
    squares += weight * weight;
  }
  const repeats = counts ? (squares / total ** 2) * (rows.length / values.length) - 1 / size : 0;
  const levels = Float64Array.from(repeated).sort();
  return {
    ties: tied / total ** 2 + Math.max(0, repeats),
    step: levels.length < LEAST_ROUNDED ? 0 : median(levels.map((level, i) => level - levels[i - 1])),
  };
}
