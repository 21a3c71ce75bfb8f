import { ByteWriter, type ColumnSource, ParquetWriter } from 'hyparquet-writer';
import type { Batches } from '../sheet.ts';
import { isClock, readClock, type Storage } from '../storage.ts';
import { type OutputColumn, typedGroups } from './typed-output.ts';

type SchemaElement = ParquetWriter['schema'][number];

const ELEMENTS = {
  float64: { type: 'DOUBLE' },
  float32: { type: 'FLOAT' },
  int32: { type: 'INT32' },
  int64: { type: 'INT64' },
  uint64: { type: 'INT64', converted_type: 'UINT_64' },
  boolean: { type: 'BOOLEAN' },
  string: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  date: { type: 'INT32', converted_type: 'DATE' },
} as const;
/** Parquet has no seconds, so they are written as milliseconds. */
const UNITS = ['MILLIS', 'MILLIS', 'MICROS', 'NANOS'] as const;

/** Writes Parquet a row group at a time. */
export async function* writeParquet(batches: Batches): AsyncGenerator<Uint8Array> {
  const writer = new ByteWriter();
  // Emptying the buffer leaves `offset`, the place in the file, as it was.
  const drain = () => {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  };
  let parquet: ParquetWriter | undefined;
  for await (const columns of typedGroups(batches)) {
    const elements = columns.map(
      ({ name, storage }): SchemaElement => ({ name, repetition_type: 'OPTIONAL', ...elementOf(storage) }),
    );
    parquet ??= new ParquetWriter({
      writer,
      schema: [{ name: 'root', num_children: columns.length }, ...elements],
    });
    await parquet.write({ columnData: columns.map(toSource), rowGroupSize: columns[0].values.length || 1 });
    yield drain();
  }
  await parquet?.finish();
  yield drain();
}

function elementOf(storage: Storage): Partial<SchemaElement> {
  if (!isClock(storage)) return ELEMENTS[storage];
  const { unit, utc } = readClock(storage);
  return { type: 'INT64', logical_type: { type: 'TIMESTAMP', unit: UNITS[unit], isAdjustedToUTC: utc } };
}

function toSource({ name, storage, values }: OutputColumn): ColumnSource {
  if (!(values instanceof Float64Array)) {
    const seconds = isClock(storage) && readClock(storage).unit === 0;
    return { name, data: seconds ? values.map((ticks) => ticks && 1000n * BigInt(ticks)) : values };
  }
  const data = values.includes(Number.NaN)
    ? Array.from(values, (value) => (Number.isNaN(value) ? null : value))
    : values;
  // Doubles with all their digits do not compress, so only a column that repeats itself is tried.
  const sample = values.subarray(0, 1000);
  if (2 * new Set(sample).size < sample.length) return { name, data, statistics: false };
  return { name, data, encoding: 'PLAIN', codec: 'UNCOMPRESSED', statistics: false };
}
