import { defineEstimator } from '../core/estimator.ts';
import { type DiscretizerOptions, discretizerOptions, fitDiscretizer } from './discretizer.ts';
import { loadDiscretizer } from './discretizer-model.ts';
import { discretizerGraph } from './graph.ts';

export const discretizer = defineEstimator({
  name: 'discretizer',
  role: 'transformer',
  options: discretizerOptions,
  help: {
    adjust: 'multiplies the bandwidth that finds the dips: more gives fewer bins',
    depth:
      'ignore dips of fewer standard errors than this (default: none if a column has several modes, and all if it has one)',
  },
  fit: (data, _, options: DiscretizerOptions) => fitDiscretizer(data, options),
  load: loadDiscretizer,
  graph: discretizerGraph,
  columnwise: true,
});
