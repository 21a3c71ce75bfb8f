import { type Cell, type Cells, cellsOf, createCells } from './cells.ts';
import type { Spelling } from './spelling.ts';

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

/** The cells of a typed column. Times show as ISO text, which keeps every digit; lists and records as JSON. */
export function storedCells(
  values: ArrayLike<unknown>,
  storage: Storage | undefined,
  spelling: Spelling,
): Cells {
  if (storage === 'date' || isClock(storage)) {
    const ticks = (row: number) => (values[row] ?? null) as number | bigint | null;
    const textOf = timeWriter(storage);
    return createCells(values.length, (row) => textOf(ticks(row)), spelling, { ticks });
  }
  if (ArrayBuffer.isView(values)) return cellsOf(values as ArrayLike<Cell>, spelling);
  return createCells(values.length, (row) => toCell(values[row]), spelling);
}

function toCell(value: unknown): Cell {
  if (typeof value !== 'object' || value instanceof Date) return (value ?? null) as Cell;
  return value && JSON.stringify(value, toPlain);
}

function toPlain(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return ArrayBuffer.isView(value) ? Array.from(value as Uint8Array) : value;
}

function timeWriter(storage: 'date' | Clock): (ticks: number | bigint | null) => string | null {
  const isoOf = (seconds: number) => new Date(1000 * seconds).toJSON()?.slice(0, -5) ?? 'infinity';
  if (storage === 'date')
    return (days) => (days === null ? null : isoOf(86_400 * Number(days)).split('T')[0]);
  const { unit, utc } = readClock(storage);
  const perSecond = 1000n ** BigInt(unit);
  return (ticks) => {
    if (ticks === null) return null;
    const part = ((BigInt(ticks) % perSecond) + perSecond) % perSecond;
    const fraction = part
      ? `.${String(part)
          .padStart(3 * unit, '0')
          .replace(/(?:000)+$/, '')}`
      : '';
    return `${isoOf(Number((BigInt(ticks) - part) / perSecond))}${fraction}${utc ? 'Z' : ''}`;
  };
}
