import { multiplyInto } from '../../numeric/products.ts';
import { addProduct } from '../../numeric/simd/generated/product.ts';
import { copyOf, f64s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { kernelFunction, kernelReach } from '../../smoothing/kernels.ts';
import type { Cells } from '../../smoothing/sums/cells.ts';
import { NEGLIGIBLE, type Pieces, type Range } from './curve.ts';
import { interpolation, lagrangePolynomials, NODES, substitute, TERMS } from './polynomials.ts';

/** Cells in one call of the product, so that V8 can optimise between calls. */
const BLOCK = 1024;

let matrices: { toWeights: number[]; toCoefficients: number[] } | undefined;

/** The widest power of two that is at most half the bandwidth. Eight terms then give ten digits. */
export function cellWidthFor(bandwidth: number): number {
  return 2 ** Math.floor(Math.log2(bandwidth) - 1);
}

/**
 * The Gaussian density as one polynomial for each cell near the data, or `undefined` if there would be more
 * than `limit`. A cell's moments act as weights at its nodes, so the whole sum is one block convolution.
 */
export function gaussianPieces(
  cells: Cells,
  bandwidth: number,
  range: Range,
  limit: number,
): Pieces | undefined {
  const reach = Math.ceil((kernelReach('gaussian', NEGLIGIBLE) * bandwidth) / cells.width);
  const layout = cellsInReach(cells, reach, range, limit);
  if (!layout) return undefined;
  const coefficients = convolve(cells, layout, reach, bandwidth);
  const pieces: Pieces = { from: [], to: [], coefficients };
  for (const [piece, key] of layout.keys.entries()) {
    const edge = key * cells.width;
    const from = Math.max(edge, range.min);
    const to = Math.min(edge + cells.width, range.max);
    if (to === from) break;
    if (to - from < cells.width) {
      substitute(
        coefficients.subarray(piece * TERMS),
        (from - edge) / cells.width,
        (to - from) / cells.width,
      );
    }
    pieces.from.push(from);
    pieces.to.push(to);
  }
  return pieces;
}

/** The keys of the cells within reach of an occupied one, and where each occupied cell is among them. */
function cellsInReach(cells: Cells, reach: number, { min, max }: Range, limit: number) {
  const keys: number[] = [];
  const places = new Int32Array(cells.keys.length);
  const last = Math.floor(max / cells.width);
  let next = Math.floor(min / cells.width);
  for (let cell = 0; cell < places.length; cell++) {
    const key = cells.keys[cell];
    const end = Math.min(key + reach, last);
    for (next = Math.max(next, key - reach); next <= end; next++) keys.push(next);
    places[cell] = keys.length - 1 - (end - key);
    if (keys.length > limit) return undefined;
  }
  return { keys, places };
}

function convolve(
  cells: Cells,
  { keys, places }: { keys: number[]; places: Int32Array },
  fullReach: number,
  bandwidth: number,
): Float64Array {
  matrices ??= { toWeights: fromMoments(), toCoefficients: interpolation() };
  const reach = Math.min(fullReach, keys.length - 1);
  const span = TERMS * (2 * reach + 1);
  const layout = {
    toWeights: copyOf(matrices.toWeights),
    toCoefficients: copyOf(matrices.toCoefficients),
    moments: copyOf(cells.moments),
    weights: f64s(cells.moments.length, 'unfilled'),
    padded: f64s(TERMS * (keys.length + 2 * reach)),
    heights: f64s(TERMS * span, 'unfilled'),
    filter: f64s(TERMS * span, 'unfilled'),
    result: f64s(TERMS * keys.length),
  };
  return withWorkspace(
    layout,
    ({ toWeights, toCoefficients, moments, weights, padded, heights, filter, result }) => {
      multiplyInto(weights, toWeights, moments, TERMS, TERMS, places.length);
      for (let cell = 0; cell < places.length; cell++) {
        for (let k = 0; k < TERMS; k++)
          padded[(places[cell] + reach) * TERMS + k] = weights[cell * TERMS + k];
      }
      fillHeights(heights, reach, cells.width / bandwidth);
      multiplyInto(filter, toCoefficients, heights, TERMS, TERMS, span);
      // The columns of the right factor overlap: each is the last, moved on by one cell.
      for (let first = 0; first < keys.length; first += BLOCK) {
        const [into, from] = [result.subarray(first * TERMS), padded.subarray(first * TERMS)];
        addProduct(
          into,
          TERMS,
          filter,
          TERMS,
          from,
          TERMS,
          TERMS,
          span,
          Math.min(BLOCK, keys.length - first),
        );
      }
      return result.slice();
    },
  );
}

/** The matrix that turns a cell's moments into weights at its nodes that have the same moments. */
function fromMoments(): number[] {
  const polynomials = lagrangePolynomials(NODES.map((node) => node - 0.5));
  return NODES.flatMap((_, power) => polynomials.map((polynomial) => polynomial[power]));
}

/** The kernel between each node of a cell (the rows) and each node of the cells within reach. */
function fillHeights(heights: Float64Array, reach: number, step: number): void {
  const height = kernelFunction('gaussian');
  const pairs = TERMS * TERMS;
  const shrink = Math.exp(-step * step);
  for (let pair = 0; pair < pairs; pair++) {
    const distance = NODES[Math.floor(pair / TERMS)] - NODES[pair % TERMS];
    // From one cell to the next, a Gaussian falls by a ratio that itself falls by a constant one.
    let value = height(distance * step);
    let ratio = Math.exp(-step * step * (distance + 0.5));
    for (let at = reach * pairs + pair; at < heights.length; at += pairs) {
      // The nodes and the kernel are symmetric, so the first half mirrors the second.
      heights[at] = heights[heights.length - 1 - at] = value;
      value *= ratio;
      ratio *= shrink;
    }
  }
}
