// How sure it is that a row holds totals or averages, from its numbers and its label.
import { isMissingNumber, looksNumeric } from '../../core/numerals.ts';
import { cellText } from '../../core/read-cells.ts';
import type { Cells } from '../../schema/cells.ts';
import { looksLikeDate } from '../../schema/dates.ts';
import { shapeOf } from './row.ts';
import { above, type Column, chanceOf, isMean, isMedian, isSum } from './sums.ts';

/** So many columns are evidence enough. */
export const TESTED_COLUMNS = 64;
/** Levels of significance: the usual ones for a row that stands apart, and for any other one that no file should meet by chance. */
const LEVEL = { possible: 0.05, likely: 0.01, means: 0.001, certain: 1e-6 };
/** These also name companies, ratings and people, so they raise the question and never settle it. */
const TOTAL = /^(?:(?:grand |sub-?)?totals?|sum)\b/i;
const AVERAGE = /^(?:mean|average|median)\b/i;
const SPREAD = /^(?:sd|se|std?\.? ?dev|min|max|count|n)\b/i;

export interface Rows {
  columns: readonly Cells[];
  lineOf(row: number): number;
}

/** How sure it is that a row sums up its neighbours, whose sums are in `compared`. */
export function certaintyOf(
  rows: Rows,
  compared: Column[],
  row: number,
): 'certain' | 'likely' | 'possible' | undefined {
  const { label, cells } = labelOf(rows, row);
  const [total, average] = [TOTAL.test(label), AVERAGE.test(label)];
  const sums = compared.filter((column) => isSum(column));
  const means = compared.filter((column) => isMean(column) || (average && isMedian(column)));
  const [summed, averaged] = [sums, means].map(({ length }) => 2 * length > compared.length);
  if (!(total || average || summed || averaged)) return undefined;
  // A label that stands twice is a category, as Total is beside Male and Female.
  for (let other = 0; cells && !(total && /^sub/i.test(label)) && other < cells.length; other++)
    if (other !== row && textAt(cells, other) === label) return undefined;
  const followsGap = (each: number) => rows.lineOf(each) > rows.lineOf(each - 1) + 1;
  const setOff = row > 1 && followsGap(row) && !followsGap(row - 1);
  if (average) return averaged || setOff ? 'certain' : undefined;
  if (total) {
    if (setOff || (sums.length > 0 && 2 * new Set([...sums, ...means]).size >= compared.length))
      return 'certain';
    const isGreatest = (column: Column) => above(column).every((value) => value < column.values[column.end]);
    return compared.length > 0 && compared.every(isGreatest) ? 'possible' : undefined;
  }
  // Labels such as S4 and d go on from those above.
  const goesOn =
    !cells ||
    /^[a-z]$/i.test(label) ||
    (/\d/.test(label) && shapeOf(label) === shapeOf(textAt(cells, Math.abs(row - 1))));
  const apart = setOff || !goesOn;
  const chance = chanceOf(summed ? sums : means, compared.length);
  // A row of means may be a sample whose gaps were filled in, or the centre of a design.
  if (!summed)
    return apart && means.length === compared.length && chance < LEVEL.means ? 'possible' : undefined;
  if (chance < LEVEL.certain) return apart ? 'certain' : 'likely';
  if (!apart || compared.some(({ count }) => count < 3)) return undefined;
  return chance < LEVEL.likely ? 'likely' : chance < LEVEL.possible ? 'possible' : undefined;
}

export const isNamed = (label: string) => [TOTAL, AVERAGE, SPREAD].some((words) => words.test(label));
export const textAt = (cells: Cells, row: number) => cellText(cells.at(row)).trim();

/** A row's first cell of text, and its column. */
export function labelOf({ columns }: Rows, row: number): { label: string; cells?: Cells } {
  const cells = columns.slice(0, TESTED_COLUMNS).find((each) => {
    const text = textAt(each, row);
    return !(looksNumeric(text) || isMissingNumber(text, each.spelling) || looksLikeDate(text));
  });
  return { label: cells ? textAt(cells, row) : '', cells };
}
