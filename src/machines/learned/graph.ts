// The scoring of a learned kernel, for export.
import * as v from 'valibot';
import { softmax } from '../../core/graph/functions.ts';
import { join, type Tensor } from '../../core/graph/tensor.ts';
import { kdiGraph } from '../../scaling/graph.ts';
import { savedKdi } from '../../scaling/kdi-model.ts';
import { expansionGraph } from '../graph.ts';
import type { LearnedKernelModel } from './model.ts';
import type { StretchedKernel } from './stretched-kernel.ts';

export function learnedKernelGraph(model: LearnedKernelModel, x: Tensor): Tensor {
  const { scaling, fit, multiplier, offsets } = model.toState();
  return resultGraph(model, kernelGraph(fit, scalingGraph(scaling, x)).times(multiplier).plus(offsets));
}

export function kernelGraph(fit: StretchedKernel, x: Tensor): Tensor {
  return expansionGraph({ toState: () => fit }, x.times(fit.stretches));
}

/** The columns through the saved state of a KDI transform, if there is one. */
export function scalingGraph(state: object | undefined, x: Tensor): Tensor {
  return state ? kdiGraph(v.parse(savedKdi, state), x) : x;
}

/** From a model's scores to its prediction or its probabilities. */
export function resultGraph({ classes }: { classes?: readonly unknown[] }, scores: Tensor): Tensor {
  return classes ? softmax(scores.width > 1 ? scores : join([scores.times(0), scores])) : scores;
}
