// Weighted kernel ridge for several targets at once, exactly or through landmarks.
import { firstEqualRows } from '../../core/equal-rows.ts';
import { runPlan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { sampleRows } from '../../core/sample-rows.ts';
import type { Table } from '../../core/table.ts';
import { solvePositiveDefinite } from '../../numeric/cholesky.ts';
import { lanczosSlots, shiftedSolver } from '../../numeric/lanczos.ts';
import { f64s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { type Expansion, toExpansion } from '../gram/expansion.ts';
import { planGramStrips, toSample, writeGram } from '../gram/matrix.ts';
import { featureProducts } from '../gram/nystrom.ts';
import type { SparseRows } from '../gram/panels.ts';
import type { Space } from '../gram/space.ts';
import { ROWS_PER_STEP, Triangle, triangleSlots } from '../gram/triangle.ts';
import { meansOf, type Response } from './response.ts';

export interface RidgeProblem {
  basis: Table;
  space: Space;
  response: Response;
}

/** A bound on the relative error of the weights. That of the predictions is about a hundred times less. */
const TOLERANCE = 0.03;

/** The weights of each function, one for each row of the basis. */
type Solver = (penalty: number) => Float64Array[];

const centred = (response: Response) =>
  Array.from(meansOf(response), (mean, k) => response.columns[k].map((value) => value - mean));

/**
 * Gives `job` the solver of (K + penalty × W⁻¹) α = y − mean. All penalties share one run of Lanczos steps for
 * each target, until Cholesky's factor, which all targets share, is the cheaper.
 */
export function withSolver<Result>(
  { basis: table, space, response }: RidgeProblem,
  job: (solve: Solver) => Result,
) {
  const size = table.rowCount;
  const roots = response.weights.map(Math.sqrt);
  const weigh = (vector: Float64Array) => vector.map((value, i) => value * roots[i]);
  const rights = centred(response).map(weigh);
  const capacity = Math.floor(size / ROWS_PER_STEP / rights.length);
  const layout = {
    ...triangleSlots(size),
    ...lanczosSlots(size, capacity),
    basis: f64s(rights.length * capacity * size, 'unfilled'),
  };
  return withWorkspace(layout, (arrays) => {
    const matrix = new Triangle(size, runPlan(planGramStrips(toSample(table, space))), arrays);
    const solvers = rights.map((right, k) =>
      shiftedSolver((vector) => weigh(matrix.multiply(weigh(vector))), right, {
        ...arrays,
        basis: arrays.basis.subarray(k * capacity * size),
      }),
    );
    return job((penalty) => {
      const solutions: Float64Array[] = [];
      for (const solve of solvers) {
        const solution = solve(penalty, TOLERANCE);
        if (!solution) return factorise(matrix, roots, rights, penalty).map(weigh);
        solutions.push(weigh(solution));
      }
      return solutions;
    });
  });
}

function factorise(matrix: Triangle, roots: Float64Array, rights: Float64Array[], penalty: number) {
  const { size } = matrix;
  const rows = sequence(size);
  return solveEach(rights, (factor) => {
    for (let j = 0; j < size; j++) {
      const column = factor.subarray(j * size);
      matrix.copyRow(column, j, rows.subarray(0, j + 1));
      for (let i = 0; i <= j; i++) column[i] *= roots[i] * roots[j];
      column[j] += penalty;
    }
  });
}

function solveEach(rights: Float64Array[], write: (matrix: Float64Array) => void): Float64Array[] {
  const solutions = solvePositiveDefinite(rights, write);
  if (!solutions) throw new Error('A penalised kernel matrix is not positive definite.');
  return solutions;
}

/** The functions with these weights on the rows of `basis`, about the response's means, each in turn. */
export function expansionOf({ basis, space, response }: RidgeProblem, weights: Float64Array[]): Expansion {
  const means = meansOf(response);
  const functions = weights.map((values, k) => ({ values, offset: means[k % means.length] }));
  return toExpansion(basis, toSample(basis, space), functions);
}

/** Added to the diagonal, as a share of it, so that landmarks that nearly coincide leave it positive definite. */
const JITTER = 1e-11;

/**
 * The best functions of `rank` landmarks, from (KᵀWK + penalty × L) α = KᵀW (y − mean), where K is the kernel
 * between rows and landmarks and L that among the landmarks. O(rows × rank²) time and O(rank²) memory.
 */
export function fitLandmarks(
  { basis: table, space, response }: RidgeProblem,
  { penalty, rank, seed }: { penalty: number; rank: number; seed: number },
): Expansion {
  const drawn = table.take(sampleRows(table.rowCount, rank, seed));
  const landmarks = drawn.take(firstEqualRows(drawn.columns).filter((first, row) => first === row));
  const sample = toSample(landmarks, space);
  const width = landmarks.rowCount;
  const map = { ...space, rows: sample.rows as SparseRows, width };
  const sums = featureProducts(table, map, centred(response), response.weights);
  const stride = Math.sqrt(sums.length);
  const rights = response.columns.map((_, k) => sums.subarray((width + 1 + k) * stride).subarray(0, width));
  const weights = solveEach(rights, (factor) => {
    writeGram(factor, width, runPlan(planGramStrips(sample)));
    for (let j = 0; j < width; j++) {
      for (let i = 0; i <= j; i++)
        factor[j * width + i] = sums[j * stride + i] + penalty * factor[j * width + i];
      factor[j * width + j] *= 1 + JITTER;
    }
  });
  return expansionOf({ basis: landmarks, space, response }, weights);
}
