// The Gaussian kernel between many rows and some landmarks, in 32-bit floats. They have twice the lanes and take half
// the memory, and a value is good to about 1e-7 × γ × the squared lengths of its rows. Callers must check that this is enough.
import type { Table } from '../../core/table.ts';
import { copyRows } from '../../numeric/products.ts';
import {
  addRows,
  appendLengths,
  loadOnSphere,
  loadShifted,
  multiplyBothWays,
  multiplyTerms,
  raiseTwo,
} from '../../numeric/simd/generated/single-precision.ts';
import { copyOf, f64s, i32s, u8s, type Workspace } from '../../numeric/simd/workspace.ts';
import { type Kernel, rateOf } from '../kernels.ts';
import { countRows, type SparseRows } from './panels.ts';
import type { Space } from './space.ts';

/** The rows in a panel, and the bytes of each of its columns. */
export const [LANES, COLUMN] = [24, 96];
/** Rows that are copied at a time: an odd number of cache lines, so that their columns do not evict each other. */
const BLOCK_ROWS = 43 * LANES;
/** Panels whose terms are added in 32 bits, before the sums go on in 64. */
const SUMMED_PANELS = 40;
/** The powers of the radial map that are so many square roots. */
const POWERS = [1, 0.5, 0.25, 0.125];

/**
 * What `raiseTwo` reads: the least exponent; a number whose addition rounds to a whole number and adds the exponent's
 * bias; and the Taylor series of 2ʳ − 1, which is within 2e-7 for |r| ≤ ½.
 */
const POWER_TABLE = [-60, 1.5 * 2 ** 23 + 127];
for (let k = 1, term = Math.LN2; k <= 6; term *= Math.LN2 / ++k) POWER_TABLE.push(term);

export function hasSinglePrecision({ type, power = 1 }: Kernel): boolean {
  return (type === 'rbf' || type === 'von-mises-fisher') && POWERS.includes(power as number);
}

export const singles = (length: number) => u8s(4 * length, 'unfilled');
export const asSingles = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
  new Float32Array(buffer, byteOffset, byteLength / 4);

export function singlePrecisionSlots(rowCount: number, { centres }: Space, landmarks: SparseRows) {
  const [count, width, padded] = [countRows(landmarks), centres.length, Math.ceil(rowCount / LANES) * LANES];
  return {
    block: f64s(BLOCK_ROWS * width, 'unfilled'),
    origin: copyOf(centres),
    panel: singles(LANES * (width + 2)),
    starts: i32s(count + 1),
    terms: i32s(2 * (landmarks.values.length + 2 * count)),
    powerTable: singles(POWER_TABLE.length),
    weights: singles(count),
    rowSums: singles(padded),
    /** Zeros between calls. */
    columnSums: u8s(16 * Math.max(count, width)),
    values: singles(padded * count),
  };
}

type Arrays = Workspace<ReturnType<typeof singlePrecisionSlots>>;

/** The matrix K, with a row for each of a table's and a column for each landmark. */
export class SinglePrecisionKernel {
  /** Of each landmark's column. */
  readonly means: Float64Array;
  readonly #table: Table;
  readonly #kernel: Kernel;
  readonly #arrays: Arrays;
  readonly #count: number;
  /** Rows are multiplied by this, so that K(x, y) is 2 to the power −‖x − y‖². */
  readonly #scale: number;

  constructor(table: Table, { kernel }: Space, landmarks: SparseRows, arrays: Arrays) {
    const { panel, starts, terms, values, powerTable, columnSums } = arrays;
    const [count, width] = [countRows(landmarks), table.columns.length];
    this.#table = table;
    this.#kernel = kernel;
    this.#arrays = arrays;
    this.#count = count;
    this.#scale = Math.sqrt(rateOf(kernel) * Math.LOG2E);
    asSingles(powerTable).set(POWER_TABLE);
    asSingles(panel).fill(1, -LANES);
    this.#writeTerms(landmarks);
    const sums = new Float64Array(count);
    const ones = panel.subarray(-COLUMN);
    this.#visitPanels((first) => {
      const out = values.subarray(4 * first * count);
      appendLengths(panel, width);
      multiplyTerms(out, panel, starts, terms, count);
      raiseTwo(out, LANES * count, powerTable);
      const lanes = table.rowCount - first;
      for (let j = 0; lanes < LANES && j < count; j++) out.fill(0, j * COLUMN + 4 * lanes, (j + 1) * COLUMN);
      addRows(columnSums, out, ones, count);
      if (lanes <= LANES || first % (SUMMED_PANELS * LANES) === 0) carry(sums, columnSums);
    });
    this.means = sums.map((sum) => sum / table.rowCount);
  }

  /** u = K weights + offset, which lasts until the next call, and Kᵀu. */
  multiply(weights: ArrayLike<number>, offset: number): { byRow: Float32Array; byLandmark: Float64Array } {
    const { rowSums, columnSums, values } = this.#arrays;
    const [{ rowCount }, count] = [this.#table, this.#count];
    const byLandmark = new Float64Array(count);
    asSingles(this.#arrays.weights).set(weights);
    asSingles(rowSums).fill(offset);
    for (let first = 0; first < rowCount; first += SUMMED_PANELS * LANES) {
      const panelCount = Math.min(SUMMED_PANELS, Math.ceil((rowCount - first) / LANES));
      const panels = values.subarray(4 * first * count);
      multiplyBothWays(
        rowSums.subarray(4 * first),
        columnSums,
        panels,
        panelCount,
        this.#arrays.weights,
        count,
      );
      carry(byLandmark, columnSums);
    }
    return { byRow: asSingles(rowSums).subarray(0, rowCount), byLandmark };
  }

  /** For each column of weights, the weighted sum of the mapped rows. */
  weighRows(weights: readonly Float64Array[]): Float64Array[] {
    const { panel, rowSums, columnSums, origin } = this.#arrays;
    const sums = weights.map(() => new Float64Array(origin.length));
    const some = asSingles(rowSums).subarray(0, LANES);
    this.#visitPanels((first) => {
      for (const [k, column] of weights.entries()) {
        some.fill(0).set(column.subarray(first, first + LANES));
        addRows(columnSums, panel, rowSums, origin.length);
        carry(sums[k], columnSums);
      }
    });
    return sums.map((column) => column.map((sum) => sum / this.#scale));
  }

  /** A panel ends in its squared lengths and a column of ones, so a landmark's terms can give 2x·y − ‖x‖² − ‖y‖². */
  #writeTerms(landmarks: SparseRows): void {
    const { starts, terms, origin } = this.#arrays;
    const factors = asSingles(terms);
    let end = 0;
    function add(column: number, factor: number): void {
      terms[2 * end] = column * COLUMN;
      factors[2 * end++ + 1] = factor;
    }
    for (let i = 0; i < this.#count; i++) {
      let length = 0;
      for (let k = landmarks.starts[i]; k < landmarks.starts[i + 1]; k++) {
        const value = Math.fround(this.#scale * landmarks.values[k]);
        add(landmarks.indices[k], 2 * value);
        length += value * value;
      }
      add(origin.length, -1);
      add(origin.length + 1, -length);
      starts[i + 1] = end;
    }
  }

  /** Loads the mapped rows into the panel, 24 at a time. */
  #visitPanels(visit: (first: number) => void): void {
    const { panel, block, origin } = this.#arrays;
    const { columns, rowCount } = this.#table;
    const roots = POWERS.indexOf(this.#kernel.power as number);
    for (let start = 0; start < rowCount; start += BLOCK_ROWS) {
      // The rows that pad the last panel must be compositions too.
      if (start + BLOCK_ROWS > rowCount) block.fill(1);
      const count = copyRows(block, BLOCK_ROWS, columns, start);
      for (let row = 0; row < count; row += LANES) {
        const rows = block.subarray(row);
        if (roots < 0) loadShifted(panel, rows, BLOCK_ROWS, origin, origin.length, this.#scale);
        else loadOnSphere(panel, rows, BLOCK_ROWS, origin.length, roots, this.#scale);
        visit(start + row);
      }
    }
  }
}

/** Moves sums that are kept in four parts each into their totals. */
export function carry(totals: Float64Array, partial: Uint8Array): void {
  const parts = asSingles(partial);
  for (let j = 0; j < totals.length; j++) {
    totals[j] += parts[4 * j] + parts[4 * j + 1] + parts[4 * j + 2] + parts[4 * j + 3];
  }
  parts.fill(0, 0, 4 * totals.length);
}
