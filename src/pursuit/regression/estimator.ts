import { defineEstimator } from '../../core/estimator.ts';
import { pursuitGraph } from '../graph.ts';
import {
  type PursuitRegressionOptions,
  planPursuitRegression,
  pursuitRegressionOptions,
} from '../regression.ts';
import { loadPursuitRegression } from './model.ts';
import { regressionFoldTask } from './terms.ts';

export const pursuit = defineEstimator({
  name: 'pursuit',
  kind: 'pursuit-regression',
  role: 'regressor',
  options: pursuitRegressionOptions,
  help: {
    terms: 'the number of terms',
    loss: 'what is minimised (default: squared)',
    quantile: 'fit this quantile, between 0 and 1',
    degree: '1 for local-linear curves, 0 for Nadaraya-Watson',
    maxIterations: 'the most steps in each round of the search',
  },
  fit: (data, y: Float64Array, options: PursuitRegressionOptions) => planPursuitRegression(data, y, options),
  load: loadPursuitRegression,
  apply: {
    plain: (model) => ({
      placement: 'append',
      run: (rows) => ({ predicted: model.predict(rows), outside: model.outside(rows) }),
    }),
  },
  graph: pursuitGraph,
  pooled: { fitPursuitRegression: planPursuitRegression },
  tasks: [regressionFoldTask],
  iterative: true,
});
