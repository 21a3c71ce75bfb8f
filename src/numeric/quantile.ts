import { f64s, withWorkspace } from './simd/workspace.ts';
import { argsort } from './sort.ts';

/**
 * Quantiles of the values that are not `NaN`, interpolated as R and NumPy do by default; `NaN` if there are
 * none. Linear time, and the input is left alone. Only the ratios of `weights` matter, and equal weights
 * give the unweighted answer. For weights that count repeats, give their sum as `size`.
 */
export function quantiles(
  values: ArrayLike<number>,
  probabilities: readonly number[],
  weights?: ArrayLike<number>,
  size?: number,
): number[] {
  if (weights) return weightedQuantiles(values, probabilities, weights, size);
  return withWorkspace({ copy: f64s(values.length, 'unfilled') }, ({ copy }) => {
    const last = copyPresent(values, copy) - 1;
    let settled = 0;
    return probabilities.map((probability) => {
      if (last < 0) return Number.NaN;
      const rank = Math.floor(probability * last);
      const share = probability * last - rank;
      // Nothing before a selected rank is greater than it, so ascending probabilities search less and less.
      const below = select(copy, rank, rank >= settled ? settled : 0, last);
      settled = rank;
      return share > 0 ? below + share * (least(copy, rank + 1, last) - below) : below;
    });
  });
}

/** The median of the values that are not `NaN`. */
export function median(values: ArrayLike<number>, weights?: ArrayLike<number>): number {
  return quantiles(values, [0.5], weights)[0];
}

function copyPresent(values: ArrayLike<number>, copy: Float64Array): number {
  let count = 0;
  for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) copy[count++] = values[i];
  return count;
}

function least(values: Float64Array, first: number, last: number): number {
  let found = values[first];
  for (let i = first + 1; i <= last; i++) if (values[i] < found) found = values[i];
  return found;
}

/**
 * Reorders `values[first..last]` in place, so that index `rank` holds what a sort would put there, with
 * nothing greater before it and nothing less after it. Returns that value. There must be no `NaN`.
 */
export function select(values: Float64Array, rank: number, first = 0, last = values.length - 1): number {
  // Pivots come from scattered places, so that no ordinary order of the input is slow.
  for (let state = 1; first < last; ) {
    state = (state * 48_271) % 2_147_483_647;
    const pivot = values[first + (state % (last - first + 1))];
    const equalFrom = partition(values, first, last, pivot, false);
    if (rank < equalFrom) last = equalFrom - 1;
    else if (equalFrom > first) first = equalFrom;
    else first = partition(values, first, last, pivot, true);
    if (first > rank) break;
  }
  return values[rank];
}

/** Moves the values below the pivot, or else those equal to it, to the front. No branch depends on the data. */
function partition(values: Float64Array, first: number, last: number, pivot: number, equal: boolean): number {
  let end = first;
  for (let i = first; i <= last; i++) {
    const value = values[i];
    values[i] = values[end];
    values[end] = value;
    end += equal ? +(value === pivot) : +(value < pivot);
  }
  return end;
}

/**
 * The mean of the weighted quantile function over a window one effective observation wide.
 *
 * @see Akinshin, "Weighted quantile estimators", 2023
 */
function weightedQuantiles(
  values: ArrayLike<number>,
  probabilities: readonly number[],
  weights: ArrayLike<number>,
  size: number | undefined,
): number[] {
  const rows = new Int32Array(values.length);
  const kept = new Float64Array(values.length);
  let [count, total, window] = [0, 0, 0];
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row]) || !(weights[row] > 0)) continue;
    total += weights[row];
    rows[count] = row;
    kept[count++] = values[row];
  }
  const { values: sorted, order } = argsort(kept.subarray(0, count));
  const shares = kept;
  for (let i = 0; i < count; i++) {
    shares[i] = weights[rows[order[i]]] / total;
    window += shares[i] ** 2;
  }
  if (size) window = 1 / size;
  return probabilities.map((probability) => {
    const from = probability * (1 - window);
    let [i, passed] = [0, 0];
    while (i < count - 1 && passed + shares[i] <= from) passed += shares[i++];
    let quantile = count > 0 ? sorted[i] : Number.NaN;
    for (; i < count - 1; i++) {
      passed += shares[i];
      const beyond = 1 - (passed - from) / window;
      // Rounding must not let in a sliver of the next value, which may be far away.
      if (beyond < 1e-9) break;
      quantile += beyond * (sorted[i + 1] - sorted[i]);
    }
    return quantile;
  });
}
