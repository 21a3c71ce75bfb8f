// Whether a row holds the sums or the means of the rows above it, and how likely that is by chance.
import { median } from '../../numeric/quantile.ts';
import { FOOTER_ROWS } from './footer.ts';

export interface Sum {
  sum: number;
  count: number;
}

/** A column's numbers in the last block, with the sum and count of all those above its row `end`. */
export interface Column extends Sum {
  values: Float64Array;
  end: number;
}

export function addTo(total: Sum, values: Float64Array): void {
  let { sum, count } = total;
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    sum += values[row];
    count++;
  }
  Object.assign(total, { sum, count });
}

export const above = ({ values, end }: Column) => values.subarray(0, end).filter(Number.isFinite);

/** The columns in which a row says something. Zero under zeros does not. */
export const comparable = (columns: readonly Column[], row: number) =>
  columns.filter(
    ({ values, sum, count }) => Number.isFinite(values[row]) && count > 1 && (sum !== 0 || values[row] !== 0),
  );

/** The value of a number's last decimal place, or 1 for a whole number. */
function unitOf(value: number): number {
  const [digits, exponent] = value.toExponential().split('e');
  return 10 ** Math.min(0, Number(exponent) - (digits.split('.')[1]?.length ?? 0));
}

/** How far rounding may have moved a stated sum: its own, and that of the terms, which grows as √n. */
function roundingOf({ values, count, end }: Column, stated: number): number {
  const last = values.subarray(Math.max(0, end - FOOTER_ROWS), end).filter(Number.isFinite);
  const unit = Math.min(1, ...last.map(unitOf));
  return unit === 1 ? 0 : unitOf(stated) / 2 + unit * Math.min(count / 2, Math.sqrt(count));
}

/** The distance between two numbers, less what sums of doubles may lose. */
const gap = (stated: number, exact: number) => Math.abs(stated - exact) - 1e-12 * Math.abs(exact);

// The first test of each saves working out the rounding for a value that is nowhere near.
export function isSum(column: Column): boolean {
  const stated = column.values[column.end];
  const distance = gap(stated, column.sum);
  return distance <= 1 + Math.sqrt(column.count) && distance <= roundingOf(column, stated);
}

export function isMean({ values, end, sum, count }: Column, row = end, centre = sum / count): boolean {
  const distance = gap(values[row], centre);
  // A little over half a unit, since the terms may have been rounded too.
  return distance <= 1 && distance <= 0.6 * unitOf(values[row]);
}

/** A median can be checked only if the last block is the whole table. */
export const isMedian = (column: Column) =>
  column.count <= column.end && isMean(column, column.end, median(above(column)));

/**
 * The chance that a row of data would match as these columns do, out of so many. For each, it is the share of the
 * column's range that rounding allows, and 1 in n + 1 of that if the value is also the least or greatest.
 */
export function chanceOf(matching: readonly Column[], compared: number): number {
  let chance = compared ** (compared - matching.length);
  for (const column of matching) {
    const [stated, others] = [column.values[column.end], above(column).sort()];
    // A value that was seen before proves nothing.
    if (others.includes(stated) || others.length < 2) continue;
    const [least, greatest] = [Math.min(stated, others[0]), Math.max(stated, others[others.length - 1])];
    // Of three round numbers, such as 10, 20 and 30, the last is often the sum.
    const step =
      column.count < 3
        ? Math.min(Math.abs(stated - others[1]), others[1] - others[0] || Infinity)
        : unitOf(stated);
    const width = Math.max(step, 2 * roundingOf(column, stated));
    chance *=
      width / (greatest - least + width) / (stated === least || stated === greatest ? column.count + 1 : 1);
  }
  return chance;
}
