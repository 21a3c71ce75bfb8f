import { fitPipeline } from '../../../src/index.ts';

const pipeline = (steps, more) => (data, target, options) =>
  fitPipeline(data, target, { steps, ...more, ...options });
const predict = (model, data) => model.predict(data);
const predictProba = (model, data) => model.predictProba(data);

export default [
  {
    name: 'pipeline-least-squares',
    fit: pipeline(['impute', 'standardize', 'one-hot', 'least-squares'], { targetTransform: 'standardize' }),
    apply: predict,
    target: 'numbers',
    fills: true,
    bad: [{ steps: [] }, { steps: ['boost'] }, { steps: ['least-squares', 'pca'] }, { score: 'auroc' }],
  },
  {
    name: 'pipeline-kdi',
    fit: pipeline(['kdi', 'least-squares'], { targetTransform: 'kdi' }),
    apply: predict,
    target: 'numbers',
  },
  {
    name: 'pipeline-discriminant',
    fit: pipeline(['discriminant']),
    apply: predictProba,
    target: 'labels',
    bad: [{ grid: { 'svm.cost': [1] } }, { folds: 1 }, { targetTransform: 'standardize' }],
  },
  {
    name: 'pipeline-tuned-bayes',
    fit: pipeline(['pca', 'gaussian-bayes'], { grid: { 'pca.components': [1, 2] } }),
    apply: predictProba,
    target: 'labels',
  },
];
