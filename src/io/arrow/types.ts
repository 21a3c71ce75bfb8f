import * as arrow from '@uwdata/flechette';
import { DAY } from '../../core/dates.ts';
import {
  isClock,
  readClock,
  type Storage,
  type Stored,
  type StoredType,
  TIME_UNITS,
} from '../../schema/storage.ts';
import { concatBytes } from '../source.ts';
import type { OutputGroup } from '../typed/output.ts';
import { BINARY, decimalType, NESTED, timeType } from '../typed/show.ts';
import { verifyMessage } from './verify.ts';

const { Type } = arrow;

/** A column of one record batch, as its file has it. */
export interface StoredArrow extends Stored {
  field: arrow.Field;
  batch?: arrow.Batch<unknown>;
}

/** What the values of a field stand for. An extension may give them any meaning. */
export function typeOf({ type, metadata }: Pick<arrow.Field, 'type'> & Partial<arrow.Field>): StoredType {
  if (metadata?.has('ARROW:extension:name'))
    return { ...typeOf({ type }), declared: 'other', writable: false };
  switch (type.typeId) {
    case Type.Dictionary: {
      const values = typeOf({ type: type.dictionary });
      return { declared: 'category', ...values, writable: values.writable && values.storage === 'string' };
    }
    case Type.RunEndEncoded:
      return { ...typeOf(type.children[1]), writable: false };
    case Type.Null:
      return { storage: 'float64' };
    case Type.Float:
      return {
        storage: type.precision === arrow.Precision.DOUBLE ? 'float64' : 'float32',
        writable: type.precision !== arrow.Precision.HALF,
      };
    case Type.Int:
      if (type.bitWidth === 64) return { storage: type.signed ? 'int64' : 'uint64', writable: true };
      return type.bitWidth === 32
        ? { storage: type.signed ? 'int32' : 'int64', writable: type.signed }
        : { storage: 'int32' };
    case Type.Decimal:
      return decimalType(type.precision, type.scale);
    case Type.Bool:
      return { storage: 'boolean', writable: true };
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Utf8View:
      return { storage: 'string', writable: true };
    case Type.Binary:
    case Type.LargeBinary:
    case Type.BinaryView:
    case Type.FixedSizeBinary:
      return BINARY;
    case Type.Date:
      return {
        storage: 'date',
        ticks: (time) => Math.floor(Number(time) / DAY),
        writable: type.unit === arrow.DateUnit.DAY,
      };
    case Type.Timestamp:
      return { storage: `${TIME_UNITS[type.unit]} ${type.timezone ? 'utc' : 'local'}`, writable: true };
    case Type.Time:
    case Type.Duration:
      return timeType(type.unit);
    default:
      return NESTED;
  }
}

const TYPES = {
  float64: arrow.float64,
  float32: arrow.float32,
  int32: arrow.int32,
  int64: arrow.int64,
  uint64: arrow.uint64,
  boolean: arrow.bool,
  string: arrow.utf8,
  json: arrow.utf8,
  date: arrow.dateDay,
};

/** The field of a column that is written here. */
export function fieldOf(name: string, storage: Storage): arrow.Field {
  if (!isClock(storage)) return arrow.field(name, TYPES[storage]());
  const { unit, utc } = readClock(storage);
  return arrow.field(name, arrow.timestamp(unit as 0, utc ? 'UTC' : null));
}

/** A stream of the schema and of one record batch, if there is one, in pieces that are not copied. */
export function toStream(
  fields: arrow.Field[],
  metadata: ReadonlyMap<string, string>,
  batch: arrow.Batch<unknown>[] = [],
): Uint8Array[] {
  const columns = fields.map(({ type }, j) => new arrow.Column(batch.slice(j, j + 1), type));
  const table = new arrow.Table({ fields: fields.map(withChildren), metadata: new Map(metadata) }, columns);
  const pieces: Uint8Array[] = [];
  const write = (bytes: Uint8Array) => pieces.push(bytes);
  arrow.tableToIPC(table, {
    format: 'stream',
    sink: { write, pad: (count) => write(new Uint8Array(count)), finish: () => null },
  });
  return pieces;
}

/** The library writes a field's children from its type, and so misses those of a dictionary's values. */
function withChildren(field: arrow.Field): arrow.Field {
  const { children } = ('dictionary' in field.type ? field.type.dictionary : field.type) as arrow.StructType;
  return children
    ? { ...field, type: { ...field.type, children: children.map(withChildren) } as arrow.StructType }
    : field;
}

/** A stream less the eight bytes that end it. */
export const schemaMessage = (fields: arrow.Field[], metadata: ReadonlyMap<string, string>) =>
  concatBytes(toStream(fields, metadata)).subarray(0, -8);

/** Where Parquet keeps the types that only Arrow has, such as zones, durations and categories. */
const EMBEDDED = 'ARROW:schema';

function embeddedFields(metadata: ReadonlyMap<string, string> | undefined): arrow.Field[] {
  try {
    const text = atob(metadata?.get(EMBEDDED) ?? '');
    const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
    verifyMessage(bytes);
    return arrow.tableFromIPC(bytes).schema.fields;
  } catch {
    // The Parquet schema is enough to read the file.
    return [];
  }
}

/** What the Arrow schema in a Parquet file adds to each column's type. */
export function embeddedTypes(metadata: ReadonlyMap<string, string>): Map<string, Partial<StoredType>> {
  return new Map(
    embeddedFields(metadata).map((field) => {
      const type = typeOf(field);
      return [
        field.name,
        field.type.typeId === Type.Duration ? type : type.declared ? { declared: type.declared } : {},
      ];
    }),
  );
}

/** The metadata for a Parquet file, with the Arrow schema that its copied columns came with. */
export function withEmbeddedSchema({
  columns,
  metadata,
  given,
}: OutputGroup<Stored & { name: string }>): ReadonlyMap<string, string> {
  const earlier = new Map(
    columns.some(({ stored }) => stored) ? embeddedFields(given).map((field) => [field.name, field]) : [],
  );
  const fields = columns.map((column) =>
    column.stored
      ? earlier.get(column.stored.name)
      : fieldOf(column.name, column.storage.replace(/^s /, 'ms ') as Storage),
  );
  if (earlier.size === 0 || fields.includes(undefined)) return metadata;
  const message = schemaMessage(
    fields.map((field, j) => ({ ...(field as arrow.Field), name: columns[j].name })),
    metadata,
  );
  return new Map(metadata).set(
    EMBEDDED,
    btoa(Array.from(message, (byte) => String.fromCharCode(byte)).join('')),
  );
}
