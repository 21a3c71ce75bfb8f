import { concatenate } from '../core/arrays.ts';
import type { Spelling } from './spelling.ts';
import type { Stored } from './storage.ts';
import {
  addTallies,
  type Cell,
  estimateTally,
  SAMPLED_CELLS,
  SAMPLED_IN_PART,
  type Survey,
  surveyCells,
  type Tally,
} from './survey.ts';

export type { Cell };

/** Cells of text end to end, quotes included: where each starts in the bytes, and where the last one ends. */
export interface Spans {
  bytes: Uint8Array;
  offsets: Int32Array;
}

/** A run of one column's cells. */
export interface Cells {
  readonly length: number;
  readonly spelling: Spelling;
  at(row: number): Cell;
  /** The cells as numbers, with `NaN` for any that is not one, and a count of each sort. */
  survey(): Survey;
  /** The survey's count or, for a column that is plainly not numeric, an estimate of it from so many cells. */
  tally(sampled?: number): Tally;
  /** The cells from this row on, as far as one block of a text file holds them. */
  spans?(row: number): Spans | undefined;
  /** A time as a typed file stores it. */
  ticks?(row: number): number | bigint | null | undefined;
  /** The same cells as their file stores them, in parts from top to bottom. */
  stored?: readonly Stored[];
  /** The cells themselves, if they are held as doubles. A writer then needs no survey. */
  readonly doubles?: Float64Array;
}

/** What a reader has already found out about some cells. */
export interface Known extends Pick<Cells, 'spans' | 'ticks' | 'stored' | 'doubles'> {
  /** Their numbers, with `NaN` for the cells still to be looked at. It is filled in, not copied. */
  numbers?: Float64Array;
  /** How many of those are written like codes. */
  codes?: number;
  /** How many of the others are known to be empty. */
  blanks?: number;
}

/** Cells that are surveyed when first asked. */
export function createCells(
  length: number,
  at: (row: number) => Cell,
  spelling: Spelling,
  known: Known = {},
): Cells {
  const { spans, ticks, stored, doubles, numbers, codes = 0, blanks = 0 } = known;
  const cells: Surveyed = {
    length,
    spelling,
    at,
    spans,
    ticks,
    stored,
    doubles,
    numbers,
    codes,
    blanks,
    surveyed: undefined,
    tallied: undefined,
    survey,
    tally,
  };
  return cells;
}

interface Surveyed extends Cells {
  numbers: Float64Array | undefined;
  codes: number;
  blanks: number;
  surveyed: Survey | undefined;
  tallied: Tally | undefined;
}

// All cells share these two, since a wide table would otherwise hold closures for each column.
function survey(this: Surveyed): Survey {
  const { length, numbers, spelling } = this;
  this.surveyed ??= surveyCells(
    numbers ?? new Float64Array(length).fill(Number.NaN),
    this,
    numbers && numbers === this.doubles ? undefined : this.at.bind(this),
    spelling,
  );
  return this.surveyed;
}

function tally(this: Surveyed, sampled = SAMPLED_CELLS): Tally {
  this.tallied ??=
    estimateTally(this.length, this.at.bind(this), this.spelling, sampled, this.numbers) ??
    this.survey().tally;
  return this.tallied;
}

/** Cells from an array or a typed array. */
export function cellsOf(values: ArrayLike<Cell | undefined>, spelling: Spelling = {}): Cells {
  const numeric = ArrayBuffer.isView(values) && typeof values[0] === 'number';
  const numbers =
    values instanceof Float64Array
      ? values
      : numeric
        ? new Float64Array(values as ArrayLike<number>)
        : undefined;
  return createCells(values.length, (row) => values[row] ?? null, spelling, { numbers, doubles: numbers });
}

/** Runs of cells, end to end. */
export function joinCells(parts: readonly Cells[]): Cells {
  if (parts.length === 1) return parts[0];
  const { length, locate } = indexParts(parts.map((part) => part.length));
  let survey: Survey | undefined;
  const join = (): Survey => ({
    numbers: concatenate(parts.map((part) => part.survey().numbers)),
    tally: parts.map((part) => part.survey().tally).reduce(addTallies),
  });
  let tally: Tally | undefined;
  const shareOf = (part: Cells) =>
    Math.max(SAMPLED_IN_PART, Math.ceil((SAMPLED_CELLS * part.length) / (length || 1)));
  return {
    length,
    spelling: parts[0].spelling,
    at: (row) => locate(row, (part, within) => parts[part].at(within)),
    spans: (row) => locate(row, (part, within) => parts[part].spans?.(within)),
    ticks: (row) => locate(row, (part, within) => parts[part].ticks?.(within)),
    stored: parts.every((part) => part.stored) ? parts.flatMap((part) => part.stored ?? []) : undefined,
    get doubles() {
      const all = parts.flatMap((part) => part.doubles ?? []);
      return all.length === parts.length ? concatenate(all) : undefined;
    },
    survey: () => (survey ??= join()),
    tally: () => (tally ??= parts.map((part) => part.tally(shareOf(part))).reduce(addTallies)),
  };
}

/** Finds the part that a row falls in. Rows are mostly visited in order, so it looks from the last part found. */
export function indexParts(lengths: readonly number[]) {
  let [part, start] = [0, 0];
  return {
    length: lengths.reduce((sum, length) => sum + length, 0),
    locate<Result>(row: number, use: (part: number, within: number) => Result): Result {
      while (row < start) start -= lengths[--part];
      while (row >= start + lengths[part]) start += lengths[part++];
      return use(part, row - start);
    },
  };
}
