import { KernelkitError, showAll } from '../core/errors.ts';
import type { Label } from '../core/labels.ts';
import { sequence } from '../core/random.ts';
import { gather, Table } from '../core/table.ts';
import type { Cell } from './cells.ts';
import { chooseFields, doubtsAbout, roleFields, type SelectOptions, textualFields } from './choose.ts';
import type { Field } from './field.ts';
import { type Columns, entriesOf, type Sheet } from './sheet.ts';

export type { SelectOptions };

/**
 * Picks the numbers that a method needs out of a sheet, and puts its results back beside the rest.
 *
 * @example const chosen = select(sheet, { complete: true }); chosen.append({ cluster: fitDbscan(chosen.data).labels })
 */
export function select(sheet: Sheet, options: SelectOptions = {}): Selection {
  return new Selection(sheet, options);
}

/** Some columns and rows of a sheet. What it gives and takes has a value for each row that was kept. */
export class Selection {
  readonly sheet: Sheet;
  /** The chosen columns, as the file spells them. */
  readonly names: readonly string[];
  /** The numeric ones among them. */
  readonly data: Table;
  /** The target's name, as the file spells it. */
  readonly target: string | undefined;
  /** The index in the sheet of each row that was kept. */
  readonly rows: Int32Array;
  /** The number of rows that were left out for a missing value. */
  readonly leftOut: number;
  readonly #notes: () => string[];
  readonly #textual: Set<Field>;

  /** @internal */
  constructor(sheet: Sheet, options: SelectOptions) {
    const fields = chooseFields(sheet, options);
    this.#textual = textualFields(sheet, fields, options.text);
    const numeric = fields.filter((field) => !this.#textual.has(field));
    const values = new Map(numeric.map((field) => [field, field.numbers()]));
    const required = [
      ...(options.complete === true ? fields : []),
      ...(options.complete ? roleFields(sheet, options) : []),
    ];
    const { rows, gappy } = completeRows(sheet.rowCount, required, values);
    this.sheet = sheet;
    this.names = fields.map((field) => field.name);
    this.target = options.target === undefined ? undefined : sheet.field(options.target).name;
    this.rows = rows;
    this.leftOut = sheet.rowCount - rows.length;
    const leftOut = `Left out ${this.leftOut} of ${sheet.rowCount} rows, for missing values in ${showAll(gappy)}.`;
    this.#notes = () => [...doubtsAbout(sheet, options), ...(this.leftOut ? [leftOut] : [])];
    const data = new Table(
      [...values.values()],
      numeric.map((field) => field.name),
    );
    this.data = this.leftOut ? data.take(rows) : data;
  }

  /** Sentences about the rows that were left out, and about columns whose type is in doubt. */
  get notes(): readonly string[] {
    return this.#notes();
  }

  /** The chosen columns by name, text ones included, as a pipeline takes them. */
  get mixed(): Record<string, Float64Array | (string | null)[]> {
    const numeric = new Map(entriesOf(this.data));
    return Object.fromEntries(
      this.names.map((name) => [
        name,
        (numeric.get(name) as Float64Array) ?? this.kept(this.sheet.field(name).texts()),
      ]),
    );
  }

  /** Any column as numbers; by default, the target. */
  numbers(name = this.requireTarget()): Float64Array {
    const values = this.sheet.field(name).numbers();
    return this.leftOut ? gather(values, this.rows) : values;
  }

  /** Any column as labels; by default, the target. A missing one is `null`, unless `complete` left it out. */
  labels(name = this.requireTarget()): Label[] {
    return this.kept(this.sheet.field(name).labels()) as Label[];
  }

  /** Where a kept row stands in its file. */
  place(row: number): string {
    return this.sheet.place(this.rows[row]);
  }

  /** The whole sheet with these columns added. They are empty in the rows that were left out. */
  append(columns: Columns): Sheet {
    return this.sheet.append(this.align(columns));
  }

  /** The whole sheet with these values in the columns of the same names. */
  replace(columns: Columns): Sheet {
    return this.sheet.replace(this.align(columns));
  }

  /** The columns that were not chosen, followed by these, as for scores that stand in for the data. */
  substitute(columns: Columns): Sheet {
    return this.sheet.drop(this.names).append(this.align(columns));
  }

  /** Spreads columns over all the sheet's rows, with gaps where rows were left out. */
  align(columns: Columns): Columns {
    if (!this.leftOut) return columns;
    const { rowCount } = this.sheet;
    const spread = entriesOf(columns).map(([name, values]) => {
      const all: Record<number, Cell | undefined> =
        values instanceof Float64Array
          ? new Float64Array(rowCount).fill(Number.NaN)
          : Array(rowCount).fill(null);
      for (let i = 0; i < this.rows.length; i++) all[this.rows[i]] = values[i];
      return [name, all];
    });
    return Object.fromEntries(spread);
  }

  private kept<Item>(items: Item[]): Item[] {
    return this.leftOut ? Array.from(this.rows, (row) => items[row]) : items;
  }

  private requireTarget(): string {
    if (this.target !== undefined) return this.target;
    throw new KernelkitError(
      'invalid-option',
      `Option target must name one of ${showAll(this.sheet.names, 20)}.`,
    );
  }
}

function completeRows(rowCount: number, required: Field[], values: Map<Field, Float64Array>) {
  const incomplete = new Uint8Array(rowCount);
  const gappy = required.filter((field) => {
    const cells = values.get(field) ?? (field.numbered ? field.numbers() : field.texts());
    let found = false;
    for (let row = 0; row < rowCount; row++) {
      if (cells[row] !== null && !Number.isNaN(cells[row])) continue;
      incomplete[row] = 1;
      found = true;
    }
    return found;
  });
  const rows = sequence(rowCount);
  return {
    rows: gappy.length ? rows.filter((row) => !incomplete[row]) : rows,
    gappy: gappy.map((field) => field.name),
  };
}
