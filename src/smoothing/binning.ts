import { fillCells } from '../numeric/simd/generated/binning.ts';
import { f64s, withWorkspace } from '../numeric/simd/workspace.ts';

/** The points `origin + start + i × step`, for i from 0 to `size` − 1. */
export interface Grid {
  /** 0 by default. Kept apart from `start`, a large offset costs the grid no digits. */
  origin?: number;
  start: number;
  step: number;
  size: number;
}

/** Values are copied to the SIMD routine in blocks that stay in the first-level cache. */
const BLOCK = 1024;

/**
 * Linear binning: shares each value's weight (1 by default, of any sign) between the two grid points around
 * it, which keeps the total and the mean. `NaN` and values outside [first point, last point) are left out,
 * so let the grid end beyond the greatest value.
 */
export function binLinear(values: Float64Array, grid: Grid, weights?: Float64Array): Float64Array {
  const { origin = 0, start, step, size } = grid;
  const layout = { block: f64s(BLOCK, 'unfilled'), shares: f64s(BLOCK, 'unfilled'), cells: f64s(2 * size) };
  return withWorkspace(layout, ({ block, shares, cells }) => {
    for (let first = 0; first < values.length; first += BLOCK) {
      let count = Math.min(BLOCK, values.length - first);
      block.set(values.subarray(first, first + count));
      if (weights) shares.set(weights.subarray(first, first + count));
      if (count % 2) block[count++] = Number.NaN;
      fillCells(block, shares, weights ? 1 : 0, count, origin, start, 1 / step, cells, size - 1);
    }
    const binned = new Float64Array(size);
    for (let cell = 0; cell < size - 1; cell++) {
      binned[cell] += cells[2 * cell] - cells[2 * cell + 1];
      binned[cell + 1] = cells[2 * cell + 1];
    }
    return binned;
  });
}
