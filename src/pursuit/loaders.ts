import { loadProjectedBayes } from './bayes/model.ts';
import { loadHyperplane } from './hyperplane/model.ts';
import { loadIca } from './ica/model.ts';
import { loadPursuitRegression } from './regression/model.ts';

export const pursuitLoaders = {
  ica: loadIca,
  'projected-bayes': loadProjectedBayes,
  'pursuit-regression': loadPursuitRegression,
  hyperplane: loadHyperplane,
};
