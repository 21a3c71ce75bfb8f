import { extent, spread } from './simd/generated/moments.ts';
import { f64s, withWorkspace } from './simd/workspace.ts';

/** The count, range, mean and spread of the values that are not missing. */
export interface Moments {
  count: number;
  /** `Infinity` when there are no values. */
  min: number;
  max: number;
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

/** Values are copied to the SIMD routines in blocks that stay in the first-level cache. */
const BLOCK = 2048;

/** One pass over a column, skipping `NaN`. An infinite value shows in `min` or `max`. */
export function momentsOf(values: Float64Array): Moments {
  const layout = { block: f64s(BLOCK, 'unfilled'), result: f64s(5, 'unfilled') };
  return withWorkspace(layout, ({ block, result }) => {
    let total = NO_MOMENTS;
    for (let start = 0; start < values.length; start += BLOCK) {
      let size = Math.min(BLOCK, values.length - start);
      block.set(values.subarray(start, start + size));
      if (size % 2) block[size++] = Number.NaN;
      extent(block, size, result);
      const range = Math.max(result[1] - result[0], 2 ** -1022);
      spread(block, size, 1 / range, result);
      const [min, max, count, mean, squares] = result;
      const part = { count, min, max, meanAboveMin: mean * range, rootSquares: Math.sqrt(squares) * range };
      total = mergeMoments(total, part);
    }
    return total;
  });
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
