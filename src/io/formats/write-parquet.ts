import { ByteWriter, type ColumnSource, ParquetWriter } from 'hyparquet-writer';
import type { Batches } from '../sheet.ts';
import { isClock, readClock, type Storage } from '../storage.ts';
import { type ColumnChunk, writeDoubles } from './parquet-doubles.ts';
import { type OutputColumn, typedGroups, withNulls } from './typed-output.ts';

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
    if (columns[0].values.length > 0) writeRowGroup(parquet, writer, columns);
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

function writeRowGroup(parquet: ParquetWriter, writer: ByteWriter, columns: OutputColumn[]): void {
  const [start, rowCount] = [writer.offset, columns[0].values.length];
  const chunks = columns.map((column, j): ColumnChunk => {
    const { name, storage, values } = column;
    if (storage === 'float64' && !repeats(values as Float64Array))
      return writeDoubles(writer, name, values as Float64Array);
    // The library writes the column as if it were a table of its own, but into our file.
    const schema = [{ name: 'root', num_children: 1 }, parquet.schema[1 + j]];
    const single = Object.assign(new ParquetWriter({ writer: new ByteWriter(), schema, statistics: false }), {
      writer,
    });
    single.write({
      columnData: [{ name, data: dataOf(column), offsetIndex: false }],
      rowGroupSize: rowCount,
    });
    return single.row_groups[0].columns[0];
  });
  const size = BigInt(writer.offset - start);
  parquet.row_groups.push({
    columns: chunks,
    num_rows: BigInt(rowCount),
    total_byte_size: size,
    total_compressed_size: size,
  });
  parquet.num_rows += BigInt(rowCount);
}

/** Doubles with all their digits do not compress, so only a column that repeats itself gains from the library. */
function repeats(values: Float64Array): boolean {
  const sample = values.subarray(0, 1000);
  return 4 * new Set(sample).size < sample.length;
}

function dataOf({ storage, values }: OutputColumn): ColumnSource['data'] {
  if (values instanceof Float64Array) return withNulls(values);
  const seconds = isClock(storage) && readClock(storage).unit === 0;
  return seconds ? values.map((ticks) => ticks && 1000n * BigInt(ticks)) : values;
}
