import { defineEstimator } from '../../core/estimator.ts';
import type { Label } from '../../core/labels.ts';
import { type LearnedKernelOptions, learnedKernelOptions, planLearnedKernel } from '../learned.ts';
import { learnedKernelGraph } from './graph.ts';
import { loadLearnedKernel } from './model.ts';

type StepOptions = Omit<LearnedKernelOptions, 'classes'>;

const { classes, ...options } = learnedKernelOptions;

const common = {
  kind: 'learned-kernel',
  options,
  load: loadLearnedKernel,
  graph: learnedKernelGraph,
  iterative: true,
  standardises: true,
};

export const learnedKernel = defineEstimator({
  ...common,
  name: 'learned-kernel',
  role: 'regressor',
  fit: (data, y: Float64Array, given: StepOptions) => planLearnedKernel(data, y, given),
  pooled: { fitLearnedKernel: planLearnedKernel },
});

export const learnedKernelClassifier = defineEstimator({
  ...common,
  name: 'learned-kernel-classifier',
  role: 'classifier',
  fit: (data, labels: Label[], given: StepOptions) =>
    planLearnedKernel(data, labels, { ...given, classes: true }),
});
