import * as v from 'valibot';
import type { Data } from '../../core/columns.ts';
import { showAll } from '../../core/errors.ts';
import { defineEstimator } from '../../core/estimator.ts';
import { join } from '../../core/graph/tensor.ts';
import { toTable } from '../../core/input.ts';
import { savedIntegers, savedNumbers } from '../../core/model.ts';
import { flag, parseOptions } from '../../core/options.ts';
import { sequence } from '../../core/random.ts';
import { Table } from '../../core/table.ts';
import { deviationOf, meanOf } from '../../numeric/moments.ts';
import { median } from '../../numeric/quantile.ts';
import { affine, standardizationOf, standardize } from '../../numeric/standardize.ts';
import { finiteMoments } from '../../scaling/digest.ts';
import { missingName } from './one-hot.ts';
import { commonLength, defineStage } from './stage.ts';

export interface ImputeOptions {
  /** What fills a column's missing values: its `'median'` (default) or `'mean'` over the training rows. */
  fill?: 'median' | 'mean';
  /** Whether each column that has gaps in training gains one of 0 and 1 that marks them. Default false. */
  indicators?: boolean;
}

const imputeOptions = {
  fill: v.optional(v.picklist(['median', 'mean']), 'median'),
  indicators: v.optional(flag, false),
};

const imputer = defineStage(
  'impute',
  { fills: savedNumbers, marked: v.optional(savedIntegers) },
  ({ fills, marked }) => (marked ?? []).every((j) => j >= 0 && j < fills.length) && fills.length,
  ({ fills, marked = new Int32Array(0) }) => ({
    /** Appends an indicator of the gaps in each `marked` column. */
    transform(table: Table) {
      const filled = table.columns.map((column, j) => fillGaps(column, fills[j]));
      if (marked.length === 0) return table.withColumns(filled);
      const indicators = Array.from(marked, (j) => table.columns[j].map((value) => +Number.isNaN(value)));
      return new Table(
        [...filled, ...indicators],
        [...table.names, ...Array.from(marked, (j) => missingName(table.names[j]))],
      );
    },
  }),
);

function fillGaps(column: Float64Array, fill: number): Float64Array {
  const filled = column.slice();
  for (let row = 0; row < filled.length; row++) if (Number.isNaN(filled[row])) filled[row] = fill;
  return filled;
}

function fitImputer(table: Table, options: ImputeOptions) {
  const { fill, indicators } = parseOptions(imputeOptions, options);
  const moments = columnMoments(table);
  const fills = Float64Array.from(table.columns, (column, j) => {
    if (moments[j].count === 0) return 0;
    return fill === 'mean' ? meanOf(moments[j]) : median(column);
  });
  const marked = sequence(indicators ? fills.length : 0).filter(
    (j) => moments[j].count > 0 && moments[j].count < table.rowCount,
  );
  const empty = table.names.filter((_, j) => moments[j].count === 0);
  const warnings = empty.length ? [`Filled empty columns with 0: ${showAll(empty)}.`] : [];
  return imputer.create(marked.length ? { fills, marked } : { fills }, warnings);
}

const standardizer = defineStage(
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
    means: standardizationOf(moments, table.names).centres,
    deviations: Float64Array.from(moments, deviationOf),
  });
}

function columnMoments({ columns, names }: Table) {
  return columns.map((column, j) => finiteMoments(column, names[j]));
}

export const imputeStep = defineEstimator({
  name: 'impute',
  role: 'transformer',
  options: imputeOptions,
  fit: (data, _, options: ImputeOptions) => fitImputer(data, options),
  loadStep: imputer.loader,
  graph: ({ fills, marked }, x) =>
    join([x.ifMissing(fills), ...(marked?.length ? [x.pick(marked).ifMissing(1, 0)] : [])]),
  columnwise: true,
});

export const standardizeStep = defineEstimator({
  name: 'standardize',
  role: 'transformer',
  options: {},
  fit: (data, _, options: object) => fitStandardizer(data, options),
  loadStep: standardizer.loader,
  graph: ({ means, deviations }, x) =>
    x.minus(means).times(deviations.map((deviation) => deviation && 1 / deviation)),
  inverseGraph: ({ means, deviations }, x) => x.times(deviations).plus(means),
  columnwise: true,
});
