import * as v from 'valibot';
import type { Data } from '../../core/columns.ts';
import { showAll } from '../../core/errors.ts';
import { toTable } from '../../core/input.ts';
import { savedNumbers } from '../../core/model.ts';
import { parseOptions } from '../../core/options.ts';
import type { Table } from '../../core/table.ts';
import { deviationOf, meanOf } from '../../numeric/moments.ts';
import { median } from '../../numeric/quantile.ts';
import { affine, standardizationOf, standardize } from '../../numeric/standardize.ts';
import { finiteMoments } from '../../scaling/digest.ts';
import { commonLength, defineStage } from './stage.ts';

export interface ImputeOptions {
  /** What fills a column's missing values: its `'median'` (default) or `'mean'` over the training rows. */
  fill?: 'median' | 'mean';
}

export const imputeOptions = { fill: v.optional(v.picklist(['median', 'mean']), 'median') };

export const imputer = defineStage(
  'impute',
  { fills: savedNumbers },
  ({ fills }) => fills.length,
  ({ fills }) => ({
    transform: (table: Table) =>
      table.withColumns(
        table.columns.map((column, j) => {
          const filled = column.slice();
          for (let row = 0; row < filled.length; row++) if (Number.isNaN(filled[row])) filled[row] = fills[j];
          return filled;
        }),
      ),
  }),
);

export function fitImputer(table: Table, options: ImputeOptions) {
  const { fill } = parseOptions(imputeOptions, options);
  const moments = columnMoments(table);
  const fills = Float64Array.from(table.columns, (column, j) => {
    if (moments[j].count === 0) return 0;
    return fill === 'mean' ? meanOf(moments[j]) : median(column);
  });
  const empty = table.names.filter((_, j) => moments[j].count === 0);
  return imputer.create({ fills }, empty.length ? [`Filled empty columns with 0: ${showAll(empty)}.`] : []);
}

export const standardizer = defineStage(
  'standardize',
  { means: savedNumbers, deviations: savedNumbers },
  ({ means, deviations }) => commonLength(means, deviations),
  ({ means, deviations }) => ({
    // A column that was constant gives 0, whatever it holds later: it has no unit to measure in.
    transform: (table: Table) =>
      table.withColumns(
        standardize(table.columns, { centres: means, scales: deviations.map((sd) => sd && 1 / sd) }),
      ),
    inverseTransform(data: Data) {
      const table = toTable(data);
      return table.withColumns(table.columns.map((column, j) => affine(column, 0, deviations[j], means[j])));
    },
  }),
);

export function fitStandardizer(table: Table, options: object) {
  parseOptions({}, options);
  const moments = columnMoments(table);
  return standardizer.create({
    means: standardizationOf(moments).centres,
    deviations: Float64Array.from(moments, deviationOf),
  });
}

function columnMoments({ columns, names }: Table) {
  return columns.map((column, j) => finiteMoments(column, names[j]));
}
