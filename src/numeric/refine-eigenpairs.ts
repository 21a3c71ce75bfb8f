// Eigenpairs that are found with a fast operator of 32-bit accuracy, and finished with one product each in 64 bits.
import { concatenate } from '../core/arrays.ts';
import { type Eigenpairs, leadingEigenpairs, symmetricEigen, withStableSign } from './eigen.ts';
import { lanczosSlots, type SymmetricOperator, shiftedSolver } from './lanczos.ts';
import { crossColumns, multiplyColumns } from './products.ts';
import { withWorkspace } from './simd/workspace.ts';
import { addScaled, dot, normalise } from './vectors.ts';

/** The relative residuals of the two stages. The first is ten times the rounding of 32 bits. */
const [TOLERANCE, FINAL_TOLERANCE] = [1e-6, 1e-11];
/** A longer correction would leave an error of its square, or of its product with that rounding, above 1e-10. */
const LONGEST_CORRECTION = 1e-5;
/** A correction that needs more steps is for an eigenvalue so near the next that it would be too long. */
const MOST_STEPS = 100;

/** The `count` greatest eigenpairs of `exact`, or nothing if 32 bits cannot tell them from the rest. */
export function refinedEigenpairs(
  rough: SymmetricOperator,
  exact: SymmetricOperator,
  size: number,
  count: number,
): Eigenpairs | undefined {
  const first = leadingEigenpairs(rough, size, count, TOLERANCE).vectors;
  const products = first.map((vector) => exact(vector).slice());
  // The best vectors in their span (Rayleigh-Ritz), so that what is left of the error lies outside it.
  const { values, vectors: turns } = symmetricEigen(crossColumns(first, products), count);
  const turn = concatenate(turns);
  const [vectors, images] = [first, products].map((columns) => multiplyColumns(columns, turn));
  const outside = (vector: Float64Array) =>
    vectors.reduce((rest, each) => addScaled(rest, -dot(rest, each), each), vector);
  const negated = (vector: Float64Array) => addScaled(new Float64Array(size), -1, outside(rough(vector)));

  const corrected: Float64Array[] = [];
  for (const [k, vector] of vectors.entries()) {
    // One Newton step: the correction t is outside the span, where (value − A) t is the residual.
    const residual = outside(images[k]);
    const tolerance = Math.min(0.5, (FINAL_TOLERANCE * values[0]) / Math.sqrt(dot(residual, residual)));
    const correction = withWorkspace(lanczosSlots(size, MOST_STEPS), (arrays) =>
      shiftedSolver(negated, residual, arrays)(values[k], tolerance),
    );
    if (!correction || !(dot(correction, correction) < LONGEST_CORRECTION ** 2)) return undefined;
    values[k] += dot(residual, correction);
    normalise(addScaled(correction, 1, vector));
    corrected.push(withStableSign(correction));
  }
  return { values, vectors: corrected };
}
