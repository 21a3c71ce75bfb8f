// The two layouts that every product here is made from: sparse rows on one side, a dense panel on the other.
import * as v from 'valibot';
import { savedIntegers, savedNumbers } from '../../core/model.ts';
import { copyOf, i32s } from '../../numeric/simd/workspace.ts';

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

/** Loads `count` rows into panels: those from `first` on, or else those that `chosen` lists from there. */
export function loadPanels(
  panels: Float64Array,
  width: number,
  { starts, indices, values }: SparseRows,
  first: number,
  count: number,
  chosen?: Int32Array,
): void {
  const size = panelSize(width);
  panels.fill(0, 0, countPanels(count) * size);
  for (let i = 0; i < count; i++) {
    const lane = Math.floor(i / LANES) * size + (i % LANES);
    let length = 0;
    const row = chosen ? chosen[first + i] : first + i;
    for (let k = starts[row], end = starts[row + 1]; k < end; k++) {
      panels[lane + indices[k] * LANES] = values[k];
      length += values[k] * values[k];
    }
    panels[lane + width * LANES] = length;
  }
}

/** Rows with more than this share of non-zero values keep their zeros too, and take the dense product. */
const DENSE_SHARE = 0.8;
/** Rows that are filled together, so that the places being written stay in the cache. */
const FILLED_TOGETHER = 256;

/** The rows of some columns, less `centres`. */
export function toSparseRows(columns: readonly Float64Array[], centres: Float64Array): SparseRows {
  const [rowCount, width] = [columns[0].length, columns.length];
  const starts = new Int32Array(rowCount + 1);
  for (let j = 0; j < width; j++) countOthers(starts, columns[j], centres[j]);
  const dense = starts.reduce((a, b) => a + b) > DENSE_SHARE * rowCount * width;
  for (let row = 0; row < rowCount; row++) starts[row + 1] = starts[row] + (dense ? width : starts[row + 1]);
  const rows = {
    starts,
    indices: new Int32Array(starts[rowCount]),
    values: new Float64Array(starts[rowCount]),
  };
  const ends = starts.slice();
  const found = new Int32Array(FILLED_TOGETHER + 1);
  for (let from = 0; from < rowCount; from += FILLED_TOGETHER) {
    const to = Math.min(rowCount, from + FILLED_TOGETHER);
    for (let j = 0; j < width; j++) {
      const [column, centre] = [columns[j], centres[j]];
      const count = findOthers(found, column, dense ? Number.NaN : centre, from, to);
      for (let k = 0; k < count; k++) {
        const end = ends[found[k]]++;
        rows.indices[end] = j;
        rows.values[end] = column[found[k]] - centre;
      }
    }
  }
  return rows;
}

function countOthers(starts: Int32Array, column: Float64Array, centre: number): void {
  for (let row = 0; row < column.length; row++) starts[row + 1] += +(column[row] !== centre);
}

/** Lists the rows whose value is not `centre`. No branch depends on the data. */
function findOthers(
  found: Int32Array,
  column: Float64Array,
  centre: number,
  from: number,
  to: number,
): number {
  let count = 0;
  for (let row = from; row < to; row++) {
    found[count] = row;
    count += +(column[row] !== centre);
  }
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

export function takeRows(all: SparseRows, rows: ArrayLike<number>): SparseRows {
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
