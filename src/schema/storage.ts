import { type Cell, type Cells, cellsOf, createCells } from './cells.ts';
import type { Spelling } from './spelling.ts';
import { spansOfTexts, startsQuoted, type Texts } from './texts.ts';

export const TIME_UNITS = ['s', 'ms', 'us', 'ns'] as const;

/** Ticks since 1970, and whether they are instants or readings of a local clock. */
export type Clock = `${(typeof TIME_UNITS)[number]} ${'utc' | 'local'}`;

/** A column's type in a format that states one. A `'date'` counts days since 1970. */
export type Storage =
  'float64' | 'float32' | 'int32' | 'int64' | 'uint64' | 'boolean' | 'string' | 'date' | Clock;

export const isClock = (storage: Storage | undefined): storage is Clock => storage?.includes(' ') === true;

/** A clock's unit, as an index into {@link TIME_UNITS}, and its zone. */
export function readClock(clock: Clock): { unit: number; utc: boolean } {
  const [unit, zone] = clock.split(' ');
  return { unit: (TIME_UNITS as readonly string[]).indexOf(unit), utc: zone === 'utc' };
}

/** Some of a typed column's values. Text may still be bytes, of which those with `isNull` are missing. */
export type Page = ArrayLike<unknown> | TextPage;
export type TextPage = Texts & { isNull(row: number): boolean };

/** The cells of a typed column. Times show as ISO text, which keeps every digit; lists and records as JSON. */
export function storedCells(values: Page, storage: Storage | undefined, spelling: Spelling): Cells {
  if ('bytes' in values) return textCells(values, spelling);
  if (storage === 'date' || isClock(storage)) {
    const ticks = (row: number) => (values[row] ?? null) as number | bigint | null;
    const textOf = timeWriter(storage);
    return createCells(values.length, (row) => textOf(ticks(row)), spelling, { ticks });
  }
  if (ArrayBuffer.isView(values)) return cellsOf(values as ArrayLike<Cell>, spelling);
  return createCells(values.length, (row) => toCell(values[row]), spelling);
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

function textCells(page: TextPage, spelling: Spelling): Cells {
  const { length, bytes, offsets, isNull } = page;
  const at = (row: number) =>
    isNull(row) ? null : decoder.decode(bytes.subarray(offsets[row], offsets[row + 1]));
  if (startsQuoted(page)) return createCells(length, at, spelling);
  const spans = (row: number) =>
    spansOfTexts({ length: length - row, bytes, offsets: offsets.subarray(row) });
  return createCells(length, at, spelling, { spans });
}

function toCell(value: unknown): Cell {
  if (typeof value !== 'object' || value instanceof Date) return (value ?? null) as Cell;
  return value && JSON.stringify(value, toPlain);
}

function toPlain(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return ArrayBuffer.isView(value) ? Array.from(value as Uint8Array) : value;
}

const TWO_DIGITS = Array.from({ length: 60 }, (_, value) => String(value).padStart(2, '0'));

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
    const digits = part ? String(part).padStart(3 * unit, '0') : '';
    const fraction = digits && `.${digits.replace(/(?:000)+$/, '')}`;
    const seconds = Number((BigInt(ticks) - part) / perSecond);
    const day = Math.floor(seconds / 86_400);
    const time = seconds - 86_400 * day;
    const clock = `${TWO_DIGITS[Math.floor(time / 3600)]}:${TWO_DIGITS[Math.floor(time / 60) % 60]}:${TWO_DIGITS[time % 60]}`;
    return `${dayText(day)}T${clock}${fraction}${utc ? 'Z' : ''}`;
  };
}
