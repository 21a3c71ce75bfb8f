import { type Column, type ColumnSpec, type Data, onlyColumn, toColumns } from './columns.ts';
import { cellError, show } from './errors.ts';
import { type Table, tableLike } from './table.ts';

/**
 * Converts any form of data to a {@link Table}. A `Float64Array` column is used as it is, not copied.
 *
 * @example toTable([{ height: 1.8, age: 31 }, { height: 1.6, age: null }]).column('age')
 */
export function toTable(data: Data): Table {
  return matchTable(data, undefined);
}

/** The columns of `data` that a model was fitted on, in the model's order. Other columns are ignored. */
export function matchTable(data: Data, fitted: ColumnSpec | undefined): Table {
  const raw = toColumns(data, fitted);
  return tableLike(
    raw,
    raw.columns.map((column, j) => toNumbers(column, raw.names[j])),
  );
}

/** The names of a table's columns, detached from the caller's arrays, for a model to keep. */
export function specOf({ names, named }: ColumnSpec): ColumnSpec {
  return Object.freeze({ names: Object.freeze([...names]), named });
}

/** Converts data that must hold exactly one column. `name` is what errors call it. */
export function toVector(data: Column | Data, name: string): Float64Array {
  return toNumbers(onlyColumn(toColumns(data), name), name);
}

/** As {@link toVector}, for a model: also gives the column's name, which is `name` if it came with none. */
export function toNamedVector(data: Column | Data, name: string) {
  const raw = toColumns(data);
  const spec = specOf(raw.named ? raw : { names: [name], named: false });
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
