import { BLOCK, blockLength, loadBlock } from '../../numeric/simd/blocks.ts';
import { fillCells } from '../../numeric/simd/generated/binning.ts';
import { copyOf, f64s, withWorkspace } from '../../numeric/simd/workspace.ts';

/** The points `origin + start + i × step`, for i from 0 to `size` − 1. */
export interface Grid {
  /** 0 by default. Kept apart from `start`, a large offset costs the grid no digits. */
  origin?: number;
  start: number;
  step: number;
  size: number;
}

/**
 * Linear binning: shares each value's weight (1 by default, of any sign) between the two grid points around
 * it, which keeps the total and the mean. Cells that are no numbers, and values outside [first point, last
 * point), are left out, so let the grid end beyond the greatest value.
 */
export function binLinear(values: ArrayLike<unknown>, grid: Grid, weights?: Float64Array): Float64Array {
  const { origin = 0, start, step, size } = grid;
  const layout = {
    block: f64s(blockLength(values.length), 'unfilled'),
    shares: f64s(blockLength(values.length), 'unfilled'),
    places: copyOf([origin, start, 1 / step, size - 1, 0, 0]),
    cells: f64s(2 * (size + 1)),
  };
  return withWorkspace(layout, ({ block, shares, places, cells }) => {
    shares.fill(1);
    for (let first = 0; first < values.length; first += BLOCK) {
      if (weights) loadBlock(shares, weights, first);
      const count =
        values instanceof Float64Array ? loadBlock(block, values, first) : loadCells(block, values, first);
      fillCells(block, shares, count, places, cells);
    }
    return toMasses(cells, size);
  });
}

/** Each point gets the far share of the cell before it, and the near share of its own. */
function toMasses(cells: Float64Array, size: number): Float64Array {
  const masses = new Float64Array(size);
  let far = 0;
  for (let point = 1; point < size; point++) {
    masses[point - 1] = far + (cells[2 * point] - cells[2 * point + 1]);
    far = cells[2 * point + 1];
  }
  return masses.fill(far, -1);
}

/** As `loadBlock`, for a plain array. Converting it whole first would take longer than binning it. */
function loadCells(block: Float64Array, cells: ArrayLike<unknown>, first: number): number {
  const count = Math.min(block.length, cells.length - first);
  for (let i = 0; i < count; i++) {
    const cell = cells[first + i];
    block[i] = typeof cell === 'number' ? cell : Number.NaN;
  }
  return block.fill(Number.NaN, count).length;
}
