import { requireComplete } from '../../core/checks.ts';
import { KernelkitError } from '../../core/errors.ts';
import type { Table } from '../../core/table.ts';
import { cholesky, solveCholesky } from '../../numeric/cholesky.ts';
import { momentsOf } from '../../numeric/moments.ts';
import { crossColumns, multiplyColumns, splitColumns } from '../../numeric/products.ts';
import { type Standardization, standardizationOf } from '../../numeric/standardize.ts';
import { dot } from '../../numeric/vectors.ts';

/** The normal equations have as many unknowns as there are rows or columns, whichever are fewer. This many take 512 MB. */
const MOST_UNKNOWNS = 8000;

/** Refuses missing values too, in the same pass. */
export function unitScales({ columns, names, rowCount }: Table): Standardization {
  const moments = columns.map(momentsOf);
  for (const [j, { count, min, max }] of moments.entries()) {
    if (count < rowCount || !Number.isFinite(max - min)) requireComplete(columns[j], names[j]);
  }
  return standardizationOf(moments, names);
}

/** A penalty that is negligible for a tall table, and keeps a wide one from being fitted exactly. */
export function defaultPenalty({ columns, rowCount }: Table): number {
  return (columns.length / rowCount) ** 2;
}

/**
 * Solves (ZᵀZ + n·penalty·I) x = b for each b in `rights`, where Z is the n standardised rows. With no
 * penalty and collinear columns, it gives the solution of least norm. `products` is ZᵀZ, if it is known.
 */
export function solveRidge(
  columns: readonly Float64Array[],
  units: Standardization,
  rights: Float64Array[],
  penalty: number,
  products?: Float64Array,
): Float64Array[] {
  const [rowCount, width] = [columns[0].length, columns.length];
  if (Math.min(rowCount, width) > MOST_UNKNOWNS) {
    throw new KernelkitError(
      'limit-exceeded',
      `A linear model takes at most ${MOST_UNKNOWNS} columns on this many rows, but got ${width}. Put a pca step first.`,
    );
  }
  if (width <= rowCount) {
    const matrix = products ?? crossColumns(columns, columns, units);
    const solve = factorise(matrix, width, rowCount * (penalty + 1e-10));
    const equations = splitColumns(matrix, width);
    return rights.map((right) => {
      // One refinement takes out the bias of the small ridge that made the factor safe.
      const first = solve(right);
      const rest = right.map((b, j) => b - dot(equations[j], first) - rowCount * penalty * first[j]);
      return solve(rest).map((correction, j) => first[j] + correction);
    });
  }
  // Woodbury's identity: x = (b − Zᵀ(ZZᵀ + λI)⁻¹Zb) / λ.
  const ridge = rowCount * Math.max(penalty, 1e-6);
  const rows = Array.from({ length: rowCount }, (_, row) =>
    units.scales.map((scale, j) => (columns[j][row] - units.centres[j]) * scale),
  );
  const solve = factorise(crossColumns(rows, rows), rowCount, ridge);
  return rights.map((right) => {
    const [explained] = multiplyColumns(rows, solve(crossColumns(rows, [right])));
    return right.map((b, j) => (b - explained[j]) / ridge);
  });
}

function factorise(matrix: Float64Array, size: number, ridge: number) {
  const shifted = matrix.slice();
  for (let j = 0; j < size; j++) shifted[j * size + j] += ridge;
  const factor = cholesky(shifted, size);
  if (factor) return (right: Float64Array) => solveCholesky(factor, right);
  throw new KernelkitError('invalid-data', 'The columns are too nearly collinear to solve. Give a penalty.');
}
