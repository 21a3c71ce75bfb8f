import { defineEstimator } from '../../core/estimator.ts';
import { type HyperplaneOptions, hyperplaneOptions, planHyperplane } from '../hyperplane.ts';
import { loadHyperplane } from './model.ts';

export const hyperplane = defineEstimator({
  name: 'hyperplane',
  role: 'clusterer',
  options: hyperplaneOptions,
  help: {
    bandwidth: 'the smoothing of the density along a direction',
    reach: 'standard deviations that it may lie from the mean',
    maxIterations: 'the most steps in each round of the search',
  },
  fit: (data, _, options: HyperplaneOptions) => planHyperplane(data, options),
  load: loadHyperplane,
  pooled: { fitHyperplane: planHyperplane },
});
