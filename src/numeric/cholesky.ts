import { factorColumns, solveFactored } from './simd/generated/dense.ts';
import { copyOf, f64s, withWorkspace } from './simd/workspace.ts';

/** Columns that one call of the routine factors. Calls are short, so that V8 can optimise between them. */
const PANEL = 32;

/**
 * Replaces the upper triangle of a symmetric matrix from a workspace by U, where UᵀU is the matrix.
 * Only that triangle is read. Returns false if the matrix is not positive definite.
 */
export function choleskyInPlace(matrix: Float64Array, size: number): boolean {
  for (let from = 0; from < size; from += PANEL) {
    if (!factorColumns(matrix, size, from, Math.min(size, from + PANEL))) return false;
  }
  return true;
}

/** The upper triangular U, stored column by column, with UᵀU = matrix; `undefined` if there is none. */
export function cholesky(matrix: Float64Array, size: number): Float64Array | undefined {
  return withWorkspace({ factor: copyOf(matrix) }, ({ factor }) => {
    if (!choleskyInPlace(factor, size)) return undefined;
    for (let j = 0; j < size; j++) factor.fill(0, j * size + j + 1, (j + 1) * size);
    return factor.slice();
  });
}

/** Solves, for each right side, the system whose upper triangle `write` gives; nothing if it is not positive definite. */
export function solvePositiveDefinite(
  rights: readonly Float64Array[],
  write: (matrix: Float64Array) => void,
): Float64Array[] | undefined {
  const size = rights[0].length;
  return withWorkspace(
    { factor: f64s(size * size, 'unfilled'), values: f64s(size) },
    ({ factor, values }) => {
      write(factor);
      if (!choleskyInPlace(factor, size)) return undefined;
      return rights.map((right) => {
        values.set(right);
        solveFactored(factor, size, values);
        return values.slice();
      });
    },
  );
}

/** Solves UᵀU x = right, given the factor U. */
export function solveCholesky(factor: Float64Array, right: ArrayLike<number>): Float64Array {
  return solveUpper(factor, solveLower(factor, Float64Array.from(right)));
}

/** Solves Uᵀ x = values in place. */
export function solveLower(factor: Float64Array, values: Float64Array): Float64Array {
  for (let j = 0, column = 0; j < values.length; j++, column += values.length) {
    let rest = values[j];
    for (let i = 0; i < j; i++) rest -= factor[column + i] * values[i];
    values[j] = rest / factor[column + j];
  }
  return values;
}

/** Solves U x = values in place. */
function solveUpper(factor: Float64Array, values: Float64Array): Float64Array {
  for (let j = values.length - 1; j >= 0; j--) {
    const column = j * values.length;
    const solved = values[j] / factor[column + j];
    values[j] = solved;
    for (let i = 0; i < j; i++) values[i] -= factor[column + i] * solved;
  }
  return values;
}
