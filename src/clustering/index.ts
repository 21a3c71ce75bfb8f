export type { MeanShiftCandidate } from './centres.ts';
export { type DbscanModel, type DbscanOptions, fitDbscan } from './dbscan.ts';
export {
  fitMeanShift,
  type MeanShiftModel,
  type MeanShiftOptions,
} from './mean-shift.ts';
export type { DbscanCandidate } from './regions.ts';
