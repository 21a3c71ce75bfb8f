// The Gram matrices of tests: whole, as a list of columns, and packed for the routines.
import type { Plan } from '../../core/plan.ts';
import { gather, type Table } from '../../core/table.ts';
import { splitColumns } from '../../numeric/products.ts';
import { sumOf } from '../../numeric/vectors.ts';
import { planGramStrips, requireGramFits, toCountedSample, writeGram } from '../gram/matrix.ts';
import { fitSpace } from '../gram/space.ts';
import type { Kernel } from '../kernels.ts';

export type Square = readonly Float64Array[];

/** A symmetric matrix. Row i has i values below the diagonal, from `rowStart(i)` on. */
export interface Packed {
  pairs: Float64Array;
  diagonal: Float64Array;
}

export const rowStart = (row: number) => (row * (row - 1)) / 2;

/** A test holds its matrix up to three times, which at this size is 2.4 GB. */
const MAX_TEST_ROWS = 10_000;

export function requireTestFits(rowCount: number): void {
  requireGramFits(rowCount, 'Test a random subset of the rows.', MAX_TEST_ROWS);
}

/** The Gram matrix of the rows of a test, and the kernel with its defaults filled in. */
export function* planSquare(table: Table, given: Kernel): Plan<{ matrix: Square; kernel: Kernel }> {
  const size = table.rowCount;
  requireTestFits(size);
  const space = fitSpace(table, given);
  const strips = yield* planGramStrips(toCountedSample(table, space));
  return {
    matrix: splitColumns(writeGram(new Float64Array(size * size), size, strips), size),
    kernel: space.kernel,
  };
}

/** M G Mᵀ, where G is the matrix among some `rows`, and M a linear `map` of their values. Default: the identity. */
export function pack(matrix: Square, rows: Int32Array, map?: (values: Float64Array) => Float64Array): Packed {
  const across = new Float64Array(rows.length);
  const half = map && Array.from(rows, (row) => map(gather(matrix[row], rows)));
  const size = half ? half[0].length : rows.length;
  const packed = { pairs: new Float64Array(rowStart(size)), diagonal: new Float64Array(size) };
  for (let i = 0; i < size; i++) {
    if (half) for (let k = 0; k < rows.length; k++) across[k] = half[k][i];
    const column = map ? map(across) : gather(matrix[rows[i]], rows, across);
    packed.pairs.set(column.subarray(0, i), rowStart(i));
    packed.diagonal[i] = column[i];
  }
  return packed;
}

/**
 * U-centres in place: with a diagonal of 0, every row of the matrix adds up to 0. Both unbiased statistics are
 * unchanged by it, and become plain sums.
 *
 * @see Székely and Rizzo
 */
export function uCentre({ pairs, diagonal }: Packed): Packed {
  const size = diagonal.length;
  const sums = new Float64Array(size);
  for (let i = 0, k = 0; i < size; i++) {
    let own = 0;
    for (let j = 0; j < i; j++, k++) {
      own += pairs[k];
      sums[j] += pairs[k];
    }
    sums[i] = own;
  }
  const half = sumOf(sums) / (size - 1) / 2;
  const shifts = sums.map((sum) => (sum - half) / (size - 2));
  for (let i = 0, k = 0; i < size; i++) for (let j = 0; j < i; j++) pairs[k++] -= shifts[i] + shifts[j];
  return { pairs, diagonal: diagonal.fill(0) };
}
