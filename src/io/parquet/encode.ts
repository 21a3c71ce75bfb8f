// The library's column writer takes a JavaScript value at a time, which costs several times as much.
import { snappyCompressor } from 'hysnappy';
import { sequence } from '../../core/random.ts';
import { isClock, readClock } from '../../schema/storage.ts';
import { concatBytes } from '../source.ts';
import { fixedWidthBytes, packBits } from '../typed/fixed-width.ts';
import type { Numbers, OutputColumn } from '../typed/output.ts';
import type { Texts } from '../typed/texts.ts';
import { type Chunk, CODECS, type Element, ENCODING, PAGE, type PageHeader, REPETITION } from './format.ts';
import { writeStruct, writeVarint } from './thrift.ts';

let compress: ((bytes: Uint8Array) => Uint8Array) | undefined;

/** One column of a row group: as a page of plain values or, if they repeat, of places in a dictionary. */
export function encodeChunk(given: OutputColumn, element: Element): Chunk {
  const column = inMilliseconds(given);
  const { name, storage, values, gaps } = column;
  const rows = gaps && presentRows(gaps);
  const dictionary = storage === 'boolean' ? undefined : dictionaryOf(values, rows);
  // Fractions with all their digits do not compress.
  const compressed = dictionary !== undefined || !storage.startsWith('float');
  const pieces: Uint8Array[] = [];
  let size = 0;
  function addPage(header: Omit<PageHeader, 2 | 3>, levels: Uint8Array, body: Uint8Array): void {
    compress ??= snappyCompressor();
    const stored = compressed ? compress(body) : body;
    const head = writeStruct({ ...header, 2: levels.length + body.length, 3: levels.length + stored.length });
    pieces.push(concatBytes([head, levels]), stored);
    size += head.length + levels.length + body.length;
  }

  if (dictionary)
    addPage(
      { 1: PAGE.dictionary, 7: { 1: dictionary.firsts.length, 2: ENCODING.plain } },
      new Uint8Array(),
      plainBytes(column, dictionary.firsts),
    );
  const dataStart = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const count = values.length;
  const levels = element[3] === REPETITION.required ? new Uint8Array() : levelsOf(column);
  const encoding = dictionary ? ENCODING.rleDictionary : ENCODING.plain;
  const counts = { 1: count, 2: count - (rows ?? values).length, 3: count };
  addPage(
    { 1: PAGE.dataV2, 8: { ...counts, 4: encoding, 5: levels.length, 6: 0, 7: compressed } },
    levels,
    dictionary ? placeBytes(dictionary) : plainBytes(column, rows),
  );
  const encodings = [...new Set([ENCODING.plain, ENCODING.rle, encoding])];
  const codec = CODECS.indexOf(compressed ? 'SNAPPY' : 'UNCOMPRESSED');
  const metadata = {
    1: Number(element[1]),
    2: encodings,
    3: [name],
    4: codec,
    5: BigInt(count),
    6: BigInt(size),
    7: 0n,
    9: 0n,
  };
  return { metadata, pieces, dataStart };
}

function inMilliseconds(column: OutputColumn): OutputColumn {
  if (!isClock(column.storage) || readClock(column.storage).unit > 0) return column;
  return { ...column, values: (column.values as BigInt64Array).map((ticks) => 1000n * ticks) };
}

function presentRows(gaps: Uint8Array): Int32Array {
  const rows = new Int32Array(gaps.length);
  let count = 0;
  for (let row = 0; row < gaps.length; row++) if (!gaps[row]) rows[count++] = row;
  return rows.subarray(0, count);
}

/** Which rows have a value: one run of ones, or else a bit for each row. */
function levelsOf({ values, gaps }: OutputColumn): Uint8Array {
  const head: number[] = [];
  const bits = gaps ? packBits(gaps, true) : Uint8Array.of(1);
  writeVarint(head, gaps ? 2 * bits.length + 1 : 2 * values.length);
  return concatBytes([Uint8Array.from(head), bits]);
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

/** The width of a place in bits, and then all the places as one packed run, in groups of eight. */
function placeBytes({ firsts, places }: Dictionary): Uint8Array {
  const width = Math.max(1, Math.ceil(Math.log2(firsts.length)));
  const groups = Math.ceil(places.length / 8);
  const head = [width];
  writeVarint(head, 2 * groups + 1);
  const bytes = new Uint8Array(head.length + groups * width);
  bytes.set(head);
  // A map holds under 2^24 entries, so a place and the bits left over fit in a word.
  for (let i = 0, at = head.length, held = 0, bits = 0; i < 8 * groups; i++) {
    if (i < places.length) held |= places[i] << bits;
    for (bits += width; bits >= 8; bits -= 8, held >>>= 8) bytes[at++] = held;
  }
  return bytes;
}
