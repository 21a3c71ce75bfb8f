import { loadDiscretizer } from './discretizer-model.ts';
import { loadKdi } from './kdi-model.ts';
import { loadKdiSummary } from './summary/saved.ts';

export const scalingLoaders = { kdi: loadKdi, discretizer: loadDiscretizer, 'kdi-summary': loadKdiSummary };
