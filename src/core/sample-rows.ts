import { mix, sequence } from './random.ts';

/**
 * At most `most` ascending rows, one at random from each equal share of the weight (a stratified sample), so
 * that no order or period in the data biases them. O(most) time without weights.
 * Whole weights are counts of repeated rows; others are worth their effective sample size (Kish's).
 */
export function sampleRows(rowCount: number, most: number, seed = 0, weights?: Float64Array): Int32Array {
  if (!weights && rowCount <= most) return sequence(rowCount);
  const total = weights?.reduce((sum, weight) => sum + weight, 0) ?? rowCount;
  const worth =
    !weights || weights.every(Number.isInteger)
      ? total
      : Math.round(1 / weights.reduce((sum, weight) => sum + (weight / total) ** 2, 0));
  const size = Math.min(most, worth);
  // Without weights the shares are whole rows, so no row is drawn twice.
  const edge = (share: number) => (weights ? (share * total) / size : Math.floor((share * total) / size));
  // A hash, since a generator would weigh on every bundle that takes a quantile.
  const jitter = (share: number) => (mix(mix(seed ^ 0x9e3779b9) + share) >>> 0) / 2 ** 32;
  let row = -1;
  let passed = 0;
  return new Int32Array(size).map((_, share) => {
    const target = edge(share) + jitter(share) * (edge(share + 1) - edge(share));
    if (!weights) return Math.floor(target);
    while (passed <= target && row < rowCount - 1) passed += weights[++row];
    return row;
  });
}

/** Makes sure that a sample varies if the table does, by adding a row that differs. */
export function keepVaried(
  columns: readonly Float64Array[],
  rows: Int32Array,
  weights?: Float64Array,
): Int32Array {
  const differs = (row: number) =>
    weights?.[row] !== 0 && columns.some((column) => column[row] !== column[rows[0]]);
  if (rows.some(differs)) return rows;
  const other = columns[0].findIndex((_, row) => differs(row));
  return other < 0 ? rows : Int32Array.from([...rows, other]).sort();
}
