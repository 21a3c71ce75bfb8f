import type { Context } from '../framework/context.ts';
import { flag, shared } from '../framework/flags.ts';
import { sampleFlags } from '../input/samples.ts';

export const METHODS = ['mean-shift', 'dbscan', 'hyperplane'] as const;
export type Method = (typeof METHODS)[number];

/** Hellinger's map. Under the plain one, a few abundant parts would make the clusters alone. */
export const DEFAULT_POWER = 0.5;

export const options = {
  bandwidth: flag.value(
    'NUMBER|RULE',
    "mean shift's radius, auto or histogram-scale (default: auto); a hyperplane's smoothing",
  ),
  kernel: flag.choice(['flat', 'gaussian'], "mean shift's window (default: flat)"),
  maxClusters: flag.number(
    'the most modes that mean shift keeps (default: chosen with the bandwidth, or all)',
    'N',
  ),
  seeds: flag.choice(['all', 'spaced'], 'the rows that mean shift starts from (default: all of up to 1,000)'),
  radius: flag.value('NUMBER|RULE', "DBSCAN's radius, auto or histogram-scale (default: auto)"),
  minPoints: flag.number(
    "rows within DBSCAN's radius of a core row (default: chosen with the radius, or 5)",
    'N',
  ),
  reach: flag.number('standard deviations that a hyperplane may lie from the mean (default: 3)'),
  maxIterations: flag.number("the most steps in each round of a hyperplane's search (default: 200)", 'N'),
  seed: shared.seed,
};

export const flags = {
  method: flag.choice(METHODS, 'default: mean-shift, or dbscan if that matches the density better'),
  scale: flag.choice(
    ['none', 'standard', 'kdi'],
    'default: kdi if the columns differ in spread and no radius is given',
  ),
  components: flag.number(
    'principal components to cluster (default: 16 of over 32 columns, unless a radius is given)',
    'N',
  ),
  ...sampleFlags,
  power: flag.number(`radial: raise each part to this power first (default: ${DEFAULT_POWER})`),
  weights: flag.text('NAME', 'a column of weights or counts'),
  columns: shared.columns,
  exclude: shared.exclude,
  target: flag.text('NAME', 'a column of known groups, to compare the clusters with'),
  model: shared.model,
  plot: shared.plot,
};

export type ClusterContext = Context<typeof options, typeof flags>;

/** The flags that belong to some methods only. */
export const FLAGS_OF: Record<Method, readonly string[]> = {
  'mean-shift': ['bandwidth', 'kernel', 'maxClusters', 'seeds', 'weights'],
  dbscan: ['radius', 'minPoints', 'weights'],
  hyperplane: ['bandwidth', 'reach', 'maxIterations'],
};
