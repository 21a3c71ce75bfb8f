import type { Plan } from '../../core/plan.ts';
import type { Table } from '../../core/table.ts';
import { leadingEigenpairs } from '../../numeric/eigen.ts';
import { refinedEigenpairs } from '../../numeric/refine-eigenpairs.ts';
import { withWorkspace } from '../../numeric/simd/workspace.ts';
import { dot, mean, sumOf } from '../../numeric/vectors.ts';
import { MEASURES } from '../gram/evaluator.ts';
import { toExpansion } from '../gram/expansion.ts';
import { planGramStrips, toCountedSample } from '../gram/matrix.ts';
import { centredInSingles, singleTriangleSlots } from '../gram/single-triangle.ts';
import type { Space } from '../gram/space.ts';
import { centre, Triangle, triangleSlots } from '../gram/triangle.ts';
import { type Axes, positivePairs, toLoadings, weighRows } from './axes.ts';

/**
 * Lanczos steps wait on memory once the matrix outgrows the cache, and 32 bits halve it. But each axis then needs steps
 * of its own to finish. Kernels of products keep to 64 bits, since their values have no bound.
 */
const [LEAST_REFINED_ROWS, MOST_REFINED_AXES] = [2000, 3];

/** The leading eigenvectors of the centred Gram matrix. */
export function* exactAxes(table: Table, space: Space, components: number): Plan<Axes> {
  const size = table.rowCount;
  const sample = toCountedSample(table, space);
  const strips = yield* planGramStrips(sample);
  const count = Math.min(components, size - 1);
  const isRefined =
    size >= LEAST_REFINED_ROWS && count <= MOST_REFINED_AXES && MEASURES[space.kernel.type] !== 'product';
  return withWorkspace({ ...triangleSlots(size), ...singleTriangleSlots(isRefined ? size : 0) }, (arrays) => {
    const matrix = new Triangle(size, strips, arrays);
    const means = matrix.multiply(new Float64Array(size).fill(1 / size)).slice();
    const diagonal = matrix.diagonal();
    const trace = diagonal.reduce((sum, value) => sum + Math.abs(value), 0);
    const total = means.reduce((sum, each, i) => sum + (diagonal[i] - each), 0);
    const refined =
      isRefined &&
      refinedEigenpairs(centredInSingles(matrix, mean(means), arrays), matrix.centred(), size, count);
    const pairs = refined || leadingEigenpairs(matrix.centred(), size, count);
    const { values, vectors } = positivePairs(pairs, Math.max(trace, Math.abs(total)));
    const scores = vectors.map((vector, k) => centre(vector).map((x) => x * Math.sqrt(values[k])));
    const functions = scores.map((score, k) => {
      const weights = score.map((x) => x / values[k]);
      return { values: weights, offset: -dot(weights, means) };
    });
    const sums = weighRows(sample.rows ? [[sample.rows, 0]] : [], space.centres.length, scores);
    return {
      expansion: toExpansion(table, sample, functions),
      eigenvalues: values,
      // An indefinite matrix can have a trace below its leading eigenvalues.
      total: Math.max(total, sumOf(values)),
      scores,
      loadings: toLoadings(sums, scores),
    };
  });
}
