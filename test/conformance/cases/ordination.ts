import { fitPipeline } from '../../../src/index.ts';

export default [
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
