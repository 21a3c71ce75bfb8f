// A matrix is one Float64Array, stored column by column: row i of column j is at j × rows + i.
import { addCross } from './simd/generated/dense.ts';
import { addProduct, standardise } from './simd/generated/product.ts';
import { copyOf, f64s, withWorkspace } from './simd/workspace.ts';

/** Multiplications in one call of a routine. Calls are short, so that V8 can optimise between them. */
const CALL_WORK = 2 ** 22;

/** result (rows × columns) = a (rows × inner) times b (inner × columns), all from one workspace. */
export function multiplyInto(
  result: Float64Array,
  a: Float64Array,
  b: Float64Array,
  rows: number,
  inner: number,
  columns: number,
): void {
  result.fill(0, 0, rows * columns);
  const step = blockRows(CALL_WORK / (inner * columns));
  for (let row = 0; row < rows; row += step) {
    const count = Math.min(step, rows - row);
    addProduct(result.subarray(row), rows, a.subarray(row), rows, b, inner, count, inner, columns);
  }
}

/** result (aColumns × bColumns) = aᵀb, where both have `rows` rows, all from one workspace. */
export function crossInto(
  result: Float64Array,
  a: Float64Array,
  b: Float64Array,
  rows: number,
  aColumns: number,
  bColumns: number,
): void {
  result.fill(0, 0, aColumns * bColumns);
  // Whole blocks of the routine's own depth, whose part of b stays in the cache for every column of a.
  const step = 512 * Math.ceil(CALL_WORK / (512 * aColumns * bColumns));
  for (let row = 0; row < rows; row += step) {
    const count = Math.min(step, rows - row);
    addCross(result, aColumns, a.subarray(row), rows, b.subarray(row), rows, count, aColumns, bColumns, 1);
  }
}

/** Applied to each column on the way into a product: (x − centre) × scale. */
export interface Standardisation {
  centres: ArrayLike<number>;
  /** Multipliers. 1 by default. */
  scales?: ArrayLike<number>;
}

/**
 * Plain columns times `weights` (columns × count), as `count` new columns. A row gets the same bits
 * alone as in any batch.
 */
export function multiplyColumns(
  columns: readonly Float64Array[],
  weights: Float64Array,
  standardisation?: Standardisation,
): Float64Array[] {
  const inner = columns.length;
  const count = weights.length / inner;
  const rowCount = columns[0].length;
  const results = Array.from({ length: count }, () => new Float64Array(rowCount));
  const stride = strideFor(rowCount, inner);
  const layout = {
    block: f64s(stride * inner, 'unfilled'),
    right: copyOf(weights),
    product: f64s(stride * count, 'unfilled'),
  };
  withWorkspace(layout, ({ block, right, product }) => {
    for (let row = 0; row < rowCount; row += stride) {
      const rows = copyRows(block, stride, columns, row, standardisation);
      addProduct(product.fill(0), stride, block, stride, right, inner, rows, inner, count);
      for (let j = 0; j < count; j++) results[j].set(product.subarray(j * stride, j * stride + rows), row);
    }
  });
  return results;
}

/**
 * The dot products of plain columns: leftᵀ right, a matrix with a row for each column of `left`.
 * Giving the same array twice halves the work. `standardisation` applies to `left`, and to `right` if it
 * is the same array.
 */
export function crossColumns(
  left: readonly Float64Array[],
  right: readonly Float64Array[],
  standardisation?: Standardisation,
): Float64Array {
  const size = left.length;
  const symmetric = left === right;
  const stride = strideFor(left[0].length, size);
  const layout = {
    a: f64s(stride * size, 'unfilled'),
    b: f64s(symmetric ? 0 : stride * right.length, 'unfilled'),
    sums: f64s(size * right.length),
  };
  return withWorkspace(layout, ({ a, b, sums }) => {
    for (let row = 0; row < left[0].length; row += stride) {
      const rows = copyRows(a, stride, left, row, standardisation);
      if (!symmetric) copyRows(b, stride, right, row);
      for (let first = 0; first < right.length; first += 32) {
        const count = Math.min(32, right.length - first);
        const others = (symmetric ? a : b).subarray(first * stride);
        const height = symmetric ? first + count : size;
        addCross(sums.subarray(first * size), size, a, stride, others, stride, rows, height, count, 1);
      }
    }
    for (let j = 0; symmetric && j < size; j++) {
      for (let i = 0; i < j; i++) sums[i * size + j] = sums[j * size + i];
    }
    return sums.slice();
  });
}

/** Copies up to `stride` rows of each column, from row `first` on, into a block. Returns how many. */
export function copyRows(
  block: Float64Array,
  stride: number,
  columns: readonly Float64Array[],
  first: number,
  standardisation?: Standardisation,
): number {
  const rows = Math.min(stride, columns[0].length - first);
  for (let j = 0; j < columns.length; j++) {
    const column = columns[j];
    const centre = standardisation?.centres[j] ?? 0;
    const scale = standardisation?.scales?.[j] ?? 1;
    if (rows < 64) {
      for (let i = 0; i < rows; i++) block[j * stride + i] = (column[first + i] - centre) * scale;
    } else {
      block.set(column.subarray(first, first + rows), j * stride);
      if (standardisation) standardise(block.subarray(j * stride), rows, centre, scale);
    }
  }
  return rows;
}

/** Views of the columns of a matrix. */
export function splitColumns(matrix: Float64Array, rows: number): Float64Array[] {
  return Array.from({ length: matrix.length / rows }, (_, j) => matrix.subarray(j * rows, (j + 1) * rows));
}

/** A view of one column of a matrix. */
export function columnOf(matrix: Float64Array, rows: number, index: number): Float64Array {
  return matrix.subarray(index * rows, (index + 1) * rows);
}

function strideFor(rowCount: number, width: number): number {
  return Math.min(rowCount, blockRows(2 ** 15 / width));
}

/** An odd number of cache lines, so that the columns of a block do not evict each other. */
function blockRows(wanted: number): number {
  return 8 * (Math.min(Math.max(wanted / 8, 32), 256) | 1);
}
