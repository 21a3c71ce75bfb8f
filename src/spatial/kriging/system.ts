// The kriging equations of a few sites at a time. The likelihood and the predictions are both made of these.
import { gather } from '../../core/table.ts';
import { choleskyInPlace } from '../../numeric/cholesky.ts';
import { fillCovariance, solvePanel } from '../../numeric/simd/generated/kriging.ts';
import { f64s, type Workspace } from '../../numeric/simd/workspace.ts';

/** The number of vectors that the routines solve for at once. */
export const PANEL = 8;

/** Sites under one covariance, whose total variance is 1. */
export interface Field {
  /** Three columns, in units of the range. */
  positions: readonly Float64Array[];
  /** The variance of each site's own noise. */
  noise: Float64Array;
  /** From `shapeOf`. */
  shape: readonly number[];
}

/** Room for the equations of up to `most` sites, with `width` columns of values. */
export function systemLayout(most: number, width: number) {
  return {
    points: f64s(3 * most),
    noise: f64s(most, 'unfilled'),
    shape: f64s(3),
    factor: f64s(most * most, 'unfilled'),
    panel: f64s(PANEL * most, 'unfilled'),
    squares: f64s(PANEL),
    whitened: f64s(most * width, 'unfilled'),
  };
}

type System = Workspace<ReturnType<typeof systemLayout>>;

/** Finds U, where UᵀU is the covariance matrix of these sites. Returns false if that is singular. */
export function factorise(system: System, field: Field, sites: Int32Array): boolean {
  const { points, noise, shape, factor } = system;
  for (let j = 0; j < 3; j++) gather(field.positions[j], sites, points.subarray(j * noise.length));
  gather(field.noise, sites, noise);
  shape.set(field.shape);
  fillCovariance(points, noise.length, sites.length, noise, shape, factor);
  return choleskyInPlace(factor, sites.length);
}

/** Fills `whitened` with U⁻ᵀ times the values of each column at the sites that were factorised. */
export function whitenColumns(system: System, columns: readonly Float64Array[], sites: Int32Array): void {
  const { factor, panel, squares, whitened } = system;
  const count = sites.length;
  for (let first = 0; first < columns.length; first += PANEL) {
    const width = Math.min(PANEL, columns.length - first);
    panel.fill(0, 0, PANEL * count);
    for (let k = 0; k < width; k++) {
      const column = columns[first + k];
      for (let i = 0; i < count; i++) panel[PANEL * i + k] = column[sites[i]];
    }
    solvePanel(factor, count, panel, squares);
    for (let k = 0; k < width; k++) {
      for (let i = 0; i < count; i++) whitened[(first + k) * count + i] = panel[PANEL * i + k];
    }
  }
}
