import type { Data } from '../core/columns.ts';
import { KernelkitError } from '../core/errors.ts';
import { toTable } from '../core/input.ts';
import type { Table } from '../core/table.ts';
import { meanOf, momentsOf } from '../numeric/moments.ts';
import { crossColumns, splitColumns } from '../numeric/products.ts';
import { fitKdi } from './kdi.ts';
import type { KdiOptions } from './options.ts';

/** The matrix for this many columns takes 200 MB. */
const MOST_COLUMNS = 5000;
/** A variance that cancels to this share of the mean square is the rounding error of a constant. */
const CANCELLED = 1e-12;

export type CorrelationOptions = Omit<KdiOptions, 'outside'>;

/**
 * Pearson's correlations of the KDI-transformed columns, as a square table. Alpha 0 gives Spearman's and
 * `Infinity` Pearson's own. Each pair uses the rows that have both values; one with no variation gives `NaN`.
 *
 * @example kdiCorrelation({ income, age }).column('income')[1]
 */
export function kdiCorrelation(data: Data, options: CorrelationOptions = {}): Table {
  const table = toTable(data);
  const size = table.columns.length;
  if (size > MOST_COLUMNS) {
    const message = `A correlation matrix can have at most ${MOST_COLUMNS} columns, but got ${size}. Choose some.`;
    throw new KernelkitError('limit-exceeded', message);
  }
  const { columns } = fitKdi(table, options).transform(table);
  const moments = columns.map(momentsOf);
  const centres = moments.map(meanOf);
  const complete = moments.every(({ count }) => count === table.rowCount);
  const matrix = complete ? completeCorrelations(columns, centres) : pairwiseCorrelations(columns, centres);
  return table.withColumns(splitColumns(matrix, size));
}

function completeCorrelations(columns: readonly Float64Array[], centres: number[]): Float64Array {
  const size = columns.length;
  const products = crossColumns(columns, columns, { centres });
  const squares = centres.map((_, j) => products[j * size + j]);
  for (let j = 0, at = 0; j < size; j++) {
    for (let i = 0; i < size; i++, at++) products[at] = cosine(products[at], squares[i], squares[j]);
  }
  return products;
}

/** Overwrites the columns. With missing values as zeros, each pair's sums are products with a column of ones. */
function pairwiseCorrelations(columns: readonly Float64Array[], centres: number[]): Float64Array {
  const size = columns.length;
  const present = columns.map((column, j) => centreAndMark(column, centres[j]));
  const counts = crossColumns(present, present);
  const sums = crossColumns(columns, present);
  const products = crossColumns(columns, columns);
  for (const column of columns) for (let row = 0; row < column.length; row++) column[row] **= 2;
  const squares = crossColumns(columns, present);
  const variation = (at: number) => {
    const centred = squares[at] - sums[at] ** 2 / counts[at];
    return centred > CANCELLED * squares[at] ? centred : Number.NaN;
  };
  return products.map((product, at) => {
    const mirror = (at % size) * size + Math.floor(at / size);
    return cosine(product - (sums[at] * sums[mirror]) / counts[at], variation(at), variation(mirror));
  });
}

function centreAndMark(column: Float64Array, centre: number): Float64Array {
  const present = new Float64Array(column.length);
  for (let row = 0; row < column.length; row++) {
    present[row] = Number.isNaN(column[row]) ? 0 : 1;
    column[row] = present[row] ? column[row] - centre : 0;
  }
  return present;
}

function cosine(product: number, firstSquares: number, secondSquares: number): number {
  return Math.max(-1, Math.min(1, product / Math.sqrt(firstSquares * secondSquares)));
}
