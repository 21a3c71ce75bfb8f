export { type DbscanModel, type DbscanOptions, fitDbscan } from './dbscan.ts';
export {
  fitMeanShift,
  type MeanShiftCandidate,
  type MeanShiftModel,
  type MeanShiftOptions,
} from './mean-shift.ts';
export type { DbscanCandidate } from './regions.ts';
