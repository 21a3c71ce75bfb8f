import {
  type Batch,
  CompressionType,
  Endianness,
  getCompressionCodec,
  setCompressionCodec,
  type Table,
  Type,
  tableFromIPC,
} from '@uwdata/flechette';
import type { Sheet } from '../../schema/sheet.ts';
import { badFile, damaged, LIMITS, overLimit } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { type Source, sourceOfBytes, wholeBytes } from '../source.ts';
import type { Page } from '../typed/cells.ts';
import { type TypedColumn, typedBatch } from '../typed/input.ts';
import type { Texts } from '../typed/texts.ts';
import { decompressLz4Frame } from './lz4.ts';
import { fileMessages, KIND, MAGIC, streamMessages } from './messages.ts';
import { type StoredArrow, typeOf } from './types.ts';
import { verifyLists, verifyMessage } from './verify.ts';

const EXACT = { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true };

/** Reads the Arrow IPC file format, which is Feather 2, or the stream format, a record batch at a time. */
export async function* readArrow(
  source: Source,
  settings: ReadSettings,
  head: string,
): AsyncGenerator<Sheet> {
  const { name } = settings;
  const preamble: Uint8Array[] = [];
  let before = 0;
  const toBatch = (table: Table) =>
    typedBatch(columnsOf(table), settings, {
      format: 'Arrow',
      before,
      metadata: table.schema.metadata ?? undefined,
    });
  try {
    for await (const { kind, bytes } of await messagesOf(source, head, name)) {
      verifyMessage(bytes);
      if (kind === KIND.schema && tableFromIPC(bytes).schema.endianness === Endianness.Big)
        throw badFile(`${name} is Arrow in big-endian order. Save it again with PyArrow.`);
      if (kind !== KIND.records) preamble.push(bytes);
      const table = kind === KIND.records && (await decode([...preamble, bytes]));
      if (!table || table.numRows === 0) continue;
      yield toBatch(table);
      before += table.numRows;
    }
    if (before === 0) yield toBatch(await decode(preamble));
  } catch (error) {
    throw damaged(error, name, 'Arrow');
  }
}

async function messagesOf(source: Source, head: string, name: string) {
  if (!head.startsWith('ARROW1')) return streamMessages(source, 0);
  // Most files hold a stream, which can be read from a pipe. Those of Polars do not.
  if (!source.ranges && head.startsWith('\xff\xff\xff\xff', MAGIC.length))
    return streamMessages(source, MAGIC.length);
  return fileMessages(source.ranges ?? sourceOfBytes(await wholeBytes(source, name)).ranges);
}

/** The codec for Zstandard is loaded only when the library asks for it. */
async function decode(messages: Uint8Array[]): Promise<Table> {
  addCodec(CompressionType.LZ4_FRAME, decompressLz4Frame);
  try {
    return tableFromIPC(messages, EXACT);
  } catch (error) {
    if (getCompressionCodec(CompressionType.ZSTD)) throw error;
    const { decompressZstd } = await import('hyparquet-compressors');
    // The copy starts on a boundary, as typed arrays need.
    addCodec(CompressionType.ZSTD, (bytes) => decompressZstd(bytes).slice());
    return tableFromIPC(messages, EXACT);
  }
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

function columnsOf({ schema, children, numRows }: Table): TypedColumn[] {
  return schema.fields.map((field, j) => {
    const type = typeOf(field);
    const batch = children[j].data[0] as Batch<unknown> | undefined;
    if (batch) verifyLists(batch);
    const signature = JSON.stringify(field.type, (key, value) => (key === 'id' ? undefined : value));
    const stored: StoredArrow = {
      format: 'arrow',
      rowCount: numRows,
      byteLength: batch ? sizeOf(batch) : 0,
      signature,
      writable: type.writable,
      field,
      batch,
    };
    return {
      heading: field.name,
      type,
      length: batch?.length ?? 0,
      stored,
      page: () => (batch ? pageOf(batch) : { values: [] }),
    };
  });
}

function sizeOf({
  values,
  offsets,
  children = [],
  data = [],
}: Batch<unknown> & { data?: Uint8Array[] }): number {
  const sizes = [values, offsets, ...data].map((buffer) => buffer?.byteLength ?? 0);
  return [...sizes, ...children.map(sizeOf)].reduce((sum, size) => sum + size);
}

function pageOf(batch: Batch<unknown>): Page {
  const { type, length, nullCount, validity } = batch;
  const isNull = nullCount > 0 ? (row: number) => !(validity[row >> 3] & (1 << (row & 7))) : undefined;
  const direct =
    type.typeId === Type.Int ||
    type.typeId === Type.Timestamp ||
    (type.typeId === Type.Float && type.precision > 0);
  if (direct && batch.values.length !== length) throw new Error('a column has too few values');
  const values = direct
    ? batch.values
    : type.typeId === Type.Utf8 || type.typeId === Type.LargeUtf8
      ? textsOf(batch, isNull)
      : undefined;
  return values ? { values, isNull, validity: isNull && validity } : { values: batch.slice(0, length) };
}

/** Text as its bytes, unless a missing cell has some too, which the format allows. */
function textsOf(
  { length, offsets: stored, values }: Batch<unknown>,
  isNull: Page['isNull'],
): Texts | undefined {
  const words = new Int32Array(stored.buffer, stored.byteOffset, stored.byteLength / 4);
  const offsets =
    stored.BYTES_PER_ELEMENT === 4
      ? words.subarray(0, length + 1)
      : new Int32Array(length + 1).map((_, row) => words[2 * row]);
  const bytes = values as Uint8Array;
  for (let row = 0; row < length; row++) {
    if (!(offsets[row] >= 0 && offsets[row] <= offsets[row + 1] && offsets[row + 1] <= bytes.length))
      throw new Error('a text is out of bounds');
    if (offsets[row] < offsets[row + 1] && isNull?.(row)) return undefined;
  }
  return { length, bytes, offsets };
}
