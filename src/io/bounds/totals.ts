// A row of totals or averages is told by its numbers. Its label only sets how much evidence they must give.
import { badFile } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { certaintyOf, isNamed, labelOf, type Rows, TESTED_COLUMNS } from './certainty.ts';
import { FOOTER_ROWS, type Footer } from './footer.ts';
import type { Header } from './header.ts';
import { findSubtotal, leadsWithTotal } from './subtotals.ts';
import { addTo, comparable, isMean, isSum, type Sum } from './sums.ts';

/** Keeps the sums of a table's columns as its blocks go by, and tests its last rows against them. */
export class Totals {
  readonly #tested: number[];
  readonly #source: string;
  readonly #earlier: Sum[];
  #first: Rows | undefined;

  constructor({ numeric }: Header, { name, skipLast }: ReadSettings) {
    this.#tested = skipLast === undefined ? numeric.slice(0, TESTED_COLUMNS) : [];
    this.#source = name;
    this.#earlier = this.#tested.map(() => ({ sum: 0, count: 0 }));
  }

  /** Takes a block that is not the last. */
  add(rows: Rows): void {
    this.#first ??= rows;
    for (const [k, j] of this.#tested.entries()) {
      const { sum, numbers, unclear } = rows.columns[j].survey().tally;
      this.#earlier[k].sum += sum;
      this.#earlier[k].count += numbers + unclear;
    }
  }

  /**
   * The first row of the totals or averages that end the last block. A row that may be one is refused, and so is
   * one higher up, which may have been handed on already.
   */
  find(rows: Rows): Footer | undefined {
    const first = this.#first ?? rows;
    const numbersIn = ({ columns }: Rows) => this.#tested.map((j) => columns[j].survey().numbers);
    const row = leadsWithTotal(first, numbersIn(first), this.#earlier, numbersIn(rows))
      ? 0
      : findSubtotal(first, numbersIn(first), first.columns[0].length - (this.#first ? 0 : FOOTER_ROWS));
    if (row === undefined) return this.#footerOf(rows);
    throw badFile(
      `Line ${first.lineOf(row)} of ${this.#source} holds the totals of rows ${row ? 'above' : 'below'} it. Delete such rows, or pass skipLast: 0 if they are data.`,
    );
  }

  #footerOf(rows: Rows): Footer | undefined {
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
      const sums = 2 * compared.filter((column) => isSum(column)).length > compared.length;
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
