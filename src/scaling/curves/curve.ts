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

/** The results for many values, but for the rows `left`, which include all those past the ends of the curve. */
export interface Mapped {
  result: Float64Array;
  left: number[];
}

/** The least and greatest values. */
export interface Range {
  min: number;
  max: number;
}

/** Values in one call of a routine. Copying a long column is 5% faster in these than in the usual blocks (measured). */
export const LONG_BLOCK = 8192;

/** A curve of so many pieces counts as small: it fits in the cells of a summary. */
export const MOST_PIECES = 5000;

/** A kernel is cut off where it has fallen to this share of its height. */
export const NEGLIGIBLE = 1e-10;
