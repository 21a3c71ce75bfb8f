export { type CorrelationOptions, kdiCorrelation } from './correlation.ts';
export { type DiscretizerOptions, fitDiscretizer } from './discretizer.ts';
export type { DiscretizerModel } from './discretizer-model.ts';
export { fitKdi, fitKdiEach } from './kdi.ts';
export type { KdiModel } from './kdi-model.ts';
export type { KdiOptions } from './options.ts';
export { createKdiSummary, type KdiSummary } from './summary/summary.ts';
