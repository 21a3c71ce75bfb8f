import { KernelkitError, show } from '../core/errors.ts';
import type { Label } from '../core/labels.ts';
import type { Cell, Cells } from './cells.ts';
import { type DateOrder, dependsOnOrder, parseDate } from './dates.ts';
import { CODE_NAME, namesIdentifier } from './headings.ts';
import { isMissingText, parseNumber } from './spelling.ts';
import type { Storage } from './storage.ts';
import { allNumeric, REMEMBERED, sortOf, type Tally } from './survey.ts';

/**
 * What a column holds, by most of its cells. An `'identifier'` may be written in digits but measures
 * nothing. An `'empty'` column has only missing cells.
 */
export type FieldType = 'number' | 'identifier' | 'date' | 'text' | 'empty';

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
  /** Which text is ours rather than the file's, and so must not be taken for a formula. */
  made?: 'cells' | 'cells and heading';
  /** For one batch of a file, the tally of the whole column. */
  settled?: Tally;
}

function typeOf({ heading, storage, tally }: Field): FieldType {
  const numbers = tally.numbers + tally.unclear;
  // Nothing is identified by a fraction: `disc_id` with values such as 2.75 is an inner diameter.
  if (namesIdentifier(heading) && !tally.fractional) return 'identifier';
  if (numbers + tally.dates + tally.texts === 0) return 'empty';
  if (numbers < tally.dates + tally.texts) return tally.dates >= tally.texts ? 'date' : 'text';
  const coded = tally.codes > 0 || CODE_NAME.test(heading);
  return (coded && !tally.fractional) || storage === 'string' ? 'identifier' : 'number';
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
  readonly made: FieldParts['made'];
  /** @internal */
  readonly settled: Tally | undefined;
  #texts: (string | null)[] | undefined;

  /** @internal */
  constructor(parts: FieldParts) {
    this.name = parts.name;
    this.heading = parts.heading ?? parts.name;
    this.cells = parts.cells;
    this.place = parts.place ?? ((row) => `row ${row + 1}`);
    this.storage = parts.storage;
    this.made = parts.made;
    this.settled = parts.settled;
  }

  get type(): FieldType {
    return typeOf(this);
  }

  /** @internal */
  get tally(): Tally {
    return this.settled ?? this.cells.tally();
  }

  /** @internal Whether its labels are numbers: those of measurements, or of plain numbers under a name such as `code`. */
  get numbered(): boolean {
    const { type, heading, tally, storage } = this;
    const named =
      type === 'identifier' && CODE_NAME.test(heading) && tally.codes === 0 && storage !== 'string';
    return (type === 'number' || named) && allNumeric(tally);
  }

  /** The number of missing cells. */
  get missingCount(): number {
    if (this.type === 'text') return this.texts().filter((text) => text === null).length;
    const { numbers, unclear, dates, texts } = this.cells.survey().tally;
    return this.cells.length - numbers - unclear - dates - texts;
  }

  /** One cell as the file has it. */
  cell(row: number): Cell {
    return this.cells.at(row);
  }

  /** The values, with `NaN` for the missing. Dates are milliseconds since 1970. Other text is refused by its line. */
  numbers(): Float64Array {
    if (this.tally.dates > this.tally.numbers) return this.dates();
    const { numbers, tally } = this.cells.survey();
    if (allNumeric(tally)) return numbers;
    return numbers.map((value, row) => (Number.isNaN(value) ? this.oddNumber(row) : value));
  }

  /** The cells as class or group labels, with `null` for the missing: numbers if all are, otherwise text. */
  labels(): (Label | null)[] {
    if (!this.numbered) return this.texts();
    const { numbers } = this.cells.survey();
    const labels: (Label | null)[] = [];
    for (let row = 0; row < numbers.length; row++)
      labels.push(Number.isNaN(numbers[row]) ? null : numbers[row]);
    return labels;
  }

  /** The cells as trimmed text, with `null` for the missing. */
  texts(): (string | null)[] {
    this.#texts ??= tidyTexts(this.cells);
    return [...this.#texts];
  }

  /** @internal */
  with(changes: Partial<FieldParts>): Field {
    return new Field({ ...(this as FieldParts), ...changes });
  }

  /** The value of a cell that is not plainly a number: a truth value counts, and a missing one is `NaN`. */
  private oddNumber(row: number): number {
    const { spelling } = this.cells;
    const sort = sortOf(this.cell(row), spelling);
    const text = cellText(this.cell(row)).trim();
    // A cell that does parse is one of the numbers that were given as meaning "missing".
    if (sort === 'missing' || !Number.isNaN(parseNumber(text, spelling))) return Number.NaN;
    if (/^(?:true|false)$/i.test(text) && this.type === 'text') return Number(/^t/i.test(text));
    if (text === this.heading)
      throw this.refusal(row, 'as in the header. Remove the line, or give the files apart.');
    if (sort !== 'unclear') {
      const remedy =
        this.tally.numbers === 0
          ? 'It is a column of text: choose another.'
          : `Correct it, or pass missing: ${show(text)} or exclude: ${show(this.name)}.`;
      throw this.refusal(row, `not a number. ${remedy}`);
    }
    const cause = spelling.decimal
      ? `but the file's decimal mark is a ${spelling.decimal}. Correct it, or pass`
      : 'whose mark may set off decimals or thousands. Pass';
    throw this.refusal(row, `${cause} decimal: 'point' or decimal: 'comma'.`);
  }

  private dates(): Float64Array {
    const { dateOrder } = this.cells.spelling;
    const texts = Array.from({ length: this.cells.length }, (_, row) => cellText(this.cell(row)).trim());
    if (dateOrder || !texts.some(dependsOnOrder)) return this.datesIn(texts, dateOrder ?? 'dmy');
    const [dayFirst, monthFirst] = (['dmy', 'mdy'] as const).map((order) => {
      try {
        return this.datesIn(texts, order);
      } catch (error) {
        return error as KernelkitError;
      }
    });
    if (dayFirst instanceof Error && monthFirst instanceof Error) {
      throw Number(dayFirst.row) > Number(monthFirst.row) ? dayFirst : monthFirst;
    }
    if (dayFirst instanceof Error) return monthFirst as Float64Array;
    if (monthFirst instanceof Error) return dayFirst;
    const row = dayFirst.findIndex((time, i) => !Object.is(time, monthFirst[i]));
    if (row < 0) return dayFirst;
    throw this.refusal(
      row,
      `which may have its day or its month first. Pass dateOrder: 'dmy' or dateOrder: 'mdy'.`,
    );
  }

  private datesIn(texts: readonly string[], order: DateOrder): Float64Array {
    return new Float64Array(texts.length).map((_, row) => {
      const time = parseDate(texts[row], order);
      if (!Number.isNaN(time) || sortOf(texts[row], this.cells.spelling) === 'missing') return time;
      throw this.refusal(row, 'not a date like the others. Correct it.');
    });
  }

  private refusal(row: number, complaint: string): KernelkitError {
    const subject = `Column ${show(this.name)} on ${this.place(row)} is ${show(cellText(this.cell(row)))}`;
    return new KernelkitError('invalid-file', `${subject}, ${complaint}`, { row, column: this.name });
  }
}

function tidyTexts(cells: Cells): (string | null)[] {
  const tidied = new Map<Cell, string | null>();
  const texts: (string | null)[] = [];
  for (let row = 0; row < cells.length; row++) {
    const cell = cells.at(row);
    let text = tidied.get(cell);
    if (text === undefined) {
      text = cellText(cell).trim().normalize();
      if (isMissingText(text, cells.spelling)) text = null;
      if (tidied.size < REMEMBERED) tidied.set(cell, text);
    }
    texts.push(text);
  }
  return texts;
}

/** A cell as text. A missing one is empty, and a date at midnight has no time. */
export function cellText(cell: Cell): string {
  if (typeof cell === 'string') return cell;
  if (cell === null || Number.isNaN(Number(cell))) return '';
  return cell instanceof Date ? cell.toISOString().replace('T00:00:00.000Z', '') : String(cell);
}
