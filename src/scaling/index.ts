export { fitKdi, fitKdiEach } from './kdi.ts';
export type { KdiModel } from './kdi-model.ts';
export type { KdiOptions } from './options.ts';
export { createKdiSummary, type KdiSummary } from './summary/summary.ts';
