import * as v from 'valibot';
import { defineLoader, savedIntegers, savedLabels, savedNumbers, savedText } from '../core/model.ts';
import { nonNegative, positive } from '../core/options.ts';
import { savedExpansion } from './gram/expansion.ts';
import { EmbeddingsModel } from './inference/embeddings.ts';
import { KernelPcaModel } from './kernel-pca.ts';
import { KernelRidgeModel } from './ridge/ridge.ts';
import { SvmModel } from './svm/classifier.ts';
import { SvrModel } from './svm/regression.ts';

const DISAGREE = 'The number of fitted functions does not match the rest';

const columns = v.pipe(v.array(savedNumbers), v.minLength(1));

const oneFunction = v.pipe(
  savedExpansion,
  v.check(({ offsets }) => offsets.length === 1, DISAGREE),
);

const trained = { cost: positive, support: savedIntegers, converged: v.boolean() };

const hasShape = (table: Float64Array[], rows: number, count: number) =>
  table.length === count && table.every(({ length }) => length === rows);

export const machinesLoaders = {
  'kernel-pca': defineLoader(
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
  svm: defineLoader(
    v.pipe(
      v.object({ expansion: savedExpansion, ...trained, classes: savedLabels, slope: positive }),
      v.check(
        ({ expansion, classes: { length } }) =>
          length > 1 && 2 * expansion.offsets.length === length * (length - 1),
        DISAGREE,
      ),
    ),
    (state) => new SvmModel(state),
  ),
  svr: defineLoader(
    v.object({ expansion: oneFunction, ...trained, epsilon: nonNegative }),
    (state) => new SvrModel(state),
  ),
  'kernel-ridge': defineLoader(
    v.object({ expansion: oneFunction, penalty: positive }),
    (state) => new KernelRidgeModel(state),
  ),
  embeddings: defineLoader(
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
};
