import { KernelkitError } from '../../core/errors.ts';
import { createRandom } from '../../core/random.ts';
import { quantiles } from '../../numeric/quantile.ts';
import { countBins } from '../../numeric/simd/generated/bins.ts';
import { f64s, i32s, withWorkspace } from '../../numeric/simd/workspace.ts';

/** H(s): how many bins of side s hold more points than the average bin. */
export interface HistogramCurve {
  /**
   * Bin sides in data units, ascending, eight to an octave. For d equally wide columns, more than two, they
   * are divided by √(d/2), which keeps them comparable with distances.
   */
  scales: Float64Array;
  /** H at each scale, averaged over shifted grids. */
  counts: Float64Array;
}

/** Steps of 9%. Only the resolution depends on it. */
export const SCALES_PER_OCTAVE = 8;
/** The share of each column's values, at either end, that the box of the data leaves out, so that outliers do not set it. */
const TAIL = 0.01;
/** Budgets. The curve ends where this share of the distinct points have a bin of their own, or after this many octaves. */
const RESOLVED = 0.9;
const MOST_OCTAVES = 24;
/** Budgets: the points counted at each scale over all its grids, and the fewest and most grids. */
const COUNTS_PER_SCALE = 20_000;
const FEWEST_GRIDS = 2;
const MOST_GRIDS = 16;
/** In those, a point of more columns than this counts as several. */
const POINT_WIDTH = 64;

/** Counts H(s) by hashing, so memory is linear in the points for any number of columns. Equal points give no scales. */
export function histogramCurve(columns: readonly Float64Array[], seed: number): HistogramCurve {
  const count = columns[0].length;
  const width = columns.length + (columns.length % 2);
  const { origins, sides } = boxOf(columns);
  const widest = 2 * sides.reduce((length, side) => Math.hypot(length, side), 0);
  if (!Number.isFinite(2 * widest)) {
    const message = 'The values span nearly the largest number, so no length fits them. Scale them first.';
    throw new KernelkitError('out-of-range', message);
  }
  // Grids part points by the sum of their differences, which outgrows their distance as columns are added.
  const stretch = Math.max(1, (Math.SQRT2 * sides.reduce((sum, side) => sum + side, 0)) / widest);
  const bits = Math.ceil(Math.log2(3 * count));
  const affordable = Math.round(COUNTS_PER_SCALE / count / Math.max(1, width / POINT_WIDTH));
  const grids = Math.max(FEWEST_GRIDS, Math.min(MOST_GRIDS, affordable));
  const random = createRandom(seed);
  const scales: number[] = [];
  const heights: number[] = [];
  const layout = {
    points: f64s(count * width),
    shifts: f64s(width),
    mixers: f64s(width),
    slots: i32s(2 ** bits, 'unfilled'),
    keys: f64s(count, 'unfilled'),
    counts: i32s(count, 'unfilled'),
  };
  withWorkspace(layout, ({ points, shifts, mixers, slots, keys, counts }) => {
    if (widest === 0) return;
    for (const [j, column] of columns.entries()) {
      mixers[j] = 1 + random.uniform();
      for (let row = 0; row < count; row++) points[row * width + j] = (column[row] - origins[j]) / widest;
    }
    const fill = (perSide: number) =>
      countBins(points, count, width, perSide, shifts, mixers, slots, bits, keys, counts);
    const distinct = fill(2 ** MOST_OCTAVES);
    for (
      let step = 0, occupied = 0;
      occupied < RESOLVED * distinct && step < MOST_OCTAVES * SCALES_PER_OCTAVE;
      step++
    ) {
      const perSide = 2 ** (step / SCALES_PER_OCTAVE);
      // A grid at a random offset lays 1 + side / s bins along a side, on average.
      const average = sides.reduce((share, side) => share / (1 + (side / widest) * perSide), count);
      const starts = sides.map(random.uniform);
      let above = 0;
      for (let grid = 0; grid < grids; grid++) {
        // Each column takes evenly spaced offsets, in an order of its own.
        for (const [j, start] of starts.entries()) shifts[j] = start + (grid * (2 * j + 1)) / grids;
        occupied = fill(perSide);
        for (let bin = 0; bin < occupied; bin++) above += +(counts[bin] > average);
      }
      scales.push(widest / perSide / stretch);
      heights.push(above / grids);
    }
  });
  return { scales: Float64Array.from(scales).reverse(), counts: Float64Array.from(heights).reverse() };
}

/** The box that holds most of each column, or all of it where that box is a point. */
function boxOf(columns: readonly Float64Array[], tail = TAIL): { origins: number[]; sides: number[] } {
  const ranges = columns.map((column) => quantiles(column, [tail, 1 - tail]));
  const sides = ranges.map(([low, high]) => high - low);
  return tail === 0 || sides.some(Boolean)
    ? { origins: ranges.map(([low]) => low), sides }
    : boxOf(columns, 0);
}
