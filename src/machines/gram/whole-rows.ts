// Counts and pixels fit in 16 bits, where one instruction makes eight exact products in place of two.
import { concatenate } from '../../core/arrays.ts';
import { loadWhole, multiplyWhole } from '../../numeric/simd/generated/whole-rows.ts';
import { f64s, i32s, type Workspace } from '../../numeric/simd/workspace.ts';
import { countRows, LANES, type SparseRows } from './panels.ts';

/** Sparse rows in which two neighbouring columns make one value. Each row stands for itself times its scale. */
export interface WholeRows {
  starts: Int32Array;
  /** Two numbers for each pair of columns: its byte offset in a panel, and its two values. */
  terms: Int32Array;
  scales: Float64Array;
}

const WHOLE_LANES = 2 * LANES;
/** Rows with fewer non-zero values gain nothing. */
const LEAST_NON_ZEROS = 24;

/** The rows, or with `toUnit` their directions, if every value fits in 16 bits and every product in 32. */
export function toWholeRows(rows: SparseRows, toUnit = false): WholeRows | undefined {
  const { values, indices } = rows;
  const count = countRows(rows);
  if (values.length < LEAST_NON_ZEROS * count) return undefined;
  const [starts, scales] = [new Int32Array(count + 1), new Float64Array(count)];
  const terms = new Int32Array(2 * values.length);
  for (let i = 0, end = 0; i < count; i++) {
    let squares = 0;
    for (let k = rows.starts[i], stop = rows.starts[i + 1], last = -1, pair = 0; k < stop; k++) {
      const value = values[k];
      const column = indices[k];
      if ((value << 16) >> 16 !== value) return undefined;
      const isNew = +(column >> 1 !== last);
      end += isNew;
      last = column >> 1;
      pair = (pair & (isNew - 1)) | ((value & 0xffff) << (16 * (column & 1)));
      terms[2 * end - 2] = 4 * WHOLE_LANES * last;
      terms[2 * end - 1] = pair;
      squares += value * value;
    }
    if (squares >= 2 ** 31) return undefined;
    starts[i + 1] = end;
    scales[i] = toUnit ? 1 / Math.sqrt(squares) : 1;
  }
  return { starts, terms: terms.subarray(0, 2 * starts[count]), scales };
}

export function wholeSlots(rows: WholeRows | undefined, width: number) {
  const { starts = [], terms = [], scales = new Float64Array(0) } = rows ?? {};
  return {
    wholeStarts: i32s(starts.length, starts),
    wholeTerms: i32s(terms.length, terms),
    wholeScales: f64s(scales.length + WHOLE_LANES, concatenate([scales, new Float64Array(WHOLE_LANES)])),
    wholePanel: i32s(rows ? WHOLE_LANES * Math.ceil(width / 2) : 0, 'unfilled'),
  };
}

/** Fills the strips of the rows `from` up to `to`, and room for an even number of them, against the first `count`. */
export function multiplyWholeRows(
  strips: Float64Array,
  { wholeStarts, wholeTerms, wholeScales, wholePanel }: Workspace<ReturnType<typeof wholeSlots>>,
  count: number,
  { from, to }: { from: number; to: number },
): void {
  for (let first = from; first < to; first += WHOLE_LANES) {
    loadWhole(wholePanel.fill(0), wholeStarts, wholeTerms, first, Math.min(to, first + WHOLE_LANES));
    const out = strips.subarray((first - from) * count);
    multiplyWhole(out, wholePanel, wholeStarts, wholeTerms, wholeScales, first, count);
  }
}
