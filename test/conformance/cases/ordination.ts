import { fitPipeline } from '../../../src/index.ts';
import { dissimilarity } from '../../../src/machines/dissimilarity.ts';

export default [
  {
    name: 'dissimilarity',
    fit: (data, _target, options) => dissimilarity.fit(data, undefined, options),
    apply: (model, data) => model.transform(data),
    shifts: false,
    bad: [{ metric: 'unifrac' }],
  },
  {
    name: 'principal-coordinates',
    fit: (data, _target, options) =>
      fitPipeline(data, undefined, {
        steps: [
          { step: 'dissimilarity', ...options },
          { step: 'kernel-pca', kernel: 'precomputed' },
        ],
      }),
    apply: (model, data) => model.transform(data),
    shifts: false,
    bad: [{ metric: 'unifrac' }],
  },
];
