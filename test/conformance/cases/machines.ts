import {
  fitEmbeddings,
  fitKernelPca,
  fitKernelRidge,
  fitSvm,
  fitSvr,
  laplacian,
  onSphere,
} from '../../../src/index.ts';

const badKernels = [{ kernel: 'sigmoid' }, { kernel: 'geodesic' }, { kernel: 3 }];
const sphere = { defaults: { kernel: onSphere('geodesic', { power: 0.5 }) }, shifts: false };

const pca = (name, { defaults, shifts } = {}) => ({
  name,
  fit: (data, _target, options) => fitKernelPca(data, { ...defaults, ...options }),
  apply: (model, data) => model.transform(data),
  shifts,
  bad: [...badKernels, { components: 0 }, { rank: 1.5 }],
});

// The solver's path turns on rounding, so rescaled data agree only to its tolerance.
const svm = (name, { defaults, shifts } = {}) => ({
  name,
  fit: (data, target, options) => fitSvm(data, target, { tolerance: 1e-7, ...defaults, ...options }),
  apply: (model, data) => model.predictProba(data),
  target: 'labels',
  tolerance: 1e-3,
  shifts,
  bad: [...badKernels, { cost: 0 }, { classWeight: { other: 2 } }],
});

const regression = (name, fit, defaults, bad) => ({
  name,
  fit: (data, target, options) => fit(data, target, { ...defaults, ...options }),
  apply: (model, data) => model.predict(data),
  target: 'numbers',
  tolerance: 1e-4,
  bad,
});

export default [
  pca('kernel-pca'),
  pca('kernel-pca-sphere', sphere),
  pca('kernel-pca-rank', { defaults: { rank: 20 } }),
  svm('svm'),
  svm('svm-sphere', {
    defaults: { kernel: onSphere('rbf', { power: 'auto' }), cost: 'auto' },
    shifts: false,
  }),
  svm('svm-rank', { defaults: { rank: 20 } }),
  regression('svr', fitSvr, { tolerance: 1e-7 }, [{ epsilon: -1 }]),
  regression('kernel-ridge', fitKernelRidge, { kernel: laplacian() }, [{ penalty: 0 }]),
  regression('kernel-ridge-rank', fitKernelRidge, { rank: 20 }, [{ rank: 0 }]),
  {
    name: 'embeddings',
    fit: fitEmbeddings,
    apply: (model, data) => model.transform(data),
    target: 'labels',
    bad: badKernels,
  },
];
