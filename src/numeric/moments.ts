import { BLOCK, loadBlock } from './simd/blocks.ts';
import { extent, rescale, sumSquares } from './simd/generated/moments.ts';
import { f64s, withWorkspace } from './simd/workspace.ts';

/** The count and range of the values that are not missing. */
export interface Extent {
  count: number;
  /** `Infinity` when there are no values. */
  min: number;
  max: number;
}

/** With their mean and spread too. */
export interface Moments extends Extent {
  /** The mean less `min`. Kept apart, it loses no digits to a timestamp-sized offset. */
  meanAboveMin: number;
  /** √Σ(x − mean)², which stays finite for values whose squares would not. */
  rootSquares: number;
}

export const NO_MOMENTS: Moments = {
  count: 0,
  min: Infinity,
  max: -Infinity,
  meanAboveMin: 0,
  rootSquares: 0,
};

const LAYOUT = { block: f64s(BLOCK, 'unfilled'), result: f64s(5, 'unfilled') };

/** One pass over a column, skipping `NaN`. An infinite value shows in `min` or `max`. */
export function extentOf(values: Float64Array): Extent {
  return withWorkspace(LAYOUT, ({ block, result }) => {
    const total = { count: 0, min: Infinity, max: -Infinity };
    for (let start = 0; start < values.length; start += BLOCK) {
      extent(block, loadBlock(block, values, start), result);
      total.min = Math.min(total.min, result[0]);
      total.max = Math.max(total.max, result[1]);
      total.count += result[2];
    }
    return total;
  });
}

/** As {@link extentOf}, with the mean and spread. */
export function momentsOf(values: Float64Array): Moments {
  return withWorkspace(LAYOUT, ({ block, result }) => {
    let total = NO_MOMENTS;
    for (let start = 0; start < values.length; start += BLOCK)
      total = mergeMoments(total, momentsOfBlock(block, loadBlock(block, values, start), result));
    return total;
  });
}

function momentsOfBlock(block: Float64Array, size: number, result: Float64Array): Moments {
  sumSquares(block, size, result);
  // Missing values, and squares that overflow or underflow, take two more passes.
  const plain = result[4] > 1e-280 && result[4] < Infinity;
  if (!plain) extent(block, size, result);
  const [min, max, count] = [result[0], result[1], plain ? size : result[2]];
  const unit = plain ? 1 : Math.max(max - min, 2 ** -1022);
  if (!plain) {
    rescale(block, size, min, 1 / unit);
    sumSquares(block, size, result);
  }
  const mean = result[3] / count;
  const meanAboveMin = (block[0] - result[0] + mean) * unit;
  return {
    count,
    min,
    max,
    meanAboveMin,
    rootSquares: Math.sqrt(Math.max(0, result[4] - mean * result[3])) * unit,
  };
}

/** The moments of two sets of values taken together (Chan's formula). */
export function mergeMoments(a: Moments, b: Moments): Moments {
  if (a.count === 0 || b.count === 0) return b.count === 0 ? a : b;
  const count = a.count + b.count;
  const min = Math.min(a.min, b.min);
  const first = a.min - min + a.meanAboveMin;
  const gap = b.min - min + b.meanAboveMin - first;
  return {
    count,
    min,
    max: Math.max(a.max, b.max),
    meanAboveMin: first + gap * (b.count / count),
    rootSquares: Math.hypot(a.rootSquares, b.rootSquares, gap * Math.sqrt((a.count * b.count) / count)),
  };
}

export function meanOf({ min, meanAboveMin }: Moments): number {
  return min + meanAboveMin;
}

/** The standard deviation, with denominator n − 1. It is 0 for fewer than two values. */
export function deviationOf({ count, rootSquares }: Moments): number {
  return count > 1 ? rootSquares / Math.sqrt(count - 1) : 0;
}
