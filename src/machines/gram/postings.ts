// When few pairs of rows share a column, it pays to skip the zeros on both sides of a product. One side is then kept
// as an inverted index: for each column, a list (its postings) of the rows that have a value there.
import { listByColumn, multiplyListed } from '../../numeric/simd/generated/postings.ts';
import { f64s, i32s, type Workspace } from '../../numeric/simd/workspace.ts';
import { countRows, LANES, type SparseRows } from './panels.ts';

/** Rows that are listed together: their sums stay in the first-level cache, and their lists in the next. */
const BLOCK_ROWS = 768;
/** A product of two listed values takes as long as this many in a panel, and so does a result. */
const RELATIVE_COST = 5;
/** Fewer rows than this do not repay the listing. */
const LEAST_ROWS = 48;

/** Whether lists would multiply these rows by `others` of their kind faster than panels would. */
export function areListsFaster(rows: SparseRows, width: number, others: number): boolean {
  const count = countRows(rows);
  if (Math.min(count, others) < LEAST_ROWS || rows.values.length * RELATIVE_COST > count * width)
    return false;
  const users = new Int32Array(width);
  for (let k = 0; k < rows.indices.length; k++) users[rows.indices[k]]++;
  const sharedColumns = users.reduce((sum, each) => sum + (each / count) ** 2, 0);
  return RELATIVE_COST * (sharedColumns + 1) < rows.values.length / count;
}

/** Slots for the lists of some rows, if there are to be any, and for `loaded` rows of the other side. */
export function postingSlots(rows: SparseRows | undefined, width: number, loaded: number) {
  const columns = rows ? width * Math.ceil(countRows(rows) / BLOCK_ROWS) : 0;
  const room = rows ? loaded * width : 0;
  return {
    // A group of four values takes five numbers, and a list has at most two that are not full.
    lists: f64s(rows ? 5 * (Math.ceil(rows.values.length / 4) + 2 * columns) : 0, 'unfilled'),
    heads: i32s(columns, 'unfilled'),
    listSums: f64s(rows ? BLOCK_ROWS + 4 : 0),
    loadedIndices: i32s(room, 'unfilled'),
    loadedValues: f64s(room, 'unfilled'),
  };
}

type Arrays = Workspace<ReturnType<typeof postingSlots>> & SparseRows;

/** Fills the lists from the rows in the same workspace. */
export function listRows(arrays: Arrays, width: number): void {
  const { lists, heads, loadedIndices: cursors, starts, indices, values } = arrays;
  for (let block = 0, used = 0; block * width < heads.length; block++) {
    const [own, first] = [heads.subarray(block * width), starts.subarray(block * BLOCK_ROWS)];
    const count = Math.min(BLOCK_ROWS, first.length - 1);
    used = listByColumn(lists, used, own, cursors, width, first, indices, values, count, BLOCK_ROWS);
  }
}

/** Fills a strip for each panel of the rows `from` up to `to` with their products with `count` listed rows. */
export function multiplyByLists(
  strips: Float64Array,
  arrays: Arrays,
  width: number,
  count: number,
  { rows, from, to }: { rows: SparseRows; from: number; to: number },
): void {
  const { lists, heads, listSums, loadedIndices, loadedValues } = arrays;
  const starts = rows.starts.slice(from, to + 1).map((start) => start - rows.starts[from]);
  loadedIndices.set(rows.indices.subarray(rows.starts[from], rows.starts[to]));
  loadedValues.set(rows.values.subarray(rows.starts[from], rows.starts[to]));
  if ((to - from) % LANES) strips.fill(0);
  for (let done = 0; done < count; done += BLOCK_ROWS) {
    const own = heads.subarray((done / BLOCK_ROWS) * width);
    const some = Math.min(BLOCK_ROWS, count - done);
    for (let i = 0; i < to - from; i++) {
      const lane = strips.subarray((Math.floor(i / LANES) * count + done) * LANES + (i % LANES));
      multiplyListed(lane, listSums, some, lists, own, loadedIndices, loadedValues, starts[i], starts[i + 1]);
    }
  }
}
