import { isClock, readClock, type Storage, type StoredType, TIME_UNITS } from '../../schema/storage.ts';
import { BINARY, decimalType, NESTED, timeType } from '../typed/show.ts';
import { type Element, REPETITION, TYPE } from './format.ts';

/** The ids of converted types, and of logical ones. */
const CONVERTED = {
  text: 0,
  enum: 4,
  decimal: 5,
  date: 6,
  timeMs: 7,
  timeUs: 8,
  stampMs: 9,
  stampUs: 10,
  uint8: 11,
  uint32: 13,
  uint64: 14,
  int8: 15,
  int32: 17,
  int64: 18,
  json: 19,
  interval: 21,
};
const LOGICAL = {
  text: 1,
  enum: 4,
  decimal: 5,
  date: 6,
  time: 7,
  stamp: 8,
  integer: 10,
  null: 11,
  json: 12,
  uuid: 14,
  half: 15,
};

const ELEMENTS: Record<string, Omit<Element, 4>> = {
  float64: { 1: TYPE.double },
  float32: { 1: TYPE.float },
  int32: { 1: TYPE.int32 },
  int64: { 1: TYPE.int64 },
  uint64: { 1: TYPE.int64, 6: CONVERTED.uint64 },
  boolean: { 1: TYPE.boolean },
  string: { 1: TYPE.bytes, 6: CONVERTED.text },
  json: { 1: TYPE.bytes, 6: CONVERTED.text },
  date: { 1: TYPE.int32, 6: CONVERTED.date },
};

/** The element of a column that is written here. Parquet has no seconds, so they become milliseconds. */
export function elementOf(name: string, storage: Storage): Element {
  const common = { 3: REPETITION.optional, 4: name };
  if (!isClock(storage)) return { ...ELEMENTS[storage], ...common };
  const { unit, utc } = readClock(storage);
  return { 1: TYPE.int64, ...common, 10: { [LOGICAL.stamp]: { 1: utc, 2: { [Math.max(unit, 1)]: {} } } } };
}

export const isFlat = ({ 3: repetition, 5: children }: Element) =>
  !children && repetition !== REPETITION.repeated;

/** What a column's physical values stand for. One of a type that is unknown here shows them as they are. */
export function typeOf(element: Element): StoredType & { unsigned?: boolean } {
  const { 1: physical, 6: converted, 10: logical = {} } = element;
  const is = (name: string) =>
    (converted === (CONVERTED as Record<string, number>)[name] && converted !== undefined) ||
    (LOGICAL as Record<string, number>)[name] in logical;
  const unitOf = (id: number, older: number) => Number(Object.keys(logical[id]?.[2] ?? {})[0] ?? older);
  if (!isFlat(element)) return NESTED;
  if (is('null')) return { storage: 'float64' };
  if (is('text') || is('json')) return { storage: 'string', writable: true };
  if (is('enum')) return { storage: 'string', declared: 'category', writable: true };
  if (is('date')) return { storage: 'date', writable: true };
  if (is('uuid')) return { storage: 'string', declared: 'identifier', show: uuidText };
  if (is('half')) return { storage: 'float32', show: halfFloat };
  if (is('interval')) return { storage: 'string', declared: 'other', show: intervalText };
  if (is('decimal')) {
    const { 1: scale = element[7] ?? 0, 2: precision = element[8] } = logical[LOGICAL.decimal] ?? {};
    return decimalType(Number(precision), Number(scale));
  }
  if (is('time') || is('timeMs') || is('timeUs')) return timeType(unitOf(LOGICAL.time, is('timeMs') ? 1 : 2));
  if (is('stamp') || is('stampMs') || is('stampUs')) {
    const unit = TIME_UNITS[unitOf(LOGICAL.stamp, is('stampMs') ? 1 : 2)];
    if (unit)
      return {
        storage: `${unit} ${logical[LOGICAL.stamp]?.[1] === false ? 'local' : 'utc'}`,
        writable: true,
      };
  }
  if (physical === TYPE.int96) return { storage: 'ns utc', ticks: int96Nanoseconds };
  if (physical === TYPE.bytes || physical === TYPE.fixed) return BINARY;
  const integer =
    is('integer') || (Number(converted) >= CONVERTED.uint8 && Number(converted) <= CONVERTED.int64);
  const declared = integer || (converted === undefined && !element[10]) ? undefined : 'other';
  const unsigned = integer && (logical[LOGICAL.integer]?.[2] === false || Number(converted) < CONVERTED.int8);
  if (physical === TYPE.int64)
    return { storage: unsigned ? 'uint64' : 'int64', declared, unsigned, writable: !declared };
  if (physical === TYPE.int32)
    return {
      storage: unsigned ? 'int64' : 'int32',
      declared,
      unsigned,
      writable: !declared && (!integer || is('int32')),
    };
  return {
    storage: physical === TYPE.boolean ? 'boolean' : physical === TYPE.float ? 'float32' : 'float64',
    declared,
    writable: !declared,
  };
}

const viewOf = (bytes: unknown) => new DataView(new Uint8Array(bytes as Uint8Array).buffer);

function uuidText(bytes: unknown): string {
  const digits = Array.from(bytes as Uint8Array, (byte) => byte.toString(16).padStart(2, '0')).join('');
  return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** IEEE 754 binary16: a sign, five bits of exponent and ten of fraction. */
function halfFloat(bytes: unknown): number {
  const bits = viewOf(bytes).getUint16(0, true);
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return sign * 2 ** (Math.max(exponent, 1) - 15) * (Math.sign(exponent) + fraction);
}

/** Months, days and milliseconds, as an ISO 8601 duration. */
function intervalText(bytes: unknown): string {
  const [months, days, milliseconds] = new Uint32Array(viewOf(bytes).buffer);
  return `P${months}M${days}DT${milliseconds / 1000}S`;
}

const JULIAN_DAY_OF_1970 = 2_440_588;

/** Nanoseconds within a day, and the Julian day. */
function int96Nanoseconds(bytes: unknown): bigint {
  const view = viewOf(bytes);
  return (
    BigInt(view.getInt32(8, true) - JULIAN_DAY_OF_1970) * 86_400_000_000_000n + view.getBigInt64(0, true)
  );
}
