import type { Fold } from '../../core/folds.ts';
import { sequence } from '../../core/random.ts';
import { gather } from '../../core/table.ts';
import { solvePositiveDefinite } from '../../numeric/cholesky.ts';
import { lanczosSlots, shiftedSolver } from '../../numeric/lanczos.ts';
import { f64s, type Workspace } from '../../numeric/simd/workspace.ts';
import { dot } from '../../numeric/vectors.ts';
import type { KernelFunction } from '../gram/expansion.ts';
import { type GramStrips, unitOf } from '../gram/matrix.ts';
import { centre, ROWS_PER_STEP, Triangle, triangleSlots } from '../gram/triangle.ts';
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

/** A fold's steps serve every penalty, where each would need a factor of its own, so it may take more. */
const ROWS_PER_FOLD_STEP = 4;

/** Lanczos steps give way to Cholesky's factor once they have cost as much. */
const mostSteps = (size: number, inFold: boolean) =>
  Math.floor(size / (inFold ? ROWS_PER_FOLD_STEP : ROWS_PER_STEP));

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
  const ones = new Float64Array(count).fill(1);
  const solutions = solvePositiveDefinite([gather(target, rows), ones], (system) => {
    for (let j = 0; j < count; j++) {
      matrix.copyRow(system.subarray(j * count), rows[j], rows.subarray(0, j + 1));
      system[j * count + j] += penalty;
    }
  });
  if (!solutions) return undefined;
  const [direct, level] = solutions;
  const offset = dot(direct, ones) / dot(level, ones);
  const values = new Float64Array(matrix.size);
  for (const [i, row] of rows.entries()) values[row] = direct[i] - offset * level[i];
  return values;
}
