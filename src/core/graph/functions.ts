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
  const terms = curves.reduce((most, { powers }) => Math.max(most, powers.length), 0);
  const coefficients = Array.from({ length: terms }, (_, k) =>
    piece.lookUp(curves.map(({ powers }, j) => powers[k] ?? new Float64Array(starts[j].length))),
  );
  return polynomial(u, coefficients);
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
