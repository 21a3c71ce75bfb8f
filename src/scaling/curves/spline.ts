import { Locator } from '../../numeric/locator.ts';
import type { Curve, Pieces, Range } from './curve.ts';
import { TERMS } from './polynomials.ts';

/** So many slices that a value seldom shares its slice with an edge, and needs no search. */
const SLICES_PER_PIECE = 32;
const MOST_SLICES = 2 ** 18;
/** Veltkamp's constant for dropping the last seven bits of a number. */
const SPLITTER = 2 ** 7 + 1;

/** A piecewise polynomial curve. Piece p adds c₁u + … + c₈u⁸ to the level at its edge, for u from 0 to 1. */
export class Spline implements Curve {
  readonly min: number;
  readonly max: number;
  /** The level at each edge. */
  readonly levels: Float64Array;
  readonly #edges: Float64Array;
  readonly #coefficients: Float64Array;
  #byValue: Locator | undefined;
  #byLevel: Locator | undefined;

  constructor(edges: Float64Array, coefficients: Float64Array) {
    this.min = edges[0];
    this.max = edges[edges.length - 1];
    this.#edges = edges;
    this.#coefficients = coefficients;
    this.levels = new Float64Array(edges.length);
    for (let piece = 0; piece + 1 < edges.length; piece++) {
      this.levels[piece + 1] = Math.min(1, this.levels[piece] + rise(coefficients, piece * TERMS, 1));
    }
  }

  at(x: number): number {
    const edges = this.#edges;
    this.#byValue ??= locatorFor(edges);
    const piece = this.#byValue.countUpTo(x) - 1;
    const exact = (x - edges[piece]) / (edges[piece + 1] - edges[piece]);
    // Steps of u are made larger than the polynomial's rounding errors, so the result never falls.
    const split = exact * SPLITTER;
    const level = this.levels[piece] + rise(this.#coefficients, piece * TERMS, split - (split - exact));
    return Math.min(level, this.levels[piece + 1]);
  }

  invert(level: number): number {
    const edges = this.#edges;
    this.#byLevel ??= locatorFor(this.levels);
    const piece = this.#byLevel.countUpTo(level) - 1;
    if (piece === edges.length - 1) return this.max;
    const [low, high] = [this.levels[piece], this.levels[piece + 1]];
    const u = solve(this.#coefficients, piece * TERMS, level - low, (level - low) / (high - low));
    return Math.min(edges[piece] + u * (edges[piece + 1] - edges[piece]), edges[piece + 1]);
  }

  toState() {
    return { edges: this.#edges, coefficients: this.#coefficients };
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
    mass += rise(coefficients, at, 1);
  }
  for (let k = 0; k < coefficients.length; k++) coefficients[k] /= mass;
  return { spline: new Spline(Float64Array.from(edges), coefficients), mass };
}

function locatorFor(sorted: Float64Array): Locator {
  return new Locator(sorted, Math.min(SLICES_PER_PIECE * sorted.length, MOST_SLICES));
}

function rise(c: Float64Array, at: number, u: number): number {
  const square = u * u;
  const low = c[at] + u * c[at + 1] + square * (c[at + 2] + u * c[at + 3]);
  const high = c[at + 4] + u * c[at + 5] + square * (c[at + 6] + u * c[at + 7]);
  return u * (low + square * square * high);
}

/** Newton's method for rise(u) = target, with bisection where a step would leave the bracket. */
function solve(c: Float64Array, at: number, target: number, guess: number): number {
  let [low, high, u] = [0, 1, guess];
  for (let count = 0; count < 60; count++) {
    let slope = 0;
    for (let k = TERMS; k > 0; k--) slope = slope * u + k * c[at + k - 1];
    const step = (target - rise(c, at, u)) / slope;
    if (Math.abs(step) <= 1e-8 * u) return u + step;
    if (step > 0) low = u;
    else high = u;
    u = u + step > low && u + step < high ? u + step : (low + high) / 2;
  }
  return u;
}
