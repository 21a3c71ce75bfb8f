// The two layouts that every product here is made from: sparse rows on one side, a dense panel on the other.
import * as v from 'valibot';
import { savedIntegers, savedNumbers } from '../../core/model.ts';
import { panelLengths } from '../../numeric/simd/generated/panels.ts';
import { copyOf, f64s, i32s, withWorkspace } from '../../numeric/simd/workspace.ts';

/** The rows in a panel. */
export const LANES = 16;

/** Row i has the non-zero `values` from `starts[i]` up to `starts[i + 1]`, in the columns `indices`. */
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

/** Loads the rows from `first` on, less `centres`, into a panel. Gives how many there were. */
export function loadPanel(
  panel: Float64Array,
  columns: readonly Float64Array[],
  centres: Float64Array,
  first: number,
): number {
  const count = Math.min(LANES, columns[0].length - first);
  if (count < LANES) panel.fill(0, 0, columns.length * LANES);
  for (let j = 0; j < columns.length; j++) {
    const column = columns[j];
    const centre = centres[j];
    for (let lane = 0; lane < count; lane++) panel[j * LANES + lane] = column[first + lane] - centre;
  }
  panelLengths(panel, columns.length);
  return count;
}

/** The rows of some columns, less `centres`. */
export function toSparseRows(columns: readonly Float64Array[], centres: Float64Array): SparseRows {
  const [rowCount, width] = [columns[0].length, columns.length];
  const total = columns.reduce((sum, column, j) => sum + countOthers(column, centres[j]), 0);
  const rows = {
    starts: new Int32Array(rowCount + 1),
    indices: new Int32Array(total + 1),
    values: new Float64Array(total + 1),
  };
  withWorkspace({ panel: f64s(panelSize(width), 'unfilled') }, ({ panel }) => {
    for (let first = 0; first < rowCount; first += LANES) {
      const count = loadPanel(panel, columns, centres, first);
      for (let lane = 0; lane < count; lane++) appendLane(rows, first + lane, panel, width);
    }
  });
  return { ...rows, indices: rows.indices.subarray(0, total), values: rows.values.subarray(0, total) };
}

function countOthers(column: Float64Array, centre: number): number {
  let count = 0;
  for (let row = 0; row < column.length; row++) count += +(column[row] !== centre);
  return count;
}

/** Every value is written and a zero is then overwritten, so that no branch depends on the data. */
function appendLane(
  { starts, indices, values }: SparseRows,
  row: number,
  panel: Float64Array,
  width: number,
) {
  let end = starts[row];
  for (let j = 0, k = row % LANES; j < width; j++, k += LANES) {
    indices[end] = j;
    values[end] = panel[k];
    end += +(panel[k] !== 0);
  }
  starts[row + 1] = end;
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

export function takeRows({ starts, indices, values }: SparseRows, rows: ArrayLike<number>): SparseRows {
  return joinRows(
    Array.from(rows, (row) => ({
      indices: indices.subarray(starts[row], starts[row + 1]),
      values: values.subarray(starts[row], starts[row + 1]),
    })),
  );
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
