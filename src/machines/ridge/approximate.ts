import type { Fold } from '../../core/folds.ts';
import { sequence } from '../../core/random.ts';
import { gather, type Table } from '../../core/table.ts';
import { cholesky, solveCholesky } from '../../numeric/cholesky.ts';
import { dot } from '../../numeric/vectors.ts';
import { centreProducts, type FeatureMap, featureProducts, toKernelFunction } from '../gram/nystrom.ts';
import type { Ridge } from './exact.ts';

/** Sums of products are all that a fit or a loss needs, and a fold's training sums are the rest of the whole. */
export function approximateRidge(table: Table, map: FeatureMap, target: Float64Array, folds: Fold[]): Ridge {
  const { width } = map;
  const size = width + 2;
  const whole = featureProducts(table, map, target);
  const heldOut = folds.map(({ test }) => featureProducts(table.take(test), map, gather(target, test)));

  /** The coefficients of the features, of 1 and of the target in a row's error. */
  function solve(sums: Float64Array, penalty: number): Float64Array | undefined {
    const { count, means, scatter } = centreProducts(sums, width);
    for (let k = 0; k < width; k++) scatter[k * width + k] += penalty;
    const factor = cholesky(scatter, width);
    if (!factor) return undefined;
    const withTarget = sums.subarray((size - 1) * size);
    const direction = solveCholesky(
      factor,
      means.map((mean, k) => withTarget[k] - mean * withTarget[width]),
    );
    return Float64Array.of(...direction, withTarget[width] / count - dot(direction, means), -1);
  }

  function foldLoss(sums: Float64Array, penalty: number): number {
    const terms = solve(
      whole.map((sum, k) => sum - sums[k]),
      penalty,
    );
    const share = (term: number, j: number, all: Float64Array) =>
      term * (2 * dot(all.subarray(0, j), sums.subarray(j * size)) + term * sums[j * size + j]);
    return terms ? terms.map(share).reduce((a, b) => a + b) : Infinity;
  }

  return {
    unit: sequence(width).reduce((sum, k) => sum + whole[k * size + k], 0) / table.rowCount || 1,
    heldOutLoss: (penalty) => heldOut.reduce((sum, sums) => sum + foldLoss(sums, penalty), 0),
    fit(penalty) {
      const terms = solve(whole, penalty);
      return terms && toKernelFunction(map, terms, terms[width]);
    },
  };
}
