import * as v from 'valibot';
import { positive } from '../core/options.ts';
import { histogramScaleBandwidth } from './histogram/scale.ts';
import type { SmoothingKernel } from './kernels.ts';
import { leastSquaresScorer, likelihoodScorer } from './rules/cross-validation.ts';
import { chooseDirectly, DIRECT_RULES, inSpreads } from './rules/direct.ts';
import { applyPairRule } from './rules/pair-rule.ts';
import { type Choice, chosen, searchBandwidth } from './rules/search.ts';
import { type Sample, spreadOf } from './sample.ts';

export const BANDWIDTH_RULES = [
  ...DIRECT_RULES,
  'likelihood-cv',
  'least-squares-cv',
  'histogram-scale',
] as const;

/** A way to choose a density's bandwidth from the data. */
export type BandwidthRule = (typeof BANDWIDTH_RULES)[number];

export const bandwidthSchema = v.union([positive, v.picklist(BANDWIDTH_RULES)]);

/** The bandwidth that a number or a rule stands for. It is positive for any data. */
export function chooseBandwidth(
  sample: Sample,
  rule: number | BandwidthRule,
  kernel: SmoothingKernel,
): Choice {
  if (rule === 'histogram-scale') {
    return inSpreads(sample, (described) => chosen(histogramScaleBandwidth(sample) / spreadOf(described)));
  }
  if (rule !== 'likelihood-cv' && rule !== 'least-squares-cv') return chooseDirectly(sample, rule);
  return inSpreads(sample, (described) =>
    applyPairRule(
      described,
      rule,
      rule === 'likelihood-cv' ? 8 : 24,
      ({ size, psi, silverman, low, high, hasTies, tied }) =>
        searchBandwidth({
          scorer:
            rule === 'likelihood-cv' ? likelihoodScorer(described, kernel) : leastSquaresScorer(psi, size),
          low,
          high,
          enough: (bandwidth, rises) => (rises > 4 && bandwidth < silverman) || tied(bandwidth),
          ignoreNarrowEnd: hasTies,
        }),
    ),
  );
}
