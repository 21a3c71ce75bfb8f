import * as v from 'valibot';
import { completeTable, requireRows } from '../../core/checks.ts';
import { KernelkitError } from '../../core/errors.ts';
import { defineEstimator } from '../../core/estimator.ts';
import { savedNumbers } from '../../core/model.ts';
import { parseOptions, whole } from '../../core/options.ts';
import { numberedNames, Table } from '../../core/table.ts';
import { principalComponents } from '../../numeric/principal-components.ts';
import { multiplyColumns, splitColumns } from '../../numeric/products.ts';
import { defineStage } from './stage.ts';

export interface PcaOptions {
  /** The number of principal components to keep. Default 2. */
  components?: number;
}

const pcaOptions = { components: v.optional(whole(1), 2) };

const pca = defineStage(
  'pca',
  { means: savedNumbers, directions: savedNumbers, shares: savedNumbers },
  ({ means, directions, shares }) => directions.length === means.length * shares.length && means.length,
  ({ means, directions, shares }) => ({
    transform: (table: Table) =>
      new Table(
        multiplyColumns(completeTable(table).columns, directions, { centres: means }),
        numberedNames('pc', shares.length),
      ),
  }),
);

export function fitPca(table: Table, options: PcaOptions) {
  const { components } = parseOptions(pcaOptions, options);
  requireRows(table, 2);
  const { centres, directions, shares } = principalComponents(completeTable(table).columns, components);
  if (shares.length === 0) {
    throw new KernelkitError('insufficient-data', 'Every column is constant, so there are no components.');
  }
  const warnings = shares.length < components ? [`The data have only ${shares.length} components.`] : [];
  return pca.create({ means: centres, directions, shares }, warnings);
}

export const pcaStep = defineEstimator({
  name: 'pca',
  role: 'transformer',
  options: pcaOptions,
  fit: (data, _, options: PcaOptions) => fitPca(data, options),
  loadStep: pca.loader,
  graph: ({ means, directions }, x) => x.minus(means).product(splitColumns(directions, means.length)),
});
