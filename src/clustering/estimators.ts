import * as v from 'valibot';
import { defineEstimator } from '../core/estimator.ts';
import {
  defineLoader,
  savedColumns,
  savedFinite,
  savedIntegers,
  savedNumbers,
  savedText,
} from '../core/model.ts';
import { nonNegative, positive, whole } from '../core/options.ts';
import { DbscanModel, type DbscanOptions, dbscanOptions, planDbscan } from './dbscan.ts';
import { climbTask } from './mean-shift/modes.ts';
import {
  MeanShiftModel,
  type MeanShiftOptions,
  meanShiftOptions,
  planMeanShift,
  windowSchema,
} from './mean-shift.ts';
import { ClusterTreeModel, type ClusterTreeOptions, clusterTreeOptions, planClusterTree } from './tree.ts';

const shared = { columns: savedColumns, sizes: savedNumbers, warnings: savedText };
const outcome = { clusters: whole(0), agreement: nonNegative };

/** Whether there is a column of `length` values for each name. */
function fits(columns: Float64Array[], names: readonly string[], length: number): boolean {
  return (
    names.length > 0 && columns.length === names.length && columns.every((column) => column.length === length)
  );
}

const areClusters = (labels: Int32Array, sizes: Float64Array) =>
  labels.every((label) => label >= 0 && label < sizes.length);

export const clusterTree = defineEstimator({
  name: 'cluster-tree',
  role: 'clusterer',
  options: clusterTreeOptions,
  help: { clusters: 'exactly so many clusters (default: as many as valleys in the density part)' },
  fit: (data, _, options: ClusterTreeOptions) => planClusterTree(data, options),
  load: defineLoader(
    v.pipe(
      v.object({
        ...shared,
        prototypes: v.array(savedNumbers),
        prototypeLabels: savedIntegers,
        unit: positive,
        supported: whole(1),
        levels: v.array(v.object({ clusters: whole(2), strength: savedFinite })),
      }),
      v.check(
        ({ columns, prototypes, prototypeLabels: labels, sizes }) =>
          labels.length > 0 && fits(prototypes, columns.names, labels.length) && areClusters(labels, sizes),
        'The prototypes do not match the columns and clusters',
      ),
    ),
    (state) => new ClusterTreeModel(state),
  ),
  pooled: { fitClusterTree: planClusterTree },
  iterative: true,
});

export const meanShift = defineEstimator({
  name: 'mean-shift',
  role: 'clusterer',
  options: meanShiftOptions,
  help: {
    bandwidth: 'the radius of the window',
    kernel: 'the shape of the window',
    maxClusters: 'the most modes that are kept (default: chosen with the bandwidth, or all)',
    seeds: 'the rows that it starts from (default: all of up to 1,000)',
  },
  fit: (data, _, options: MeanShiftOptions) => planMeanShift(data, options),
  load: defineLoader(
    v.pipe(
      v.object({
        ...shared,
        bandwidth: positive,
        kernel: windowSchema,
        centers: v.array(savedNumbers),
        converged: v.boolean(),
        candidates: v.array(v.object({ bandwidth: positive, ...outcome })),
      }),
      v.check(
        ({ columns, centers, sizes }) => sizes.length > 0 && fits(centers, columns.names, sizes.length),
        'The centres do not match the columns and sizes',
      ),
    ),
    (state) => new MeanShiftModel(state),
  ),
  pooled: { fitMeanShift: planMeanShift },
  tasks: [climbTask],
  iterative: true,
});

export const dbscan = defineEstimator({
  name: 'dbscan',
  role: 'clusterer',
  options: dbscanOptions,
  help: {
    radius: 'the radius of a neighbourhood',
    minPoints: 'rows within the radius of a core row (default: chosen with the radius, or 5)',
  },
  fit: (data, _, options: DbscanOptions) => planDbscan(data, options),
  load: defineLoader(
    v.pipe(
      v.object({
        ...shared,
        radius: positive,
        minPoints: positive,
        cores: v.array(savedNumbers),
        coreLabels: savedIntegers,
        candidates: v.array(v.object({ radius: positive, minPoints: positive, ...outcome })),
      }),
      v.check(
        ({ columns, cores, coreLabels, sizes }) =>
          fits(cores, columns.names, coreLabels.length) && areClusters(coreLabels, sizes),
        'The core rows do not match the columns and clusters',
      ),
    ),
    (state) => new DbscanModel(state),
  ),
  pooled: { fitDbscan: planDbscan },
  iterative: true,
});
