import { ByteWriter, ParquetWriter } from 'hyparquet-writer';
import type { Batches } from '../../schema/sheet.ts';
import { isClock, readClock, type Storage } from '../../schema/storage.ts';
import { type SchemaElement, writeColumn } from './parquet-column.ts';
import { type OutputColumn, typedGroups } from './typed-output.ts';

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
  const chunks = columns.map((column, j) =>
    writeColumn(writer, inMilliseconds(column), parquet.schema[1 + j].type),
  );
  const size = BigInt(writer.offset - start);
  parquet.row_groups.push({
    columns: chunks,
    num_rows: BigInt(rowCount),
    total_byte_size: size,
    total_compressed_size: size,
  });
  parquet.num_rows += BigInt(rowCount);
}

function inMilliseconds(column: OutputColumn): OutputColumn {
  if (!isClock(column.storage) || readClock(column.storage).unit > 0) return column;
  return { ...column, values: (column.values as BigInt64Array).map((ticks) => 1000n * ticks) };
}
