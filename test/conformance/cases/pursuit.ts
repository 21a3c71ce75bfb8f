import { fitHyperplane, fitIca, fitProjectedBayes, fitPursuitRegression } from '../../../src/index.ts';

const predict = (model, data) => model.predict(data);
const predictProba = (model, data) => model.predictProba(data);

export default [
  {
    name: 'ica',
    fit: (data, _, options) => fitIca(data, options),
    apply: (model, data) => model.transform(data),
    bad: [{ components: 0 }, { components: 4 }, { differences: 'yes' }],
  },
  {
    name: 'projected-bayes',
    fit: (data, labels, options) => fitProjectedBayes(data, labels, { dimensions: 3, ...options }),
    apply: predictProba,
    target: 'labels',
    bad: [{ dimensions: 0 }, { penalty: -1 }, { priors: [1, 1] }, { priors: { low: 1, high: 1, mid: 1 } }],
  },
  {
    name: 'kernel-bayes',
    fit: (data, labels, options) => fitProjectedBayes(data, labels, { project: false, ...options }),
    apply: predictProba,
    target: 'labels',
  },
  {
    name: 'pursuit-regression',
    fit: fitPursuitRegression,
    apply: predict,
    target: 'numbers',
    bad: [{ terms: 0 }, { loss: 'absolute' }, { quantile: 1 }, { degree: 2 }],
  },
  {
    name: 'hyperplane',
    fit: (data, _, options) => fitHyperplane(data, options),
    apply: (model, data) => model.distance(data),
    bad: [{ bandwidth: 0 }, { reach: -1 }],
  },
];
