// Counts and pixels fit in 16 bits, where one instruction makes eight exact products in place of two.
import { multiplyWhole } from '../../numeric/simd/generated/whole-rows.ts';
import { f64s, i32s, type Workspace } from '../../numeric/simd/workspace.ts';
import { countRows, LANES, type SparseRows } from './panels.ts';

/** Sparse rows in which two neighbouring columns make one value. Each row stands for itself times its scale. */
export interface WholeRows {
  starts: Int32Array;
  indices: Int32Array;
  pairs: Int32Array;
  scales: Float64Array;
}

const WHOLE_LANES = 2 * LANES;
/** Rows with fewer non-zero values gain nothing. */
const LEAST_DEPTH = 24;

/** The rows, or with `toUnit` their directions, if every value fits in 16 bits and every product in 32. */
export function toWholeRows(rows: SparseRows, toUnit = false): WholeRows | undefined {
  const { values } = rows;
  const count = countRows(rows);
  if (values.length < LEAST_DEPTH * count) return undefined;
  const [starts, scales] = [new Int32Array(count + 1), new Float64Array(count)];
  const [indices, pairs] = [new Int32Array(values.length), new Int32Array(values.length)];
  for (let i = 0, end = 0; i < count; i++) {
    let squares = 0;
    for (let k = rows.starts[i], last = -1; k < rows.starts[i + 1]; k++) {
      const [value, column] = [values[k], rows.indices[k]];
      if ((value << 16) >> 16 !== value) return undefined;
      end += +(column >> 1 !== last);
      last = column >> 1;
      indices[end - 1] = last;
      pairs[end - 1] |= (value & 0xffff) << (16 * (column & 1));
      squares += value * value;
    }
    if (squares >= 2 ** 31) return undefined;
    starts[i + 1] = end;
    scales[i] = toUnit ? 1 / Math.sqrt(squares) : 1;
  }
  return {
    starts,
    indices: indices.subarray(0, starts[count]),
    pairs: pairs.subarray(0, starts[count]),
    scales,
  };
}

export function wholeSlots(rows: WholeRows | undefined, width: number) {
  const { starts = [], indices = [], pairs = [], scales = [] } = rows ?? {};
  return {
    wholeStarts: i32s(starts.length, starts),
    wholeIndices: i32s(indices.length, indices),
    wholePairs: i32s(pairs.length, pairs),
    wholeScales: f64s(scales.length + WHOLE_LANES, [...scales, ...new Float64Array(WHOLE_LANES)]),
    wholePanel: i32s(rows ? WHOLE_LANES * Math.ceil(width / 2) : 0, 'unfilled'),
  };
}

/** Fills the strips of the rows `from` up to `to`, and room for an even number of them, against the first `count`. */
export function multiplyWholeRows(
  strips: Float64Array,
  {
    wholeStarts,
    wholeIndices,
    wholePairs,
    wholeScales,
    wholePanel,
  }: Workspace<ReturnType<typeof wholeSlots>>,
  count: number,
  { from, to }: { from: number; to: number },
): void {
  for (let first = from; first < to; first += WHOLE_LANES) {
    wholePanel.fill(0);
    for (let row = first; row < Math.min(to, first + WHOLE_LANES); row++) {
      for (let k = wholeStarts[row]; k < wholeStarts[row + 1]; k++) {
        wholePanel[wholeIndices[k] * WHOLE_LANES + row - first] = wholePairs[k];
      }
    }
    const out = strips.subarray((first - from) * count);
    multiplyWhole(out, wholePanel, wholeStarts, wholeIndices, wholePairs, wholeScales, first, count);
  }
}
