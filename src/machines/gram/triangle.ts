// Half of a Gram matrix, kept as the strips that it is computed in, so that a product reads memory in one stream.
import type { SymmetricOperator } from '../../numeric/lanczos.ts';
import { addStripProducts } from '../../numeric/simd/generated/triangle.ts';
import { f64s, type Workspace } from '../../numeric/simd/workspace.ts';
import { ROWS_AT_ONCE } from './evaluator.ts';
import type { GramStrips } from './matrix.ts';
import { LANES } from './panels.ts';

/** As measured, Lanczos steps cost as much as Cholesky's factor once there is one for this many rows. */
export const ROWS_PER_STEP = 9;

/** Where the strips of the rows from `first` on start. */
const startOf = (first: number) => (first * (first + ROWS_AT_ONCE)) / 2;

export function triangleSlots(size: number) {
  const padded = Math.ceil(size / ROWS_AT_ONCE) * ROWS_AT_ONCE;
  return {
    strips: f64s(startOf(padded), 'unfilled'),
    input: f64s(padded),
    output: f64s(padded),
    zeros: f64s(LANES),
  };
}

export class Triangle {
  readonly size: number;
  readonly #arrays: Workspace<ReturnType<typeof triangleSlots>>;
  readonly #firsts: number[] = [];

  constructor(size: number, source: GramStrips, arrays: Workspace<ReturnType<typeof triangleSlots>>) {
    this.size = size;
    this.#arrays = arrays;
    source((strips, first) => arrays.strips.set(strips, startOf(first)));
    for (let first = 0; first < size; first += ROWS_AT_ONCE) this.#firsts.push(first);
  }

  /** Where a row's first value is. The others follow, up to its diagonal, a panel's width apart. */
  #startOf(row: number): number {
    const within = row % ROWS_AT_ONCE;
    const lane = within % LANES;
    return startOf(row - within) + (within - lane) * Math.min(this.size, row - within + ROWS_AT_ONCE) + lane;
  }

  diagonal(): Float64Array {
    return new Float64Array(this.size).map((_, i) => this.#arrays.strips[this.#startOf(i) + i * LANES]);
  }

  /** The strip of the 12 rows from `row` on, and whatever follows it. */
  stripAt(row: number): Float64Array {
    return this.#arrays.strips.subarray(this.#startOf(row));
  }

  /** Copies a row's values in some columns, none of which is past its diagonal. */
  copyRow(out: Float64Array, row: number, columns: Int32Array): void {
    const [{ strips }, start] = [this.#arrays, this.#startOf(row)];
    for (let i = 0; i < columns.length; i++) out[i] = strips[start + columns[i] * LANES];
  }

  /** The matrix times a vector. The result lasts until the next product. */
  multiply(vector: Float64Array): Float64Array {
    const { strips, input, output, zeros } = this.#arrays;
    input.set(vector);
    output.fill(0);
    // Each product starts with the strips that the last one left in the processor's cache.
    for (const first of this.#firsts.reverse()) {
      const end = Math.min(this.size, first + ROWS_AT_ONCE);
      addStripProducts(output, strips.subarray(startOf(first)), input, zeros, first, end);
    }
    return output.subarray(0, this.size);
  }

  /** The centred matrix of the rows whose `mask` is 1. Its products are 0 at the rest. */
  centred(mask?: Float64Array): SymmetricOperator {
    return (vector) => centre(this.multiply(centre(vector.slice(), mask)), mask);
  }
}

/** Takes away the mean, in place. With a `mask`, the values where it is 0 do not count, and become 0. */
export function centre(values: Float64Array, mask?: Float64Array): Float64Array {
  let [sum, count] = [0, 0];
  for (let i = 0; i < values.length; i++) {
    const weight = mask ? mask[i] : 1;
    sum += weight * values[i];
    count += weight;
  }
  const mean = sum / count;
  for (let i = 0; i < values.length; i++) values[i] = (values[i] - mean) * (mask ? mask[i] : 1);
  return values;
}
