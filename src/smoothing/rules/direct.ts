import { KernelkitError } from '../../core/errors.ts';
import { type Described, describe, NORMAL_IQR, type Sample, spreadOf } from '../sample.ts';
import { applyPairRule } from './pair-rule.ts';
import { improvedSheatherJones, sheatherJones, solve } from './plug-in.ts';
import { type Choice, chosen, constantChoice } from './search.ts';

/** The rules that need no search. They are all that `densityGrid` takes, which keeps it quick and small. */
export const DIRECT_RULES = ['sheather-jones', 'silverman', 'scott', 'improved-sheather-jones'] as const;

export type DirectRule = (typeof DIRECT_RULES)[number];

/** The bandwidth that a number or a direct rule stands for. It is positive for any data. */
export function chooseDirectly(sample: Sample, rule: number | DirectRule): Choice {
  if (typeof rule === 'number') return chosen(rule);
  if (rule === 'silverman' || rule === 'scott')
    return inSpreads(sample, () => chosen((rule === 'scott' ? 1.06 : 0.9) * sample.size ** -0.2));
  const plugIn = (described: Described) =>
    applyPairRule(described, rule, 8, ({ size, psi, silverman, low, high, tied }) => {
      const update =
        rule === 'sheather-jones'
          ? sheatherJones(psi, size, spreadOf(described, NORMAL_IQR) / spreadOf(described))
          : improvedSheatherJones(psi, size);
      const { bandwidth, solved } = solve(update, silverman, (h) => h > high || h < low || tied(h));
      if (solved || tied(bandwidth)) return chosen(bandwidth);
      return chosen(
        silverman,
        `The ${rule} rule has no solution for these values, so the bandwidth is Silverman's.`,
      );
    });
  // The quartiles only set the pilot estimates, on which the solution hardly depends.
  return inSpreads(sample, plugIn, true);
}

/** Applies a rule that gives its bandwidth as a multiple of the sample's spread. */
export function inSpreads(sample: Sample, rule: (sample: Described) => Choice, roughly = false): Choice {
  const { min, max } = sample.range;
  if (min === max) return constantChoice(min);
  const described = describe(sample, roughly);
  const spread = spreadOf(described);
  if (!((max - min) / spread < 1e290)) {
    const message = `The values run from ${min} to ${max}, too far for a rule. Remove the outliers or give a bandwidth.`;
    throw new KernelkitError('invalid-data', message);
  }
  const choice = rule(described);
  return { ...choice, bandwidth: choice.bandwidth * spread };
}
