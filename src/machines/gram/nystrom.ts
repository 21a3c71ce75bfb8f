import * as v from 'valibot';
import { optionError, seed, whole } from '../../core/options.ts';
import { runPlan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { sampleRows } from '../../core/sample-rows.ts';
import type { Table } from '../../core/table.ts';
import { splitColumns } from '../../numeric/products.ts';
import { addCross } from '../../numeric/simd/generated/dense.ts';
import { addProduct } from '../../numeric/simd/generated/product.ts';
import { f64s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { addScaled, dot } from '../../numeric/vectors.ts';
import type { PanelVisitor } from './evaluator.ts';
import { intoColumns, type KernelFunction, visitPanels } from './expansion.ts';
import { planGramStrips, toSample, writeGram } from './matrix.ts';
import { countRows, joinRows, LANES, type SparseRows, takeSparseRows } from './panels.ts';
import type { Space } from './space.ts';

export interface RankOptions {
  /**
   * Approximates the kernel through this many rows drawn at random (Nyström's method), up to 5,000. Time
   * then grows with rows × rank². Default: the exact kernel.
   */
  rank?: number;
  /** Seeds that draw. Default 0. */
  seed?: number;
}

export const RANK_HELP = 'approximate the kernel through this many rows, for large tables';

/** The landmarks' Gram matrix and its factor then take 400 MB. */
export const MAX_RANK = 5000;

export const rankOptions = { rank: v.optional(whole(1, MAX_RANK)), seed };

export const USE_RANK = 'Pass rank: 1000, say, to approximate it.';

/** A landmark adds nothing if the others explain all but this share of its squared length. */
const DEPENDENT = 1e-9;

/** Features φ(x) = L⁻¹ K(landmarks, x), where LLᵀ is the landmarks' Gram matrix, so that φ(x)·φ(y) ≈ K(x, y). */
export interface FeatureMap extends Space {
  /** The landmarks. */
  rows: SparseRows;
  /** The row of the table that each landmark is. */
  origins: Int32Array;
  /** The rows of L⁻¹. */
  weights: SparseRows;
  width: number;
}

export function fitFeatureMap(table: Table, space: Space, rank: number, seed: number): FeatureMap {
  if (space.kernel.type === 'precomputed')
    throw optionError('rank', 'left out for a precomputed kernel', rank);
  const drawn = sampleRows(table.rowCount, rank, seed);
  const sample = toSample(table.take(drawn), space);
  const landmarks = sample.rows as SparseRows;
  const size = countRows(landmarks);
  const strips = runPlan(planGramStrips(sample));
  const layout = { matrix: f64s(size * size), factor: f64s(size * size), spare: f64s(size) };
  return withWorkspace(layout, ({ matrix, factor, spare }) => {
    writeGram(matrix, size, strips);
    const pivots = factorPivoted(matrix, factor, spare, size);
    const weights = joinRows(invertFactor(factor, pivots, matrix.fill(0), spare));
    const origins = Int32Array.from(pivots, (pivot) => drawn[pivot]);
    return { ...space, rows: takeSparseRows(landmarks, pivots), origins, weights, width: pivots.length };
  });
}

/** The map without the last landmarks, whose squared distance from the span of those before is below `residual`. */
export function firstFeatures(map: FeatureMap, residual: number): FeatureMap {
  const { starts, values } = map.weights;
  // The diagonal of L holds those distances, from the greatest down.
  const end = map.origins.findIndex((_, k) => values[starts[k + 1] - 1] ** -2 < residual);
  const kept = sequence(end < 0 ? map.width : end);
  const origins = map.origins.subarray(0, kept.length);
  return { ...map, rows: takeSparseRows(map.rows, kept), origins, width: kept.length };
}

/** Cholesky's factor, a column for each pivot. Each is the row that the earlier ones explain least. */
function factorPivoted(matrix: Float64Array, factor: Float64Array, spare: Float64Array, size: number) {
  const lengths = spare.map((_, i) => matrix[i * size + i]);
  const residuals = lengths.slice();
  const pivots: number[] = [];
  for (let k = 0; k < size; k++) {
    let pivot = -1;
    for (let i = 0, best = DEPENDENT; i < size; i++) {
      if (residuals[i] > best * lengths[i]) [pivot, best] = [i, residuals[i] / lengths[i]];
    }
    if (pivot < 0) break;
    const column = factor.subarray(k * size, (k + 1) * size);
    column.set(matrix.subarray(pivot * size, (pivot + 1) * size));
    for (let j = 0; j < k; j++) spare[j] = -factor[j * size + pivot];
    addProduct(column, size, factor, size, spare, size, size, k, 1);
    const root = Math.sqrt(residuals[pivot]);
    for (let i = 0; i < size; i++) {
      column[i] /= root;
      residuals[i] -= column[i] * column[i];
    }
    residuals[pivot] = 0;
    pivots.push(pivot);
  }
  return pivots;
}

/** The rows of the inverse of the pivots' triangle, which are built in the zeros of `inverse`. */
function invertFactor(factor: Float64Array, pivots: number[], inverse: Float64Array, spare: Float64Array) {
  const size = spare.length;
  return pivots.map((pivot, k) => {
    const values = inverse.subarray(k * size, k * size + k + 1);
    values[k] = 1 / factor[k * size + pivot];
    for (let j = 0; j < k; j++) spare[j] = -factor[j * size + pivot] * values[k];
    addProduct(values, size, inverse, size, spare, size, k, k, 1);
    return { values };
  });
}

/** Without `weights`, the features are the kernel's values with the landmarks. */
type Features = Omit<FeatureMap, 'weights' | 'origins'> & { weights?: SparseRows };

export function visitFeatures(table: Table, map: Features, visit: PanelVisitor): void {
  visitPanels(table, { ...map, basis: map.rows }, visit);
}

/** L⁻¹ times some kernel values with the landmarks. */
export function toFeatures({ weights, width }: FeatureMap, kernelValues: Float64Array): Float64Array {
  const { starts, values } = weights;
  return new Float64Array(width).map((_, k) => dot(values.subarray(starts[k], starts[k + 1]), kernelValues));
}

/** L⁻ᵀ times a direction: the landmarks' weights in direction·φ(x). A shorter direction has the first features only. */
export function toKernelWeights({ weights, width }: FeatureMap, direction: Float64Array): Float64Array {
  const { starts, values } = weights;
  const sums = new Float64Array(Math.min(width, direction.length));
  for (let k = 0; k < sums.length; k++) {
    addScaled(sums.subarray(0, k + 1), direction[k], values.subarray(starts[k]));
  }
  return sums;
}

/** offset + direction·φ(x), as a sum over the landmarks. */
export function toKernelFunction(map: FeatureMap, direction: Float64Array, offset: number): KernelFunction {
  return { values: toKernelWeights(map, direction), offset };
}

/** Rows of features that are multiplied at a time: whole panels, and an odd number of cache lines. */
const BLOCK = 22 * LANES;

/**
 * Σ weight × zzᵀ over the rows, where z is the features, then 1, then any targets. Each column of the result
 * is filled down to its diagonal.
 */
export function featureProducts(
  table: Table,
  map: Features,
  target: Float64Array | Float64Array[] = [],
  weights?: Float64Array,
): Float64Array {
  const targets = [target].flat();
  const size = map.width + 1 + targets.length;
  return withWorkspace({ block: f64s(BLOCK * size), sums: f64s(size * size) }, ({ block, sums }) => {
    const place = intoColumns(splitColumns(block, BLOCK).slice(0, map.width));
    visitFeatures(table, map, (features, first, lanes) => {
      const start = first % BLOCK;
      place(features, start, lanes);
      block.fill(1, map.width * BLOCK + start, map.width * BLOCK + start + lanes);
      for (const [k, values] of targets.entries())
        block.set(values.subarray(first, first + lanes), (map.width + 1 + k) * BLOCK + start);
      for (let lane = 0; weights && lane < lanes; lane++) {
        const root = Math.sqrt(weights[first + lane]);
        for (let i = start + lane; root !== 1 && i < block.length; i += BLOCK) block[i] *= root;
      }
      if (start + lanes < BLOCK && first + lanes < table.rowCount) return;
      for (let j = 0; j < size; j += 16) {
        const count = Math.min(16, size - j);
        const others = block.subarray(j * BLOCK);
        addCross(
          sums.subarray(j * size),
          size,
          block,
          BLOCK,
          others,
          BLOCK,
          start + lanes,
          j + count,
          count,
          1,
        );
      }
    });
    return sums.slice();
  });
}

/** The means of the first `width` terms, and their sums of products about the means, from `featureProducts`. */
export function centreProducts(sums: Float64Array, width: number) {
  const size = Math.sqrt(sums.length);
  const count = sums[width * size + width];
  const means = sums.slice(width * size, width * size + width).map((sum) => sum / count);
  const scatter = new Float64Array(width * width);
  for (let j = 0; j < width; j++) {
    for (let i = 0; i <= j; i++) {
      scatter[j * width + i] = sums[j * size + i] - count * means[i] * means[j];
      scatter[i * width + j] = scatter[j * width + i];
    }
  }
  return { count, means, scatter };
}
