/**
 * What to add up over the sources xᵢ at a point t. With u = (t − xᵢ)/h and K of area 1 and variance 1:
 * - `{derivative: k}` is Σ wᵢ K⁽ᵏ⁾(u). Divide by hᵏ⁺¹ for data units; k = 0 is the plain sum.
 * - `{moment: j}` is Σ wᵢ (−u)ʲ K(u), the local moment of (xᵢ − t)/h.
 * - `'integral'` is Σ wᵢ ∫ K up to u, which has relative accuracy in the lower tail.
 */
export type Term = { derivative: number } | { moment: number } | 'integral';

export const VALUE = { derivative: 0 } as const;

/** A weight for each source, or `undefined` for all ones. */
export type Weights = Float64Array | undefined;

/** Kernel sums over fixed sources. Results are indexed `[weight vector][term][point]`. */
export interface Sums {
  /** At any points, in any order. A point gets the same bits in any batch, and `NaN` passes through. */
  at(points: Float64Array, terms: readonly Term[]): Float64Array[][];
  /** At the sources, in their order. With `leaveOneOut`, each source is left out of its own sums. */
  atSources(terms: readonly Exclude<Term, 'integral'>[], leaveOneOut?: boolean): Float64Array[][];
  /** As `atSources` with `leaveOneOut`, a block of sources at a time from each `first`, so that the sums need not all be held. */
  eachLeftOut(
    terms: readonly Exclude<Term, 'integral'>[],
    visit: (sums: Float64Array[][], first: number) => void,
  ): void;
  /** log Σ wᵢ K(u) for the first weight vector, which must not be negative. Right however far the tail. */
  logAt(points: Float64Array): Float64Array;
}
