import type { Fold } from '../../core/folds.ts';
import { sequence } from '../../core/random.ts';
import { gather } from '../../core/table.ts';
import { choleskyInPlace, solveCholesky } from '../../numeric/cholesky.ts';
import { lanczosSlots, shiftedSolver } from '../../numeric/lanczos.ts';
import { f64s, type Workspace, withWorkspace } from '../../numeric/simd/workspace.ts';
import { dot } from '../../numeric/vectors.ts';
import type { KernelFunction } from '../gram/expansion.ts';
import { type GramStrips, unitOf } from '../gram/matrix.ts';
import { centre, Triangle, triangleSlots } from '../gram/triangle.ts';
import { squaredError } from '../target.ts';

export interface Ridge {
  /** The mean of K(x, x). */
  unit: number;
  heldOutLoss(penalty: number): number;
  /** Called once, last. Gives nothing if the penalty leaves the matrix singular. */
  fit(penalty: number): KernelFunction | undefined;
}

/** The relative error of the weights, in a fold and in the model. */
const FOLD_TOLERANCE = 1e-2;
const TOLERANCE = 1e-9;

/** Lanczos steps give way to Cholesky's factor once they have cost as much as it, or in a fold as a few. */
const mostSteps = (size: number, inFold: boolean) => Math.floor(size / (inFold ? 4 : 9));

export function exactSlots(size: number, folds: Fold[]) {
  const capacity = mostSteps(size, folds.length > 0);
  return {
    ...triangleSlots(size),
    ...lanczosSlots(size, capacity),
    basis: f64s(Math.max(1, folds.length) * capacity * size, 'unfilled'),
  };
}

/** The weights add up to 0, so they solve the centred system, and the offset is then the mean error. */
export function exactRidge(
  strips: GramStrips,
  arrays: Workspace<ReturnType<typeof exactSlots>>,
  target: Float64Array,
  folds: Fold[],
): Ridge {
  const size = target.length;
  const matrix = new Triangle(size, strips, arrays);

  /** Fits some rows at one penalty after another, from Lanczos steps that they all share. */
  function solverOf(rows: Int32Array, fold?: number) {
    const mask = new Float64Array(size);
    for (const row of rows) mask[row] = 1;
    const capacity = mostSteps(size, fold !== undefined);
    const iterate = shiftedSolver(matrix.centred(mask), centre(target.slice(), mask), {
      basis: arrays.basis.subarray((fold ?? 0) * capacity * size),
      next: arrays.next,
      overlaps: arrays.overlaps.subarray(0, capacity),
    });
    return (penalty: number) => {
      const values =
        iterate(penalty, fold === undefined ? TOLERANCE : FOLD_TOLERANCE) ??
        factorise(matrix, target, rows, penalty);
      if (!values) return undefined;
      const sums = matrix.multiply(centre(values, mask));
      const offset = (dot(target, mask) - dot(sums, mask)) / rows.length;
      return { values, offset, predictions: sums.map((sum) => sum + offset) };
    };
  }

  const losses = folds.map(({ train, test }, f) => {
    const solve = solverOf(train, f);
    return (penalty: number) => {
      const fitted = solve(penalty);
      return fitted ? squaredError(gather(fitted.predictions, test), target, test) : Infinity;
    };
  });
  return {
    unit: unitOf(matrix.diagonal()),
    heldOutLoss: (penalty) => losses.reduce((sum, loss) => sum + loss(penalty), 0),
    fit: solverOf(sequence(size)),
  };
}

function factorise(matrix: Triangle, target: Float64Array, rows: Int32Array, penalty: number) {
  const count = rows.length;
  return withWorkspace({ factor: f64s(count * count, 'unfilled') }, ({ factor }) => {
    for (let j = 0; j < count; j++) {
      matrix.copyRow(factor.subarray(j * count), rows[j], rows.subarray(0, j + 1));
      factor[j * count + j] += penalty;
    }
    if (!choleskyInPlace(factor, count)) return undefined;
    const ones = new Float64Array(count).fill(1);
    const [direct, level] = [gather(target, rows), ones].map((right) => solveCholesky(factor, right));
    const offset = dot(direct, ones) / dot(level, ones);
    const values = new Float64Array(matrix.size);
    for (const [i, row] of rows.entries()) values[row] = direct[i] - offset * level[i];
    return values;
  });
}
