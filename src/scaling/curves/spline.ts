import { countUpTo } from '../../numeric/locator.ts';
import { BLOCK } from '../../numeric/simd/blocks.ts';
import { indexSlices, levelsAt, pointsAt } from '../../numeric/simd/generated/spline.ts';
import { copyOf, f64s, i32s, withWorkspace } from '../../numeric/simd/workspace.ts';
import type { Curve, Mapped, Pieces, Range } from './curve.ts';
import { TERMS } from './polynomials.ts';

/** So many slices that a value seldom shares its slice with an edge, and needs no search. */
const SLICES_PER_PIECE = 64;

/** Veltkamp's constant for dropping the last seven bits of a number. */
const SPLITTER = 129;

type Routine = typeof levelsAt;

/** A piecewise polynomial curve. Piece p adds c₁u + … + c₈u⁸ to the level at its edge, for u from 0 to 1. */
export class Spline implements Curve {
  readonly min: number;
  readonly max: number;
  readonly #levels: Float64Array;
  readonly #edges: Float64Array;
  readonly #coefficients: Float64Array;

  constructor(edges: Float64Array, coefficients: Float64Array) {
    this.min = edges[0];
    this.max = edges[edges.length - 1];
    this.#edges = edges;
    this.#coefficients = coefficients;
    this.#levels = new Float64Array(edges.length);
    for (let piece = 0; piece + 1 < edges.length; piece++) {
      this.#levels[piece + 1] = Math.min(1, this.#levels[piece] + riseOf(coefficients, piece));
    }
    Object.freeze(this);
  }

  /** The level at each edge. */
  get levels(): Float64Array {
    return this.#levels.slice();
  }

  /** As `levelsAt`, operation for operation, since a call of that routine costs more than one value does. */
  at(x: number): number {
    const edges = this.#edges;
    const c = this.#coefficients;
    const piece = countUpTo(edges, x) - 1;
    const exact = (x - edges[piece]) / (edges[piece + 1] - edges[piece]);
    const u = SPLITTER * exact - (SPLITTER * exact - exact);
    const square = u * u;
    const rise = u * (u * everyOther(c, piece * TERMS + 1, square) + everyOther(c, piece * TERMS, square));
    return Math.min(this.#levels[piece] + rise, this.#levels[piece + 1]);
  }

  invert(level: number): number {
    const piece = countUpTo(this.#levels, level) - 1;
    const onEdge = piece === this.#levels.length - 1 || level === this.#levels[piece];
    return onEdge ? this.#edges[piece] : this.#invertIn(piece, level);
  }

  atEach(values: Float64Array): Mapped | undefined {
    return this.#inBlocks(levelsAt, 'edges', values);
  }

  invertEach(levels: Float64Array): Mapped | undefined {
    return this.#inBlocks(pointsAt, 'levels', levels);
  }

  toState() {
    return { edges: this.#edges, coefficients: this.#coefficients };
  }

  /** Only the one piece is copied, and not the whole spline. */
  #invertIn(piece: number, level: number): number {
    const layout = {
      block: copyOf(Float64Array.of(level, 0, 0)),
      edges: copyOf(this.#edges.subarray(piece, piece + 2)),
      levels: copyOf(this.#levels.subarray(piece, piece + 2)),
      coefficients: copyOf(this.#coefficients.subarray(piece * TERMS, (piece + 1) * TERMS)),
      starts: i32s(2),
    };
    return withWorkspace(layout, ({ block, edges, levels, coefficients, starts }) => {
      pointsAt(block, 1, edges, levels, coefficients, 1, starts, 0);
      return block[0];
    });
  }

  #inBlocks(routine: Routine, searched: 'edges' | 'levels', values: Float64Array): Mapped | undefined {
    const pieces = this.#levels.length - 1;
    if (values.length < 16 + pieces / 16) return undefined;
    const slices = Math.min(SLICES_PER_PIECE * pieces, values.length);
    const layout = {
      block: f64s(3 * BLOCK, 'unfilled'),
      edges: copyOf(this.#edges),
      levels: copyOf(this.#levels),
      coefficients: copyOf(this.#coefficients),
      starts: i32s(slices + 2, 'unfilled'),
    };
    return withWorkspace(layout, (arrays) => {
      const { block, edges, levels, coefficients, starts } = arrays;
      const scale = slices / (arrays[searched][pieces] - arrays[searched][0]);
      indexSlices(arrays[searched], pieces + 1, scale, starts);
      const result = new Float64Array(values.length);
      const left: number[] = [];
      for (let start = 0; start < values.length; start += BLOCK) {
        const count = Math.min(BLOCK, values.length - start);
        block.set(values.subarray(start, start + count));
        const some = routine(block, count, edges, levels, coefficients, pieces, starts, scale) > 0;
        for (let i = 0; some && i < count; i++) if (Number.isNaN(block[i])) left.push(start + i);
        result.set(block.subarray(0, count), start);
      }
      return { result, left };
    });
  }
}

/** The integral of a density over a range, scaled to end at 1, and the `mass` that it was divided by. */
export function integrate(pieces: Pieces, bandwidth: number, { min, max }: Range) {
  const { from, to } = pieces;
  const edges = [min];
  const places = from.map((start, piece) => {
    if (start > edges[edges.length - 1]) edges.push(start);
    return edges.push(to[piece]) - 2;
  });
  if (max > edges[edges.length - 1]) edges.push(max);

  const coefficients = new Float64Array((edges.length - 1) * TERMS);
  let mass = 0;
  for (let piece = 0; piece < places.length; piece++) {
    const at = places[piece] * TERMS;
    const width = (to[piece] - from[piece]) / bandwidth;
    for (let k = 0; k < TERMS; k++)
      coefficients[at + k] = (pieces.coefficients[piece * TERMS + k] * width) / (k + 1);
    mass += riseOf(coefficients, places[piece]);
  }
  for (let k = 0; k < coefficients.length; k++) coefficients[k] /= mass;
  return { spline: new Spline(Float64Array.from(edges), coefficients), mass };
}

function riseOf(coefficients: Float64Array, piece: number): number {
  let rise = 0;
  for (let k = TERMS - 1; k >= 0; k--) rise += coefficients[piece * TERMS + k];
  return rise;
}

/** The polynomial in u² of every other coefficient from `k` on. */
function everyOther(c: Float64Array, k: number, square: number): number {
  return (c[k + 6] * square + c[k + 4]) * (square * square) + (c[k + 2] * square + c[k]);
}
