import { snappyUncompressor } from 'hysnappy';
import type { Sheet } from '../../schema/sheet.ts';
import type { StoredType } from '../../schema/storage.ts';
import { embeddedTypes } from '../arrow/types.ts';
import { badFile, damaged, LIMITS, overLimit } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { bufferedReader, type Ranges, type Source, sourceOfBytes, wholeBytes } from '../source.ts';
import type { Page } from '../typed/cells.ts';
import { requireCells, type TypedColumn, typedBatch } from '../typed/input.ts';
import { canDecode, type Decompress, decodeChunk, findPages, type PagePlace } from './decode.ts';
import {
  type Branch,
  type Chunk,
  CODECS,
  type Footer,
  MAGIC,
  type RowGroup,
  type StoredParquet,
  TYPE_ORDER,
} from './format.ts';
import { readStruct, writeStruct } from './thrift.ts';
import { isFlat, typeOf } from './types.ts';

/** Before version 1.2.9, parquet-mr left a dictionary's header, of at most this many bytes, out of a chunk's size. */
const UNCOUNTED_BYTES = 100;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const textOf = (bytes: unknown) => decoder.decode(bytes as Uint8Array | undefined);

/** A column of the file. Its `signature` is that of any column whose chunks could stand in its place. */
type Column = Branch & { heading: string; type: ReturnType<typeof typeOf>; signature: string };

/** Reads Parquet a row group at a time. A column is decoded only when its cells are asked for. */
export async function* readParquet(source: Source, settings: ReadSettings): AsyncGenerator<Sheet> {
  const { name } = settings;
  try {
    const ranges = source.ranges ?? sourceOfBytes(await wholeBytes(source, name)).ranges;
    const footer = await readFooter(ranges, name);
    const metadata = new Map(footer[5]?.map(({ 1: key, 2: value }) => [textOf(key), textOf(value)]));
    const columns = columnsOf(footer, embeddedTypes(metadata));
    const codecs = await codecsFor(footer);
    const read = bufferedReader(ranges);
    const groups = footer[4].filter((group) => group[3] > 0);
    let before = 0;
    for (const group of groups.length > 0 ? groups : [undefined]) {
      const rowCount = Number(group?.[3] ?? 0);
      requireCells(rowCount * columns.length, name);
      const typed: TypedColumn[] = [];
      let leaf = 0;
      for (const column of columns) {
        const chunks: PagedChunk[] = [];
        for (const _ of group ? column.orders : [])
          chunks.push(await readChunk((group as RowGroup)[1][leaf++], read, !!footer[7]));
        typed.push(await toTypedColumn(column, chunks, rowCount, codecs));
      }
      yield typedBatch(typed, settings, { format: 'Parquet', before, metadata });
      before += rowCount;
    }
  } catch (error) {
    throw damaged(error, name, 'Parquet');
  }
}

async function readFooter({ size, read }: Ranges, name: string): Promise<Footer> {
  const end = new Uint8Array(await read(Math.max(0, size - 8), size));
  const length =
    end.length === 8 && MAGIC.every((byte, i) => end[4 + i] === byte) ? new Uint32Array(end.buffer)[0] : size;
  if (length + 8 > size) throw new Error('it has no footer');
  const footer = readStruct<Footer>({ bytes: await read(size - 8 - length, size - 8), at: 0 });
  if (footer[8]) throw badFile(`${name} is an encrypted Parquet file. Decrypt it first.`);
  return footer;
}

function columnsOf({ 2: schema, 7: orders }: Footer, embedded: Map<string, Partial<StoredType>>): Column[] {
  const columns: Column[] = [];
  for (let start = 1, end = 1, leaf = 0; start < schema.length; start = end) {
    for (let open = 1; open > 0; end++) open += (schema[end][5] ?? 0) - 1;
    const elements = schema.slice(start, end);
    const heading = textOf(elements[0][4]);
    columns.push({
      heading,
      elements,
      orders: elements.filter((element) => !element[5]).map(() => orders?.[leaf++] ?? TYPE_ORDER),
      type: { ...typeOf(elements[0]), ...embedded.get(heading) },
      signature: writeStruct({ 1: elements.with(0, { ...elements[0], 4: '' }) }).join(),
    });
  }
  return columns;
}

type Codecs = Partial<Record<(typeof CODECS)[number], Decompress>>;

async function codecsFor({ 4: groups }: Footer): Promise<Codecs> {
  const rare = groups.some((group) => group[1].some((chunk) => chunk[3][4] > CODECS.indexOf('SNAPPY')));
  const common: Codecs = { UNCOMPRESSED: (bytes) => bytes, SNAPPY: snappyUncompressor() };
  return rare ? { ...(await import('hyparquet-compressors')).compressors, ...common } : common;
}

type PagedChunk = Chunk & { pages: PagePlace[] };

/** A chunk's bytes, with its metadata less all that points outside it, or is in an order that is not stated. */
async function readChunk(
  { 1: file, 3: stated }: RowGroup[1][number],
  read: Ranges['read'],
  ordered: boolean,
): Promise<PagedChunk> {
  if (file?.length) throw new Error('its columns are in other files');
  const { 5: count, 7: size, 9: data, 11: dictionary, 12: statistics } = stated;
  const start = Number(dictionary && dictionary < data ? dictionary : data);
  const bytes = await read(start, start + Number(size) + UNCOUNTED_BYTES);
  const pages = findPages(bytes, Number(count));
  const kept = ordered && statistics ? { ...statistics, 1: undefined, 2: undefined } : undefined;
  return {
    metadata: { ...stated, 10: undefined, 12: kept, 14: undefined, 15: undefined },
    pieces: [bytes.subarray(0, pages.at(-1)?.end ?? 0)],
    dataStart: pages.find(({ header }) => !header[7])?.start ?? 0,
    pages,
  };
}

async function toTypedColumn(
  column: Column,
  chunks: PagedChunk[],
  rowCount: number,
  codecs: Codecs,
): Promise<TypedColumn> {
  const { heading, type, elements, orders, signature } = column;
  const byteLength = chunks.reduce((sum, { pieces }) => sum + pieces[0].length, 0);
  const stored: StoredParquet = {
    format: 'parquet',
    name: heading,
    rowCount,
    byteLength,
    signature,
    writable: type.writable,
    elements,
    orders,
    chunks,
  };
  const decompress: Decompress = (bytes, length) => {
    const codec = CODECS[chunks[0].metadata[4]];
    if (length > LIMITS.wholeBytes)
      throw overLimit('A Parquet page has too many bytes', LIMITS.wholeBytes, 'Save it in smaller pages.');
    if (!codecs[codec]) throw new Error(`its compression, ${codec}, is not supported`);
    return codecs[codec](bytes, length);
  };
  let decode = (): Page =>
    rowCount === 0
      ? { values: [] }
      : decodeChunk(chunks[0].pieces[0], chunks[0].pages, elements[0], rowCount, decompress);
  if (rowCount > 0 && !(isFlat(elements[0]) && canDecode(chunks[0].pages, elements[0]))) {
    let loading: Promise<void> | undefined;
    decode = () => {
      throw badFile(`Column "${heading}" can only pass through, when a file is read in batches.`);
    };
    stored.load = () =>
      (loading ??= import('./library.ts').then(async ({ decodeWithLibrary }) => {
        decode = await decodeWithLibrary(stored, codecs);
      }));
    if (type.declared !== 'other') await stored.load();
  }
  return {
    heading,
    type,
    length: rowCount,
    stored,
    page: () => (type.unsigned ? asUnsigned(decode()) : decode()),
  };
}

function asUnsigned({ values, isNull }: Page): Page {
  if (values instanceof Int32Array) return { values: new Uint32Array(values.buffer), isNull };
  return { values: values instanceof BigInt64Array ? new BigUint64Array(values.buffer) : values, isNull };
}
