import {
  type Batch,
  type Column,
  CompressionType,
  type DataType,
  getCompressionCodec,
  setCompressionCodec,
  Type,
  tableFromIPC,
} from '@uwdata/flechette';
import { decompressZstd } from 'hyparquet-compressors';
import type { Sheet } from '../../schema/sheet.ts';
import { type Page, type Storage, type TextPage, TIME_UNITS } from '../../schema/storage.ts';
import { LIMITS, overLimit } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { type Source, wholeBytes } from '../source.ts';
import { arrowParts } from './arrow-messages.ts';
import { decompressLz4Frame } from './lz4.ts';
import { compactPage, damaged, toBatches } from './typed-input.ts';

/** A file up to this size is read whole, by its footer. A larger one is read a record batch at a time. */
const WHOLE_BYTES = 64_000_000;

/** Reads the Arrow IPC file format, which is Feather 2, or the stream format. */
export async function* readArrow(source: Source, settings: ReadSettings): AsyncGenerator<Sheet> {
  const { name } = settings;
  addCodec(CompressionType.LZ4_FRAME, decompressLz4Frame);
  // The copy starts on a boundary, as typed arrays need.
  addCodec(CompressionType.ZSTD, (bytes) => decompressZstd(bytes).slice());
  try {
    const small = source.ranges && source.ranges.size <= WHOLE_BYTES;
    let before = 0;
    for await (const part of small
      ? [requireFooter(await wholeBytes(source, name))]
      : arrowParts(source, name)) {
      const table = tableFromIPC(part, { useBigInt: true, useBigIntTimestamp: true });
      const columns = table.schema.fields.map(({ name: heading, type }, j) => {
        const storage = storageOf(type);
        return { heading, storage, pages: pagesOf(table.getChildAt(j), storage) };
      });
      const first = before + 1;
      yield* toBatches(columns, settings, (row) => `row ${first + row}`);
      before += table.numRows;
    }
  } catch (error) {
    throw damaged(error, name, 'Arrow');
  }
}

function requireFooter(bytes: Uint8Array): Uint8Array {
  const magic = (start: number) => String.fromCharCode(...bytes.subarray(start).subarray(0, 6)) === 'ARROW1';
  if (magic(0) && !magic(-6)) throw new Error('it has no footer');
  return bytes;
}

function addCodec(type: 0 | 1, decompress: (bytes: Uint8Array, length: number) => Uint8Array): void {
  if (getCompressionCodec(type)) return;
  setCompressionCodec(type, {
    // Bytes that do not shrink are stored as they are, which the format allows.
    encode: (bytes) => bytes,
    decode(bytes, length = 0) {
      if (length <= LIMITS.wholeBytes) return decompress(bytes, length);
      throw overLimit('An Arrow buffer has too many bytes', LIMITS.wholeBytes, 'Save it in smaller batches.');
    },
  });
}

function pagesOf(column: Column<unknown>, storage: Storage | undefined): Page[] {
  return column.data.map((batch) => {
    const { typeId } = column.type;
    const texts = typeId === Type.Utf8 || typeId === Type.LargeUtf8 ? textPageOf(batch) : undefined;
    if (texts) return texts;
    const values = batch.slice(0, batch.length) as ArrayLike<number | null>;
    return storage === 'date'
      ? Array.from(values, (time) => time && Math.floor(time / 86_400_000))
      : compactPage(values, storage);
  });
}

/** Text as its bytes, unless a missing cell has some too, which the format allows. */
function textPageOf(batch: Batch<unknown>): TextPage | undefined {
  const { length, nullCount, offsets: stored } = batch;
  if (length === 0) return undefined;
  const words = new Int32Array(stored.buffer, stored.byteOffset, stored.byteLength / 4);
  const step = stored.BYTES_PER_ELEMENT / 4;
  const offsets = new Int32Array(length + 1);
  for (let row = 0; row <= length; row++) offsets[row] = words[step * row];
  const bytes = batch.values as Uint8Array;
  const isNull = (row: number) => nullCount > 0 && !batch.isValid(row);
  for (let row = 0; row < length; row++) {
    if (!(offsets[row] >= 0 && offsets[row] <= offsets[row + 1] && offsets[row + 1] <= bytes.length))
      throw new Error('a text is out of bounds');
    if (offsets[row] < offsets[row + 1] && isNull(row)) return undefined;
  }
  return { length, bytes, offsets, isNull };
}

function storageOf(type: DataType): Storage | undefined {
  switch (type.typeId) {
    case Type.Dictionary:
      return storageOf(type.dictionary);
    case Type.Float:
      return type.precision === 2 ? 'float64' : 'float32';
    case Type.Decimal:
      return 'float64';
    case Type.Int:
      if (type.bitWidth === 64) return type.signed ? 'int64' : 'uint64';
      return type.bitWidth === 32 && !type.signed ? 'int64' : 'int32';
    case Type.Bool:
      return 'boolean';
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Utf8View:
      return 'string';
    case Type.Date:
      return 'date';
    case Type.Timestamp:
      return `${TIME_UNITS[type.unit]} ${type.timezone ? 'utc' : 'local'}`;
    default:
      return undefined;
  }
}
