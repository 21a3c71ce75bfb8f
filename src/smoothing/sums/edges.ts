import { Locator } from '../../numeric/locator.ts';
import type { Weights } from './terms.ts';

/** The cells of a grid, as far as finding its edges needs them. */
export interface Occupancy {
  width: number;
  keys: Float64Array;
  /** Σ w in each cell. */
  masses: Float64Array;
  /** Whether a cell holds enough weight for the grid to serve every point in it. */
  covered(cell: number): boolean;
}

/**
 * The sources within `depth` cells of one that is empty or not covered, as they are, and one weighted point for each
 * stretch farther in. Only the first sort adds to the sum at a point in a gap or past the ends.
 */
export function edgeSources(x: Float64Array, weights: Weights, cells: Occupancy, depth: number) {
  const { width, keys, masses } = cells;
  const [values, kept, limits]: number[][] = [[], [], []];
  let widest = { from: 0, to: 0 };
  for (let first = 0, last = 0; first < keys.length; first = ++last) {
    while (cells.covered(last) && keys[last + 1] === keys[last] + 1 && cells.covered(last + 1)) last++;
    if (!(last - first >= 2 * depth && depth > 0)) continue;
    const inner = { from: keys[first + depth], to: keys[last - depth] + 1 };
    if (inner.to - inner.from > widest.to - widest.from) widest = inner;
    limits.push(inner.from, inner.to);
    values.push(((inner.from + inner.to) / 2) * width);
    kept.push(masses.subarray(first + depth, last - depth + 1).reduce((sum, mass) => sum + mass));
  }
  if (limits.length === 0) return { values: x, weights };
  const locator = new Locator(Float64Array.from(limits));
  const { from, to } = widest;
  const perUnit = 1 / width;
  for (let i = 0; i < x.length; i++) {
    const position = x[i] * perUnit;
    if ((position >= from && position < to) || locator.countUpTo(position) % 2 === 1) continue;
    values.push(x[i]);
    kept.push(weights ? weights[i] : 1);
  }
  return { values: Float64Array.from(values), weights: Float64Array.from(kept) };
}
