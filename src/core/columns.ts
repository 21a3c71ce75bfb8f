import { KernelkitError, show, showAll } from './errors.ts';
import { isList, isRecord, splitRecords, transpose } from './rows.ts';
import type { Schema } from './schema.ts';
import { checkShape, numberedNames, Table } from './table.ts';

/** A cell that converts to a number. Dates become milliseconds; `null`, `undefined` and `NaN` are missing. */
export type Value = number | bigint | boolean | Date | null | undefined;

/** One column of values: an array or a typed array. */
export type Column = ArrayLike<Value>;

/** The part of an Arrow table, from Apache Arrow or Flechette, that kernelkit reads. */
export interface ArrowTable {
  schema: { fields: readonly { name: string; type?: { typeId?: number } }[] };
  getChildAt(index: number): (Iterable<unknown> & { nullCount: number; toArray(): unknown }) | null;
}

/**
 * Anything that holds a table: an array of rows, an array of records, an object of named columns,
 * one record, one column, a {@link Table} or an Arrow table.
 */
export type Data = Table | ArrowTable | Column | readonly Column[] | readonly object[] | object;

/** The columns that a model was fitted on. */
export interface ColumnSpec {
  readonly names: readonly string[];
  readonly named: boolean;
  /** How each was read. Models of format version 1 have none. */
  readonly schema?: Schema;
}

/** Columns as the caller gave them, text included. */
export interface RawColumns extends ColumnSpec {
  columns: readonly ArrayLike<unknown>[];
}

/** The key of the method by which data that know their schema, such as a file's sheet, give their columns. */
export const COLUMNS = Symbol.for('kernelkit.columns');

export interface HasColumns {
  [COLUMNS](wanted?: ColumnSpec): RawColumns;
}

/** Splits any form of data into columns without converting their cells. Of named ones, it can give just those `wanted`. */
export function toColumns(data: Data, wanted?: ColumnSpec): RawColumns {
  return (
    (data as Partial<HasColumns> | null)?.[COLUMNS]?.(wanted) ??
    split(data, wanted?.named ? wanted.names : undefined)
  );
}

/** The cells of data that must hold exactly one column. `name` is what the error calls it. */
export function onlyColumn({ columns }: RawColumns, name: string): ArrayLike<unknown> {
  if (columns.length === 1) return columns[0];
  throw new KernelkitError('invalid-data', `${name} must be one column, but got ${columns.length}.`);
}

function split(data: Data, wanted: readonly string[] | undefined): RawColumns {
  if (data instanceof Table)
    return data.named && (wanted || !data.schema) ? pick(data.names, wanted, (j) => data.columns[j]) : data;
  if (isList(data)) {
    if (isList(data[0])) return unnamed(transpose(data));
    if (!isRecord(data[0])) return unnamed([data]);
    const { keys, read } = splitRecords(data, wanted);
    return pick(keys, wanted, read);
  }
  if (!isRecord(data)) {
    throw new KernelkitError(
      'invalid-data',
      `Data must be an array of rows or records, an object of columns or a table, but got ${show(data)}.`,
    );
  }
  if (isArrow(data)) {
    const names = data.schema.fields.map((field) => field.name);
    return pick(names, wanted, (j) => arrowColumn(data, j));
  }
  const keys = Object.keys(data);
  return pick(keys, wanted, (j) => {
    const value = data[keys[j]];
    return isList(value) ? value : [value];
  });
}

function pick(
  present: readonly string[],
  wanted: readonly string[] | undefined,
  read: (index: number) => ArrayLike<unknown>,
): RawColumns {
  const names = wanted ?? present;
  let positions: Map<string, number> | undefined;
  if (!wanted) refuseRepeats(present);
  const columns = names.map((name, j) => {
    if (present[j] === name) return read(j);
    positions ??= new Map(present.map((key, index) => [key, index]));
    const index = positions.get(name);
    if (index !== undefined) return read(index);
    throw new KernelkitError(
      'column-mismatch',
      `The model needs a column ${show(name)}, but the data have only ${showAll(present)}.`,
      { column: name },
    );
  });
  checkShape(columns, names);
  return { names, named: true, columns };
}

function refuseRepeats(names: readonly string[]): void {
  const seen = new Set<string>();
  for (const column of names) {
    if (seen.has(column)) {
      throw new KernelkitError('invalid-data', `Two columns are named ${show(column)}. Rename one.`, {
        column,
      });
    }
    seen.add(column);
  }
}

function arrowColumn(table: ArrowTable, index: number): ArrayLike<unknown> {
  const vector = table.getChildAt(index);
  if (!vector) return [];
  // Apache Arrow's toArray() gives 0 for a null, where iteration gives null.
  return vector.nullCount === 0 ? (vector.toArray() as ArrayLike<unknown>) : Array.from(vector);
}

function unnamed(columns: ArrayLike<unknown>[]): RawColumns {
  return { names: numberedNames('x', columns.length), named: false, columns };
}

export function isArrow(value: object): value is ArrowTable {
  return typeof (value as ArrowTable).getChildAt === 'function';
}
