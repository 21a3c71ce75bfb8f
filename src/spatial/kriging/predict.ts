// Kriging at new points. With k a point's covariances with its neighbours and K theirs with each other, the
// residual is kᵀK⁻¹r and its variance 1 − kᵀK⁻¹k + uᵀ(XᵀK⁻¹X)⁻¹u, where u = x − XᵀK⁻¹k is the trend's part.
import { KernelkitError } from '../../core/errors.ts';
import { gather } from '../../core/table.ts';
import { solveCholesky } from '../../numeric/cholesky.ts';
import { crossPanel, dotPanel, fillPanel, solvePanel } from '../../numeric/simd/generated/kriging.ts';
import { copyOf, f64s, withWorkspace } from '../../numeric/simd/workspace.ts';
import type { Points } from '../../numeric/spatial-index.ts';
import { type Field, factorise, PANEL, systemLayout, whitenColumns } from './system.ts';
import { forEachTile } from './tiles.ts';

/** A fit, in units of the range and of the total variance. */
export interface Predictor {
  field: Field;
  /** The field's positions along those axes on which they can differ. */
  points: Points;
  neighbours: number;
  residuals: Float64Array;
  /** The columns of the trend at the sites, X. */
  design: readonly Float64Array[];
  /** The Cholesky factor of XᵀK⁻¹X over all the sites. */
  information: Float64Array;
}

export function singularError(): KernelkitError {
  return new KernelkitError(
    'invalid-option',
    'Some sites are too close to be told apart under this covariance. Give option covariance a nugget.',
  );
}

/** The kriged residual at each query, and its variance if the `trend`'s columns there are given. */
export function krige(
  { field, points, neighbours, residuals, design, information }: Predictor,
  queries: readonly Float64Array[],
  trend?: readonly Float64Array[],
): { kriged: Float64Array; variances: Float64Array } {
  const [count, width] = [Math.min(neighbours, residuals.length), design.length];
  const kriged = new Float64Array(queries[0].length);
  const variances = new Float64Array(trend ? kriged.length : 0);
  const layout = {
    ...systemLayout(count, width),
    weights: f64s(count),
    block: f64s(3 * PANEL),
    sums: f64s(width * PANEL),
    trendFactor: copyOf(trend ? information : []),
  };
  withWorkspace(layout, (system) => {
    const { factor, shape, panel, squares, whitened, weights, block, sums, trendFactor } = system;
    forEachTile(points, neighbours, queries, (sites, rows) => {
      if (!factorise(system, field, sites)) throw singularError();
      weights.set(solveCholesky(factor, gather(residuals, sites)));
      if (trend) whitenColumns(system, design, sites);
      for (let first = 0; first < rows.length; first += PANEL) {
        const size = Math.min(PANEL, rows.length - first);
        for (let j = 0; j < 3; j++) {
          for (let k = 0; k < size; k++) block[PANEL * j + k] = queries[j][rows[first + k]];
        }
        fillPanel(system.points, count, count, block, shape, panel);
        dotPanel(weights, count, panel, sums, 0);
        for (let k = 0; k < size; k++) kriged[rows[first + k]] = sums[k];
        if (!trend) continue;
        solvePanel(factor, count, panel, squares);
        for (let k = 0; k < size; k++) variances[rows[first + k]] = Math.max(0, 1 - squares[k]);
        crossPanel(whitened, count, width, panel, sums);
        for (let j = 0; j < width; j++) {
          for (let k = 0; k < size; k++) sums[PANEL * j + k] -= trend[j][rows[first + k]];
        }
        solvePanel(trendFactor, width, sums, squares);
        for (let k = 0; k < size; k++) variances[rows[first + k]] += squares[k];
      }
    });
  });
  return { kriged, variances };
}
