import { loadKdi } from './kdi-model.ts';
import { loadKdiSummary } from './summary/saved.ts';

export const scalingLoaders = { kdi: loadKdi, 'kdi-summary': loadKdiSummary };
