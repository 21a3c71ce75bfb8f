// Tells a table of counts or shares, with a row for each sample, from a table of measurements.
import { rowSums } from '../../composition/parts.ts';
import { median } from '../../numeric/quantile.ts';
import type { Field } from '../../schema/field.ts';
import { FEATURE_NAME, SAMPLE_FACT_NAME } from '../../schema/headings.ts';
import { isLineage } from './taxa.ts';

/** Whether a column is named for something that is known about a sample, and so is no part of it. */
export const describesSamples = ({ name }: Field) => SAMPLE_FACT_NAME.test(name);

const LEAST_COLUMNS = 20;
const LEAST_ZEROS = 0.4;
const ROWS_READ = 1000;

/**
 * What some numeric columns hold, if they are abundances. `'doubtful'` ones are many, never negative and
 * mostly zero, but neither plainly counts nor plainly shares. `'tallies'` may be of words or purchases as well as of taxa.
 */
export function abundancesIn(
  fields: readonly Field[],
): 'taxa' | 'counts' | 'tallies' | 'shares' | 'doubtful' | undefined {
  if (2 * fields.filter(({ name }) => isLineage(name) && /[;|]/.test(name)).length > fields.length)
    return 'taxa';
  if (fields.length < LEAST_COLUMNS) return undefined;
  const columns = fields.map(({ cells }) => cells.survey().numbers.subarray(0, ROWS_READ));
  const profiles = columns.map(profile);
  const share = (holds: (each: ReturnType<typeof profile>) => boolean) =>
    profiles.filter(holds).length / profiles.length;
  const zeros = profiles.reduce((sum, each) => sum + each.zeros, 0) / profiles.length;
  if (share(({ least }) => least < 0) > 0 || zeros < LEAST_ZEROS) return undefined;
  // Pixels and ratings share a ceiling, and indicators have one value. Counts have neither limit.
  const top = profiles.reduce((most, { largest }) => Math.max(most, largest), 0);
  if (share(({ largest }) => largest === top) > 0.25) return undefined;
  if (share(({ largest, zeros }) => zeros > 0 && largest !== 0 && largest !== 1) < 0.2) return undefined;
  if (share(({ whole }) => whole) === 1) {
    if (fields.every(({ name }) => FEATURE_NAME.test(name))) return 'counts';
    // A column that never nears 0 is a weight or an income, and would outweigh the parts.
    return share(({ least, largest }) => 100 * least > largest) > 0 ? 'doubtful' : 'tallies';
  }
  return fillsWhole(rowSums(columns).filter((sum) => sum > 0)) ? 'shares' : 'doubtful';
}

function profile(column: Float64Array) {
  let [least, largest, zeros, whole] = [Infinity, 0, 0, true];
  for (const value of column) {
    if (value < least) least = value;
    if (value > largest) largest = value;
    if (value === 0) zeros++;
    if (value % 1) whole = false;
  }
  return { least, largest, zeros: zeros / column.length, whole };
}

/** Whether rows add up to 1, 100 or a million, less what was rare or unclassified. */
function fillsWhole(totals: Float64Array): boolean {
  const usual = median(totals);
  return [1, 100, 1e6].some((whole) => usual > 0.7 * whole && totals.every((total) => total < 1.02 * whole));
}
