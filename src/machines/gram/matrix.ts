import { KernelkitError } from '../../core/errors.ts';
import { inPieces, type Plan, type Task } from '../../core/plan.ts';
import type { Table } from '../../core/table.ts';
import { createWorkspace, withWorkspace } from '../../numeric/simd/workspace.ts';
import { Evaluator, gramSlots, ROWS_AT_ONCE, visitStrips } from './evaluator.ts';
import { countPanels, countRows, LANES, type SparseRows, toSparseRows } from './panels.ts';
import { applyPower, mapRows, type Space } from './space.ts';
import { toWholeRows, type WholeRows } from './whole-rows.ts';

/** A whole Gram matrix of this many rows takes 1.8 GB. */
export const MAX_GRAM_ROWS = 15_000;

/** Training rows as the kernel sees them or, for a precomputed kernel, the columns of its matrix. */
export type Sample = Space & { size: number } & (
    | { rows: SparseRows; whole?: WholeRows }
    | { rows?: undefined; given: readonly Float64Array[] }
  );

export function toSample(table: Table, { kernel, centres }: Space): Sample {
  const common = { kernel, centres, size: table.rowCount };
  return {
    ...common,
    ...(kernel.type === 'precomputed' ? { given: table.columns } : { rows: mapRows(table, common) }),
  };
}

/**
 * The same, but counts are multiplied before the plain radial map divides them. That is faster and no less
 * accurate, and changes last digits: it is for methods that compute every value from one Gram matrix.
 */
export function toCountedSample(table: Table, { kernel, centres }: Space): Sample {
  if (kernel.power !== 1) return toSample(table, { kernel, centres });
  const counts = toSparseRows(table.columns, centres);
  const whole = toWholeRows(counts, true);
  return { kernel, centres, size: table.rowCount, whole, rows: applyPower(counts, kernel) };
}

/** Refuses more rows than a Gram matrix may have. */
export function requireGramFits(rowCount: number, remedy: string, most = MAX_GRAM_ROWS): void {
  if (rowCount <= most) return;
  throw new KernelkitError(
    'limit-exceeded',
    `The kernel matrix of ${rowCount} rows needs ${((8 * rowCount ** 2) / 1e9).toFixed(1)} GB, and the limit here is ${most} rows. ${remedy}`,
  );
}

/**
 * Gives a Gram matrix to a visitor, in no set order, a few panels at a time: the strips of the rows from `first`
 * on, against every row up to their last.
 */
export type GramStrips = (visit: (strips: Float64Array, first: number) => void) => void;

/** Other threads pay only if a value takes longer to compute than to copy, and the whole is long. */
const SHARED_NON_ZEROS = 100;
const SHARED_WORK = 4e9;

/** Does as much of a Gram matrix as is worth sharing between threads. The result does the rest. */
export function* planGramStrips(sample: Sample): Plan<GramStrips> {
  const { size } = sample;
  const count = Math.ceil(size / ROWS_AT_ONCE);
  // Long and short strips alternate, so that any run of them costs about the same.
  const firsts = Array.from(
    { length: count },
    (_, k) => ROWS_AT_ONCE * (k % 2 ? k >> 1 : count - 1 - (k >> 1)),
  );
  if (!sample.rows) {
    return (visit) => {
      for (const first of firsts) visit(givenStrips(sample.given, first), first);
    };
  }
  const { rows, kernel, centres, whole = toWholeRows(rows) } = sample;
  const nonZeros = nonZerosPerRow(sample);
  if (nonZeros > SHARED_NON_ZEROS && (nonZeros * size * size) / 2 > SHARED_WORK) {
    const shared = yield* inPieces(gramTask, { ...sample, whole }, firsts);
    return (visit) => {
      for (const [k, first] of firsts.entries()) visit(shared[k], first);
    };
  }
  return (visit) =>
    withWorkspace(gramSlots(rows, centres.length, whole), (arrays) => {
      const evaluator = new Evaluator(kernel, arrays);
      for (const first of firsts) visit(evaluator.evaluate(evaluator.load(rows, first)), first);
    });
}

function givenStrips(columns: readonly Float64Array[], first: number): Float64Array {
  const end = Math.min(columns.length, first + ROWS_AT_ONCE);
  const strips = new Float64Array(countPanels(end - first) * LANES * end);
  for (let i = 0; first + i < end; i++) {
    const [column, start] = [columns[first + i], (i - (i % LANES)) * end + (i % LANES)];
    for (let j = 0; j < end; j++) strips[start + j * LANES] = column[j];
  }
  return strips;
}

/** Fills a square matrix. */
export function writeGram(matrix: Float64Array, size: number, source: GramStrips): Float64Array {
  source((strips, first) => {
    const count = Math.min(ROWS_AT_ONCE, size - first);
    visitStrips(strips, first, count, (strip, start, lanes) => placeRows(matrix, size, strip, start, lanes));
    placeColumns(matrix, size, strips, first, count);
  });
  return matrix;
}

/** A piece is the strips of a few panels, against every row up to their last. */
export const gramTask: Task<Space & { rows: SparseRows; whole?: WholeRows }, number, Float64Array> = {
  name: 'kernel matrix',
  prepare({ rows, kernel, centres, whole }) {
    const evaluator = new Evaluator(kernel, createWorkspace(gramSlots(rows, centres.length, whole)));
    return (first) => evaluator.evaluate(evaluator.load(rows, first)).slice();
  },
};

/** Rows of a strip that are transposed at a time, while they are in the first-level cache. */
const TILE = 128;

function placeRows(matrix: Float64Array, stride: number, strip: Float64Array, first: number, lanes: number) {
  for (let from = 0; from < first + lanes; from += TILE) {
    const to = Math.min(first + lanes, from + TILE);
    for (let lane = 0; lane < lanes; lane++) {
      const row = (first + lane) * stride;
      for (let i = from; i < to; i++) matrix[row + i] = strip[i * LANES + lane];
    }
  }
}

/** Every strip gives its part of a row in turn, since each row is on a page of its own. */
function placeColumns(
  matrix: Float64Array,
  stride: number,
  strips: Float64Array,
  first: number,
  count: number,
) {
  const end = first + count;
  for (let i = 0; i < end; i++) {
    for (let start = first, from = i * LANES; start < end; start += LANES, from += end * LANES) {
      const lanes = Math.min(LANES, end - start);
      for (let lane = 0; lane < lanes; lane++) matrix[i * stride + start + lane] = strips[from + lane];
    }
  }
}

/** The average number of non-zero values in a row, which a kernel value's cost grows with. */
export function nonZerosPerRow({ rows }: Sample): number {
  return rows ? rows.values.length / countRows(rows) : Infinity;
}

/** The mean size of the diagonal's values, or 1 if they are all 0. */
export function unitOf(diagonal: Float64Array): number {
  return diagonal.reduce((sum, value) => sum + Math.abs(value), 0) / diagonal.length || 1;
}
