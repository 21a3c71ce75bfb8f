import type { Plan } from '../../core/plan.ts';
import type { Table } from '../../core/table.ts';
import { leadingEigenpairs } from '../../numeric/eigen.ts';
import { withWorkspace } from '../../numeric/simd/workspace.ts';
import { dot, sumOf } from '../../numeric/vectors.ts';
import { toExpansion } from '../gram/expansion.ts';
import { planGramStrips, toCountedSample } from '../gram/matrix.ts';
import type { Space } from '../gram/space.ts';
import { centre, Triangle, triangleSlots } from '../gram/triangle.ts';
import { type Axes, positivePairs, toLoadings, weighRows } from './axes.ts';

/** The leading eigenvectors of the centred Gram matrix. */
export function* exactAxes(table: Table, space: Space, components: number): Plan<Axes> {
  const size = table.rowCount;
  const sample = toCountedSample(table, space);
  const strips = yield* planGramStrips(sample);
  return withWorkspace(triangleSlots(size), (arrays) => {
    const matrix = new Triangle(size, strips, arrays);
    const means = matrix.multiply(new Float64Array(size).fill(1 / size)).slice();
    const diagonal = matrix.diagonal();
    const trace = diagonal.reduce((sum, value) => sum + Math.abs(value), 0);
    const total = means.reduce((sum, mean, i) => sum + (diagonal[i] - mean), 0);
    const pairs = leadingEigenpairs(matrix.centred(), size, Math.min(components, size - 1));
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
