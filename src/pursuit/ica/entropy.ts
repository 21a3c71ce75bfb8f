// The objective of independent component analysis: Σ entropy(source) − log |det W|, on whitened rows.
import { cholesky, solveCholesky } from '../../numeric/cholesky.ts';
import { columnOf, crossColumns, multiplyColumns, splitColumns } from '../../numeric/products.ts';
import { addCounts, addSlopes } from '../../numeric/simd/generated/pursuit.ts';
import { addScaled, dot } from '../../numeric/vectors.ts';
import { bestBandwidth, cover, KERNEL_AREA, narrowestBandwidth, OWN_WEIGHT, smooth } from '../binned.ts';
import type { Criterion, Search } from '../search.ts';

/** The sum of the kernel entropies of the projections, less the log of the volume that the directions span. */
export function entropyCriterion(search: Search, bandwidths: readonly number[]): Criterion {
  return {
    unit: true,
    index: () => bandwidths.reduce((sum, bandwidth, k) => sum + entropy(search, k, bandwidth), 0),
    penalty(directions, gradient) {
      const { logVolume, inverse } = invert(directions, search.count);
      if (inverse) addScaled(gradient, -1, inverse);
      return -logVolume;
    },
  };
}

/** The mean of −log density over projection `k`. Writes its derivatives to that column of the slopes. */
export function entropy(search: Search, k: number, bandwidth: number): number {
  const { rows, nodes, fractions, grid, adjoint } = search;
  const cells = countAndSmooth(search, k, bandwidth);
  if (!cells) return Infinity;
  let sum = 0;
  for (let i = 0; i < 2 * cells.size; i += 2) {
    adjoint[i + 1] = adjoint[i] / grid[i];
    sum += adjoint[i] * Math.log(grid[i]);
  }
  smooth(search, adjoint, cells.size, 2);
  for (let i = 0; i < 2 * cells.size; i += 2) adjoint[i] = adjoint[i + 1] + Math.log(grid[i]);
  addSlopes(
    nodes,
    fractions,
    rows,
    adjoint,
    2,
    -cells.scale / rows,
    columnOf(search.slopes, rows, k).fill(0),
  );
  return Math.log((KERNEL_AREA * rows) / cells.scale) - sum / rows;
}

/** Leaves the counts in the first channel of `adjoint`, and their kernel sums in that of `grid`. */
function countAndSmooth(search: Search, k: number, bandwidth: number) {
  const { rows, nodes, fractions, grid, adjoint } = search;
  const cells = cover(search, columnOf(search.projected, rows, k), bandwidth);
  if (!cells) return undefined;
  addCounts(nodes, fractions, rows, adjoint.fill(0, 0, 2 * cells.size), 2);
  // The kernel's tail underflows in a wide gap, so every node holds a trace.
  for (let i = 0; i < 2 * cells.size; i++) grid[i] = adjoint[i] + 1e-100;
  smooth(search, grid, cells.size, 2);
  return cells;
}

/** The bandwidth under which the left-out rows of projection `k` are likeliest. */
export function likeliestBandwidth(search: Search, k: number): number {
  const { rows, grid, adjoint } = search;
  const least = narrowestBandwidth(search, columnOf(search.projected, rows, k));
  const loss = (bandwidth: number) => {
    const size = countAndSmooth(search, k, bandwidth)?.size ?? 0;
    let sum = 0;
    // The floor, in rows, keeps an isolated row from forcing a wide kernel. Empirical.
    for (let i = 0; i < 2 * size; i += 2)
      sum += adjoint[i] * Math.log(Math.max(grid[i] - OWN_WEIGHT, 0) + 0.05);
    return Math.log(bandwidth) - sum / rows;
  };
  return bestBandwidth(loss, 0.5 * rows ** -0.2, least, 1);
}

/** log |det W|, and the transpose of W's inverse if it has one. */
export function invert(matrix: Float64Array, size: number): { logVolume: number; inverse?: Float64Array } {
  const columns = splitColumns(matrix, size);
  const factor = cholesky(crossColumns(columns, columns), size);
  if (!factor) return { logVolume: -Infinity };
  const inverse = new Float64Array(size * size);
  let logVolume = 0;
  for (let row = 0; row < size; row++) {
    const solved = solveCholesky(
      factor,
      columns.map((column) => column[row]),
    );
    for (let k = 0; k < size; k++) inverse[k * size + row] = solved[k];
    logVolume += Math.log(factor[row * size + row]);
  }
  return { logVolume, inverse };
}

/**
 * The inverse Hessian for independent sources, given the slopes at `directions`. In the relative update
 * W(I + E) it falls into a 2 × 2 block for each pair of sources.
 *
 * @see The Picard algorithm of Ablin, Cardoso and Gramfort
 */
export function pairPreconditioner({ rows, count, projected, slopes }: Search, directions: Float64Array) {
  const basis = splitColumns(directions, count);
  // A normal source has information 1, where a block is singular. The 2% above that keeps it positive definite.
  const information = splitColumns(slopes, rows).map(
    (scores, k) => 1.02 + rows * dot(scores, scores) - dot(scores, columnOf(projected, rows, k)) ** 2,
  );
  return (vector: Float64Array) => {
    const relative = crossColumns(basis, splitColumns(vector, count));
    const solved = relative.map((value, entry) => {
      const [i, j] = [Math.floor(entry / count), entry % count];
      if (i === j) return 0;
      return (information[j] * value - relative[j * count + i]) / (information[i] * information[j] - 1);
    });
    for (const [k, column] of multiplyColumns(basis, solved).entries()) vector.set(column, k * count);
  };
}
