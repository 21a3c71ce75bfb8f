import { COLUMNS, type ColumnSpec, type Data, type RawColumns, toColumns } from '../core/columns.ts';
import { KernelkitError, show, showAll } from '../core/errors.ts';
import { schemaOf } from '../core/input.ts';
import { isList, isRecord } from '../core/rows.ts';
import { frozen, NUMBER } from '../core/schema.ts';
import { checkShape, Table } from '../core/table.ts';
import { type Cell, cellsOf, indexParts, joinCells } from './cells.ts';
import { Field, type Locator } from './field.ts';
import type { Spelling } from './spelling.ts';

/** Columns of results: a `Table`, or an object of named arrays that may hold text. */
export type Columns = Table | Readonly<Record<string, ArrayLike<Cell | undefined>>>;

/** One table in parts, all with the same columns. */
export type Batches = AsyncIterable<Sheet> | Iterable<Sheet>;

export interface SheetParts {
  /** What messages call the file. */
  source?: string;
  named?: boolean;
  notes?: readonly string[];
  /** A typed file's own keys and values, which pass through. */
  metadata?: ReadonlyMap<string, string>;
}

/** A table as a file holds it: text beside numbers, with every cell kept as typed. */
export class Sheet {
  readonly fields: readonly Field[];
  readonly names: readonly string[];
  readonly rowCount: number;
  /** What messages call the file. */
  readonly source: string;
  /** Whether the file names its columns. If not, they are `x1`, `x2`, … */
  readonly named: boolean;
  /** Sentences about what the reader decided, such as the lines that it skipped. */
  readonly notes: readonly string[];
  /** @internal */
  readonly metadata: SheetParts['metadata'];

  /** @internal */
  constructor(
    fields: readonly Field[],
    { source = 'the table', named = true, notes = [], metadata }: SheetParts = {},
  ) {
    this.fields = fields;
    this.names = fields.map((field) => field.name);
    this.rowCount = fields[0]?.cells.length ?? 0;
    this.source = source;
    this.named = named;
    this.notes = notes;
    this.metadata = metadata;
  }

  /** The column of this name. Letter case and stray spaces matter only if they tell two columns apart. */
  field(name: string): Field {
    const field = this.find(name);
    if (field) return field;
    const hint = this.named ? '' : ' No header was found: if the first row is one, pass header: true.';
    throw new KernelkitError(
      'column-mismatch',
      `There is no column ${show(name)} in ${this.source}. Its columns are ${showAll(this.names, 20)}.${hint}`,
      { column: name },
    );
  }

  /** As {@link field}, but gives `undefined` if there is no such column. */
  find(name: string): Field | undefined {
    this.#exact ??= new Map(this.fields.map((field) => [field.name, field]));
    const exact = this.#exact.get(name);
    if (exact) return exact;
    if (!this.#loose) {
      this.#loose = new Map();
      for (const field of this.fields) {
        this.#loose.set(fold(field.name), this.#loose.has(fold(field.name)) ? undefined : field);
      }
    }
    return this.#loose.get(fold(name));
  }

  /** Where a zero-based row stands in its file: `line 7 of plots.csv`. */
  place(row: number): string {
    return (this.fields.find((field) => !field.made) ?? this.fields[0]).place(row);
  }

  /** The sheet with more columns on its right. One whose name is taken gets a number: `cluster_2`. */
  append(columns: Columns): Sheet {
    const taken = new Set(this.names.map(fold));
    const added = toSheet(columns).fields.map((field) => {
      let name = field.name;
      for (let copy = 2; taken.has(fold(name)); copy++) name = `${field.name}_${copy}`;
      taken.add(fold(name));
      return field.with({ name, heading: name });
    });
    return this.withFields([...this.fields, ...added]);
  }

  /** The sheet with other values in the columns of the same names. */
  replace(columns: Columns): Sheet {
    const changed = new Map(toSheet(columns).fields.map((field) => [this.field(field.name), field]));
    return this.withFields(
      this.fields.map((field) => {
        const { name, heading, place } = field;
        return changed.get(field)?.with({ name, heading, place, made: 'cells' }) ?? field;
      }),
    );
  }

  /** The sheet without these columns. */
  drop(names: readonly string[]): Sheet {
    const dropped = new Set(names.map((name) => this.field(name)));
    return this.withFields(this.fields.filter((field) => !dropped.has(field)));
  }

  /** The sheet with only these columns, in this order. */
  pick(names: readonly string[]): Sheet {
    return this.withFields(names.map((name) => this.field(name)));
  }

  /** @internal Its columns as data: each as its type has it or, for a model, as the model's schema does. */
  [COLUMNS](wanted?: ColumnSpec): RawColumns {
    const byName = wanted?.named && (this.named || wanted.names.every((name) => this.find(name)));
    const fields = byName ? wanted.names.map((name) => this.field(name)) : this.fields;
    const spec = { names: fields.map(({ name }) => name), named: this.named };
    const fitted = wanted?.schema;
    if (fitted?.length === fields.length)
      return { ...spec, schema: fitted, columns: fields.map((field, j) => field.read(fitted[j])) };
    const isText = ({ type, tally }: Field) =>
      type === 'category' || (type === 'identifier' && tally.texts > 0);
    return {
      ...spec,
      schema: fields.map((field) => frozen(isText(field) ? field.readingAs('category') : field.reading)),
      columns: fields.map((field) => (isText(field) ? field.texts() : field.numbers())),
    };
  }

  #exact: Map<string, Field> | undefined;
  #loose: Map<string, Field | undefined> | undefined;

  private withFields(fields: readonly Field[]): Sheet {
    checkShape(
      fields.map((field) => field.cells as unknown as ArrayLike<unknown>),
      fields.map((field) => field.name),
    );
    return new Sheet(fields, this);
  }
}

function fold(name: string): string {
  return name.normalize().trim().toLowerCase();
}

/** The names and values of some columns. */
export function entriesOf(columns: Columns): [string, ArrayLike<Cell | undefined>][] {
  return columns instanceof Table
    ? columns.names.map((name, j) => [name, columns.columns[j]])
    : Object.entries(columns);
}

/**
 * Any data as a sheet, whose text is read as a file's is. `spelling` says what the options of a reader would.
 * The text is marked as ours, so it is never written as a formula.
 */
export function toSheet(data: Data, spelling: Omit<Spelling, 'likely'> = {}): Sheet {
  if (data instanceof Sheet) return data;
  const raw = toColumns(data);
  const schema = schemaOf(raw, data);
  const fields = raw.columns.map((values, j) => {
    const storage =
      values instanceof Float64Array ? 'float64' : values instanceof Int32Array ? 'int32' : undefined;
    const readAs = schema[j] === NUMBER ? undefined : schema[j];
    const first = Array.isArray(values) && values.find((cell) => cell !== null && cell !== undefined);
    const declared = isRecord(first) || isList(first) ? 'other' : readAs?.type;
    const cells = cellsOf(values as ArrayLike<Cell>, spelling);
    return new Field({ name: raw.names[j], cells, storage, declared, readAs, made: 'cells and heading' });
  });
  return new Sheet(fields, { named: raw.named });
}

/** The columns of `sheet` in the order of `first`, whose rows it continues. */
export function alignSheet(sheet: Sheet, first: Sheet): Sheet {
  if (sheet.names.length === first.names.length && sheet.names.every((name, j) => name === first.names[j]))
    return sheet;
  const extra = sheet.names.find((name) => !first.find(name));
  if (extra !== undefined) {
    throw new KernelkitError(
      'invalid-file',
      `${sheet.source} has a column ${show(extra)}, but ${first.source} has not. Their columns must match.`,
    );
  }
  return new Sheet(
    first.fields.map(({ name, heading }) => sheet.field(name).with({ name, heading })),
    sheet,
  );
}

/** Sheets with the same columns in the same order, one below the other. */
export function stackSheets(sheets: readonly Sheet[]): Sheet {
  const [first] = sheets;
  if (sheets.length === 1) return first;
  const { locate } = indexParts(sheets.map((sheet) => sheet.rowCount));
  const place: Locator = (row) => locate(row, (part, within) => sheets[part].place(within));
  const fields = first.fields.map((field, j) => {
    const parts = sheets.map((sheet) => sheet.fields[j]);
    const storage = parts.every((part) => part.storage === field.storage) ? field.storage : undefined;
    const { declared } = parts.find((part) => part.declared) ?? field;
    return field.with({ cells: joinCells(parts.map((part) => part.cells)), place, storage, declared });
  });
  return new Sheet(fields, { ...first, notes: [...new Set(sheets.flatMap((sheet) => sheet.notes))] });
}
