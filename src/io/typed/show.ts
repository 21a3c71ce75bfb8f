// The text of values that are no plain cell: nested ones, bytes, long decimals and times.
import { DAY } from '../../core/dates.ts';
import type { Cell } from '../../schema/cells.ts';
import { type Clock, readClock, type StoredType } from '../../schema/storage.ts';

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
    if (day !== last.day) last = { day, text: new Date(DAY * day).toJSON()?.split('T')[0] ?? 'infinity' };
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
