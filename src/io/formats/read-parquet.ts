import {
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaTree,
} from 'hyparquet';
import type { Sheet } from '../../schema/sheet.ts';
import type { Storage } from '../../schema/storage.ts';
import { requireWidth } from '../bounds/header.ts';
import { LIMITS, overLimit } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { type Source, sourceOfBytes, wholeBytes } from '../source.ts';
import { compactPage, damaged, type TypedColumn, toBatches } from './typed-input.ts';

/** Columns are decoded about this many cells at a time, so that few pages are held beside their values. */
const DECODED_CELLS = 1_000_000;
const UNITS = { MILLIS: 'ms', MICROS: 'us', NANOS: 'ns' } as const;

const asTicks = (ticks: bigint | number) => ticks;
const parsers = {
  timestampFromMilliseconds: asTicks,
  timestampFromMicroseconds: asTicks,
  timestampFromNanoseconds: asTicks,
  dateFromDays: asTicks,
};

/** Reads Parquet a row group at a time. */
export async function* readParquet(source: Source, settings: ReadSettings): AsyncGenerator<Sheet> {
  try {
    const { size, read } = source.ranges ?? sourceOfBytes(await wholeBytes(source, settings.name)).ranges;
    const slice = async (start: number, end = size) => ownBuffer(await read(start, Math.min(end, size)));
    const file = { byteLength: size, slice };
    const metadata = await parquetMetadataAsync(file);
    const schema = parquetSchema(metadata).children.map((tree) => ({
      heading: tree.element.name,
      storage: storageOf(tree),
    }));
    requireWidth(schema.length, settings.name);
    const compressors = await compressorsFor(metadata);
    let before = 0;
    for (const group of metadata.row_groups) {
      const rows = Number(group.num_rows);
      if (rows * schema.length > LIMITS.cells) {
        throw overLimit(
          `A row group of ${settings.name} has too many cells`,
          LIMITS.cells,
          'Save it in smaller groups.',
        );
      }
      const columns = schema.map((column): TypedColumn => ({ ...column, pages: [] }));
      const named = new Map(columns.map((column) => [column.heading, column]));
      const step = Math.ceil(DECODED_CELLS / (rows + 1));
      for (let j = 0; j < schema.length && rows > 0; j += step) {
        await parquetRead({
          file,
          metadata: { ...metadata, row_groups: [group], num_rows: group.num_rows },
          columns: step < schema.length ? schema.slice(j, j + step).map(({ heading }) => heading) : undefined,
          compressors,
          parsers,
          onChunk({ columnName, columnData }) {
            const column = named.get(columnName);
            column?.pages.push(compactPage(columnData, column.storage));
          },
        });
      }
      const first = before + 1;
      yield* toBatches(columns, settings, (row) => `row ${first + row}`);
      before += rows;
    }
    if (metadata.row_groups.length === 0)
      yield* toBatches(
        schema.map((column) => ({ ...column, pages: [] })),
        settings,
        String,
      );
  } catch (error) {
    throw damaged(error, settings.name, 'Parquet');
  }
}

function ownBuffer(bytes: Uint8Array): ArrayBuffer {
  return (bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes)).buffer as ArrayBuffer;
}

async function compressorsFor({ row_groups }: FileMetaData) {
  const compressed = row_groups.some(({ columns }) =>
    columns.some((chunk) => chunk.meta_data?.codec !== 'UNCOMPRESSED'),
  );
  return compressed ? (await import('hyparquet-compressors')).compressors : undefined;
}

function storageOf({ element, children }: SchemaTree): Storage | undefined {
  const {
    type,
    converted_type: converted = '',
    logical_type: logical,
    repetition_type: repetition,
  } = element;
  if (children.length > 0 || repetition === 'REPEATED' || converted === 'JSON') return undefined;
  if (converted === 'DECIMAL' || type === 'DOUBLE') return 'float64';
  if (type === 'FLOAT' || logical?.type === 'FLOAT16') return 'float32';
  if (converted === 'DATE') return 'date';
  if (logical?.type === 'TIMESTAMP')
    return `${UNITS[logical.unit]} ${logical.isAdjustedToUTC ? 'utc' : 'local'}`;
  if (converted.startsWith('TIMESTAMP')) return converted === 'TIMESTAMP_MILLIS' ? 'ms utc' : 'us utc';
  if (type === 'INT96') return 'ns utc';
  if (type === 'INT64' || converted === 'UINT_32') return converted === 'UINT_64' ? 'uint64' : 'int64';
  if (type === 'BYTE_ARRAY') return 'string';
  return type === 'INT32' ? 'int32' : type === 'BOOLEAN' ? 'boolean' : undefined;
}
