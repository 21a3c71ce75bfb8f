import { dot } from '../../numeric/vectors.ts';

/** What is left of a column is rounding error below this share of its length. It is the default of R's `qr`. */
const RANK_TOLERANCE = 1e-7;

/** Least squares on a mean for each cell, and on some columns. */
export class LinearModel {
  /** Orthonormal vectors that span what the columns add to the cells' means. */
  readonly basis: Float64Array[];
  /** Each row's cell, from 0. */
  readonly cells: Int32Array;
  readonly #counts: Int32Array;

  constructor(cells: Int32Array, columns: readonly Float64Array[] = []) {
    this.cells = cells;
    this.#counts = new Int32Array(1 + cells.reduce((a, b) => Math.max(a, b), 0));
    for (const cell of cells) this.#counts[cell]++;
    this.basis = [];
    this.basis = this.extension(columns);
  }

  /** The residual degrees of freedom. */
  get df(): number {
    return this.cells.length - this.#counts.length - this.basis.length;
  }

  residuals(values: Float64Array): Float64Array {
    const { cells } = this;
    const sums = new Float64Array(this.#counts.length);
    for (let row = 0; row < cells.length; row++) sums[cells[row]] += values[row];
    const means = sums.map((sum, cell) => sum / this.#counts[cell]);
    const residuals = new Float64Array(cells.length);
    for (let row = 0; row < cells.length; row++) residuals[row] = values[row] - means[cells[row]];
    return subtractProjections(residuals, this.basis);
  }

  /** Orthonormal vectors that span what more columns would add to the model. */
  extension(columns: readonly Float64Array[]): Float64Array[] {
    const added: Float64Array[] = [];
    const orthogonal = (values: Float64Array) => subtractProjections(this.residuals(values), added);
    for (const column of columns) {
      // The second pass removes what rounding left of the first.
      const rest = orthogonal(orthogonal(column));
      const length = Math.sqrt(dot(rest, rest));
      if (length > RANK_TOLERANCE * Math.sqrt(dot(column, column))) added.push(rest.map((x) => x / length));
    }
    return added;
  }
}

/** Takes away, in place, the part of `values` along some orthonormal vectors. */
export function subtractProjections(values: Float64Array, basis: readonly Float64Array[]): Float64Array {
  for (const vector of basis) {
    const along = dot(vector, values);
    for (let row = 0; row < values.length; row++) values[row] -= along * vector[row];
  }
  return values;
}
