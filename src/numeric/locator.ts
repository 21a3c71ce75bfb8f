/** Finds places in an ascending array: in constant time where it is evenly spaced, and by bisection at worst. */
export class Locator {
  readonly #sorted: Float64Array;
  readonly #origin: number;
  readonly #scale: number;
  /** For each of some equal slices of the range, the number of values in the slices before it. */
  readonly #starts: Int32Array;
  readonly #lastSlice: number;

  constructor(sorted: Float64Array, slices = Math.min(4 * sorted.length, 65_536) + 1) {
    const scale = slices / (sorted[sorted.length - 1] - sorted[0]);
    this.#sorted = sorted;
    this.#origin = sorted[0];
    this.#scale = Number.isFinite(scale) ? scale : 0;
    this.#lastSlice = slices - 1;
    this.#starts = new Int32Array(slices + 1);
    for (let i = 0; i < sorted.length; i++) this.#starts[this.#sliceOf(sorted[i]) + 1]++;
    for (let slice = 0; slice < slices; slice++) this.#starts[slice + 1] += this.#starts[slice];
  }

  /** How many of the values are at most `x`. */
  countUpTo(x: number): number {
    const slice = this.#sliceOf(x);
    return countUpTo(this.#sorted, x, this.#starts[slice], this.#starts[slice + 1]);
  }

  #sliceOf(x: number): number {
    const position = (x - this.#origin) * this.#scale;
    return position >= this.#lastSlice ? this.#lastSlice : position > 0 ? position | 0 : 0;
  }
}

/** How many ascending values are at most `x`, by bisection. The answer must lie from `least` to `most`. */
export function countUpTo(sorted: Float64Array, x: number, least = 0, most = sorted.length): number {
  let low = least;
  let high = most;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= x) low = middle + 1;
    else high = middle;
  }
  return low;
}
