export type { DbscanCandidate } from './dbscan/regions.ts';
export { type DbscanModel, type DbscanOptions, fitDbscan } from './dbscan.ts';
export type { MeanShiftCandidate } from './mean-shift/centres.ts';
export {
  fitMeanShift,
  type MeanShiftModel,
  type MeanShiftOptions,
} from './mean-shift.ts';
export type { TreeLevel } from './tree/levels.ts';
export { type ClusterTreeModel, type ClusterTreeOptions, fitClusterTree } from './tree.ts';
