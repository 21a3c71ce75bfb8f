import * as v from 'valibot';
import { defineEstimator } from '../core/estimator.ts';
import { defineLoader, savedNumbers, savedText } from '../core/model.ts';
import { positive } from '../core/options.ts';
import { savedExpansion } from './gram/expansion.ts';
import { RANK_HELP } from './gram/nystrom.ts';
import { expansionGraph } from './graph.ts';
import { KernelPcaModel, type KernelPcaOptions, kernelPcaOptions, planKernelPca } from './kernel-pca.ts';
import { columns, DISAGREE, hasShape } from './saved.ts';

export const kernelPca = defineEstimator({
  name: 'kernel-pca',
  role: 'transformer',
  options: kernelPcaOptions,
  help: { components: 'the number of axes', rank: RANK_HELP },
  fit: (data, _, options: KernelPcaOptions) => planKernelPca(data, options),
  load: defineLoader(
    v.pipe(
      v.object({
        expansion: savedExpansion,
        eigenvalues: savedNumbers,
        total: positive,
        scores: columns,
        loadings: columns,
        warnings: savedText,
      }),
      v.check(
        ({ expansion: { offsets, centres }, eigenvalues, scores, loadings }) =>
          eigenvalues.length === offsets.length &&
          hasShape(scores, scores[0].length, offsets.length) &&
          hasShape(loadings, centres.length, offsets.length),
        DISAGREE,
      ),
    ),
    (state) => new KernelPcaModel(state),
  ),
  pooled: { fitKernelPca: planKernelPca },
  iterative: true,
  graph: (model: KernelPcaModel, x) => expansionGraph(model, x),
});
