import { concatenate } from '../../core/arrays.ts';
import { extentOf, momentsOf } from '../../numeric/moments.ts';
import { quantiles } from '../../numeric/quantile.ts';
import { addValues, digestOfSketch, EMPTY_SKETCH } from '../../scaling/summary/sketch.ts';
import { widthsOf } from '../../smoothing/curve-points.ts';
import { compress, expand } from '../../smoothing/density/warp.ts';
import type { DensityModel } from '../../smoothing/density.ts';

/** Values are summarised once there are more than this, which take about as much memory as their summary. */
const MOST_HELD = 65_536;

/**
 * One column of one group, taken a batch at a time. Many values go into a summary of bounded size, whose cells
 * are on a compressed scale, so that they widen in a long tail as a warp's kernels do. Zeros are counted apart.
 */
export class ValueStore {
  /** The values that have any weight. */
  count = 0;
  readonly #mostHeld: number;
  #values: Float64Array[] = [];
  readonly #weights: Float64Array[] = [];
  #summarised = 0;
  #zeros = 0;
  #sketch = EMPTY_SKETCH;
  #scale: { centre: number; scale: number } | undefined;
  #range = { min: Infinity, max: -Infinity };

  constructor(holdAll: boolean) {
    this.#mostHeld = holdAll ? Infinity : MOST_HELD;
  }

  add(values: Float64Array, weights: Float64Array | undefined): void {
    if (weights) this.#weights.push(weights);
    else if (this.count - this.#summarised > this.#mostHeld) this.#summarise();
    this.#values.push(values);
    this.count += extentOf(weights ? values.filter((_, row) => weights[row] > 0) : values).count;
  }

  /** What to fit a density to: the values, or points that stand in for them with their counts. */
  sample(): { values: Float64Array; weights?: Float64Array; counts?: true } {
    const joined = (parts: Float64Array[]) => (parts.length === 1 ? parts[0] : concatenate(parts));
    if (this.#summarised === 0)
      return { values: joined(this.#values), weights: this.#weights[0] && joined(this.#weights) };
    this.#summarise();
    const { values, weights } = digestOfSketch(this.#sketch).distinct();
    const { min, max } = this.#range;
    const places = this.#scale
      ? expand(values, this.#scale).map((value) => Math.min(max, Math.max(min, value)))
      : [];
    return {
      values: concatenate([places, [0]]),
      weights: concatenate([weights, [this.#zeros]]),
      counts: true,
    };
  }

  /** Whether a density that was fitted to the sample has kernels of at least half a cell, at 99 of its percentiles. */
  serves(model: DensityModel): boolean {
    const { content } = this.#sketch;
    if (!this.#scale || !('width' in content)) return true;
    const { centre, scale } = this.#scale;
    const at = model.quantile(new Float64Array(99).map((_, k) => (k + 1) / 100)).filter(Boolean);
    return widthsOf(model, at).every(
      (width, i) => 2 * width >= content.width * Math.hypot(scale, at[i] - centre),
    );
  }

  #summarise(): void {
    const values = concatenate(this.#values).map((value) => value || Number.NaN);
    const { count, min, max } = extentOf(values);
    this.#zeros += this.count - this.#summarised - count;
    this.#summarised = this.count;
    this.#values = [];
    if (count === 0) return;
    if (!this.#scale) {
      // Detail lies near zero if positive values come close to it, and otherwise about their median.
      const [median] = quantiles(values, [0.5]);
      const centre = min > 0 && 2 * min < median ? 0 : median;
      const [scale] = quantiles(
        values.map((value) => Math.abs(value - centre) || Number.NaN),
        [0.01],
      );
      this.#scale = { centre, scale: scale || Math.abs(centre) };
    }
    const compressed = compress(values, this.#scale);
    this.#sketch = addValues(this.#sketch, compressed, momentsOf(compressed));
    this.#range = { min: Math.min(min, this.#range.min), max: Math.max(max, this.#range.max) };
  }
}
