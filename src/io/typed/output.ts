import { show } from '../../core/errors.ts';
import { cellText } from '../../core/read-cells.ts';
import type { Cell } from '../../schema/cells.ts';
import type { Field } from '../../schema/field.ts';
import { type Batches, type Sheet, stackSheets } from '../../schema/sheet.ts';
import { isClock, type Storage, type Stored } from '../../schema/storage.ts';
import { allNumeric } from '../../schema/survey.ts';
import { badFile } from '../limits.ts';
import { unquotedTexts } from '../text/spans.ts';
import { loadCells } from './cells.ts';
import { gapsIn } from './gaps.ts';
import { updatedMetadata } from './metadata.ts';
import { encodeTexts, type Texts } from './texts.ts';

const GROUP = { cells: 524_288, batches: 16 };

/** Integers are doubles unless one is too large. Truth values are 0 and 1, and times are ticks. */
export type Numbers = Float64Array | BigInt64Array | BigUint64Array;

/** A column ready to be encoded. */
export interface OutputColumn {
  name: string;
  storage: Storage;
  values: Numbers | Texts;
  /** 1 for each missing value, if there are any. A missing double is also `NaN`. */
  gaps?: Uint8Array;
  stored?: undefined;
}

/** Rows that are written together. A column that is `stored` in the output's format is only to be copied. */
export interface OutputGroup<Copied> {
  columns: (OutputColumn | { name: string; stored: Copied })[];
  rowCount: number;
  source: string;
  /** The keys and values that the input had, and those for the output. */
  given?: ReadonlyMap<string, string>;
  metadata: Map<string, string>;
}

/** What the first rows settle about a column, in a format in which it has one type. */
interface Settled {
  storage?: Storage;
  /** The type that it is copied in. */
  copied?: Pick<Stored, 'signature' | 'writable'>;
}

/** Gathers batches into groups of rows, or cuts them into the groups that their stored columns came in. */
export async function* typedGroups<Copied extends Stored>(
  batches: Batches,
  format: Stored['format'],
): AsyncGenerator<OutputGroup<Copied>> {
  let settled: Settled[] | undefined;
  let metadata: Map<string, string> | undefined;
  const storedOf = ({ cells: { stored } }: Field, signature = stored?.[0].signature) =>
    stored?.every((part) => part.format === format && part.signature === signature)
      ? (stored as Copied[])
      : undefined;

  async function* groupsOf(sheet: Sheet, last: boolean): AsyncGenerator<OutputGroup<Copied>> {
    const { fields, source } = sheet;
    const types =
      settled ??
      fields.map((field): Settled => {
        const first = storedOf(field)?.[0];
        return first
          ? { storage: field.storage, copied: { signature: first.signature, writable: first.writable } }
          : {};
      });
    settled = types;
    const names = fields.map((field) => field.heading || field.name);
    metadata ??= updatedMetadata(
      sheet.metadata,
      names.map((name, j) => ({ name, copied: !!types[j].copied })),
    );
    const stored = fields.map((field, j) => types[j].copied && storedOf(field, types[j].copied.signature));
    const counts = stored.find(Boolean)?.map(({ rowCount }) => rowCount) ?? [sheet.rowCount];
    const copies = stored.map((parts) =>
      parts?.length === counts.length && parts.every(({ rowCount }, i) => rowCount === counts[i])
        ? parts
        : undefined,
    );
    await loadCells(fields.filter((_, j) => !copies[j]));
    const encoded = fields.map((field, j) => {
      if (copies[j]) return undefined;
      if (types[j].copied && !types[j].copied.writable) throw changedType(field.name, field.place(0));
      types[j].storage ??= storageFor(field, last || !!field.settled);
      return { name: names[j], storage: types[j].storage, ...valuesOf(field, types[j].storage) };
    });
    let start = 0;
    for (const [i, rowCount] of counts.entries()) {
      const columns = encoded.map((column, j) =>
        column
          ? rowsOf(column, start, start + rowCount)
          : { name: names[j], stored: copies[j]?.[i] as Copied },
      );
      yield { columns, rowCount, source, given: sheet.metadata, metadata };
      start += rowCount;
    }
  }

  let held: Sheet[] = [];
  let cells = 0;
  const take = (last: boolean) => {
    const sheet = stackSheets(held);
    [held, cells] = [[], 0];
    return groupsOf(sheet, last);
  };
  const isFull = () => cells >= GROUP.cells || held.length >= GROUP.batches;
  for await (const batch of batches) {
    const copied = batch.fields.some((field) => storedOf(field));
    if (held.length > 0 && (copied || isFull())) yield* take(false);
    held.push(batch);
    // A string or a big integer takes several times the room of a double.
    cells +=
      batch.rowCount * batch.fields.reduce((sum, { storage }) => sum + (storage === 'float64' ? 1 : 4), 0);
    // The first group waits, since its types depend on whether it is also the last.
    if (settled && (copied || isFull())) yield* take(false);
    else if (copied) cells = Infinity;
  }
  if (held.length > 0) yield* take(true);
}

function rowsOf(column: OutputColumn, start: number, end: number): OutputColumn {
  const { values, gaps } = column;
  if (end - start === values.length) return column;
  const part = { ...column, gaps: gaps?.subarray(start, end) };
  if (!('bytes' in values)) return { ...part, values: values.subarray(start, end) };
  const offsets = values.offsets.subarray(start, end + 1);
  const bytes = values.bytes.subarray(offsets[0], offsets[end - start]);
  return {
    ...part,
    values: { length: end - start, bytes, offsets: offsets.map((offset) => offset - offsets[0]) },
  };
}

/** The type that keeps every cell. Integers are chosen only if the tally is of the `whole` column. */
function storageFor(field: Field, whole: boolean): Storage {
  if (field.storage) return field.storage;
  const { type, tally, cells } = field;
  // Nothing shows that marks such as NA stand for missing numbers.
  if (type === 'empty')
    return whole && someCell(field, (cell) => cellText(cell) !== '') ? 'string' : 'float64';
  if (type === 'category' && onlyBooleans(field)) return 'boolean';
  if (!allNumeric(tally) || (type === 'identifier' && (tally.codes > 0 || !whole))) return 'string';
  // Labels such as "1" that went into a method as text come out as text.
  if (field.made && typeof cells.at(cells.survey().numbers.findIndex(Number.isFinite)) === 'string')
    return 'string';
  return whole && !tally.fractional ? 'int64' : 'float64';
}

function someCell({ cells }: Field, test: (cell: Cell) => boolean): boolean {
  for (let row = 0; row < cells.length; row++) if (test(cells.at(row))) return true;
  return false;
}

const onlyBooleans = (field: Field) => !someCell(field, (cell) => cell !== null && typeof cell !== 'boolean');

type Contents = Pick<OutputColumn, 'values' | 'gaps'>;

function valuesOf(field: Field, storage: Storage): Contents {
  const { cells } = field;
  if (storage === 'string' || storage === 'json') return textsOf(field, storage);
  const timed = storage === 'date' || isClock(storage);
  if (timed ? field.storage !== storage : storage === 'boolean' && !onlyBooleans(field))
    throw changedType(field.name, field.place(0));
  if (isClock(storage))
    return bigIntegers(field, new BigInt64Array(cells.length), (row) => cells.ticks?.(row));
  const values = /^(?:float|u?int)/.test(storage)
    ? (cells.doubles ?? field.numbers())
    : new Float64Array(cells.length).map((_, row) =>
        Number((timed ? cells.ticks?.(row) : cells.at(row)) ?? Number.NaN),
      );
  if (storage.includes('int') && !holdsIntegers(field, values, storage)) {
    // Past 2^53 the cell itself has digits that the number has lost.
    return bigIntegers(
      field,
      new (storage === 'uint64' ? BigUint64Array : BigInt64Array)(cells.length),
      (row) => {
        const text = cellText(cells.at(row)).trim();
        return Number.isNaN(values[row]) ? null : BigInt(/^-?\d+$/.test(text) ? text : values[row]);
      },
    );
  }
  return { values, gaps: gapsIn(values) };
}

/** Whether doubles hold these integers exactly. A value that is no integer of the column's size is refused. */
function holdsIntegers(field: Field, values: Float64Array, storage: Storage): boolean {
  let exact = true;
  for (let row = 0; row < values.length; row++) {
    if (values[row] % 1 || Math.abs(values[row]) === Infinity)
      throw changedType(field.name, field.place(row));
    if (storage === 'int32' && Math.abs(values[row] + 0.5) > 2 ** 31)
      throw changedType(field.name, field.place(row));
    if (Math.abs(values[row]) >= 2 ** 53) exact = false;
  }
  return exact;
}

function bigIntegers(
  field: Field,
  values: BigInt64Array | BigUint64Array,
  at: (row: number) => number | bigint | null | undefined,
): Contents {
  const gaps = new Uint8Array(values.length);
  for (let row = 0; row < values.length; row++) {
    const value = at(row) ?? null;
    const integer = BigInt(value ?? 0);
    gaps[row] = Number(value === null);
    values[row] = integer;
    if (values[row] !== integer)
      throw badFile(
        `Column ${show(field.name)} on ${field.place(row)} does not fit in 64 bits. Write CSV, which has no types.`,
      );
  }
  return { values, gaps: gaps.includes(1) ? gaps : undefined };
}

/** Text stays as it was typed, missing marks included. Only a cell with nothing in it is null. */
function textsOf(field: Field, storage: Storage): Contents {
  const { cells } = field;
  if (storage === 'json' && field.storage !== storage) throw changedType(field.name, field.place(0));
  const values =
    unquotedTexts(cells) ??
    encodeTexts(Array.from({ length: cells.length }, (_, row) => cellText(cells.at(row))));
  const { offsets } = values;
  const gaps = new Uint8Array(cells.length);
  for (let row = 0; row < gaps.length; row++) {
    if (offsets[row] === offsets[row + 1])
      gaps[row] = Number(!(field.storage || cells.stored) || cells.at(row) !== '');
  }
  return { values, gaps: gaps.includes(1) ? gaps : undefined };
}

export function changedType(name: string, place: string) {
  return badFile(`Column ${show(name)} changes its type by ${place}. Write CSV, which has no types.`);
}
