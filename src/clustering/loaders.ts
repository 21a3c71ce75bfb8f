import * as v from 'valibot';
import { defineLoader, savedColumns, savedIntegers, savedNumbers, savedText } from '../core/model.ts';
import { nonNegative, positive, whole } from '../core/options.ts';
import { DbscanModel } from './dbscan.ts';
import { MeanShiftModel, windowSchema } from './mean-shift.ts';

const shared = { columns: savedColumns, sizes: savedNumbers, warnings: savedText };
const outcome = { clusters: whole(0), agreement: nonNegative };

/** Whether there is a column of `length` values for each name. */
function fits(columns: Float64Array[], names: readonly string[], length: number): boolean {
  return (
    names.length > 0 && columns.length === names.length && columns.every((column) => column.length === length)
  );
}

export const clusteringLoaders = {
  'mean-shift': defineLoader(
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
  dbscan: defineLoader(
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
          fits(cores, columns.names, coreLabels.length) &&
          coreLabels.every((label) => label >= 0 && label < sizes.length),
        'The core rows do not match the columns and clusters',
      ),
    ),
    (state) => new DbscanModel(state),
  ),
};
