import { diagonalise } from '../../numeric/tridiagonal.ts';
import type { Cells } from '../../smoothing/sums/cells.ts';
import { type Distinct, distinctSources } from '../../smoothing/sums/distinct.ts';
import type { Range } from '../curves/curve.ts';
import { TERMS } from '../curves/polynomials.ts';

/** An orthogonal polynomial with a smaller mean square than this vanishes on the cell's values, up to rounding. */
const VANISHING = 1e-10;

/**
 * At most four weighted points in each cell that have all eight of its moments: its Gauss quadrature rule.
 * A cell that is not `detailed` gets only its mean.
 */
export function quadraturePoints(
  { width, keys, moments }: Cells,
  { min, max }: Range,
  detailed = (_cell: number) => true,
): Distinct {
  const values: number[] = [];
  const weights: number[] = [];
  const add = (key: number, node: number, weight: number) => {
    const value = key * width + Math.min(1, Math.max(0, node + 0.5)) * width;
    values.push(Math.min(max, Math.max(min, value)));
    weights.push(weight);
  };
  for (const [cell, key] of keys.entries()) {
    if (!detailed(cell)) {
      add(key, moments[cell * TERMS + 1] / moments[cell * TERMS], moments[cell * TERMS]);
      continue;
    }
    const own = Array.from(moments.subarray(cell * TERMS, (cell + 1) * TERMS));
    const { diagonal, beside } = recurrenceOf(own);
    const firstRow = Float64Array.from(diagonal, (_, k) => (k === 0 ? 1 : 0));
    for (const [k, node] of diagonalise(diagonal, beside, firstRow).entries())
      add(key, node, own[0] * firstRow[k] ** 2);
  }
  return distinctSources(Float64Array.from(values), Float64Array.from(weights));
}

/** The Jacobi matrix of the polynomials that are orthogonal under these moments, by Chebyshev's algorithm. */
function recurrenceOf(moments: number[]): { diagonal: number[]; beside: number[] } {
  const diagonal = [moments[1] / moments[0]];
  const beside: number[] = [];
  let [earlier, current, beta] = [moments, moments, 0];
  for (let k = 1; k < TERMS / 2; k++) {
    const next = current
      .slice(1)
      .map((raised, l) => raised - diagonal[k - 1] * current[l] - beta * earlier[l]);
    if (!(next[k] > VANISHING * moments[0])) break;
    beta = next[k] / current[k - 1];
    diagonal.push(next[k + 1] / next[k] - current[k] / current[k - 1]);
    beside.push(Math.sqrt(beta));
    [earlier, current] = [current, next];
  }
  return { diagonal, beside: [...beside, 0] };
}
