// What the exact and the approximate kernel PCA share.
import { KernelkitError } from '../../core/errors.ts';
import type { Eigenpairs } from '../../numeric/eigen.ts';
import { dot } from '../../numeric/vectors.ts';
import type { Expansion } from '../gram/expansion.ts';
import { countRows, type SparseRows } from '../gram/panels.ts';

export interface Axes {
  expansion: Expansion;
  eigenvalues: Float64Array;
  /** The trace of the centred Gram matrix. */
  total: number;
  scores: readonly Float64Array[];
  loadings: readonly Float64Array[];
}

/** Leaves out the pairs that are rounding error in a matrix of this trace, or below the eigensolver's tolerance. */
export function positivePairs({ values, vectors }: Eigenpairs, trace: number): Eigenpairs {
  const kept = values.filter((value) => value > 1e-13 * trace && value > 1e-12 * values[0]);
  if (kept.length === 0) throw noVariance();
  return { values: kept, vectors: vectors.slice(0, kept.length) };
}

export function noVariance(): KernelkitError {
  return new KernelkitError(
    'insufficient-data',
    'The centred kernel matrix has no positive eigenvalue: the rows are all alike, or a precomputed matrix is not a kernel.',
  );
}

/** For each column of weights, the weighted sum of some blocks of rows. Each block comes with its first row. */
export function weighRows(
  blocks: Iterable<[SparseRows, number]>,
  width: number,
  weights: readonly Float64Array[],
): Float64Array[] {
  const sums = weights.map(() => new Float64Array(width));
  for (const [rows, first] of blocks) {
    for (const [k, column] of weights.entries()) addRows(sums[k], rows, column.subarray(first));
  }
  return sums;
}

function addRows(sums: Float64Array, rows: SparseRows, weights: Float64Array): void {
  const { starts, indices, values } = rows;
  for (let row = 0; row < countRows(rows); row++) {
    const weight = weights[row];
    for (let k = starts[row], end = starts[row + 1]; k < end; k++) sums[indices[k]] += weight * values[k];
  }
}

/** From the rows' sums, weighted by each axis's scores. Scores add up to 0, so the rows need no centring. */
export function toLoadings(sums: readonly Float64Array[], scores: readonly Float64Array[]): Float64Array[] {
  return sums.map((column, k) => {
    const divisor = Math.sqrt(dot(scores[k], scores[k]) * (scores[k].length - 1));
    return column.map((sum) => sum / divisor);
  });
}
