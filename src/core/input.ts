import {
  type Column,
  type ColumnSpec,
  type Data,
  isArrow,
  onlyColumn,
  type RawColumns,
  toColumns,
} from './columns.ts';
import { cellError, KernelkitError, show } from './errors.ts';
import { type CellSource, readLabels, readNumbers, withoutMarks } from './read-cells.ts';
import { DATE, NUMBER, type Reading, type Schema } from './schema.ts';
import { type Table, tableLike } from './table.ts';

/**
 * Converts any form of data to a {@link Table}. A `Float64Array` column is used as it is, not copied.
 *
 * @example toTable([{ height: 1.8, age: 31 }, { height: 1.6, age: null }]).column('age')
 */
export function toTable(data: Data): Table {
  const raw = toColumns(data);
  return tableLike(raw, numbersOf(raw), schemaOf(raw, data));
}

/** The columns of `data` that a model was fitted on, in the model's order. Other columns are ignored. */
export function matchTable(data: Data, fitted: ColumnSpec | undefined): Table {
  return fitted ? tableLike(fitted, numbersOf(readColumns(data, fitted, readNumbers))) : toTable(data);
}

/** As {@link matchTable}, with categories too. Cells are read by the model's schema, if it has one. */
export function matchColumns(data: Data, fitted: ColumnSpec): RawColumns {
  return readColumns(data, fitted, readLabels);
}

const numbersOf = ({ columns, names }: RawColumns) => columns.map((column, j) => toNumbers(column, names[j]));

/** A model's columns: by name if both sides have names, and otherwise by position. */
function alignColumns(data: Data, raw: RawColumns, { names, named }: ColumnSpec): RawColumns['columns'] {
  if (raw.columns.length === names.length) return raw.columns;
  if (Array.isArray(data) && data.length === 0) return names.map(() => []);
  // A model may use only some of the columns of unnamed rows.
  const columns = names.map((name) => raw.columns[raw.names.indexOf(name)]);
  if (named && columns.every(Boolean)) return columns;
  const hint = raw.columns.length === 1 ? ' For a single row, pass [row].' : '';
  throw new KernelkitError(
    'column-mismatch',
    `The model was fitted on ${names.length} columns, but got ${raw.columns.length}.${hint}`,
  );
}

/** The reader of categories is passed in, so that a bundle whose models take none does without it. */
function readColumns(
  data: Data,
  fitted: ColumnSpec,
  readCategories: (cells: CellSource, reading: Reading) => ArrayLike<unknown>,
): RawColumns {
  const raw = toColumns(data, fitted);
  const { schema, names, named } = fitted;
  let columns = alignColumns(data, raw, fitted);
  if (schema && raw.schema !== schema && !arePlain(columns, schema)) {
    columns = columns.map((cells, j) => {
      const reading = schema[j];
      const typed = ArrayBuffer.isView(cells);
      // Typed arrays and Arrow tables hold dates as milliseconds, but a record's number may be meant otherwise.
      const doubtful = reading.type === 'date' && (Array.isArray(data) || !(typed || isArrow(data)));
      const source = {
        length: cells.length,
        at: (row: number) => (doubtful && isNoTime(cells[row]) ? String(cells[row]) : cells[row]),
        refusal: (row: number, complaint: string) =>
          cellError('invalid-data', row, names[j], `is ${show(cells[row])}, ${complaint}`),
      };
      if (reading.type === 'category') return readCategories(source, reading);
      if (doubtful || !typed) return readNumbers(source, reading);
      return withoutMarks(toNumbers(cells, names[j]), reading);
    });
  }
  return { names, named, schema, columns };
}

/** Whether there is nothing to read: the columns are numbers, in typed arrays or in one record. */
function arePlain(columns: RawColumns['columns'], schema: Schema): boolean {
  for (let j = 0; j < columns.length; j++) {
    const cells = columns[j];
    const { type, missing } = schema[j];
    if (type !== 'number' || missing) return false;
    if (!(cells instanceof Float64Array || (cells.length === 1 && typeof cells[0] === 'number')))
      return false;
  }
  return true;
}

/** A year, a spreadsheet's day number, 20240131 and Unix seconds are all below this. As milliseconds they would be early 1970. */
const isNoTime = (cell: unknown) => typeof cell === 'number' && Math.abs(cell) < 1e10;

/** The names and schema of a table's columns, detached from the caller's arrays, for a model to keep. */
export function specOf({ names, named, schema }: ColumnSpec): ColumnSpec {
  return Object.freeze({
    names: Object.freeze([...names]),
    named,
    ...(schema && { schema: Object.freeze([...schema]) }),
  });
}

/** A model's columns without their schema, to match what the model itself gave, as for an inverse transform. */
export const withoutSchema = ({ names, named }: ColumnSpec): ColumnSpec => ({ names, named });

/** The `typeId` of Arrow's dates and of its timestamps. */
const ARROW_DATES: unknown[] = [8, 10];

/** The schema that some columns came with, or else one in which each holds numbers or dates, by its cells' own type. */
export function schemaOf({ schema, columns }: RawColumns, data: Data): Schema {
  const isDated = (cells: ArrayLike<unknown>, j: number) =>
    isArrow(data)
      ? ARROW_DATES.includes(data.schema.fields[j].type?.typeId)
      : Array.isArray(cells) && cells.find(Boolean) instanceof Date;
  return schema ?? columns.map((cells, j) => (isDated(cells, j) ? DATE : NUMBER));
}

/** Converts data that must hold exactly one column. `name` is what errors call it. */
export function toVector(data: Column | Data, name: string): Float64Array {
  return toNumbers(onlyColumn(toColumns(data), name), name);
}

/** As {@link toVector}, for a model: also gives the column's name, which is `name` if it came with none. */
export function toNamedVector(data: Column | Data, name: string) {
  const raw = toColumns(data);
  const spec = specOf({
    names: raw.named ? raw.names : [name],
    named: raw.named,
    schema: schemaOf(raw, data),
  });
  return { values: toNumbers(onlyColumn(raw, name), spec.names[0]), columns: spec };
}

/** Converts one column's cells to numbers, with `NaN` for the missing. */
export function toNumbers(cells: ArrayLike<unknown>, name: string): Float64Array {
  if (cells instanceof Float64Array) return cells;
  if (ArrayBuffer.isView(cells) && typeof cells[0] === 'number')
    return new Float64Array(cells as ArrayLike<number>);
  const numbers = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    if (typeof cell === 'number') numbers[row] = cell;
    else numbers[row] = toNumber(cell, row, name);
  }
  return numbers;
}

function toNumber(cell: unknown, row: number, name: string): number {
  if (cell === null || cell === undefined) return Number.NaN;
  if (typeof cell === 'bigint' || typeof cell === 'boolean' || cell instanceof Date) return Number(cell);
  throw cellError(
    'invalid-data',
    row,
    name,
    `is ${show(cell)}, not a number. Convert it or leave the column out.`,
  );
}
