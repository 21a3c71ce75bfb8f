// The objective of the minimum-density hyperplane: the least density of the projected rows near their mean.

import { addCounts, addSlopes } from '../../numeric/simd/generated/pursuit.ts';
import { addScaled, dot } from '../../numeric/vectors.ts';
import { cover, smooth } from '../binned.ts';
import type { Criterion, Search } from '../search.ts';

/** Added to each kernel sum, in rows. Once a gap is empty there is little to gain from widening it. Empirical. */
const FLOOR = 0.01;

/** The lowest point of the density within `reach` standard deviations of the mean, which is 0. */
export interface Valley {
  /** Where it lies along the projection. */
  offset: number;
  /** From 0 to nearly 1: how far the density falls from the lower of the peaks on its two sides. */
  depth: number;
}

/** The log of the valley's height. */
export function valleyCriterion(search: Search, bandwidth: number, reach: number): Criterion {
  const { rows, projected, slopes, nodes, fractions, adjoint } = search;
  return {
    unit: true,
    index() {
      const found = lowestPoint(search, bandwidth, reach);
      if (!found) return Infinity;
      const { cells, node, fraction, height, slope, offset, atLimit } = found;
      const upper = (fraction + 0.5) ** 2 / 2;
      adjoint.fill(0, 0, 2 * cells.size);
      adjoint.set([upper - fraction, 0, 1 - 2 * upper + fraction, 0, upper], 2 * node - 2);
      smooth(search, adjoint, cells.size, 2);
      addSlopes(nodes, fractions, rows, adjoint, 2, cells.scale / height, slopes.fill(0));
      // A free offset is at a minimum, so its own movement costs nothing. One at its limit moves with the spread.
      if (atLimit)
        addScaled(slopes, (slope * cells.scale * offset) / (height * dot(projected, projected)), projected);
      return Math.log(height);
    },
  };
}

/** The valley of the search's projection. */
export function valleyOf(search: Search, bandwidth: number, reach: number): Valley {
  const found = lowestPoint(search, bandwidth, reach);
  if (!found) return { offset: 0, depth: 0 };
  const { cells, node, offset, height } = found;
  const peaks = [0, 0];
  for (let g = 0; g < cells.size; g++) peaks[+(g > node)] = Math.max(peaks[+(g > node)], search.grid[2 * g]);
  // Both heights are raised alike, so that a few stray rows beyond an empty gap do not pass for a cluster. Empirical.
  const lift = 2 + 0.05 * Math.max(...peaks);
  return { offset, depth: Math.max(0, 1 - (height + lift) / (Math.min(...peaks) + lift)) };
}

function lowestPoint(search: Search, bandwidth: number, reach: number) {
  const { rows, projected, nodes, fractions, grid } = search;
  const cells = cover(search, projected, bandwidth);
  if (!cells) return undefined;
  addCounts(nodes, fractions, rows, grid.fill(0, 0, 2 * cells.size), 2);
  smooth(search, grid, cells.size, 2);
  const limit = reach * Math.sqrt(dot(projected, projected) / rows) * cells.scale;
  const [low, high] = [Math.max(1, -limit - cells.first), Math.min(cells.size - 2, limit - cells.first)];
  let best = lowestNear(grid, Math.round(low), low, high);
  for (let node = best.node + 1; node <= Math.round(high); node++) {
    const next = lowestNear(grid, node, low, high);
    if (next.sum < best.sum) best = next;
  }
  const { node, fraction, sum } = best;
  const atLimit = fraction === low - node || fraction === high - node;
  return {
    ...best,
    cells,
    atLimit,
    height: sum + FLOOR,
    offset: (cells.first + node + fraction) / cells.scale,
  };
}

/** The lowest point of the parabola that the spline follows about one node, between two places. */
function lowestNear(grid: Float64Array, node: number, low: number, high: number) {
  const [below, middle, above] = [grid[2 * node - 2], grid[2 * node], grid[2 * node + 2]];
  const [tilt, bend] = [(above - below) / 2, above + below - 2 * middle];
  const vertex = bend > 0 ? -tilt / bend : tilt > 0 ? -1 : 1;
  const fraction = Math.max(-0.5, low - node, Math.min(0.5, high - node, vertex));
  const sum = middle + bend / 8 + fraction * (tilt + (bend * fraction) / 2);
  return { node, fraction, sum, slope: tilt + bend * fraction };
}
