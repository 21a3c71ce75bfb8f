import { KernelkitError, show, showAll } from './errors.ts';
import type { Schema } from './schema.ts';

/** Numeric columns of equal length. A missing value is `NaN`. */
export class Table {
  readonly columns: readonly Float64Array[];
  /** The columns' names; `x1`, `x2`, … for data that came without any. */
  readonly names: readonly string[];
  /** Whether the names came with the data. Only such names are matched against a model's. */
  readonly named: boolean;
  readonly rowCount: number;
  /** How the columns were read, which a model that is fitted on them keeps. */
  declare readonly schema?: Schema;

  /** Wraps the columns without copying them. */
  constructor(columns: readonly Float64Array[], names?: readonly string[], schema?: Schema) {
    if (schema) Object.defineProperty(this, 'schema', { value: schema });
    this.columns = columns;
    this.names = names ?? numberedNames('x', columns.length);
    this.named = names !== undefined;
    this.rowCount = columns[0]?.length ?? 0;
    checkShape(columns, this.names);
  }

  /** One column, by name or by zero-based index. */
  column(nameOrIndex: string | number): Float64Array {
    const column =
      this.columns[typeof nameOrIndex === 'number' ? nameOrIndex : this.names.indexOf(nameOrIndex)];
    if (column) return column;
    throw new KernelkitError(
      'column-mismatch',
      `There is no column ${show(nameOrIndex)}. The columns are ${showAll(this.names)}.`,
    );
  }

  /** The values as an array of rows. */
  toRows(): number[][] {
    const { columns, rowCount } = this;
    const blank = Array.from(columns, () => Number.NaN);
    const rows = new Array<number[]>(rowCount);
    for (let row = 0; row < rowCount; row++) {
      const cells = blank.slice();
      for (let j = 0; j < columns.length; j++) cells[j] = columns[j][row];
      rows[row] = cells;
    }
    return rows;
  }

  /** The values as an array of records, as plotting libraries take them. */
  toRecords(): Record<string, number>[] {
    const { columns, names, rowCount } = this;
    // A copy of this already has every field, so even one named __proto__ is set as data.
    const blank = Object.fromEntries(names.map((name) => [name, Number.NaN]));
    const records = new Array<Record<string, number>>(rowCount);
    for (let row = 0; row < rowCount; row++) {
      const record = { ...blank };
      for (let j = 0; j < columns.length; j++) record[names[j]] = columns[j][row];
      records[row] = record;
    }
    return records;
  }

  /** A new table of the rows with these zero-based indices, in this order. */
  take(rows: ArrayLike<number>): Table {
    return tableLike(
      this,
      this.columns.map((column) => gather(column, rows)),
      this.schema,
    );
  }

  /** A table of other values under the same names, and so without the schema. */
  withColumns(columns: readonly Float64Array[]): Table {
    return tableLike(this, columns);
  }
}

/** A table of these columns, under the names of another table or of a model's columns. */
export function tableLike(
  { names, named }: Pick<Table, 'names' | 'named'>,
  columns: readonly Float64Array[],
  schema?: Schema,
): Table {
  return new Table(columns, named ? names : undefined, schema);
}

/** `prefix1`, `prefix2`, … */
export function numberedNames(prefix: string, count: number): string[] {
  const names: string[] = [];
  for (let index = 1; index <= count; index++) names.push(prefix + index);
  return names;
}

/** The values at these indices. */
export function gather(
  values: ArrayLike<number>,
  indices: ArrayLike<number>,
  gathered: Float64Array = new Float64Array(indices.length),
): Float64Array {
  for (let i = 0; i < indices.length; i++) gathered[i] = values[indices[i]];
  return gathered;
}

/** Refuses columns of unequal length, and names that do not match them one to one. */
export function checkShape(columns: readonly ArrayLike<unknown>[], names: readonly string[]): void {
  if (names.length !== columns.length) {
    throw new KernelkitError('invalid-data', `Got ${names.length} names for ${columns.length} columns.`);
  }
  for (let j = 1; j < columns.length; j++) {
    if (columns[j].length === columns[0].length) continue;
    throw new KernelkitError(
      'invalid-data',
      `Column ${show(names[j])} has ${columns[j].length} values, but ${show(names[0])} has ${columns[0].length}. Columns must be equally long.`,
      { column: names[j] },
    );
  }
}
