// Rows and records, turned into columns. Each row is visited once, since fetching it costs more than reading it.
import { KernelkitError, show } from './errors.ts';

/** This many rows stay in the cache while each of their columns is read. */
const BLOCK = 128;

/** A column on its way into a typed array. `mixed` says that a cell was neither a number nor missing. */
interface Field {
  key: string | number;
  numbers: Float64Array | undefined;
  mixed: boolean;
}

/** The columns of an array of rows. */
export function transpose(rows: ArrayLike<unknown>): ArrayLike<unknown>[] {
  const lists = rows as ArrayLike<ArrayLike<unknown>>;
  const width = lists[0].length;
  const fields = Array.from({ length: width }, (_, key) => ({
    key,
    numbers: new Float64Array(rows.length),
    mixed: false,
  }));
  for (let start = 0; start < rows.length; start += BLOCK) {
    const end = Math.min(start + BLOCK, rows.length);
    for (let row = start; row < end; row++) {
      const cells = rows[row];
      if (!isList(cells)) throw rowError(row, `is ${show(cells)}, but row 1 is an array`);
      if (cells.length !== width) throw rowError(row, `has ${cells.length} values, but row 1 has ${width}`);
    }
    for (const field of fields) {
      const { key, numbers } = field;
      for (let row = start; row < end; row++) {
        const cell = lists[row][key];
        if (typeof cell === 'number') numbers[row] = cell;
        else noteOther(field, cell, row);
      }
    }
  }
  return fields.map((field) => cellsOf(field, rows));
}

/** Every key of some records, in order of appearance, and a reader of its column. Only `wanted` keys are read. */
export function splitRecords(records: ArrayLike<unknown>, wanted?: readonly string[]) {
  const keys: string[] = [];
  const fields: Field[] = [];
  const positions = new Map<string, number>();
  const isWanted = wanted && new Set(wanted);
  for (let row = 0; row < records.length; row++) {
    const record = records[row];
    if (!isRecord(record)) throw rowError(row, `is ${show(record)}, but row 1 is a record`);
    let position = 0;
    // Inside for-in, V8 reads a field by its place and not by its name.
    for (const key in record) {
      if (keys[position] !== key) position = positions.get(key) ?? keys.length;
      if (position === keys.length) {
        positions.set(key, keys.push(key) - 1);
        // A record may leave out a missing value.
        const numbers = isWanted?.has(key) === false ? undefined : new Float64Array(records.length);
        fields.push({ key, numbers: numbers?.fill(Number.NaN), mixed: false });
      }
      const field = fields[position++];
      if (!field.numbers) continue;
      const cell = record[key];
      if (typeof cell === 'number') field.numbers[row] = cell;
      else noteOther(field, cell, row);
    }
  }
  return { keys, read: (position: number) => cellsOf(fields[position], records) };
}

function noteOther(field: Field, cell: unknown, row: number): void {
  if (cell === null || cell === undefined) (field.numbers as Float64Array)[row] = Number.NaN;
  else field.mixed = true;
}

function cellsOf({ key, numbers, mixed }: Field, rows: ArrayLike<unknown>): ArrayLike<unknown> {
  if (numbers && !mixed) return numbers;
  const cells = new Array<unknown>(rows.length);
  for (let row = 0; row < rows.length; row++) cells[row] = (rows[row] as Record<string, unknown>)[key];
  return cells;
}

function rowError(row: number, complaint: string): KernelkitError {
  return new KernelkitError('invalid-data', `Row ${row + 1} ${complaint}. Rows must be alike.`, { row });
}

/** Whether a value is an array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

/** Whether a value is an object of named fields. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !(value instanceof Date) && !isList(value);
}
