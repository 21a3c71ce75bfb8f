import { checkParts } from '../../composition/parts.ts';
import { raiseShare } from '../../composition/radial.ts';
import { requireComplete, requireRows } from '../../core/checks.ts';
import { cellError, KernelkitError } from '../../core/errors.ts';
import { optionError } from '../../core/options.ts';
import { sequence } from '../../core/random.ts';
import { sampleRows } from '../../core/sample-rows.ts';
import type { Table } from '../../core/table.ts';
import { extentOf } from '../../numeric/moments.ts';
import { median, select } from '../../numeric/quantile.ts';
import { BLOCK } from '../../numeric/simd/blocks.ts';
import { withWorkspace } from '../../numeric/simd/workspace.ts';
import { dot, sumOf } from '../../numeric/vectors.ts';
import type { Kernel } from '../kernels.ts';
import { Evaluator, evaluatorSlots, MEASURES, type PanelVisitor } from './evaluator.ts';
import { countRows, LANES, type SparseRows, toSparseRows } from './panels.ts';

/** A kernel with every choice made, and the point that rows are measured from. */
export interface Space {
  kernel: Kernel;
  centres: Float64Array;
}

/** The default scale of a kernel comes from at most this many rows. */
const SCALE_ROWS = 512;
/** Rows that are mapped at a time: whole panels, and enough to repay a workspace. */
const BLOCK_ROWS = 96 * LANES;
/** A centre need only lie among the data, so it is the median of these few rows. */
const CENTRE_ROWS = 31;
/** Sums of squares of values up to this size stay finite. */
const LARGEST = 1e140;

/**
 * Checks training rows and fills in the kernel's defaults. Moving the origin into the data keeps digits, and
 * changes no distance, nor any model of the linear kernel; `keepOrigin` is for that kernel's own values.
 */
export function fitSpace(table: Table, kernel: Kernel, keepOrigin = false): Space {
  if (kernel.power === 'auto') {
    throw optionError('power', 'a number here, since there is no target to choose it by', kernel.power);
  }
  requireRows(table);
  checkRows(table, kernel);
  const origin = new Float64Array(table.columns.length);
  if (kernel.type === 'precomputed') return { kernel: checkGram(table, kernel), centres: origin };
  const fixed = kernel.power || kernel.type === 'polynomial' || (kernel.type === 'linear' && keepOrigin);
  const centres = fixed ? origin : centresOf(table.columns);
  if (kernel.type === 'linear' || kernel.gamma || kernel.kappa) return { kernel, centres };
  const few = table.rowCount > SCALE_ROWS ? table.take(sampleRows(table.rowCount, SCALE_ROWS)) : table;
  const gamma = 1 / typicalMeasure(few, { kernel, centres });
  if (gamma === Infinity) {
    throw new KernelkitError(
      'invalid-data',
      'The values are too small to square. Multiply them by a constant.',
    );
  }
  const scale = kernel.type === 'von-mises-fisher' ? { kappa: 2 * gamma } : { gamma };
  // The parts are in the order that a loaded kernel has, so that it is saved as the same text.
  const { type, ...parameters } = kernel;
  return { kernel: Object.freeze({ type, ...scale, ...parameters }), centres };
}

/** Refuses rows that the kernel cannot take. */
export function checkRows(table: Table, { power }: Kernel): void {
  if (power) return void (isPlainlyComposition(table) || checkParts(table));
  for (const [j, column] of table.columns.entries()) {
    if (dot(column, column) < LARGEST ** 2) continue;
    requireComplete(column, table.names[j]);
    const row = column.findIndex((value) => Math.abs(value) > LARGEST);
    if (row < 0) continue;
    throw cellError(
      'invalid-data',
      row,
      table.names[j],
      `is ${column[row]}, too large to square. Rescale it.`,
    );
  }
}

/** For a long table, a third of the time of `checkParts`, which is then needed only to name a fault. */
function isPlainlyComposition({ columns, rowCount }: Table): boolean {
  if (rowCount < BLOCK) return false;
  const empty = sequence(rowCount);
  let emptyCount = rowCount;
  for (const column of columns) {
    const { count, min, max } = extentOf(column);
    if (count < rowCount || min < 0 || max === Infinity) return false;
    let kept = 0;
    for (let k = 0; k < emptyCount; k++) if (column[empty[k]] === 0) empty[kept++] = empty[k];
    emptyCount = kept;
  }
  return emptyCount === 0;
}

/** Checked rows as the kernel sees them. */
export function mapRows({ columns }: Pick<Table, 'columns'>, { kernel, centres }: Space): SparseRows {
  return applyPower(toSparseRows(columns, centres), kernel);
}

/** Takes rows to the sphere in place, if the kernel is on it. */
export function applyPower(rows: SparseRows, kernel: Kernel): SparseRows {
  for (let row = 0; kernel.power && row < countRows(rows); row++) {
    toSphere(rows.values, rows.starts[row], rows.starts[row + 1], kernel.power as number);
  }
  return rows;
}

/** `radial` on the values of one sparse row, in place. */
function toSphere(values: Float64Array, from: number, to: number, power: number): void {
  let largest = 0;
  let squares = 0;
  for (let k = from; k < to; k++) if (values[k] > largest) largest = values[k];
  for (let k = from; k < to; k++) {
    values[k] = raiseShare(values[k] / largest, power);
    squares += values[k] * values[k];
  }
  const length = Math.sqrt(squares);
  for (let k = from; k < to; k++) values[k] /= length;
}

/** The mapped rows in blocks of whole panels, each with its first row. No copy of the whole is ever made. */
export function* mappedBlocks(table: Table, space: Space): Generator<[SparseRows, number]> {
  for (let first = 0; first < table.rowCount; first += BLOCK_ROWS) {
    const columns = table.columns.map((column) => column.subarray(first, first + BLOCK_ROWS));
    yield [mapRows({ columns }, space), first];
  }
}

/** Σ K(x, x) over the rows. */
export function kernelTrace(table: Table, space: Space): number {
  if (MEASURES[space.kernel.type] !== 'product') return table.rowCount;
  let trace = 0;
  for (const [rows] of mappedBlocks(table, space)) {
    const slots = evaluatorSlots(rows, space.centres.length, 1);
    trace += withWorkspace(slots, (arrays) => sumOf(new Evaluator(space.kernel, arrays).diagonal()));
  }
  return trace;
}

/** Rough medians, which no outlier moves. A column with an eighth of zeros or more keeps them, to stay sparse. */
function centresOf(columns: readonly Float64Array[]): Float64Array {
  const rows = sampleRows(columns[0].length, CENTRE_ROWS);
  const values = new Float64Array(rows.length);
  return Float64Array.from(columns, (column) => {
    let zeros = 0;
    for (let k = 0; k < values.length; k++) {
      values[k] = column[rows[k]];
      zeros += +(values[k] === 0);
    }
    return 8 * zeros >= values.length ? 0 : select(values, values.length >> 1);
  });
}

/** The median of the distances that are not 0 or, for the polynomial kernel, of the squared lengths. */
function typicalMeasure(table: Table, { kernel, centres }: Space): number {
  const rows = mapRows(table, { kernel, centres });
  const count = countRows(rows);
  // Rounding in the radial map leaves equal compositions this far apart.
  const floor = !kernel.power
    ? 0
    : kernel.type === 'rbf' || kernel.type === 'von-mises-fisher'
      ? 1e-26
      : 1e-13;
  return withWorkspace(evaluatorSlots(rows, centres.length), (arrays) => {
    const evaluator = new Evaluator(kernel, arrays);
    if (kernel.type === 'polynomial') return median(arrays.lengths.filter(Boolean)) || 1;
    const distances = new Float64Array((count * count) >> 1);
    let found = 0;
    const collect: PanelVisitor = (strip, first, lanes) => {
      let end = found;
      for (let lane = 0; lane < lanes; lane++) {
        for (let k = lane; k < (first + lane) * LANES; k += LANES)
          if (strip[k] > floor) distances[end++] = strip[k];
      }
      found = end;
    };
    for (let end = 0; end < count; ) {
      end = evaluator.load(rows, end);
      evaluator.visit(evaluator.measure(end), collect);
    }
    if (found > 0) return median(distances.subarray(0, found));
    return kernel.power || !rows.values.some(Boolean) ? 1 : 0;
  });
}

function checkGram({ columns, names, rowCount }: Table, kernel: Kernel): Kernel {
  if (columns.length !== rowCount) {
    throw new KernelkitError(
      'invalid-data',
      `A precomputed kernel is a square matrix, but got ${rowCount} rows and ${columns.length} columns.`,
    );
  }
  // A matrix that was once stored in 32 bits is symmetric only to this share.
  const allowed = 1e-6 * columns.reduce((most, column, j) => Math.max(most, Math.abs(column[j])), 0);
  for (const [j, column] of columns.entries()) {
    for (let row = 0; row < j; row++) {
      if (Math.abs(column[row] - columns[row][j]) <= allowed) continue;
      const complaint = `is ${column[row]}, but its mirror image is ${columns[row][j]}. A kernel is symmetric.`;
      throw cellError('invalid-data', row, names[j], complaint);
    }
  }
  return kernel;
}
