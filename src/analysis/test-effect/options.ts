import * as v from 'valibot';
import { described, flag, positive, type Settings, seed, whole } from '../../core/options.ts';
import { permutationCount } from '../../machines/inference/permutation-test.ts';
import type { Role } from '../../schema/select.ts';
import { DEFAULT_POWER } from '../geometry.ts';
import { roleOption } from '../roles.ts';
import { type SpaceOptions, spaceOptions } from '../sample-space.ts';
import type { Covariates } from './terms.ts';

/** The plain map finds a shift among the abundant taxa, and the lowest power one in which taxa are present. */
export const POWERS = [DEFAULT_POWER, 1, 0.125];

/** QIIME 2 and vegan take 999. Ten times as many fix a p of 0.05 to ±0.002, but time grows with rows² × permutations. */
export const PERMUTATIONS = { usual: 9999, large: 999, largeFrom: 2000 };

/** A role is the name of a column of the data, or a value for each row. */
export interface EffectOptions extends SpaceOptions {
  /** The radial map's powers, which are tested at once. Sizes are given for the first. Default 0.25, 1 and 0.125. */
  power?: number | readonly number[];
  /** Whether the target is groups (`'mmd'`) or a number (`'hsic'`). Default: groups for text or a few whole numbers. */
  method?: 'mmd' | 'hsic';
  /** What to adjust for: the names of columns, or named columns such as `{ age, sex }`. Default: nothing. */
  covariates?: Covariates;
  /** The subject, cage or site of each sample, or `'none'`. Default: a column whose repeats show it to be one. */
  blocks?: Role;
  /** Samples are compared only within these, such as visits or sequencing runs. Default: none. */
  strata?: Role;
  /** Whether the target is exchanged `'within'` blocks, or between `'whole'` blocks. Default: where it varies. */
  permute?: 'within' | 'whole';
  /** The time of each sample, `'rows'` or `'none'`. Default: an order in which the samples are autocorrelated. */
  order?: Role;
  /** The count that each sample is thinned to, or `'none'`. Default: the least, if depth differs with a term. */
  depth?: number | 'none';
  /** Whether each pair of groups is tested too. Default: if there are from 3 to 20 groups. */
  pairwise?: boolean;
  /** The false discovery rate of `drivers`. With 1 they list every feature. Default 0.05. */
  fdr?: number;
  /** Default 9,999, or 999 past 2,000 samples. A design that has no more arrangements is enumerated. */
  permutations?: number;
  /** Default 0. */
  seed?: number;
}

export const effectOptions = {
  ...spaceOptions,
  power: v.optional(
    described(
      v.union([positive, v.pipe(v.array(positive), v.minLength(1), v.maxLength(10))]),
      'from 1 to 10 positive numbers',
    ),
  ),
  method: v.optional(v.picklist(['mmd', 'hsic'])),
  covariates: v.optional(
    described(
      v.custom<Covariates>((given) => typeof given === 'object' && !!given),
      'a list of column names, or named columns',
    ),
  ),
  blocks: roleOption,
  strata: roleOption,
  permute: v.optional(v.picklist(['within', 'whole'])),
  order: roleOption,
  depth: v.optional(v.union([whole(1), v.literal('none')])),
  pairwise: v.optional(flag),
  fdr: v.optional(described(v.pipe(positive, v.maxValue(1)), 'a rate above 0 and at most 1'), 0.05),
  permutations: v.optional(permutationCount),
  seed,
};

export type EffectSettings = Settings<typeof effectOptions>;
