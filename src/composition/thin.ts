import { createRandom, type Random } from '../core/random.ts';
import type { Table } from '../core/table.ts';
import { mapCells, rowSums } from './parts.ts';

/** Denoisers drop the rarest sequences, so a sample's least count may be a few reads. */
const MOST_LEAST_COUNT = 10;

/** Any large ratio is whole up to rounding, so the evidence is in the small counts: sequencing gives each sample many. */
const [SMALL_COUNT, LEAST_SMALL] = [50, 3];

/** The counts that some compositions are, or that their shares were worked out from, if those can be recovered. */
export function countsBehind(table: Table): Table | undefined {
  const { columns, rowCount } = table;
  if (columns.every((parts) => parts.every(Number.isSafeInteger))) return table;
  const reads = new Float64Array(rowCount);
  let small = 0;
  for (let row = 0; row < rowCount; row++) {
    const parts = columns.map((column) => column[row]).filter(Boolean);
    const least = parts.reduce((a, b) => Math.min(a, b));
    // Shares may have been rounded to three or four digits.
    const fits = (read: number) =>
      parts.every((part) => Math.abs(part / read - Math.round(part / read)) <= (2e-3 * part) / read);
    let count = 1;
    while (!fits(least / count)) if (++count > MOST_LEAST_COUNT) return undefined;
    reads[row] = least / count;
    small += parts.filter((part) => part < SMALL_COUNT * reads[row]).length;
  }
  if (small < LEAST_SMALL * rowCount) return undefined;
  return table.withColumns(mapCells(columns, (part, row) => Math.round(part / reads[row])));
}

/** Draws `depth` of each row's counts without replacement (rarefaction). A row that has no more stays as it is. */
export function thin(counts: Table, depth: number, seed: number): Table {
  const random = createRandom(seed, -1);
  const left = rowSums(counts.columns);
  const wanted = left.map((total) => Math.min(total, depth));
  const thinColumn = (parts: Float64Array) =>
    parts.map((count, row) => {
      const drawn = count && hypergeometric(random, count, left[row], wanted[row]);
      left[row] -= count;
      wanted[row] -= drawn;
      return drawn;
    });
  return counts.withColumns(counts.columns.map(thinColumn));
}

/** A chance below this share of the mode's changes no sum of doubles. */
const NEGLIGIBLE = 1e-17;

/** How many of `marked` items are among `draws` from `total`. By inversion about the mode, in O(standard deviation) time. */
export function hypergeometric(random: Random, marked: number, total: number, draws: number): number {
  const [least, most] = [Math.max(0, draws + marked - total), Math.min(marked, draws)];
  const mode = Math.min(most, Math.max(least, Math.floor(((draws + 1) * (marked + 1)) / (total + 2))));
  const rise = (k: number) => ((marked - k) * (draws - k)) / ((k + 1) * (total - marked - draws + k + 1));
  let [low, lowChance, sum] = [mode, 1, 1];
  for (; low > least && lowChance > NEGLIGIBLE; sum += lowChance) lowChance /= rise(--low);
  let high = mode;
  for (let chance = 1; high < most && chance > NEGLIGIBLE; sum += chance) chance *= rise(high++);
  let rest = sum * random.uniform() - lowChance;
  for (; rest > 0 && low < high; rest -= lowChance) lowChance *= rise(low++);
  return low;
}
