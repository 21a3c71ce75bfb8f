/** A function that rises from 0 at a column's least value to 1 at its greatest, and never falls. */
export interface Curve {
  readonly min: number;
  readonly max: number;
  /** For `min < x < max`. */
  at(x: number): number;
  /** A point where the curve has this level, for `0 < level < 1`. */
  invert(level: number): number;
  /** A faster {@link at} for many values, if they are enough to gain. */
  atEach?(values: Float64Array): Mapped | undefined;
  /** The same for {@link invert}. */
  invertEach?(levels: Float64Array): Mapped | undefined;
  toState(): object;
}

/** The results for many values, but for the rows `left`, whose values are missing or not inside the curve. */
export interface Mapped {
  result: Float64Array;
  left: number[];
}

/** A density as polynomials on ascending intervals. It is zero between them. */
export interface Pieces {
  from: number[];
  to: number[];
  /** `TERMS` coefficients a piece of Σ w K, in a variable that runs from 0 to 1 across it. */
  coefficients: Float64Array;
}

/** The least and greatest values. */
export interface Range {
  min: number;
  max: number;
}

/** A kernel is cut off where it has fallen to this share of its height. */
export const NEGLIGIBLE = 1e-10;
