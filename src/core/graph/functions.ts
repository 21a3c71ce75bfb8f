// Functions that the scoring of several models shares, in terms of the tensor operations.
import { type Operand, type Tensor, toTensor } from './tensor.ts';

/** Polynomials between ascending edges, each in a variable that runs from 0 to 1 across its piece. */
export interface Piecewise {
  edges: ArrayLike<number>;
  /** For each power, from 0 on, its coefficient in every piece. */
  powers: readonly ArrayLike<number>[];
}

/** Each column through a curve of its own, which is level beyond its ends. */
export function piecewise(x: Tensor, curves: readonly Piecewise[]): Tensor {
  const edges = curves.map((curve) => Float64Array.from(curve.edges));
  const held = clamp(
    x,
    edges.map((own) => own[0]),
    edges.map((own) => own[own.length - 1]),
  );
  const piece = held.search(edges.map((own) => own.subarray(1, -1)));
  const starts = edges.map((own) => own.subarray(0, -1));
  const rates = edges.map((own) => own.subarray(1).map((edge, i) => 1 / (edge - own[i] || 1)));
  const u = held.minus(piece.lookUp(starts)).times(piece.lookUp(rates));
  return polynomial(u, coefficientsAt(piece, curves));
}

/** After so many halvings a polynomial is nearly straight, and each of Newton's steps doubles the digits. */
const BISECTIONS = 8;
const NEWTON_STEPS = 3;

/** Where each column's rising curve reaches these levels. */
export function invertPiecewise(levels: Tensor, curves: readonly Piecewise[]): Tensor {
  const edges = curves.map((curve) => Float64Array.from(curve.edges));
  const piece = levels.search(curves.map(({ powers }) => Float64Array.from(powers[0]).subarray(1)));
  const [start, ...higher] = coefficientsAt(piece, curves);
  const excess = [start.minus(levels), ...higher];
  const slope = higher.map((coefficient, k) => coefficient.times(k + 1));
  let low = levels.times(0);
  for (let halvings = 1; halvings <= BISECTIONS; halvings++) {
    const middle = low.plus(2 ** -halvings);
    low = polynomial(middle, excess).ifBelow(0, middle, low);
  }
  let u = low;
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const rise = polynomial(u, slope).max(1e-300);
    u = clamp(u.minus(polynomial(u, excess).over(rise)), low, low.plus(2 ** -BISECTIONS));
  }
  const widths = edges.map((own) => own.subarray(1).map((edge, i) => edge - own[i]));
  return u.times(piece.lookUp(widths)).plus(piece.lookUp(edges));
}

/** A curve of a lower degree than the others has zeros for its higher powers. */
function coefficientsAt(piece: Tensor, curves: readonly Piecewise[]): Tensor[] {
  const terms = curves.reduce((most, { powers }) => Math.max(most, powers.length), 2);
  return Array.from({ length: terms }, (_, k) =>
    piece.lookUp(curves.map(({ powers }) => powers[k] ?? new Float64Array(powers[0].length))),
  );
}

/** c₀ + c₁x + c₂x² + …, by Horner's rule. */
export function polynomial(x: Tensor, coefficients: readonly Operand[]): Tensor {
  return coefficients.map(toTensor).reduceRight((rest, coefficient) => x.times(rest).plus(coefficient));
}

export function clamp(x: Tensor, lows: Operand, highs: Operand): Tensor {
  return x.max(lows).min(highs);
}

/** The result, but missing wherever `source` is. */
export function missingWith(source: Tensor, result: Tensor): Tensor {
  return result.plus(source.times(0));
}

/** Shares in proportion to exp(score). */
export function softmax(scores: Tensor): Tensor {
  return toShares(scores.minus(scores.reduce('max')).map('exp'));
}

/** Each row over its total. */
export function toShares(x: Tensor): Tensor {
  return x.over(x.reduce('sum'));
}

/** The zero-based index of each row's first highest column. */
export function argmax(scores: Tensor): Tensor {
  const indices = Array.from({ length: scores.width }, (_, k) => k);
  return scores.ifBelow(scores.reduce('max'), scores.width - 1, indices).reduce('min');
}

/** 1 where a whole number equals the other, and otherwise 0. */
export function indicator(x: Tensor, other: Operand): Tensor {
  return x.minus(other).map('abs').ifBelow(0.5, 1, 0);
}
