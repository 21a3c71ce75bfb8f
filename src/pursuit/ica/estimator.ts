import { defineEstimator } from '../../core/estimator.ts';
import { type IcaOptions, icaOptions, planIca } from '../ica.ts';
import { loadIca } from './model.ts';

export const ica = defineEstimator({
  name: 'ica',
  role: 'transformer',
  options: icaOptions,
  help: {
    components: 'the number of sources (default: the rank of the data, or fewer for a wide table)',
    differences: 'learn from the changes between rows (default: for pictures only)',
    maxIterations: 'the most steps in each round of the search',
  },
  fit: (data, _, options: IcaOptions) => planIca(data, options),
  load: loadIca,
  apply: {
    inverse: (model) => ({
      placement: 'substitute',
      columns: { names: model.components, named: true },
      run: (rows) => model.inverseTransform(rows),
    }),
    remove: (model, sources) => ({ placement: 'replace', run: (rows) => model.remove(rows, sources) }),
  },
  pooled: { fitIca: planIca },
  iterative: true,
});
