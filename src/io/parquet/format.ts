// The parts of parquet.thrift that are used here, with each field under its id.
// https://github.com/apache/parquet-format/blob/master/src/main/thrift/parquet.thrift
import type { Stored } from '../../schema/storage.ts';

export const MAGIC = new TextEncoder().encode('PAR1');

export const TYPE = { boolean: 0, int32: 1, int64: 2, int96: 3, float: 4, double: 5, bytes: 6, fixed: 7 };
export const REPETITION = { required: 0, optional: 1, repeated: 2 };
export const ENCODING = { plain: 0, plainDictionary: 2, rle: 3, rleDictionary: 8 };
export const PAGE = { data: 0, dictionary: 2, dataV2: 3 };
export const CODECS = ['UNCOMPRESSED', 'SNAPPY', 'GZIP', 'LZO', 'BROTLI', 'LZ4', 'ZSTD', 'LZ4_RAW'] as const;

type Name = Uint8Array | string;
/** A union of milliseconds (1), microseconds (2) and nanoseconds (3). */
type Unit = Record<number, object>;

export interface Element {
  /** Physical type. A group has none. */
  1?: number;
  /** Bytes in a value of fixed length. */
  2?: number;
  /** Repetition. */
  3?: number;
  4: Name;
  /** Number of children. */
  5?: number;
  /** Converted type, the older annotation, with a decimal's scale and precision. */
  6?: number;
  7?: number;
  8?: number;
  /** Logical type: a union. Times and timestamps have whether they are UTC, and their unit. */
  10?: Record<number, { 1?: unknown; 2?: unknown | Unit }>;
}

export interface ColumnMetadata {
  /** Physical type, encodings, path, codec and number of values. */
  1: number;
  2: number[];
  3: Name[];
  4: number;
  5: bigint;
  /** Bytes, uncompressed and as stored. */
  6: bigint;
  7: bigint;
  /** Offsets of the first data page, of an index page and of the dictionary. */
  9: bigint;
  10?: bigint;
  11?: bigint;
  /** Statistics, of which 1 and 2 are bounds in an order that was never defined. */
  12?: Record<number, unknown>;
  /** Offset and length of a Bloom filter. */
  14?: bigint;
  15?: number;
}

export interface RowGroup {
  /** A chunk for each leaf of the schema: another file's name, an unused offset, and its metadata. */
  1: { 1?: Name; 2: bigint; 3: ColumnMetadata }[];
  /** Uncompressed bytes, and rows. */
  2: bigint;
  3: bigint;
}

export interface Footer {
  /** Version. */
  1: number;
  /** The schema's tree, depth first from its root. */
  2: Element[];
  /** Rows. */
  3: bigint;
  4: RowGroup[];
  /** Keys and values. */
  5?: { 1: Name; 2?: Name }[];
  /** Created by. */
  6?: Name;
  /** The order of each leaf's statistics. */
  7?: object[];
  /** Encryption. */
  8?: object;
}

export interface PageHeader {
  /** Type, and bytes uncompressed and as stored. */
  1: number;
  2: number;
  3: number;
  /** A data page's number of values, their encoding, and that of its definition levels. */
  5?: { 1: number; 2: number; 3: number };
  /** A dictionary's number of values, and their encoding. */
  7?: { 1: number; 2: number };
  /** Version 2: values, nulls, rows, encoding, bytes of definition and repetition levels, whether compressed. */
  8?: { 1: number; 2: number; 3: number; 4: number; 5: number; 6: number; 7?: boolean };
}

/** One leaf's values in one row group. */
export interface Chunk {
  metadata: ColumnMetadata;
  /** Its pages, in one or more pieces. */
  pieces: Uint8Array[];
  /** Where the first data page starts in them. */
  dataStart: number;
}

/** A column's part of a schema. */
export interface Branch {
  elements: Element[];
  /** The order of each leaf's statistics. */
  orders: object[];
}

/** A column of one row group, as its file has it. */
export interface StoredParquet extends Stored, Branch {
  name: string;
  chunks: Chunk[];
}

/** The order that a column's type defines. */
export const TYPE_ORDER = { 1: {} };
