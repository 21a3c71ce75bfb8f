import { KernelkitError, show } from '../core/errors.ts';
import type { Label } from '../core/labels.ts';
import { isMissingNumber, isMissingText } from '../core/numerals.ts';
import { cellText, NOT_A_DATE, readLabels, readNumbers, withoutMarks } from '../core/read-cells.ts';
import type { ColumnType, Reading } from '../core/schema.ts';
import type { Cell, Cells } from './cells.ts';
import { defined, type Evidence, evidenceOf, inferReading, inferType } from './infer.ts';
import { MARKS } from './spelling.ts';
import type { Storage } from './storage.ts';
import { allNumeric, type Tally } from './survey.ts';

/** What a column holds. An `'empty'` one has only missing cells. */
export type FieldType = ColumnType | 'empty';

/** Says where a zero-based row stands in its file: `line 7 of plots.csv`. */
export type Locator = (row: number) => string;

export interface FieldParts {
  name: string;
  cells: Cells;
  place?: Locator;
  /** The header's cell, where that is not the name. Empty above row names. */
  heading?: string;
  /** The column's type in a format that states one. */
  storage?: Storage;
  /** The type that the user or the file gives it, which its cells cannot change. */
  declared?: ColumnType;
  /** How it was read before, if it comes from data that have a schema. */
  readAs?: Reading;
  /** Why it is used only if it is asked for, such as `from the metadata`. */
  aside?: string;
  /** Which text is ours or the caller's rather than a file's, and so must not be taken for a formula. */
  made?: 'cells' | 'cells and heading';
  /** For one batch of a file, what the whole column shows. */
  settled?: Evidence;
}

/** One column of a {@link Sheet}: its cells as typed, and what they mean. */
export class Field {
  readonly name: string;
  readonly heading: string;
  /** @internal */
  readonly cells: Cells;
  /** @internal */
  readonly place: Locator;
  /** @internal */
  readonly storage: Storage | undefined;
  /** @internal */
  readonly declared: ColumnType | undefined;
  /** @internal */
  readonly readAs: Reading | undefined;
  /** @internal */
  readonly aside: string | undefined;
  /** @internal */
  readonly made: FieldParts['made'];
  /** @internal */
  readonly settled: Evidence | undefined;
  #type: FieldType | undefined;
  #evidence: Evidence | undefined;
  #numbers: Float64Array | undefined;
  #texts: (string | null)[] | undefined;

  /** @internal */
  constructor(parts: FieldParts) {
    this.name = parts.name;
    this.heading = parts.heading ?? parts.name;
    this.cells = parts.cells;
    this.place = parts.place ?? rowNumber;
    this.storage = parts.storage;
    this.declared = parts.declared;
    this.readAs = parts.readAs;
    this.aside = parts.aside;
    this.made = parts.made;
    this.settled = parts.settled;
  }

  get type(): FieldType {
    this.#type ??= this.declared ?? inferType(this);
    return this.#type;
  }

  /** @internal Whether it could be of type number, which can be told without a look at its cells. */
  get mayBeNumber(): boolean {
    return this.declared
      ? this.declared === 'number'
      : this.storage !== 'string' && this.storage !== 'boolean';
  }

  /** @internal */
  get tally(): Tally {
    return this.settled?.tally ?? this.cells.tally();
  }

  /** @internal */
  get evidence(): Evidence {
    this.#evidence ??= this.settled ?? evidenceOf(this, this.cells.tally());
    return this.#evidence;
  }

  /** How {@link numbers} reads its cells. */
  get reading(): Reading {
    return this.readingAs(this.type === 'date' ? 'date' : 'number');
  }

  /** The number of missing cells. */
  get missingCount(): number {
    if (this.type === 'other') return 0;
    if (this.type === 'category') return this.texts().filter((text) => text === null).length;
    const { numbers, unclear, dates, texts } = this.cells.survey().tally;
    return this.cells.length - numbers - unclear - dates - texts;
  }

  /** One cell as the file has it. */
  cell(row: number): Cell {
    return this.cells.at(row);
  }

  /** The values, with `NaN` for the missing. Dates are milliseconds since 1970. Other text is refused by its line. */
  numbers(): Float64Array {
    this.#numbers ??= this.numbersBy(this.reading, true);
    return this.#numbers;
  }

  /** The cells as class or group labels, with `null` for the missing. They are numbers only if that changes none. */
  labels(): (Label | null)[] {
    const texts = this.texts();
    if (this.made) return texts.map((text, row) => (text === null ? null : labelIn(this.cell(row), text)));
    const isNumber = (text: string | null) =>
      text === null || (Number.isFinite(+text) && `${+text}` === text);
    if (this.storage === 'string' || ![...new Set(texts)].every(isNumber)) return texts;
    return texts.map((text) => (text === null ? null : +text));
  }

  /** The cells as trimmed text, with `null` for the missing. */
  texts(): (string | null)[] {
    const isMissing = this.type === 'number' || this.type === 'date' ? isMissingNumber : isMissingText;
    this.#texts ??= readLabels(this.cells, this.readingAs('category'), isMissing);
    return [...this.#texts];
  }

  /** @internal As {@link texts}, before the type is known. */
  typedTexts(): (string | null)[] {
    return readLabels(this.cells, this.readingAs('category'));
  }

  /** @internal */
  readingAs(type: ColumnType): Reading {
    if (this.readAs?.type === type) return this.readAs;
    return inferReading(type, () => this.settled?.tally ?? this.cells.survey().tally, this.cells.spelling);
  }

  /** @internal The cells as a model reads them. What the user says of this file comes first, and its own guesses last. */
  read(fitted: Reading): Float64Array | (string | null)[] {
    const { decimal, dateOrder, missing = [], notMissing } = this.cells.spelling;
    const marks = [...(fitted.missing ?? []), ...missing];
    const given = defined({ decimal, dateOrder, notMissing, missing: marks.length ? marks : undefined });
    if (fitted.type === 'category') return readLabels(this.cells, { ...fitted, ...given });
    const own = this.readingAs(fitted.type);
    // The other rows may have a cell refused, but never give it another value.
    const doubts = defined({
      decimal: own.decimal === 'comma' ? ('either' as const) : own.decimal,
      dateOrder: own.dateOrder === 'ymd' ? undefined : own.dateOrder,
    });
    return this.numbersBy({ ...doubts, ...fitted, ...given }, decimal !== undefined);
  }

  /** @internal */
  with(changes: Partial<FieldParts>): Field {
    return new Field({ ...this, ...changes });
  }

  private numbersBy(reading: Reading, strict: boolean): Float64Array {
    const { cells } = this;
    const { numbers, tally } = cells.survey();
    const dated = reading.type === 'date';
    const marked = !(tally.usedMarks & ~MARKS[reading.decimal ?? 'point']) && reading.decimal !== 'either';
    const timed = this.readAs || (this.made && reading.dateOrder !== 'ymd');
    if (allNumeric(tally) && (dated ? timed : marked && reading.unit !== '%'))
      return withoutMarks(numbers, reading);
    const refusal = (row: number, complaint: string) => this.refusal(row, complaint);
    const at = (row: number) => {
      const cell = cells.at(row);
      // Truth values count as 1 and 0 in a column of their own, but not among measurements.
      if (tally.numbers > 0 && tally.texts > 0 && strict && /^(?:true|false)$/i.test(cellText(cell).trim()))
        throw refusal(row, 'but the column holds numbers. Correct it.');
      if (typeof cell === 'string' || cell === null || Number.isNaN(Number(cell))) return cell;
      // A file's own types must agree with the column's, as its text must.
      if (dated === cell instanceof Date || (this.made && !dated)) return cell;
      if (dated && reading.dateOrder === 'ymd') return String(cell);
      throw refusal(row, dated ? NOT_A_DATE : 'but the column holds numbers. Correct it.');
    };
    return readNumbers({ length: cells.length, at, refusal }, reading, strict);
  }

  private refusal(row: number, complaint: string): KernelkitError {
    const text = cellText(this.cell(row));
    let remedy = complaint;
    if (text.trim() === this.heading) remedy = 'as in the header. Remove the line, or give the files apart.';
    else if (complaint.startsWith('not a number. ') && this.tally.numbers + this.tally.unclear > 0)
      remedy = `${complaint.slice(0, -1)} or exclude: ${show(this.name)}.`;
    else if (complaint.startsWith('not a number. '))
      remedy = `not a number. It is a column of ${this.tally.dates > this.tally.texts ? 'dates' : 'text'}: choose another.`;
    if (this.made && /ass (?:missing|decimal|dateOrder): /.test(remedy))
      remedy += ' For data in memory, toSheet(data, options) takes the options for reading.';
    const message = `Column ${show(this.name)} on ${this.place(row)} is ${show(text)}, ${remedy}`;
    return new KernelkitError(this.made ? 'invalid-data' : 'invalid-file', message, {
      row,
      column: this.name,
    });
  }
}

const rowNumber: Locator = (row) => `row ${row + 1}`;

/** The caller's own labels come back as they went in. */
const labelIn = (cell: Cell, text: string) =>
  typeof cell === 'number' || typeof cell === 'boolean' ? cell : text;
