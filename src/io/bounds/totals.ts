// A row of totals or averages is told by its numbers. Its label only sets how much evidence they must give.
import { isMissingNumber, looksNumeric } from '../../core/numerals.ts';
import { cellText } from '../../core/read-cells.ts';
import type { Cells } from '../../schema/cells.ts';
import { looksLikeDate } from '../../schema/dates.ts';
import { badFile } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { FOOTER_ROWS, type Footer } from './footer.ts';
import type { Header } from './header.ts';
import { shapeOf } from './row.ts';
import {
  above,
  addTo,
  type Column,
  chanceOf,
  comparable,
  isMean,
  isMedian,
  isSum,
  type Sum,
} from './sums.ts';

/** So many columns are evidence enough. */
const TESTED_COLUMNS = 64;
/** Levels of significance: the usual ones for a row that stands apart, and for any other one that no file should meet by chance. */
const LEVEL = { possible: 0.05, likely: 0.01, means: 0.001, certain: 1e-6 };
/** These also name companies, ratings and people, so they raise the question and never settle it. */
const TOTAL = /^(?:(?:grand |sub-?)?totals?|sum)\b/i;
const AVERAGE = /^(?:mean|average|median)\b/i;
const SPREAD = /^(?:sd|se|std?\.? ?dev|min|max|count|n)\b/i;

interface Rows {
  columns: readonly Cells[];
  lineOf(row: number): number;
}

/** Keeps the sums of a table's columns as its blocks go by, and tests its last rows against them. */
export class Totals {
  readonly #tested: number[];
  readonly #source: string;
  readonly #earlier: Sum[];

  constructor({ numeric }: Header, { name, skipLast }: ReadSettings) {
    this.#tested = skipLast === undefined ? numeric.slice(0, TESTED_COLUMNS) : [];
    this.#source = name;
    this.#earlier = this.#tested.map(() => ({ sum: 0, count: 0 }));
  }

  /** Takes a block that is not the last. */
  add({ columns }: Rows): void {
    for (const [k, j] of this.#tested.entries()) addTo(this.#earlier[k], columns[j].survey().numbers);
  }

  /** The first row of the totals or averages that end the last block. A row that may be one is refused. */
  find(rows: Rows): Footer | undefined {
    const { length } = rows.columns[0];
    const columns = this.#tested.map((j, k) => ({
      ...this.#earlier[k],
      values: rows.columns[j].survey().numbers,
      end: 0,
    }));
    for (
      let row = Math.max(2, length - FOOTER_ROWS), doubling = false;
      row < length && columns.length > 0;
      row++
    ) {
      for (const column of columns) {
        addTo(column, column.values.subarray(column.end, row));
        column.end = row;
      }
      const compared = comparable(columns, row);
      const sums = 2 * compared.filter((column) => isSum(column, row)).length > compared.length;
      const { label } = labelOf(rows, row);
      // Where each row is the sum of those above, the numbers just double.
      const certainty = doubling && !label ? undefined : certaintyOf(rows, compared, row);
      doubling = sums;
      if (!certainty) continue;
      const line = rows.lineOf(row);
      const below = Array.from({ length: length - row - 1 }, (_, i) => row + 1 + i);
      const closing = below.every(
        (later) =>
          isNamed(labelOf(rows, later).label) ||
          comparable(columns, later).every((column) => isMean(column, later)),
      );
      if (closing && (certainty === 'certain' || (certainty === 'likely' && below.length === 0)))
        return { line, label, kind: 'totals or averages' };
      if (!closing && !(certainty === 'certain' && sums)) continue;
      const remedy = `Pass skipLast: ${rows.lineOf(length - 1) - line + 1} to end the table above it, or skipLast: 0 if it is data.`;
      throw badFile(
        `Line ${line} of ${this.#source} could be totals or averages of the rows above it. ${remedy}`,
      );
    }
    return undefined;
  }
}

/** How sure it is that a row sums up those above it. */
function certaintyOf(
  rows: Rows,
  compared: Column[],
  row: number,
): 'certain' | 'likely' | 'possible' | undefined {
  const { label, cells } = labelOf(rows, row);
  const [total, average] = [TOTAL.test(label), AVERAGE.test(label)];
  const sums = compared.filter((column) => isSum(column, row));
  const means = compared.filter((column) => isMean(column, row) || (average && isMedian(column, row)));
  const [summed, averaged] = [sums, means].map(({ length }) => 2 * length > compared.length);
  if (!(total || average || summed || averaged)) return undefined;
  // A label that stands twice is a category.
  for (let other = 0; cells && other < cells.length; other++)
    if (other !== row && textAt(cells, other) === label) return undefined;
  const followsGap = (each: number) => rows.lineOf(each) > rows.lineOf(each - 1) + 1;
  const setOff = followsGap(row) && !followsGap(row - 1);
  if (average) return averaged || setOff ? 'certain' : undefined;
  if (total) {
    if (setOff || (sums.length > 0 && 2 * new Set([...sums, ...means]).size >= compared.length))
      return 'certain';
    const isGreatest = (column: Column) => above(column).every((value) => value < column.values[row]);
    return compared.length > 0 && compared.every(isGreatest) ? 'possible' : undefined;
  }
  // Labels such as S4 and d go on from those above.
  const goesOn =
    !cells ||
    /^[a-z]$/i.test(label) ||
    (/\d/.test(label) && shapeOf(label) === shapeOf(textAt(cells, row - 1)));
  const apart = setOff || !goesOn;
  const chance = chanceOf(summed ? sums : means, compared.length, row);
  // A row of means may be a sample whose gaps were filled in, or the centre of a design.
  if (!summed)
    return apart && means.length === compared.length && chance < LEVEL.means ? 'possible' : undefined;
  if (chance < LEVEL.certain) return apart ? 'certain' : 'likely';
  if (!apart || compared.some(({ count }) => count < 3)) return undefined;
  return chance < LEVEL.likely ? 'likely' : chance < LEVEL.possible ? 'possible' : undefined;
}

const isNamed = (label: string) => [TOTAL, AVERAGE, SPREAD].some((words) => words.test(label));
const textAt = (cells: Cells, row: number) => cellText(cells.at(row)).trim();

/** A row's first cell of text, and its column. */
function labelOf({ columns }: Rows, row: number): { label: string; cells?: Cells } {
  const cells = columns.slice(0, TESTED_COLUMNS).find((each) => {
    const text = textAt(each, row);
    return !(looksNumeric(text) || isMissingNumber(text, each.spelling) || looksLikeDate(text));
  });
  return { label: cells ? textAt(cells, row) : '', cells };
}
