import { concatenate } from '../../core/arrays.ts';
import type { Plan } from '../../core/plan.ts';
import { createRandom } from '../../core/random.ts';
import { symmetricEigen } from '../../numeric/eigen.ts';
import { columnOf, crossColumns, multiplyColumns, splitColumns } from '../../numeric/products.ts';
import { addScaled, dot } from '../../numeric/vectors.ts';
import { backProject, projectRows, type Search } from '../search.ts';

const MOST_STEPS = 30;
/** The entropy search finishes the job, so directions that turn by less than about a degree are done. */
const SETTLED = 1 - 1e-4;

/**
 * Orthonormal directions from which to start on whitened rows, by symmetric fixed-point steps. Its fixed,
 * smooth contrast has few of the false minima that kernel entropy has for sources with several modes.
 *
 * @see Hyvärinen's FastICA
 */
export function* fastIca(search: Search, seed: number): Plan<Float64Array> {
  const { rows, count, projected, slopes } = search;
  const random = createRandom(seed);
  let directions = orthonormalise(new Float64Array(count * count).map(random.normal), count);
  for (let step = 0, settled = false; step < MOST_STEPS && !settled; step++) {
    yield { stage: 'Finding a start', fraction: (0.2 * step) / MOST_STEPS };
    projectRows(search, directions);
    const before = splitColumns(directions, count);
    const gains = before.map((_, k) => squash(columnOf(projected, rows, k), columnOf(slopes, rows, k)));
    const moved = splitColumns(backProject(search), count).map((pull, k) =>
      addScaled(pull, -gains[k], before[k]),
    );
    // A trace of the old directions keeps the new ones independent where a source gives no pull at all.
    directions = orthonormalise(addScaled(concatenate(moved), 1e-6 * rows, directions), count);
    settled = before.every((old, k) => Math.abs(dot(old, columnOf(directions, count, k))) > SETTLED);
  }
  return directions;
}

/** Writes s / √(1 + s²), which is shaped like tanh and cheaper, and gives the sum of its derivatives. */
function squash(sources: Float64Array, result: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < sources.length; i++) {
    const shrink = 1 / Math.sqrt(1 + sources[i] * sources[i]);
    result[i] = sources[i] * shrink;
    sum += shrink * shrink * shrink;
  }
  return sum;
}

/** The nearest orthogonal matrix, W (WᵀW)^(−½). */
function orthonormalise(matrix: Float64Array, size: number): Float64Array {
  const columns = splitColumns(matrix, size);
  const { values, vectors } = symmetricEigen(crossColumns(columns, columns), size);
  const root = new Float64Array(size * size);
  for (const [k, vector] of vectors.entries()) {
    const scale = Math.max(values[k], 1e-15 * values[0]) ** -0.5;
    for (let j = 0; j < size; j++) addScaled(columnOf(root, size, j), scale * vector[j], vector);
  }
  return concatenate(multiplyColumns(columns, root));
}
