import * as v from 'valibot';
import type { Data } from '../../core/columns.ts';
import { showAll } from '../../core/errors.ts';
import { toTable } from '../../core/input.ts';
import { savedNumbers } from '../../core/model.ts';
import { parseOptions } from '../../core/options.ts';
import type { Table } from '../../core/table.ts';
import { deviationOf, meanOf } from '../../numeric/moments.ts';
import { median } from '../../numeric/quantile.ts';
import { finiteMoments } from '../../scaling/digest.ts';
import { commonLength, defineStage } from './stage.ts';

export interface ImputeOptions {
  /** What fills a column's missing values: its `'median'` (default) or `'mean'` over the training rows. */
  fill?: 'median' | 'mean';
}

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
  const { fill } = parseOptions({ fill: v.optional(v.picklist(['median', 'mean']), 'median') }, options);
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
    transform: (table: Table) => mapColumns(table, (j) => [means[j], deviations[j] && 1 / deviations[j], 0]),
    inverseTransform: (data: Data) => mapColumns(toTable(data), (j) => [0, deviations[j], means[j]]),
  }),
);

export function fitStandardizer(table: Table, options: object) {
  parseOptions({}, options);
  const moments = columnMoments(table);
  return standardizer.create({
    means: Float64Array.from(moments, (each) => (each.count ? meanOf(each) : 0)),
    deviations: Float64Array.from(moments, deviationOf),
  });
}

/** (x − before) × factor + after, with the three numbers that `line` gives for each column. */
function mapColumns(table: Table, line: (column: number) => [number, number, number]): Table {
  return table.withColumns(table.columns.map((column, j) => rescaled(column, ...line(j))));
}

function rescaled(column: Float64Array, before: number, factor: number, after: number): Float64Array {
  const mapped = new Float64Array(column.length);
  for (let row = 0; row < mapped.length; row++) mapped[row] = (column[row] - before) * factor + after;
  return mapped;
}

function columnMoments({ columns, names }: Table) {
  return columns.map((column, j) => finiteMoments(column, names[j]));
}
