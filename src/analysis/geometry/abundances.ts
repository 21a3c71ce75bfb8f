// Tells a table of counts or shares, with a row for each sample, from a table of measurements. The thresholds are
// rules of thumb, each beside the kind of table that it rules out. The guess is reported, and `geometry` overrides it.
import { rowSums } from '../../composition/parts.ts';
import { isLineage } from '../../composition/taxa.ts';
import { median } from '../../numeric/quantile.ts';
import type { Field } from '../../schema/field.ts';
import { namesLabels } from '../../schema/structure.ts';

/** A part of a composition: `OTU_12`, `ASV3`, or a sequence or its hash. */
const FEATURE_NAME = /^(?:(?:z?otu|asv|esv)[ ._-]?\d+|[\da-f]{32}|[acgt]{30,})$/i;

/** Whether a heading suggests something that is known about a sample. Its values have to bear that out. */
const namesSampleFact = (name: string) =>
  namesLabels(name) || /^(?:age|sex|bmi|year|month|day|time|depth|total|reads|ph)$/i.test(name);

/** Microbiome tables have more columns than this and from 50% to 95% zeros. Tables of measurements seldom have either. */
const LEAST_COLUMNS = 20;
const LEAST_ZEROS = 0.4;
const ROWS_READ = 1000;

const headOf = (field: Field) => field.cells.survey().numbers.subarray(0, ROWS_READ);

function profile(field: Field) {
  const column = headOf(field);
  let [least, largest, zeros, whole] = [Infinity, 0, 0, true];
  for (const value of column) {
    if (value < least) least = value;
    if (value > largest) largest = value;
    if (value === 0) zeros++;
    if (value % 1) whole = false;
  }
  return { least, largest, zeros: zeros / column.length, whole };
}

const namesFeatures = (fields: readonly Field[]) =>
  2 * fields.filter(({ name }) => FEATURE_NAME.test(name)).length > fields.length;

/** The numeric columns that are no parts, each with the reason. An odd name counts only if the values are unlike a taxon's. */
export function nonParts(fields: readonly Field[]): Map<Field, string> {
  const amongFeatures = namesFeatures(fields);
  const facts = fields.filter((field) => {
    if (amongFeatures ? FEATURE_NAME.test(field.name) : !namesSampleFact(field.name)) return false;
    const { zeros, largest } = profile(field);
    return zeros < LEAST_ZEROS || largest === 1;
  });
  const reasons = new Map(
    facts.length < fields.length ? facts.map((field) => [field, 'describes the samples']) : [],
  );
  const rest = fields.filter((field) => !reasons.has(field));
  const sums = rowSums(rest.map(headOf));
  // Percentages that were rounded to two decimals may miss their total by this share.
  const isTotal = (field: Field) =>
    headOf(field).every((value, row) => !(Math.abs(2 * value - sums[row]) > 1e-3 * value));
  const total = rest.length > 3 && sums.length > 1 && rest.find(isTotal);
  return total ? reasons.set(total, 'the sum of the others') : reasons;
}

/**
 * What some numeric columns hold, if they are abundances. `'doubtful'` ones are many, never negative and
 * mostly zero, but neither plainly counts nor plainly shares. `'counts'` that are not named as features may be of
 * words or purchases as well as of taxa.
 */
export function abundancesIn(
  fields: readonly Field[],
): 'taxa' | 'named counts' | 'counts' | 'shares' | 'doubtful' | undefined {
  if (2 * fields.filter(({ name }) => isLineage(name) && /[;|]/.test(name)).length > fields.length)
    return 'taxa';
  if (fields.length < LEAST_COLUMNS) return undefined;
  const profiles = fields.map(profile);
  const share = (holds: (each: ReturnType<typeof profile>) => boolean) =>
    profiles.filter(holds).length / profiles.length;
  const zeros = profiles.reduce((sum, each) => sum + each.zeros, 0) / profiles.length;
  if (share(({ least }) => least < 0) > 0 || zeros < LEAST_ZEROS) return undefined;
  // Pixels and ratings share a ceiling, and indicators have one value. Counts have neither limit.
  const top = profiles.reduce((most, { largest }) => Math.max(most, largest), 0);
  if (share(({ largest }) => largest === top) > 0.25) return undefined;
  if (share(({ largest, zeros }) => zeros > 0 && largest !== 0 && largest !== 1) < 0.2) return undefined;
  const areWhole = share(({ whole }) => whole) === 1;
  if (areWhole && namesFeatures(fields)) return 'named counts';
  // Codes and grades are single digits. Among so many sparse counts, some run higher.
  if (share(({ whole, largest, zeros }) => zeros > 0 && (!whole || largest > 9)) === 0) return undefined;
  if (areWhole) {
    // A column that never nears 0 is a weight or an income, and would outweigh the parts.
    return share(({ least, largest }) => 100 * least > largest) > 0 ? 'doubtful' : 'counts';
  }
  return fillsWhole(rowSums(fields.map(headOf)).filter((sum) => sum > 0)) ? 'shares' : 'doubtful';
}

/** Whether rows add up to 1, 100 or a million, less what was rare or unclassified. */
function fillsWhole(totals: Float64Array): boolean {
  const usual = median(totals);
  return [1, 100, 1e6].some((whole) => usual > 0.7 * whole && totals.every((total) => total < 1.02 * whole));
}
