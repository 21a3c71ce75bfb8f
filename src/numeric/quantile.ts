import { sampleRows } from '../core/sample-rows.ts';
import { gather } from '../core/table.ts';
import { extentOf } from './moments.ts';
import { BLOCK, loadBlock } from './simd/blocks.ts';
import { keepBetween } from './simd/generated/between.ts';
import { copyOf, f64s, withWorkspace } from './simd/workspace.ts';
import { argsort } from './sort.ts';

/** From this many values on, a sample first narrows the search for each of a few quantiles. */
const LEAST_NARROWED = 30_000;
/** Each narrowed search takes a pass over the values, so for more quantiles one search of them all is sooner. */
const MOST_NARROWED_QUANTILES = 12;
/** A share of the weight below this is rounding error. */
const ROUNDING = 1e-9;

/** Values that follow one another in sorted order, and the count or weight of all the lesser ones. */
interface Slice {
  values: Float64Array;
  weights: Float64Array;
  below: number;
}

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
  const column = values instanceof Float64Array ? values : Float64Array.from(values);
  const shares = weights && sharesOf(column, weights);
  const window = shares && (size ? 1 / size : sumOfSquares(shares));
  const { count } = extentOf(column);
  if (count === 0 || window === Infinity) return probabilities.map(() => Number.NaN);
  const search = (low: number, high: number, wanted: readonly number[]) =>
    withSlice(column, shares, low, high, (slice) =>
      window ? windowMeans(slice, wanted, window) : interpolated(slice, wanted, count),
    );
  const searchAll = (wanted: readonly number[]) => search(-Infinity, Infinity, wanted);
  if (count < LEAST_NARROWED || probabilities.length > MOST_NARROWED_QUANTILES)
    return searchAll(probabilities);
  return bracket(column, shares, probabilities).map(([low, high], k) => {
    const [found] = search(low, high, [probabilities[k]]);
    return Number.isNaN(found) ? searchAll([probabilities[k]])[0] : found;
  });
}

/** The median of the values that are not `NaN`. */
export function median(values: ArrayLike<number>, weights?: ArrayLike<number>): number {
  return quantiles(values, [0.5], weights)[0];
}

/** For each quantile, a range that holds it all but surely, from a sample (after Floyd and Rivest). */
function bracket(values: Float64Array, shares: Float64Array | undefined, probabilities: readonly number[]) {
  const rows = sampleRows(
    values.length,
    Math.min(LEAST_NARROWED / 2, Math.ceil(values.length ** (2 / 3) / 2)),
  );
  const [sample, weights] = [gather(values, rows), shares && gather(shares, rows)];
  const margin =
    2 * Math.sqrt(weights ? sumOfSquares(sharesOf(sample, weights)) : 1 / extentOf(sample).count);
  const levels = probabilities.flatMap((probability) => [probability - margin, probability + margin]);
  const inner = levels.map((level) => (level > 0 && level < 1 ? level : 0.5));
  const ends = quantiles(sample, inner, weights).map((end, k) =>
    inner[k] === levels[k] ? end : k % 2 ? Infinity : -Infinity,
  );
  return probabilities.map((_, k) => ends.slice(2 * k, 2 * k + 2));
}

/** Calls `use` with the values from `low` to `high`, in memory that it may reorder. */
function withSlice<Result>(
  column: Float64Array,
  shares: Float64Array | undefined,
  low: number,
  high: number,
  use: (slice: Slice) => Result,
): Result {
  const layout = {
    block: f64s(BLOCK, 'unfilled'),
    blockShares: f64s(BLOCK, 'unfilled'),
    range: copyOf([low, high, 0]),
    values: f64s(column.length, 'unfilled'),
    // Weights that nobody reads are written over each other, a block at a time.
    weights: f64s(shares ? column.length : BLOCK, 'unfilled'),
  };
  return withWorkspace(layout, ({ block, blockShares, range, values, weights }) => {
    let kept = 0;
    blockShares.fill(1, 0, column.length);
    for (let start = 0; start < column.length; start += BLOCK) {
      if (shares) loadBlock(blockShares, shares, start);
      const count = loadBlock(block, column, start);
      kept += keepBetween(
        block,
        blockShares,
        count,
        range,
        values.subarray(kept),
        weights.subarray(shares ? kept : 0),
      );
    }
    return use({ values: values.subarray(0, kept), weights, below: range[2] });
  });
}

/** Unweighted quantiles of `count` values; `NaN` for one that is not in the slice. */
function interpolated({ values, below }: Slice, probabilities: readonly number[], count: number): number[] {
  const last = values.length - 1;
  let settled = 0;
  return probabilities.map((probability) => {
    const position = probability * (count - 1) - below;
    if (!(position >= 0 && position <= last)) return Number.NaN;
    const rank = Math.floor(position);
    // Nothing before a selected rank is greater than it, so ascending probabilities search less and less.
    const lower = select(values, rank, rank >= settled ? settled : 0, last);
    settled = rank;
    return position > rank ? lower + (position - rank) * (least(values, rank + 1, last) - lower) : lower;
  });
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

/** Each weight's share of the total, and 0 for a value that is `NaN`. */
function sharesOf(values: Float64Array, weights: ArrayLike<number>): Float64Array {
  const shares = new Float64Array(values.length);
  let total = 0;
  for (let row = 0; row < values.length; row++) {
    if (weights[row] > 0 && !Number.isNaN(values[row])) shares[row] = weights[row];
    total += shares[row];
  }
  for (let row = 0; total > 0 && row < values.length; row++) shares[row] /= total;
  return shares;
}

/** One over the effective number of observations. */
function sumOfSquares(shares: Float64Array): number {
  let sum = 0;
  for (let row = 0; row < shares.length; row++) sum += shares[row] * shares[row];
  return sum || Infinity;
}

/**
 * Means of the weighted quantile function over a `window` one effective observation wide; `NaN` for one that
 * is not in the slice.
 *
 * @see Akinshin, "Weighted quantile estimators", 2023
 */
function windowMeans(
  { values, weights, below }: Slice,
  probabilities: readonly number[],
  window: number,
): number[] {
  const { values: sorted, order } = argsort(values);
  return probabilities.map((probability) => {
    const from = probability * (1 - window) - below;
    let mean = 0;
    let previous = 0;
    let passed = 0;
    // The share of the window that lies beyond the values passed.
    let beyond = 1;
    // Rounding must not let in a part of the next value, which may be far away.
    for (let i = 0; i < sorted.length && beyond > ROUNDING; i++) {
      if (weights[order[i]] === 0) continue;
      mean = beyond > 1 - ROUNDING ? sorted[i] : mean + beyond * (sorted[i] - previous);
      previous = sorted[i];
      passed += weights[order[i]];
      beyond = 1 - (passed - from) / window;
    }
    const whole = below === 0 && passed > 1 - ROUNDING;
    return whole || (from >= 0 && beyond <= ROUNDING) ? mean : Number.NaN;
  });
}
