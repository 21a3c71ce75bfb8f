import { cellError } from '../core/errors.ts';
import { nearQuantile, normalCdf } from '../numeric/normal.ts';
import type { Curve } from './curves/curve.ts';
import type { KdiSettings } from './options.ts';

/** The normal output takes the curve's ends as this probability and its complement, so that they are finite. */
export const TAIL = 1e-7;

/** A curve; or the one value of a constant column, which is `NaN` for an empty one. */
export type Shape = Curve | number;

/** The transform of one column: its curve, the scale of the output, and the rule for values outside its range. */
export class ColumnScale {
  readonly name: string;
  readonly shape: Shape;
  /** The least value that was fitted. */
  readonly min: number;
  /** The greatest value that was fitted. */
  readonly max: number;
  readonly #normal: boolean;
  readonly #outside: KdiSettings['outside'];
  /** The outputs for `min` and `max`. */
  readonly #low: number;
  readonly #high: number;

  constructor(name: string, shape: Shape, { output, outside }: Pick<KdiSettings, 'output' | 'outside'>) {
    this.name = name;
    this.shape = shape;
    this.min = typeof shape === 'number' ? shape : shape.min;
    this.max = typeof shape === 'number' ? shape : shape.max;
    this.#normal = output === 'normal';
    this.#outside = outside;
    this.#low = this.#normal ? normalScore(0) : 0;
    this.#high = this.#normal ? normalScore(1) : 1;
    Object.freeze(this);
  }

  /** Transforms one value. `row` is what an error calls its place. */
  at(x: number, row = 0): number {
    if (!(x > this.min && x < this.max))
      return this.#beyond(x, row, this.min, this.max, this.#low, this.#high);
    const level = (this.shape as Curve).at(x);
    return this.#normal ? normalScore(level) : level;
  }

  /** The inverse of {@link at}. */
  invert(y: number, row = 0): number {
    if (!(y > this.#low && y < this.#high))
      return this.#beyond(y, row, this.#low, this.#high, this.min, this.max);
    if (typeof this.shape === 'number') return this.shape;
    const level = this.#normal ? levelOf(y) : y;
    return level <= 0 ? this.min : level >= 1 ? this.max : this.shape.invert(level);
  }

  transform(values: Float64Array): Float64Array {
    const mapped = (this.shape as Curve).atEach?.(values);
    if (!mapped) return values.map((x, row) => this.at(x, row));
    const { result, left } = mapped;
    for (let row = 0; this.#normal && row < result.length; row++) result[row] = normalScore(result[row]);
    for (const row of left) result[row] = this.at(values[row], row);
    return result;
  }

  inverseTransform(values: Float64Array): Float64Array {
    const levels = this.#normal
      ? values.map((y) => (Math.abs(y) >= this.#high ? Infinity : levelOf(y)))
      : values;
    const mapped = (this.shape as Curve).invertEach?.(levels);
    if (!mapped) return values.map((y, row) => this.invert(y, row));
    for (const row of mapped.left) mapped.result[row] = this.invert(values[row], row);
    return mapped.result;
  }

  /** Maps a value that is missing or not strictly inside [from, to], whose ends go to `low` and `high`. */
  #beyond(value: number, row: number, from: number, to: number, low: number, high: number): number {
    if (Math.abs(value) === Infinity) {
      throw cellError('invalid-data', row, this.name, `is ${value}. Remove it or mark it as missing.`);
    }
    if (Number.isNaN(value) || Number.isNaN(this.min)) return Number.NaN;
    if (this.#outside === 'error' && (value < from || value > to)) {
      const complaint = `is ${value}, outside the fitted range from ${from} to ${to}. Fit with outside set to "clamp" or "extrapolate" to accept it.`;
      throw cellError('out-of-range', row, this.name, complaint);
    }
    if (from === to) return (low + high) / 2;
    const slope = this.#outside === 'extrapolate' ? (high - low) / (to - from) : 0;
    return value <= from ? low + (value - from) * slope : high + (value - to) * slope;
  }
}

/** The normal quantile of a level. The last 2 × TAIL at each end are squeezed, not cut, to stay invertible. */
function normalScore(level: number): number {
  const tail = Math.min(level, 1 - level);
  const score = nearQuantile(tail < 2 * TAIL ? TAIL + tail / 2 : tail);
  return level > 0.5 ? -score : score;
}

function levelOf(score: number): number {
  const probability = normalCdf(-Math.abs(score));
  const tail = probability < 2 * TAIL ? 2 * (probability - TAIL) : probability;
  return score > 0 ? 1 - tail : tail;
}
