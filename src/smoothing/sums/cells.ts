import { BLOCK } from '../../numeric/simd/blocks.ts';
import { addMoments, findCells } from '../../numeric/simd/generated/cells.ts';
import { f64s, i32s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { argsort } from '../../numeric/sort.ts';
import type { Weights } from './terms.ts';

/** The occupied cells of a grid. Cell `key` covers [key × width, (key + 1) × width). */
export interface Cells {
  width: number;
  /** Ascending whole numbers. */
  keys: Float64Array;
  /** For each cell, Σ w aᵏ for k = 0, 1, …, with a the offset from the cell's middle, in widths. */
  moments: Float64Array;
}

/**
 * Gathers values into cells in one pass, with no sort, skipping `NaN`. Gives `undefined` if they occupy more
 * than `capacity` cells. Offsets are exact when every key × width is, as it is for a power of two.
 * With a width of 0, the keys are the distinct values themselves. With `unsigned`, the weights lose their signs.
 */
export function gatherCells(
  values: Float64Array,
  weights: Weights,
  width: number,
  orders: 8 | 16,
  capacity: number,
  unsigned = false,
): Cells | undefined {
  // A table this sparse seldom needs a second probe, which would be a mispredicted branch.
  const slotBits = Math.ceil(Math.log2(Math.max(2 * capacity, Math.min(32 * capacity, 65_536), 2)));
  const layout = {
    block: f64s(BLOCK, 'unfilled'),
    blockWeights: f64s(Math.min(BLOCK, values.length), 'unfilled'),
    places: i32s(2 * BLOCK, 'unfilled'),
    slots: i32s(2 ** slotBits),
    keys: f64s(capacity, 'unfilled'),
    store: f64s((capacity + 1) * orders, 'unfilled'),
  };
  return withWorkspace(layout, ({ block, blockWeights, places, slots, keys, store }) => {
    const moments = store.subarray(orders);
    let count = 0;
    blockWeights.fill(1);
    for (let start = 0; start < values.length; start += BLOCK) {
      const size = Math.min(BLOCK, values.length - start);
      block.set(values.subarray(start, start + size));
      if (weights) blockWeights.set(weights.subarray(start, start + size));
      for (let i = 0; unsigned && i < size; i++) blockWeights[i] = Math.abs(blockWeights[i]);
      const known = count;
      count = findCells(block, places, size, width, slots, slotBits, keys, count, capacity, moments, orders);
      if (count < 0) return undefined;
      if (count > known) moments.fill(0, known * orders, count * orders);
      addMoments(block, blockWeights, places, size, orders);
    }
    const sorted = argsort(keys.subarray(0, count));
    const ordered = new Float64Array(count * orders);
    for (let cell = 0; cell < count; cell++) {
      for (let k = 0; k < orders; k++) ordered[cell * orders + k] = moments[sorted.order[cell] * orders + k];
    }
    return { width, keys: sorted.values, moments: ordered };
  });
}

/** Σ w in each cell. */
export function massesOf({ keys, moments }: Cells): Float64Array {
  return keys.map((_, cell) => moments[cell * (moments.length / keys.length)]);
}
