// The two layouts that every product here is made from: sparse rows (CSR) on one side, and on the other a panel, which
// is 12 dense rows stored column by column. Their product is a strip: 12 values for each sparse row.
import * as v from 'valibot';
import { savedIntegers, savedNumbers } from '../../core/model.ts';
import { copyRows } from '../../numeric/products.ts';
import { packRows } from '../../numeric/simd/generated/sparse-rows.ts';
import { copyOf, f64s, i32s, withWorkspace } from '../../numeric/simd/workspace.ts';

/** The rows in a panel. */
export const LANES = 12;

/** Row i has the `values` from `starts[i]` up to `starts[i + 1]`, in the columns `indices`, and else zeros. */
export interface SparseRows {
  starts: Int32Array;
  indices: Int32Array;
  values: Float64Array;
}

export const countRows = ({ starts }: SparseRows) => starts.length - 1;

export const panelSize = (width: number) => (width + 1) * LANES;

export const countPanels = (rowCount: number) => Math.ceil(rowCount / LANES);

/** Slots for a copy of some sparse rows in a workspace. */
export function sparseSlots({ starts, indices, values }: SparseRows) {
  return {
    starts: i32s(starts.length, starts),
    indices: i32s(indices.length, indices),
    values: copyOf(values),
  };
}

/** Loads `count` rows, from `first` on, into panels. */
export function loadPanels(
  panels: Float64Array,
  width: number,
  { starts, indices, values }: SparseRows,
  first: number,
  count: number,
): void {
  const size = panelSize(width);
  panels.fill(0, 0, countPanels(count) * size);
  for (let i = 0; i < count; i++) {
    const lane = Math.floor(i / LANES) * size + (i % LANES);
    let length = 0;
    for (let k = starts[first + i], end = starts[first + i + 1]; k < end; k++) {
      panels[lane + indices[k] * LANES] = values[k];
      length += values[k] * values[k];
    }
    panels[lane + width * LANES] = length;
  }
}

/** Rows with more than this share of non-zero values keep their zeros too, and take the dense product. */
const DENSE_SHARE = 0.8;
/** Values that are transposed from columns into rows at a time, while they are in the cache. */
const TRANSPOSED_VALUES = 2 ** 15;

/** The rows of some columns, less `centres`. */
export function toSparseRows(columns: readonly Float64Array[], centres: Float64Array): SparseRows {
  const [rowCount, width] = [columns[0].length, columns.length];
  const nonZero = columns.reduce((sum, column, j) => sum + countNonZero(column, centres[j]), 0);
  const dense = nonZero > DENSE_SHARE * rowCount * width;
  const size = dense ? rowCount * width : nonZero;
  const rows = {
    starts: new Int32Array(rowCount + 1),
    indices: new Int32Array(size),
    values: new Float64Array(size),
  };
  // An odd number of cache lines, so that the columns of a block do not evict each other.
  const stride = Math.min(rowCount, 8 * (Math.max(TRANSPOSED_VALUES / width / 8, 8) | 1));
  const layout = {
    block: f64s(stride * width, 'unfilled'),
    origin: copyOf(centres),
    ends: i32s(stride, 'unfilled'),
    indices: i32s(stride * width, 'unfilled'),
    values: f64s(stride * width, 'unfilled'),
  };
  withWorkspace(layout, ({ block, origin, ends, indices, values }) => {
    for (let first = 0; first < rowCount; first += stride) {
      const [count, start] = [copyRows(block, stride, columns, first), rows.starts[first]];
      packRows(ends, indices, values, block, stride, origin, width, count, +dense);
      for (let i = 0; i < count; i++) rows.starts[first + i + 1] = start + ends[i];
      rows.indices.set(indices.subarray(0, ends[count - 1]), start);
      rows.values.set(values.subarray(0, ends[count - 1]), start);
    }
  });
  return rows;
}

function countNonZero(column: Float64Array, centre: number): number {
  let count = 0;
  for (let row = 0; row < column.length; row++) count += +(column[row] !== centre);
  return count;
}

/** One sparse row. Without `indices`, the values are those of the first columns. */
export interface SparseRow {
  indices?: ArrayLike<number>;
  values: ArrayLike<number>;
}

export function joinRows(rows: readonly SparseRow[]): SparseRows {
  const starts = new Int32Array(rows.length + 1);
  for (const [i, row] of rows.entries()) starts[i + 1] = starts[i] + row.values.length;
  const indices = new Int32Array(starts[rows.length]);
  const values = new Float64Array(starts[rows.length]);
  for (const [i, row] of rows.entries()) {
    values.set(row.values, starts[i]);
    if (row.indices) indices.set(row.indices, starts[i]);
    else for (let k = 0; k < row.values.length; k++) indices[starts[i] + k] = k;
  }
  return { starts, indices, values };
}

export function takeSparseRows(all: SparseRows, rows: ArrayLike<number>): SparseRows {
  const starts = new Int32Array(rows.length + 1);
  for (let i = 0; i < rows.length; i++)
    starts[i + 1] = starts[i] + all.starts[rows[i] + 1] - all.starts[rows[i]];
  const [indices, values] = [new Int32Array(starts[rows.length]), new Float64Array(starts[rows.length])];
  for (let i = 0; i < rows.length; i++) {
    for (let k = starts[i], from = all.starts[rows[i]]; k < starts[i + 1]; k++, from++) {
      indices[k] = all.indices[from];
      values[k] = all.values[from];
    }
  }
  return { starts, indices, values };
}

export const savedRows = v.pipe(
  v.object({ starts: savedIntegers, indices: savedIntegers, values: savedNumbers }),
  v.check(
    ({ starts, indices, values }) =>
      starts.every((start, i) => (i ? start >= starts[i - 1] : start === 0)) &&
      starts.at(-1) === indices.length &&
      indices.length === values.length,
    'The parts of some sparse rows disagree',
  ),
);

/** Whether every value lies in one of the first `width` columns. */
export function fitsWidth({ indices }: SparseRows, width: number): boolean {
  return indices.every((index) => index >= 0 && index < width);
}
