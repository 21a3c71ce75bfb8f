import { defineEstimator } from '../../core/estimator.ts';
import { icaGraph } from '../graph.ts';
import { type IcaOptions, icaOptions, planIca } from '../ica.ts';
import { loadIca } from './model.ts';

/** A source may be typed as `ic2`, `IC2` or `2`. */
export const sourceName = (typed: string) => typed.toLowerCase().replace(/^(?=\d)/, 'ic');

export const ica = defineEstimator({
  name: 'ica',
  role: 'transformer',
  options: icaOptions,
  help: {
    components: 'the number of sources (default: the rank of the data, or fewer for a wide table)',
    differences: 'learn from the changes between rows (default: for pictures only)',
    highPass: 'learn from the channels less what is slower than this many hertz (1 suits EEG)',
    rate: 'the rows in a second (default: by the recording or its clock)',
    maxIterations: 'the most steps in each round of the search',
  },
  fit: (data, _, options: IcaOptions) => planIca(data, options),
  load: loadIca,
  graph: icaGraph,
  apply: {
    inverse: (model) => ({
      placement: 'substitute',
      columns: { names: model.components, named: true },
      run: (rows) => model.inverseTransform(rows),
    }),
    remove: (model, sources) => ({
      placement: 'replace',
      run: (rows) => model.remove(rows, sources.map(sourceName)),
    }),
  },
  pooled: { fitIca: planIca },
  iterative: true,
});
