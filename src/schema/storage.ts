import type { ColumnType } from '../core/schema.ts';
import { type Cell, type Cells, cellsOf, createCells } from './cells.ts';
import type { Spelling } from './spelling.ts';
import { spansOfTexts, startsQuoted, type Texts } from './texts.ts';

export const TIME_UNITS = ['s', 'ms', 'us', 'ns'] as const;

/** Ticks since 1970, and whether they are instants or readings of a local clock. */
export type Clock = `${(typeof TIME_UNITS)[number]} ${'utc' | 'local'}`;

/** A column's type in a format that states one. A `'date'` counts days since 1970, and `'json'` is text that JSON holds without quotes. */
export type Storage =
  'float64' | 'float32' | 'int32' | 'int64' | 'uint64' | 'boolean' | 'string' | 'json' | 'date' | Clock;

export const isClock = (storage: Storage | undefined): storage is Clock => storage?.includes(' ') === true;

/** A clock's unit, as an index into {@link TIME_UNITS}, and its zone. */
export function readClock(clock: Clock): { unit: number; utc: boolean } {
  const [unit, zone] = clock.split(' ');
  return { unit: (TIME_UNITS as readonly string[]).indexOf(unit), utc: zone === 'utc' };
}

/** Some rows of a column as a file stores them. A writer of the same format copies them without reading them. */
export interface Stored {
  format: 'parquet' | 'arrow' | 'json';
  rowCount: number;
  byteLength: number;
  /** Equal for columns of exactly the same type. */
  signature: string;
  /** Whether values from elsewhere can be written in this type too. */
  writable?: boolean;
  /** Decodes the cells, where that cannot wait until they are asked for. */
  load?(): Promise<void>;
  /** The same cells with bytes of their own, where they share them with other columns. */
  alone?(): Cells;
}

/** What a column's physical values stand for. */
export interface StoredType extends Pick<Stored, 'writable'> {
  /** The nearest type that every format has. */
  storage?: Storage;
  declared?: ColumnType;
  /** The cell of a value that is not its own. */
  show?(value: unknown): Cell;
  /** The days or ticks of a time that is stored otherwise. */
  ticks?(value: unknown): number | bigint;
}

/** A typed column's physical values. Those with `isNull` are missing, whatever they hold. */
export interface Page {
  values: ArrayLike<unknown> | Texts;
  isNull?(row: number): boolean;
}

/** The cells of a typed column, which is decoded when they are first asked for. `explain` rewords a failure. */
export function storedCells(
  { length, page, type, stored }: { length: number; page(): Page; type: StoredType; stored?: Stored },
  spelling: Spelling,
  explain: (error: unknown) => unknown = (error) => error,
): Cells {
  let cells: Cells | undefined;
  function decoded(): Cells {
    try {
      cells ??= cellsOfPage(page(), type, spelling, explain);
      return cells;
    } catch (error) {
      throw explain(error);
    }
  }
  return {
    length,
    spelling,
    stored: stored && [stored],
    get doubles() {
      return decoded().doubles;
    },
    at: (row) => decoded().at(row),
    survey: () => decoded().survey(),
    tally: () => decoded().tally(),
    spans: (row) => decoded().spans?.(row),
    ticks: (row) => decoded().ticks?.(row),
  };
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Times show as ISO text, which keeps every digit. */
function cellsOfPage(
  { values, isNull }: Page,
  type: StoredType,
  spelling: Spelling,
  explain: (error: unknown) => unknown,
): Cells {
  const { length } = values;
  const { storage, show } = type;
  const numbers = !show && /^(?:float|u?int)/.test(storage ?? '') ? toDoubles(values, isNull) : undefined;
  if (numbers) return cellsOf(numbers, spelling);
  const reader =
    <Result>(convert: (value: unknown) => Result) =>
    (row: number) => {
      if (isNull?.(row)) return null;
      const value =
        'bytes' in values ? values.bytes.subarray(values.offsets[row], values.offsets[row + 1]) : values[row];
      try {
        return value === null || value === undefined ? null : convert(value);
      } catch (error) {
        throw explain(error);
      }
    };
  if (storage === 'date' || isClock(storage)) {
    const ticks = reader(type.ticks ?? ((value) => value as number));
    const textOf = timeWriter(storage);
    return createCells(length, (row) => textOf(ticks(row)), spelling, { ticks });
  }
  if (show || storage !== 'string')
    return createCells(length, reader(show ?? (storage === 'boolean' ? Boolean : toCell)), spelling);
  const at = reader((text) => (typeof text === 'string' ? text : decoder.decode(text as Uint8Array)));
  if (!('bytes' in values) || startsQuoted(values)) return createCells(length, at, spelling);
  const spans = (row: number, end = length) =>
    spansOfTexts({ length: end - row, bytes: values.bytes, offsets: values.offsets.subarray(row) });
  return createCells(length, at, spelling, {
    spans: (row) => spans(row, Math.min(length, row + SPANNED_ROWS)),
  });
}

/** Spans are made for this many rows at a time, since a writer may use only the first few. */
const SPANNED_ROWS = 16_384;

/** Numbers as doubles with `NaN` for the missing, if doubles hold them exactly. */
function toDoubles(values: Page['values'], isNull: Page['isNull']): Float64Array | undefined {
  if (values instanceof Float64Array && !isNull) return values;
  if (!ArrayBuffer.isView(values)) return undefined;
  const numbers = new Float64Array(values.length);
  const long = values instanceof BigInt64Array || values instanceof BigUint64Array;
  if (long) {
    const halves = new (values instanceof BigInt64Array ? Int32Array : Uint32Array)(
      values.buffer as ArrayBuffer,
      values.byteOffset,
      2 * values.length,
    );
    for (let row = 0; row < numbers.length; row++)
      numbers[row] = halves[2 * row + 1] * 2 ** 32 + (halves[2 * row] >>> 0);
  } else numbers.set(values as ArrayLike<number>);
  for (let row = 0; isNull && row < numbers.length; row++) if (isNull(row)) numbers[row] = Number.NaN;
  for (let row = 0; long && row < numbers.length; row++)
    if (Math.abs(numbers[row]) >= 2 ** 53) return undefined;
  return numbers;
}

/** Any value as a cell: lists and records as JSON. */
export function toCell(value: unknown): Cell {
  return typeof value !== 'object' || value === null ? (value as Cell) : toJson(value);
}

function toJson(value: unknown): string {
  return JSON.stringify(value, (_key, part) => {
    if (typeof part === 'bigint') return Number.isSafeInteger(Number(part)) ? Number(part) : String(part);
    return ArrayBuffer.isView(part) ? Array.from(part as Uint8Array) : part;
  });
}

export const NESTED: StoredType = { storage: 'json', declared: 'other', show: toJson };

/** Bytes show as DuckDB shows them: printable ASCII as it is, and any other as `\xAB`. */
export const BINARY: StoredType = {
  storage: 'string',
  declared: 'other',
  show: (bytes) =>
    Array.from(bytes as Uint8Array, (byte) =>
      byte < 32 || byte > 126 || byte === 92
        ? `\\x${byte.toString(16).toUpperCase().padStart(2, '0')}`
        : String.fromCharCode(byte),
    ).join(''),
};

/** A time of day or a duration, in a unit of {@link TIME_UNITS}. */
export function timeType(unit: number): StoredType {
  function show(value: unknown): string {
    const [ticks, perSecond] = [BigInt(value as number), 1000n ** BigInt(unit)];
    return ticks < 0 ? `-${show(-ticks)}` : clockText(Number(ticks / perSecond), ticks % perSecond, unit);
  }
  return { storage: 'string', declared: 'other', show };
}

/** A double holds any decimal number of this many digits. */
const DOUBLE_DIGITS = 15;

/** A decimal is stored as an integer, which may be big-endian bytes. One too long for a double shows as text. */
export function decimalType(precision: number, scale: number): StoredType {
  function show(value: unknown): Cell {
    const whole =
      value instanceof Uint8Array
        ? BigInt.asIntN(
            8 * value.length,
            value.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n),
          )
        : BigInt(value as number);
    const digits = String(whole < 0 ? -whole : whole);
    if (digits.length <= DOUBLE_DIGITS) return Number(`${whole}e${-scale}`);
    const padded = scale > 0 ? digits.padStart(scale + 1, '0') : digits + '0'.repeat(-scale);
    return (
      (whole < 0 ? '-' : '') + (scale > 0 ? `${padded.slice(0, -scale)}.${padded.slice(-scale)}` : padded)
    );
  }
  return { storage: precision <= DOUBLE_DIGITS ? 'float64' : 'json', show };
}

const twoDigits = (value: number) => (value < 10 ? `0${value}` : `${value}`);

/** Whole seconds, and the ticks left over in a unit of {@link TIME_UNITS}, as `08:05:31.250`. */
export function clockText(seconds: number, ticks: bigint, unit: number): string {
  const fraction = ticks
    ? `.${String(ticks)
        .padStart(3 * unit, '0')
        .replace(/(?:000)+$/, '')}`
    : '';
  return `${twoDigits(Math.floor(seconds / 3600))}:${twoDigits(Math.floor(seconds / 60) % 60)}:${twoDigits(seconds % 60)}${fraction}`;
}

/** Gives the ISO text of a day or of some ticks. */
export function timeWriter(storage: 'date' | Clock): (ticks: number | bigint | null) => string | null {
  // Times mostly come in order, so the text of the last day is kept.
  let last = { day: Number.NaN, text: '' };
  const dayText = (day: number) => {
    if (day !== last.day)
      last = { day, text: new Date(86_400_000 * day).toJSON()?.split('T')[0] ?? 'infinity' };
    return last.text;
  };
  if (storage === 'date') return (days) => (days === null ? null : dayText(Number(days)));
  const { unit, utc } = readClock(storage);
  const perSecond = 1000n ** BigInt(unit);
  return (ticks) => {
    if (ticks === null) return null;
    const part = ((BigInt(ticks) % perSecond) + perSecond) % perSecond;
    const seconds = Number((BigInt(ticks) - part) / perSecond);
    const day = Math.floor(seconds / 86_400);
    return `${dayText(day)}T${clockText(seconds - 86_400 * day, part, unit)}${utc ? 'Z' : ''}`;
  };
}
