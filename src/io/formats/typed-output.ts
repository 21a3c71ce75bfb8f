import { cellText, type Field } from '../field.ts';
import { badFile } from '../limits.ts';
import { type Batches, type Sheet, stackSheets } from '../sheet.ts';
import { isMissingText } from '../spelling.ts';
import { isClock, type Storage } from '../storage.ts';
import { allNumeric } from '../survey.ts';

const GROUP = { cells: 524_288, batches: 16 };

/** A column ready to be written. Floating-point values are missing if `NaN`, and all others if `null`. */
export interface OutputColumn {
  name: string;
  storage: Storage;
  values: Float64Array | (string | number | bigint | boolean | null)[];
}

/** Gathers batches into groups of rows, for a format in which a column has one type. The first group sets it. */
export async function* typedGroups(batches: Batches): AsyncGenerator<OutputColumn[]> {
  let storages: Storage[] | undefined;
  let held: Sheet[] = [];
  let cells = 0;
  const take = (last: boolean) => {
    const { fields } = stackSheets(held);
    [held, cells] = [[], 0];
    const chosen = storages ?? fields.map((field) => storageFor(field, last || !!field.settled));
    storages = chosen;
    return fields.map((field, j) => ({
      name: field.heading || field.name,
      storage: chosen[j],
      values: valuesOf(field, chosen[j]),
    }));
  };
  for await (const batch of batches) {
    if (cells >= GROUP.cells || held.length >= GROUP.batches) yield take(false);
    held.push(batch);
    // A string or a big integer takes several times the room of a double.
    cells +=
      batch.rowCount * batch.fields.reduce((sum, { storage }) => sum + (storage === 'float64' ? 1 : 4), 0);
  }
  if (held.length > 0) yield take(true);
}

/** The type that keeps every cell. Integers are chosen only if the tally is of the `whole` column. */
function storageFor(field: Field, whole: boolean): Storage {
  if (field.storage) return field.storage;
  const { type, tally, cells } = field;
  if (type === 'empty') return 'float64';
  if (type === 'text' && onlyBooleans(field)) return 'boolean';
  if (!allNumeric(tally) || (type === 'identifier' && (tally.codes > 0 || !whole))) return 'string';
  // Labels such as "1" that went into a method as text come out as text.
  if (field.made && typeof cells.at(cells.survey().numbers.findIndex(Number.isFinite)) === 'string')
    return 'string';
  return whole && !tally.fractional ? 'int64' : 'float64';
}

function onlyBooleans({ cells }: Field): boolean {
  for (let row = 0; row < cells.length; row++) {
    if (cells.at(row) !== null && typeof cells.at(row) !== 'boolean') return false;
  }
  return true;
}

function valuesOf(field: Field, storage: Storage): OutputColumn['values'] {
  const { cells } = field;
  const timed = storage === 'date' || isClock(storage);
  if (timed ? field.storage !== storage : storage === 'boolean' && !onlyBooleans(field))
    throw changedType(field, 0);
  const numbers = /^(?:float|u?int)/.test(storage) ? field.numbers() : new Float64Array();
  if (storage === 'float64' || storage === 'float32') return numbers;
  const valueAt = (row: number) => {
    if (timed) return cells.ticks?.(row) ?? null;
    if (storage === 'boolean') return cells.at(row) as boolean | null;
    if (storage === 'string') {
      const cell = cells.at(row);
      if (field.storage === 'string') return cell as string | null;
      return isMissingText(cellText(cell).trim(), cells.spelling) ? null : cellText(cell);
    }
    const value = numbers[row];
    if (Number.isNaN(value)) return null;
    if (!Number.isInteger(value) || (storage === 'int32' && value !== (value | 0)))
      throw changedType(field, row);
    if (storage === 'int32') return value;
    // Past 2^53 the cell itself has digits that the number has lost.
    const exact = Number.isSafeInteger(value) ? '' : cellText(cells.at(row)).trim();
    return BigInt(/^-?\d+$/.test(exact) ? exact : value);
  };
  const values: ReturnType<typeof valueAt>[] = [];
  for (let row = 0; row < cells.length; row++) values.push(valueAt(row));
  return values;
}

/** Floating-point values as the libraries take them: as they are, unless `null` must stand for `NaN`. */
export function withNulls(values: Float64Array): Float64Array | (number | null)[] {
  if (!values.includes(Number.NaN)) return values;
  const nullable: (number | null)[] = [];
  for (let row = 0; row < values.length; row++) nullable.push(Number.isNaN(values[row]) ? null : values[row]);
  return nullable;
}

function changedType(field: Field, row: number) {
  return badFile(
    `Column "${field.name}" changes its type by ${field.place(row)}. Write CSV, which has no types.`,
  );
}
