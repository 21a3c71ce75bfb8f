import { concatenate } from '../../core/arrays.ts';
import type { Plan } from '../../core/plan.ts';
import { createRandom } from '../../core/random.ts';
import { symmetricEigen } from '../../numeric/eigen.ts';
import { columnOf, crossColumns, multiplyColumns, splitColumns } from '../../numeric/products.ts';
import { addScaled, dot } from '../../numeric/vectors.ts';
import { backProject, projectRows, type Search } from '../search.ts';

/** The entropy search goes on from wherever these steps end. Empirical. */
const MOST_STEPS = 30;
/** The entropy search finishes the job, so directions that turn by less than 2.5 degrees are done. */
const CONVERGED = 1 - 1e-3;
/** A source of two values leaves the functions no variance. This is a tenth of what they have for a normal one. */
const RIDGE = 3e-3;

/**
 * Orthonormal directions from which to start on whitened rows, by symmetric fixed-point steps. Its
 * smooth contrast has few of the local minima that kernel entropy has for sources with several modes.
 *
 * @see Hyvärinen's FastICA
 */
export function* fastIca(search: Search, seed: number): Plan<Float64Array> {
  const { rows, count, projected, slopes } = search;
  const random = createRandom(seed);
  // Engines round cosines and powers differently, and the search would magnify that. So this start has neither.
  let directions = orthonormalise(
    new Float64Array(count * count).map(() => random.uniform() - 0.5),
    count,
  );
  for (let step = 0, converged = false; step < MOST_STEPS && !converged; step++) {
    yield { stage: 'Finding a start', fraction: (0.2 * step) / MOST_STEPS };
    projectRows(search, directions);
    const before = splitColumns(directions, count);
    for (let k = 0; k < count; k++) fitScore(columnOf(projected, rows, k), columnOf(slopes, rows, k));
    // A trace of the old directions keeps the new ones independent where a source has no gradient.
    directions = orthonormalise(addScaled(backProject(search), 1e-6 * rows, directions), count);
    converged = before.every((old, k) => Math.abs(dot(old, columnOf(directions, count, k))) > CONVERGED);
  }
  return directions;
}

/**
 * Writes the least-squares fit to a source's score function by two functions: s / √(1 + s²), which is shaped like
 * tanh and sees kurtosis, and 1 / √(1 + s²), which sees skewness. Its mean and mean slope are taken off row by
 * row, since a sample of whitened rows is not quite white, and that error would outweigh a faint source.
 *
 * @see Pham and Garat, "Blind separation of mixture of independent sources through a quasi-maximum likelihood approach", 1997
 */
function fitScore(sources: Float64Array, result: Float64Array): void {
  const n = sources.length;
  let odd = 0;
  let even = 0;
  let oddSlope = 0;
  let evenSlope = 0;
  let oddMoment = 0;
  let evenSquare = 0;
  let product = 0;
  for (let i = 0; i < n; i++) {
    const s = sources[i];
    const square = 1 / (1 + s * s);
    const shrink = Math.sqrt(square);
    result[i] = shrink;
    odd += s * shrink;
    even += shrink;
    oddSlope += square * shrink;
    evenSlope -= s * square * shrink;
    oddMoment += s * s * shrink;
    evenSquare += square;
    product += s * square;
  }
  // The covariances of the two functions, less their parts along s, which is the score of a normal source.
  const a = n - evenSquare - (odd ** 2 + oddMoment ** 2) / n + RIDGE * n;
  const b = product - (odd * even + oddMoment * odd) / n;
  const c = evenSquare - (even ** 2 + odd ** 2) / n + RIDGE * n;
  // By Stein's identity, a function's product with the score is its mean slope.
  const [p, q] = [oddSlope - oddMoment, evenSlope - odd];
  const u = (c * p - b * q) / (a * c - b * b);
  const w = (a * q - b * p) / (a * c - b * b);
  const level = (u * odd + w * even) / n;
  const slope = (u * oddSlope + w * evenSlope) / n;
  for (let i = 0; i < n; i++) result[i] = result[i] * (u * sources[i] + w) - level - slope * sources[i];
}

/** The nearest orthogonal matrix, W (WᵀW)^(−½). */
function orthonormalise(matrix: Float64Array, size: number): Float64Array {
  const columns = splitColumns(matrix, size);
  const { values, vectors } = symmetricEigen(crossColumns(columns, columns), size);
  const root = new Float64Array(size * size);
  for (const [k, vector] of vectors.entries()) {
    const scale = 1 / Math.sqrt(Math.max(values[k], 1e-15 * values[0]));
    for (let j = 0; j < size; j++) addScaled(columnOf(root, size, j), scale * vector[j], vector);
  }
  return concatenate(multiplyColumns(columns, root));
}
