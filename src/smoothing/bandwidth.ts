import * as v from 'valibot';
import { KernelkitError } from '../core/errors.ts';
import { positive } from '../core/options.ts';
import { scatteredRows, sequence } from '../core/random.ts';
import { findRoot } from '../numeric/brent.ts';
import { leastSquaresScorer, likelihoodScorer } from './cross-validation.ts';
import { histogramScaleBandwidth } from './histogram-scale.ts';
import type { SmoothingKernel } from './kernels.ts';
import { pairSums } from './pair-sums.ts';
import { improvedSheatherJones, sheatherJones, solve } from './plug-in.ts';
import { type Described, describe, type Sample, spreadOf } from './sample.ts';
import { type Choice, chosen, constantChoice, searchBandwidth } from './search.ts';

export const BANDWIDTH_RULES = [
  'sheather-jones',
  'silverman',
  'scott',
  'improved-sheather-jones',
  'likelihood-cv',
  'least-squares-cv',
  'histogram-scale',
] as const;

/** A way to choose a density's bandwidth from the data. */
export type BandwidthRule = (typeof BANDWIDTH_RULES)[number];

export const bandwidthSchema = v.union([positive, v.picklist(BANDWIDTH_RULES)]);

/** Rows that the chance of a tie is estimated from. */
const TIE_ROWS = 2048;

/** The bandwidth that a number or a rule stands for. It is positive for any data. */
export function chooseBandwidth(
  sample: Sample,
  rule: number | BandwidthRule,
  kernel: SmoothingKernel,
): Choice {
  if (typeof rule === 'number') return chosen(rule);
  const { min, max } = sample.range;
  if (min === max) return constantChoice(min);
  if (rule === 'histogram-scale') return chosen(histogramScaleBandwidth(sample));
  const described = describe(sample);
  const spread = spreadOf(described);
  if (!((max - min) / spread < 1e290)) {
    const message = `The values run from ${min} to ${max}, too far for a rule. Remove the outliers or give a bandwidth.`;
    throw new KernelkitError('invalid-data', message);
  }
  const choice =
    rule === 'silverman' || rule === 'scott'
      ? chosen((rule === 'scott' ? 1.06 : 0.9) * sample.size ** -0.2)
      : fitRule(described, rule, kernel);
  return { ...choice, bandwidth: choice.bandwidth * spread };
}

/** The rules that read the density's shape from pairs of values. Their bandwidths are in spreads. */
function fitRule(sample: Described, rule: BandwidthRule, kernel: SmoothingKernel): Choice {
  const size = Math.max(sample.size, 2);
  const silverman = 0.9 * size ** -0.2;
  // No density of this variance is best served by more than half of this.
  const high = (2.3 * size ** -0.2 * sample.deviation) / spreadOf(sample);
  const low = silverman * 1e-6;
  const psi = pairSums(sample, rule === 'least-squares-cv' ? 24 : 8);
  // Rules take ties for spikes, and shrink towards them. This is positive when ties are over half of ∫f̂².
  const ties = tieChance(sample);
  const tieExcess = (h: number) => ties && ties / (Math.sqrt(Math.PI) * h * psi(0, Math.SQRT2 * h)) - 1;
  const tied = (h: number) => h < silverman && tieExcess(h) > 0;

  let choice: Choice;
  if (rule.endsWith('-cv')) {
    choice = searchBandwidth({
      scorer: rule === 'likelihood-cv' ? likelihoodScorer(sample, kernel) : leastSquaresScorer(psi, size),
      low,
      high,
      enough: (bandwidth, rises) => (rises > 4 && bandwidth < silverman) || tied(bandwidth),
      distrustFloor: ties > 0,
    });
  } else {
    const update =
      rule === 'sheather-jones'
        ? sheatherJones(psi, size, spreadOf(sample, 1.349) / spreadOf(sample))
        : improvedSheatherJones(psi, size);
    const { bandwidth, solved } = solve(update, silverman, (h) => h > high || h < low || tied(h));
    const fallback = `The ${rule} rule has no solution for these values, so the bandwidth is Silverman's.`;
    choice = solved || tied(bandwidth) ? chosen(bandwidth) : chosen(silverman, fallback);
  }
  if (!tied(choice.bandwidth)) return choice;
  return chosen(
    tieExcess(silverman) > 0 ? silverman : findRoot(tieExcess, choice.bandwidth, silverman, 1e-9 * silverman),
    `Many values are tied, which misleads the ${rule} rule, so the bandwidth was widened to smooth over the ties.`,
  );
}

/** The chance that two different observations are equal. */
function tieChance({ values, weights, size, counts }: Sample): number {
  const rows =
    values.length <= 3 * TIE_ROWS ? sequence(values.length) : scatteredRows(values.length, TIE_ROWS);
  const masses = new Map<number, number>();
  let total = 0;
  let squares = 0;
  let tied = 0;
  for (const row of rows) {
    const weight = weights ? weights[row] : 1;
    const before = masses.get(values[row]) ?? 0;
    masses.set(values[row], before + weight);
    tied += 2 * before * weight;
    total += weight;
    squares += weight * weight;
  }
  const repeats = counts ? (squares / total ** 2) * (rows.length / values.length) - 1 / size : 0;
  return tied / total ** 2 + Math.max(0, repeats);
}
