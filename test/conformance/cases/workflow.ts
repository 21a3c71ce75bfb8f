import { fitPipeline, toTable } from '../../../src/index.ts';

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
  {
    name: 'pipeline-intervals',
    fit: pipeline([{ step: 'impute', indicators: true }, 'least-squares'], { calibrate: true }),
    apply: (model, data) => toTable(model.predictInterval(data, { level: 0.8 })),
    target: 'numbers',
    fills: true,
    bad: [{ threshold: 0.5 }, { calibrate: 1 }],
  },
];
