import * as v from 'valibot';
import { defineEstimator } from '../../core/estimator.ts';
import { defineLoader, savedLabels } from '../../core/model.ts';
import { savedExpansion } from '../gram/expansion.ts';
import { expansionGraph } from '../graph.ts';
import { kernelOption } from '../kernels.ts';
import { columns, DISAGREE, hasShape } from '../saved.ts';
import { EmbeddingsModel } from './embeddings.ts';

export const embeddings = defineEstimator({
  name: 'embeddings',
  role: 'transformer',
  options: { kernel: kernelOption },
  load: defineLoader(
    v.pipe(
      v.object({ expansion: savedExpansion, groups: savedLabels, distances: columns }),
      v.check(
        ({ expansion, groups: { length }, distances }) =>
          expansion.offsets.length === length && hasShape(distances, length, length),
        DISAGREE,
      ),
    ),
    (state) => new EmbeddingsModel(state),
  ),
  graph: (model: EmbeddingsModel, x) => expansionGraph(model, x),
});
