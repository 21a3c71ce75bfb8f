import * as v from 'valibot';
import { defineEstimator } from '../../core/estimator.ts';
import { defineLoader } from '../../core/model.ts';
import { positive } from '../../core/options.ts';
import { expansionGraph } from '../graph.ts';
import { SUPERVISED_RANK_HELP, savedDefaultRank } from '../rank.ts';
import { oneFunction } from '../saved.ts';
import { KernelRidgeModel, type KernelRidgeOptions, kernelRidgeOptions, planKernelRidge } from './ridge.ts';

export const loadKernelRidge = /* @__PURE__ */ defineLoader(
  v.object({ expansion: oneFunction, penalty: positive, defaultRank: savedDefaultRank }),
  (state) => new KernelRidgeModel(state),
);

export const kernelRidge = defineEstimator({
  name: 'kernel-ridge',
  role: 'regressor',
  options: kernelRidgeOptions,
  help: { penalty: 'the ridge', rank: SUPERVISED_RANK_HELP },
  fit: (data, y: Float64Array, options: KernelRidgeOptions) => planKernelRidge(data, y, options),
  load: loadKernelRidge,
  graph: (model: KernelRidgeModel, x) => expansionGraph(model, x),
  pooled: { fitKernelRidge: planKernelRidge },
  iterative: true,
});
