import { KernelkitError } from '../../core/errors.ts';
import { inPieces, type Plan, type Task } from '../../core/plan.ts';
import type { Table } from '../../core/table.ts';
import { createWorkspace, withWorkspace } from '../../numeric/simd/workspace.ts';
import { Evaluator, evaluatorSlots } from './evaluator.ts';
import { countPanels, countRows, LANES, loadPanel, type SparseRows, toSparseRows } from './panels.ts';
import { mapRows, type Space } from './space.ts';

/** A whole Gram matrix of this many rows takes 1.8 GB. */
export const MAX_GRAM_ROWS = 15_000;

/** Training rows, mapped once, in both of the forms that their Gram matrix is made from. */
export interface Sample extends Space {
  columns: readonly Float64Array[];
  /** None for a precomputed kernel. */
  rows: SparseRows | undefined;
}

export function toSample(table: Table, { kernel, centres }: Space): Sample {
  const { columns } = mapRows(table, kernel);
  const rows = kernel.type === 'precomputed' ? undefined : toSparseRows(columns, centres);
  return { kernel, centres, columns, rows };
}

/** Refuses more rows than a Gram matrix may have. */
export function requireGramFits(rowCount: number, remedy: string, most = MAX_GRAM_ROWS): void {
  if (rowCount <= most) return;
  throw new KernelkitError(
    'limit-exceeded',
    `The kernel matrix of ${rowCount} rows needs ${((8 * rowCount ** 2) / 1e9).toFixed(1)} GB, and the limit here is ${most} rows. ${remedy}`,
  );
}

/** Writes a Gram matrix, with rows `stride` apart: whole, or just each row up to its diagonal. */
export type GramWriter = (matrix: Float64Array, part: 'whole' | 'triangle', stride?: number) => void;

/** Other threads pay only if a value takes longer to compute than to copy, and the whole is long. */
const SHARED_DEPTH = 100;
const SHARED_WORK = 4e9;

/** Does as much of a Gram matrix as is worth sharing between threads. The writer does the rest. */
export function* planGramWriter(sample: Sample): Plan<GramWriter> {
  const { columns, rows } = sample;
  const size = columns[0].length;
  if (!rows) {
    return (matrix, _part, stride = size) => {
      for (const [j, column] of columns.entries()) matrix.set(column, j * stride);
    };
  }
  // Long and short strips alternate, so that any run of them costs about the same.
  const count = countPanels(size);
  const firsts = Array.from({ length: count }, (_, k) => LANES * (k % 2 ? k >> 1 : count - 1 - (k >> 1)));
  const depth = depthOf(sample);
  const shared = depth > SHARED_DEPTH && (depth * size * size) / 2 > SHARED_WORK;
  const strips = shared ? yield* inPieces(gramTask, { ...sample, rows }, firsts) : undefined;
  return (matrix, part, stride = size) => {
    const place = (strip: Float64Array, first: number) => placeStrip(matrix, stride, strip, first, part);
    if (strips) return firsts.forEach((first, k) => void place(strips[k], first));
    withWorkspace(evaluatorSlots(rows, columns.length), (arrays) => {
      const evaluator = new Evaluator(sample.kernel, arrays);
      for (let first = 0; first < size; first += LANES) place(stripAt(evaluator, sample, first), first);
    });
  };
}

/** A piece is the strip of one panel. */
export const gramTask: Task<Sample & { rows: SparseRows }, number, Float64Array> = {
  name: 'kernel matrix',
  prepare(sample) {
    const arrays = createWorkspace(evaluatorSlots(sample.rows, sample.columns.length));
    const evaluator = new Evaluator(sample.kernel, arrays);
    return (first) => stripAt(evaluator, sample, first).slice();
  },
};

/** The kernel values of the panel that starts at row `first` with every row up to its last. */
function stripAt(evaluator: Evaluator, { columns, centres }: Sample, first: number): Float64Array {
  const { panels, strip } = evaluator.arrays;
  return evaluator.evaluate(strip, 0, first + loadPanel(panels, columns, centres, first));
}

/** Rows of a strip that are transposed at a time, while they are in the first-level cache. */
const TILE = 128;

function placeStrip(matrix: Float64Array, stride: number, strip: Float64Array, first: number, part: string) {
  const end = strip.length / LANES;
  const lanes = end - first;
  for (let from = 0; from < end; from += TILE) {
    const to = Math.min(end, from + TILE);
    for (let lane = 0; lane < lanes; lane++) {
      const row = (first + lane) * stride;
      for (let i = from; i < to; i++) matrix[row + i] = strip[i * LANES + lane];
    }
  }
  for (let i = 0; part === 'whole' && i < first; i++) {
    for (let lane = 0; lane < lanes; lane++) matrix[i * stride + first + lane] = strip[i * LANES + lane];
  }
}

/** The average number of non-zero values in a row, which a kernel value's cost grows with. */
export function depthOf({ rows }: Sample): number {
  return rows ? rows.values.length / countRows(rows) : Infinity;
}
