// A row of totals or averages is told by its numbers. Its label only sets how much evidence they must give.

import { isMissingNumber, looksNumeric } from '../../core/numerals.ts';
import { median } from '../../numeric/quantile.ts';
import type { Cells } from '../../schema/cells.ts';
import { looksLikeDate } from '../../schema/dates.ts';
import { cellText } from '../../schema/field.ts';
import { badFile } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { FOOTER_ROWS, type Footer } from './footer.ts';
import type { Header } from './header.ts';
import { shapeOf } from './row.ts';

/** So many columns of numbers are evidence enough. */
const JUDGED_COLUMNS = 64;
/**
 * How likely a row of data may be to equal the sums by chance. With a label unlike those above it, the usual
 * levels of significance have it skipped or refused. Without one, no file should ever meet the level by chance.
 */
const CHANCE = { skipped: 0.01, refused: 0.05, unlabelled: 1e-6 };
/** These also name companies, ratings and methods, so they raise the question and never settle it. */
const TOTAL = /^(?:(?:grand |sub-?)?totals?|sum)\b/i;
const STATISTIC = /^(?:mean|average|median|sd|std?\.? ?dev|min|max|count)\b/i;

interface Rows {
  columns: readonly Cells[];
  lineOf(row: number): number;
}

/** A column's numbers in the last block, and the sum and count of all those above some row. */
interface Column {
  values: Float64Array;
  sum: number;
  count: number;
}

/** Keeps the sums of a table's columns as its blocks go by, and tests its last rows against them. */
export class Totals {
  readonly #judged: number[];
  readonly #source: string;
  readonly #earlier: { sum: number; count: number }[];

  constructor({ numeric }: Header, { name, skipLast }: ReadSettings) {
    this.#judged = skipLast === undefined ? numeric.slice(0, JUDGED_COLUMNS) : [];
    this.#source = name;
    this.#earlier = this.#judged.map(() => ({ sum: 0, count: 0 }));
  }

  /** Takes a block that is not the last. */
  add({ columns }: Rows): void {
    for (const [k, j] of this.#judged.entries()) addTo(this.#earlier[k], columns[j].survey().numbers);
  }

  /** The first row of the totals or averages that end the last block. A row that may be one is refused. */
  find(rows: Rows): Footer | undefined {
    const { length } = rows.columns[0];
    const start = Math.max(0, length - FOOTER_ROWS);
    const columns = this.#judged.map((j, k) => ({
      ...this.#earlier[k],
      values: rows.columns[j].survey().numbers,
    }));
    for (const column of columns) addTo(column, column.values.subarray(0, start));
    for (let row = start, doubling = false; row < length && columns.length > 0; row++) {
      const { label, verdict, sums } = this.#judge(rows, columns, row);
      const line = rows.lineOf(row);
      const below = Array.from({ length: length - row - 1 }, (_, i) => row + 1 + i);
      const isSummary = (later: number) => {
        const { compared, means } = compare(columns, row, later);
        return isNamed(labelOf(rows, later).label) || means.length === compared.length;
      };
      // Where each row is the sum of those above, the numbers just double.
      const settled = doubling && !label ? undefined : verdict;
      const closing = settled !== undefined && below.every(isSummary);
      if (closing && (settled === 'certain' || (settled === 'likely' && below.length === 0)))
        return { line, label, kind: 'totals or averages' };
      if (closing || (settled === 'certain' && sums)) {
        const remedy = `Pass skipLast: ${rows.lineOf(length - 1) - line + 1} to end the table above it, or skipLast: 0 if it is data.`;
        throw badFile(
          `Line ${line} of ${this.#source} could be totals or averages of the rows above it. ${remedy}`,
        );
      }
      doubling = sums;
      for (const column of columns) addTo(column, column.values.subarray(row, row + 1));
    }
    return undefined;
  }

  #judge(
    rows: Rows,
    columns: Column[],
    row: number,
  ): { label: string; sums: boolean; verdict?: 'certain' | 'likely' | 'possible' } {
    const { label, place } = labelOf(rows, row);
    const named = isNamed(label);
    const { compared, sums, means, agree } = compare(columns, row, row, named);
    const found = { label, sums: 2 * sums.length > compared.length };
    if (row < 2 || !(agree || named)) return found;
    const others = Array.from({ length: label ? rows.columns[0].length : 0 }, (_, i) =>
      i === row ? '' : textAt(rows.columns[place], i),
    );
    // A label that stands twice is a category.
    if (others.includes(label)) return found;
    const isSetOff = (i: number) => rows.lineOf(i) > rows.lineOf(i - 1) + 1;
    const setOff = isSetOff(row) && !isSetOff(row - 1);
    if ((agree && (named || setOff || (label && this.#judged.includes(place)))) || (named && setOff))
      return { ...found, verdict: 'certain' };
    const above = ({ values }: Column) => values.subarray(0, row).filter(Number.isFinite);
    if (named) {
      const greatest =
        compared.length > 0 &&
        compared.every((column) => above(column).every((value) => value < column.values[row]));
      return { ...found, verdict: TOTAL.test(label) && greatest ? 'possible' : undefined };
    }
    // Labels such as S4 and d go on from those above.
    const labelled =
      label !== '' &&
      !(/\d/.test(label) && shapeOf(label) === shapeOf(others[row - 1])) &&
      !/^[a-z]$/i.test(label);
    const chanceOf = (matching: Column[]) =>
      matching.reduce(
        (product, column) => product * chanceToMatch(column, above(column), row),
        matching.length < compared.length ? compared.length ** (compared.length - matching.length) : 1,
      );
    if (!found.sums)
      return {
        ...found,
        verdict:
          labelled && means.length === compared.length && chanceOf(means) < CHANCE.skipped / 10
            ? 'possible'
            : undefined,
      };
    const chance = chanceOf(sums);
    if (chance < CHANCE.unlabelled) return { ...found, verdict: labelled ? 'certain' : 'likely' };
    if (!labelled || compared.some(({ count }) => count < 3)) return found;
    return {
      ...found,
      verdict: chance < CHANCE.skipped ? 'likely' : chance < CHANCE.refused ? 'possible' : undefined,
    };
  }
}

const isNamed = (label: string) => TOTAL.test(label) || STATISTIC.test(label);
const textAt = (cells: Cells, row: number) => cellText(cells.at(row)).trim();

/** A row's first cell of text, and its column. */
function labelOf({ columns }: Rows, row: number): { label: string; place: number } {
  const place = columns.slice(0, JUDGED_COLUMNS).findIndex((cells) => {
    const text = textAt(cells, row);
    return !(looksNumeric(text) || isMissingNumber(text, cells.spelling) || looksLikeDate(text));
  });
  return { label: place < 0 ? '' : textAt(columns[place], row), place };
}

function addTo(total: { sum: number; count: number }, values: Float64Array): void {
  let { sum, count } = total;
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    sum += values[row];
    count++;
  }
  Object.assign(total, { sum, count });
}

/** The value of a number's last decimal place, or 1 for a whole number. */
function unitOf(value: number): number {
  const [digits, exponent] = value.toExponential().split('e');
  return 10 ** Math.min(0, Number(exponent) - (digits.split('.')[1]?.length ?? 0));
}

/** How far rounding may have moved a stated sum: its own, and that of the terms, which grows as √n. */
function roundingOf({ values, count }: Column, end: number, stated: number): number {
  const unit = Math.min(
    1,
    ...values
      .subarray(Math.max(0, end - FOOTER_ROWS), end)
      .filter(Number.isFinite)
      .map(unitOf),
  );
  if (unit === 1) return 0;
  return unitOf(stated) / 2 + unit * Math.min(count / 2, Math.sqrt(count));
}

/** The columns in which a row has the sum, or the mean or, if it is `named`, the median of the rows above `end`, and whether most do. */
function compare(columns: Column[], end: number, row: number, named = false) {
  const compared = columns.filter(
    ({ values, sum, count }) => Number.isFinite(values[row]) && count > 1 && (sum !== 0 || values[row] !== 0),
  );
  // Rounding is worked out only for a value that is near enough for it to matter.
  const isNear = (value: number, mark: number, most: number, rounding: () => number) =>
    Math.abs(value - mark) <= most + 1e-12 * Math.abs(mark) &&
    Math.abs(value - mark) <= rounding() + 1e-12 * Math.abs(mark);
  const sums = compared.filter((column) =>
    isNear(column.values[row], column.sum, 1 + Math.sqrt(column.count), () =>
      roundingOf(column, end, column.values[row]),
    ),
  );
  const means = compared.filter(({ values, sum, count }) => {
    const centres =
      named && count <= end
        ? [sum / count, median(values.subarray(0, end).filter(Number.isFinite))]
        : [sum / count];
    return centres.some((centre) => isNear(values[row], centre, 0.6, () => 0.6 * unitOf(values[row])));
  });
  return {
    compared,
    sums,
    means,
    agree: 2 * new Set([...sums, ...means]).size > compared.length - Math.sign(sums.length),
  };
}

/**
 * The chance that one more value hits a given mark: the share of the column's range that rounding allows, and if
 * it is also the least or greatest of the n + 1 values, 1 in n + 1 of that. A value seen before proves nothing.
 */
function chanceToMatch(column: Column, above: Float64Array, row: number): number {
  const stated = column.values[row];
  if (above.includes(stated)) return 1;
  const all = Float64Array.from([...above, stated]).sort();
  const [least, greatest] = [all[0], all[all.length - 1]];
  const step = all.reduce(
    (gap, value, i) => (value > all[i - 1] ? Math.min(gap, value - all[i - 1]) : gap),
    Infinity,
  );
  const width = Math.max(column.count < 3 ? step : unitOf(stated), 2 * roundingOf(column, row, stated));
  return (
    Math.min(1, width / (greatest - least + width)) /
    (stated === least || stated === greatest ? column.count + 1 : 1)
  );
}
