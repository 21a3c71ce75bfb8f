import { defineEstimator } from '../../core/estimator.ts';
import type { Label } from '../../core/labels.ts';
import { type ProjectedBayesOptions, planProjectedBayes, projectedBayesOptions } from '../bayes.ts';
import { bayesGraph } from '../graph.ts';
import { loadProjectedBayes } from './model.ts';
import { bayesFoldTask } from './penalty.ts';

const priors = "the classes' priors";

export const projectedBayes = defineEstimator({
  name: 'projected-bayes',
  role: 'classifier',
  options: projectedBayesOptions,
  help: {
    dimensions: 'the number of projections',
    penalty: 'more gives smoother boundaries',
    priors,
    maxIterations: 'the most steps in each round of the search',
  },
  fit: (data, labels: Label[], options: ProjectedBayesOptions) => planProjectedBayes(data, labels, options),
  load: loadProjectedBayes,
  graph: bayesGraph,
  pooled: { fitProjectedBayes: planProjectedBayes },
  tasks: [bayesFoldTask],
  iterative: true,
});

export const kernelBayes = defineEstimator({
  name: 'kernel-bayes',
  kind: 'projected-bayes',
  role: 'classifier',
  options: { priors: projectedBayesOptions.priors },
  help: { priors },
  fit: (data, labels: Label[], options: Pick<ProjectedBayesOptions, 'priors'>) =>
    planProjectedBayes(data, labels, { ...options, project: false }),
  load: loadProjectedBayes,
  graph: bayesGraph,
});
