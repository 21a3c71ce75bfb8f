import type { Plan } from '../../core/plan.ts';
import { gather } from '../../core/table.ts';
import type { Comparison } from '../../machines/inference/comparison.ts';
import type { Square } from '../../machines/inference/pairs.ts';
import { planDistributions, resultOf, type Sampling } from '../../machines/inference/permutation-test.ts';
import { columnVariables, NO_VARIANCE } from '../../machines/inference/variables.ts';
import { membersOf } from '../../numeric/groups.ts';
import { dot, mean } from '../../numeric/vectors.ts';

/** Whether the groups differ in spread: an analysis of variance of each sample's distance from its group's centroid. */
export interface Dispersion {
  /** Each group's mean distance. */
  distances: number[];
  /** Their F. */
  statistic: number;
  pValue: number;
}

/** @see Anderson, "Distance-based tests for homogeneity of multivariate dispersions", 2006 */
export function* planDispersion(
  comparison: Comparison,
  gram: Square,
  sampling: Sampling,
): Plan<Dispersion | undefined> {
  const { codes } = comparison.hypothesis.term;
  // Two samples are always equally far from their centroid, so groups of two have no variance to test against.
  if (3 * membersOf(codes).length > codes.length) return undefined;
  const [distances, unbiased] = [new Float64Array(codes.length), new Float64Array(codes.length)];
  const means: number[] = [];
  for (const rows of membersOf(codes)) {
    const products = Float64Array.from(rows, (row) => mean(gather(gram[row], rows)));
    const centre = mean(products);
    for (const [k, row] of rows.entries()) {
      const square = gram[row][row] - 2 * products[k] + centre;
      // A dissimilarity that is not Euclidean can make a square negative, and rounding can keep one from 0.
      distances[row] = square > NO_VARIANCE * Math.abs(gram[row][row]) ? Math.sqrt(square) : 0;
      // A small group lies nearer its own centroid, which would pass for less spread.
      unbiased[row] = distances[row] * Math.sqrt(rows.length / (rows.length - 1));
    }
    means[codes[rows[0]]] = mean(gather(distances, rows));
  }
  const { variables, kept } = columnVariables(comparison, [distances, unbiased]);
  if (kept.length < 2) return { distances: means, statistic: 0, pValue: 1 };
  const { columns, basis } = variables;
  const share = basis.tested.reduce((total, vector) => total + dot(vector, columns[0]) ** 2, 0);
  const df = basis.tested.length;
  const [distribution] = yield* planDistributions(
    { ...variables, columns: [columns[1]] },
    comparison.design,
    sampling,
  );
  const statistic = share / df / (Math.max(0, 1 - share) / (comparison.model.df - df));
  return { distances: means, statistic, pValue: resultOf(distribution).pValue };
}
