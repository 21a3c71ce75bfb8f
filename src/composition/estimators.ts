import * as v from 'valibot';
import { defineEstimator } from '../core/estimator.ts';
import { defineLoader, savedColumns } from '../core/model.ts';
import { positive } from '../core/options.ts';
import { compositionGraph } from './graph.ts';
import { type LogRatioOptions, zeroOptions } from './log-ratios.ts';
import { CompositionModel, fitComposition } from './model.ts';
import { zeroMethod } from './zeros.ts';

export interface RadialStepOptions {
  /** As for `radial`, or `'auto'` to choose among 1, 1/2, 1/4 and 1/8 by cross-validation. Default 1. */
  power?: number | 'auto';
}

/** A tie goes to the earliest. */
const POWERS = [0.25, 0.5, 0.125, 1];

const load = defineLoader(
  v.object({
    columns: savedColumns,
    geometry: v.union([
      v.object({ map: v.literal('radial'), power: positive }),
      v.object({ map: v.literal('clr'), zeros: zeroMethod, replacement: positive }),
    ]),
  }),
  ({ columns, geometry }) => new CompositionModel(columns, geometry),
);

export const radial = defineEstimator({
  name: 'radial',
  kind: 'composition',
  role: 'transformer',
  options: { power: v.optional(v.union([positive, v.literal('auto')])) },
  help: { power: 'raise each part to this power first' },
  fit: (data, _, options: RadialStepOptions) =>
    fitComposition(data, { ...(options as { power: number }), map: 'radial' }),
  load,
  graph: compositionGraph,
  choices: ({ power }) => (power === 'auto' ? POWERS.map((each) => ({ power: each })) : undefined),
});

export const clr = defineEstimator({
  name: 'clr',
  kind: 'composition',
  role: 'transformer',
  options: zeroOptions,
  help: { zeros: 'how zeros are replaced' },
  fit: (data, _, options: LogRatioOptions) => fitComposition(data, { ...options, map: 'clr' }),
  load,
  graph: compositionGraph,
});
