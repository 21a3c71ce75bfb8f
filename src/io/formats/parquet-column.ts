// The library's own column writer takes a JavaScript value at a time, which costs several times as much.
import { ByteWriter, type ParquetWriter } from 'hyparquet-writer';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { writeRleBitPackedHybrid } from 'hyparquet-writer/src/encoding.js';
import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import { sequence } from '../../core/random.ts';
import type { Texts } from '../../schema/texts.ts';
import { fixedWidthBytes, packBits } from './fixed-width.ts';
import type { Numbers, OutputColumn } from './typed-output.ts';

type ColumnChunk = ParquetWriter['row_groups'][number]['columns'][number];
type PageHeader = Parameters<typeof writePageHeader>[1];
export type SchemaElement = ParquetWriter['schema'][number];

/** Writes one column of a row group: as a page of plain values or, if they repeat, of places in a dictionary. */
export function writeColumn(
  writer: ByteWriter,
  column: OutputColumn,
  type: SchemaElement['type'],
): ColumnChunk {
  const { name, storage, values, gaps } = column;
  const rows = gaps && presentRows(gaps);
  const dictionary = storage === 'boolean' ? undefined : dictionaryOf(values, rows);
  // Fractions with all their digits do not compress.
  const compressed = dictionary !== undefined || !storage.startsWith('float');
  const start = writer.offset;
  let saved = 0;
  function writePage(header: Partial<PageHeader>, levels: Uint8Array, body: Uint8Array): void {
    const stored = compressed ? snappyCompress(body) : body;
    const sizes = {
      uncompressed_page_size: levels.length + body.length,
      compressed_page_size: levels.length + stored.length,
    };
    writePageHeader(writer, { type: 'DATA_PAGE_V2', ...header, ...sizes });
    writer.appendBytes(levels);
    writer.appendBytes(stored);
    saved += body.length - stored.length;
  }

  if (dictionary) {
    const header = { num_values: dictionary.firsts.length, encoding: 'PLAIN' } as const;
    const entries = plainBytes(column, dictionary.firsts);
    writePage({ type: 'DICTIONARY_PAGE', dictionary_page_header: header }, new Uint8Array(), entries);
  }
  const dataStart = writer.offset;
  const levels = levelsOf(column);
  const header = {
    num_values: values.length,
    num_nulls: values.length - (rows ?? values).length,
    num_rows: values.length,
    encoding: dictionary ? 'RLE_DICTIONARY' : 'PLAIN',
    definition_levels_byte_length: levels.length,
    repetition_levels_byte_length: 0,
    is_compressed: compressed,
  } as const;
  writePage(
    { data_page_header_v2: header },
    levels,
    dictionary ? placeBytes(dictionary) : plainBytes(column, rows),
  );
  return {
    file_offset: BigInt(start),
    meta_data: {
      type: type as 'DOUBLE',
      encodings: dictionary ? ['PLAIN', 'RLE', 'RLE_DICTIONARY'] : ['PLAIN', 'RLE'],
      path_in_schema: [name],
      codec: compressed ? 'SNAPPY' : 'UNCOMPRESSED',
      num_values: BigInt(values.length),
      total_compressed_size: BigInt(writer.offset - start),
      total_uncompressed_size: BigInt(writer.offset - start + saved),
      data_page_offset: BigInt(dataStart),
      dictionary_page_offset: dictionary && BigInt(start),
    },
  };
}

function presentRows(gaps: Uint8Array): Int32Array {
  const rows = new Int32Array(gaps.length);
  let count = 0;
  for (let row = 0; row < gaps.length; row++) if (!gaps[row]) rows[count++] = row;
  return rows.subarray(0, count);
}

/** Which rows have a value: one run of ones, or else a bit for each row. */
function levelsOf({ values, gaps }: OutputColumn): Uint8Array {
  const levels = new ByteWriter();
  const bits = gaps ? packBits(gaps, true) : Uint8Array.of(1);
  levels.appendVarInt(gaps ? 2 * bits.length + 1 : 2 * values.length);
  levels.appendBytes(bits);
  return levels.getBytes();
}

/** The values of some rows, or of all. Each text follows its length. */
function plainBytes({ values, storage }: OutputColumn, rows: Int32Array | undefined): Uint8Array {
  if (!('bytes' in values)) return fixedWidthBytes(rows ? takeNumbers(values, rows) : values, storage);
  const { bytes, offsets } = values;
  const taken = rows ?? sequence(values.length);
  const plain = new Uint8Array(4 * taken.length + bytes.length);
  const view = new DataView(plain.buffer);
  let filled = 0;
  for (let i = 0; i < taken.length; i++) {
    const end = offsets[taken[i] + 1];
    view.setUint32(filled, end - offsets[taken[i]], true);
    filled += 4;
    for (let at = offsets[taken[i]]; at < end; at++) plain[filled++] = bytes[at];
  }
  return plain.subarray(0, filled);
}

function takeNumbers(values: Numbers, rows: Int32Array): Numbers {
  const taken = values.slice(0, rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = values[rows[i]];
  return taken;
}

interface Dictionary {
  /** The first row of each distinct value. */
  firsts: Int32Array;
  /** Each row's place among those. */
  places: Int32Array;
}

/** A dictionary is given up when more than this many values, and a quarter of the rows so far, have been new. */
const FREE_ENTRIES = 1000;

function dictionaryOf(values: OutputColumn['values'], rows: Int32Array | undefined): Dictionary | undefined {
  const places = new Int32Array((rows ?? values).length);
  const texts = 'bytes' in values ? values : undefined;
  const known = new Map<number | bigint, number>();
  const firsts: number[] = [];
  for (let i = 0; i < places.length; i++) {
    const row = rows ? rows[i] : i;
    let key = texts ? hashOf(texts, row) : (values as Numbers)[row];
    let place = known.get(key);
    // Texts with one hash take the keys that follow it.
    while (texts && place !== undefined && !sameText(texts, row, firsts[place])) place = known.get(++key);
    if (place === undefined) {
      if (firsts.length > FREE_ENTRIES + i / 4) return undefined;
      place = firsts.push(row) - 1;
      known.set(key, place);
    }
    places[i] = place;
  }
  return 2 * firsts.length < places.length ? { firsts: Int32Array.from(firsts), places } : undefined;
}

/** The FNV-1a hash, cut to an integer that needs no allocation. */
function hashOf({ bytes, offsets }: Texts, row: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = offsets[row]; at < offsets[row + 1]; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return hash >>> 2;
}

function sameText({ bytes, offsets }: Texts, row: number, other: number): boolean {
  const shift = offsets[other] - offsets[row];
  if (offsets[other + 1] - offsets[row + 1] !== shift) return false;
  for (let at = offsets[row]; at < offsets[row + 1]; at++) if (bytes[at] !== bytes[at + shift]) return false;
  return true;
}

function placeBytes({ firsts, places }: Dictionary): Uint8Array {
  const page = new ByteWriter();
  const bits = Math.max(1, Math.ceil(Math.log2(firsts.length)));
  page.appendUint8(bits);
  writeRleBitPackedHybrid(page, places, bits);
  return page.getBytes();
}
