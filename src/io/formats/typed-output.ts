import { cellText, type Field } from '../../schema/field.ts';
import { type Batches, type Sheet, stackSheets } from '../../schema/sheet.ts';
import { isMissingText, mayStartMissing } from '../../schema/spelling.ts';
import { isClock, type Storage } from '../../schema/storage.ts';
import { allNumeric } from '../../schema/survey.ts';
import { copyTexts, encodeTexts, type Texts } from '../../schema/texts.ts';
import { badFile } from '../limits.ts';

const GROUP = { cells: 524_288, batches: 16 };

/** Integers are doubles unless one is too large. Truth values are 0 and 1, and times are ticks. */
export type Numbers = Float64Array | BigInt64Array | BigUint64Array;

/** A column ready to be written. */
export interface OutputColumn {
  name: string;
  storage: Storage;
  values: Numbers | Texts;
  /** 1 for each missing value, if there are any. A missing double is also `NaN`. */
  gaps?: Uint8Array;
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
      ...valuesOf(field, chosen[j]),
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
  if (type === 'category' && onlyBooleans(field)) return 'boolean';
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

type Contents = Pick<OutputColumn, 'values' | 'gaps'>;

function valuesOf(field: Field, storage: Storage): Contents {
  const { cells } = field;
  if (storage === 'string') return textsOf(field);
  const timed = storage === 'date' || isClock(storage);
  if (timed ? field.storage !== storage : storage === 'boolean' && !onlyBooleans(field))
    throw changedType(field, 0);
  if (isClock(storage)) return bigIntegers(new BigInt64Array(cells.length), (row) => cells.ticks?.(row));
  const values = /^(?:float|u?int)/.test(storage)
    ? field.numbers()
    : new Float64Array(cells.length).map((_, row) =>
        Number((timed ? cells.ticks?.(row) : cells.at(row)) ?? Number.NaN),
      );
  if (storage.includes('int') && !holdsIntegers(field, values, storage)) {
    // Past 2^53 the cell itself has digits that the number has lost.
    return bigIntegers(new (storage === 'uint64' ? BigUint64Array : BigInt64Array)(cells.length), (row) => {
      const text = cellText(cells.at(row)).trim();
      return Number.isNaN(values[row]) ? null : BigInt(/^-?\d+$/.test(text) ? text : values[row]);
    });
  }
  if (!values.includes(Number.NaN)) return { values };
  const gaps = new Uint8Array(values.length);
  for (let row = 0; row < gaps.length; row++) gaps[row] = Number(Number.isNaN(values[row]));
  return { values, gaps };
}

/** Whether doubles hold these integers exactly. A value that is no integer of the column's size is refused. */
function holdsIntegers(field: Field, values: Float64Array, storage: Storage): boolean {
  let exact = true;
  for (let row = 0; row < values.length; row++) {
    if (values[row] % 1 || Math.abs(values[row]) === Infinity) throw changedType(field, row);
    if (storage === 'int32' && Math.abs(values[row] + 0.5) > 2 ** 31) throw changedType(field, row);
    if (Math.abs(values[row]) >= 2 ** 53) exact = false;
  }
  return exact;
}

function bigIntegers(
  values: BigInt64Array | BigUint64Array,
  at: (row: number) => number | bigint | null | undefined,
): Contents {
  const gaps = new Uint8Array(values.length);
  for (let row = 0; row < values.length; row++) {
    const value = at(row) ?? null;
    if (value === null) gaps[row] = 1;
    else values[row] = BigInt(value);
  }
  return { values, gaps: gaps.includes(1) ? gaps : undefined };
}

function textsOf({ cells, storage }: Field): Contents {
  const values =
    copyTexts(cells) ??
    encodeTexts(Array.from({ length: cells.length }, (_, row) => cellText(cells.at(row))));
  const { bytes, offsets } = values;
  const gaps = new Uint8Array(cells.length);
  for (let row = 0; row < gaps.length; row++) {
    const empty = offsets[row] === offsets[row + 1];
    if (storage === 'string') gaps[row] = Number(empty && cells.at(row) === null);
    else if (empty || cells.spelling.missing || mayStartMissing(bytes[offsets[row]]))
      gaps[row] = Number(isMissingText(cellText(cells.at(row)).trim(), cells.spelling));
  }
  return { values, gaps: gaps.includes(1) ? gaps : undefined };
}

function changedType(field: Field, row: number) {
  return badFile(
    `Column "${field.name}" changes its type by ${field.place(row)}. Write CSV, which has no types.`,
  );
}
