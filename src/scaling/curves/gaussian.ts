import { filter, spreadMoments } from '../../numeric/simd/generated/convolution.ts';
import { copyOf, f64s, i32s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { kernelReach } from '../../smoothing/kernels.ts';
import type { Cells } from '../../smoothing/sums/cells.ts';
import { NEGLIGIBLE, type Range } from './curve.ts';
import { interpolation, lagrangePolynomials, NODES, substitute, TERMS } from './polynomials.ts';
import { COEFFICIENTS, RECORD, tableOf } from './spline.ts';

/** The bandwidths past which the kernel is negligible. */
export const REACH = /* @__PURE__ */ kernelReach('gaussian', NEGLIGIBLE);
/** The greatest step of the grid, in bandwidths. The trapezoid rule then errs by 2 exp(−π² / 2 step²), or 1e-12. */
const GRID_STEP = 0.42;
/** Cell numbers are exact below this. */
export const LARGEST_KEY = 2 ** 52;

let matrices: Float64Array | undefined;

/** The widest power of two that is at most half the bandwidth. Eight terms then give ten digits. */
export function cellWidthFor(bandwidth: number): number {
  return 2 ** Math.floor(Math.log2(bandwidth) - 1);
}

/**
 * A table of the Gaussian density, with one polynomial for each cell near the data and a piece of zeros for each gap.
 * It is `undefined` if there would be more pieces than `limit`.
 */
export function gaussianPieces(
  cells: Cells,
  bandwidth: number,
  range: Range,
  limit: number,
): Float64Array | undefined {
  const { width } = cells;
  const layout = cellsInReach(cells, Math.ceil((REACH * bandwidth) / width), range, limit);
  if (!layout) return undefined;
  const { edges, places, gaps } = layout;
  const table = tableOf(edges);
  convolve(cells, places, width / bandwidth, table, edges.length - 1);
  for (const gap of gaps) table.fill(0, gap * RECORD + COEFFICIENTS, (gap + 1) * RECORD);
  // The first and last piece are only parts of their cells.
  for (const piece of edges.length > 2 ? [0, edges.length - 2] : [0]) {
    const [from, to] = [edges[piece] / width, edges[piece + 1] / width];
    substitute(table, piece * RECORD + COEFFICIENTS, from - Math.floor(from), to - from);
  }
  return table;
}

/** The edges of the cells within reach of an occupied one, and where the occupied cells and the gaps are among them. */
function cellsInReach({ keys, width }: Cells, reach: number, { min, max }: Range, limit: number) {
  const [edges, places, gaps]: number[][] = [[], [], []];
  const last = Math.floor(max / width);
  let next = Math.floor(min / width);
  for (let cell = 0; cell < keys.length; cell++) {
    if (keys[cell] - reach > next) {
      gaps.push(edges.push(next * width) - 1);
      next = keys[cell] - reach;
    }
    for (const end = Math.min(keys[cell] + reach, last); next <= end; next++) edges.push(next * width);
    places.push(edges.length - (next - keys[cell]));
    if (edges.length > limit) return undefined;
  }
  if (next <= last && next * width < max) gaps.push(edges.push(next * width) - 1);
  edges[0] = min;
  if (edges[edges.length - 1] < max) edges.push(max);
  return { edges, places, gaps };
}

/**
 * Writes the polynomials of `pieces` cells, `step` bandwidths wide. The kernel is taken as two Gaussians of half its
 * variance, one from the cells' nodes to an even grid and one back, which costs a sixth of going from node to node.
 */
function convolve(cells: Cells, places: number[], step: number, table: Float64Array, pieces: number): void {
  matrices ??= Float64Array.from([...fromMoments(), ...interpolation()]);
  const perCell = Math.ceil(step / GRID_STEP);
  const span = perCell * (2 * Math.ceil(REACH / Math.SQRT2 / step) + 1);
  const layout = {
    matrices: copyOf(matrices),
    moments: copyOf(cells.moments),
    places: i32s(places.length, places),
    heights: f64s(TERMS * span, 'unfilled'),
    rows: f64s(TERMS * span, 'unfilled'),
    grid: f64s(perCell * pieces + span),
    result: copyOf(table),
  };
  withWorkspace(layout, ({ matrices, moments, places, heights, rows, grid, result }) => {
    fillHeights(heights, step, step / perCell);
    filter(matrices, heights, TERMS, TERMS, span, rows, TERMS);
    spreadMoments(rows, moments, span, perCell, places.length, places, grid);
    filter(matrices.subarray(TERMS * TERMS), heights, TERMS, TERMS, span, rows, TERMS);
    filter(rows, grid, span, perCell, pieces, result.subarray(COEFFICIENTS), RECORD);
    table.set(result);
  });
}

/** For each node, what a cell's moments add to a weight there. Those weights have the same moments. */
function fromMoments(): number[] {
  return lagrangePolynomials(NODES.map((node) => node - 0.5)).flat();
}

/** The narrower Gaussian between a cell's nodes and grid points `gap` apart, times √gap for the trapezoid rule. */
function fillHeights(heights: Float64Array, step: number, gap: number): void {
  const middle = (heights.length / TERMS - 1) / 2;
  const first = Math.floor(middle);
  const shrink = Math.exp(-2 * gap * gap);
  for (let node = 0; node < TERMS; node++) {
    const distance = (first - middle) * gap - (NODES[node] - 0.5) * step;
    // From one point to the next, a Gaussian falls by a ratio that itself falls by a constant one.
    let value = Math.sqrt(gap / Math.PI) * Math.exp(-distance * distance);
    let ratio = Math.exp(-gap * (2 * distance + gap));
    for (let at = first * TERMS + node; at < heights.length; at += TERMS) {
      // The nodes and the kernel are symmetric, so the first half mirrors the second.
      heights[at] = heights[heights.length - 1 - at] = value;
      value *= ratio;
      ratio *= shrink;
    }
  }
}
