// Flat columns in the plain and dictionary encodings, which is nearly all that writers produce. Unlike the
// library's decoder this one is synchronous, so a column can wait until its cells are asked for.
// https://parquet.apache.org/docs/file-format/data-pages/encodings/

import type { Page } from '../../schema/storage.ts';
import { joinTexts, type Texts } from '../../schema/texts.ts';
import { concatBytes } from '../source.ts';
import { type Element, ENCODING, PAGE, type PageHeader, REPETITION, TYPE } from './format.ts';
import { type Cursor, readBytes, readStruct, readVarint } from './thrift.ts';

export type Decompress = (bytes: Uint8Array, length: number) => Uint8Array;

/** A page's header, and where it and its body stand in a chunk. */
export interface PagePlace {
  header: PageHeader;
  start: number;
  body: number;
  end: number;
}

/** The pages at the start of some bytes that hold this many values. */
export function findPages(bytes: Uint8Array, count: number): PagePlace[] {
  const pages: PagePlace[] = [];
  for (let cursor = { bytes, at: 0 }, found = 0; found < count; ) {
    const start = cursor.at;
    const header = readStruct<PageHeader>(cursor);
    const { length } = readBytes(cursor, header[3]);
    pages.push({ header, start, body: cursor.at - length, end: cursor.at });
    found += (header[5] ?? header[8])?.[1] ?? 0;
  }
  return pages;
}

const KNOWN = Object.values(ENCODING);

export function canDecode(pages: readonly PagePlace[], { 3: repetition }: Element): boolean {
  const levels = ({ 5: old }: PageHeader) =>
    !old || old[3] === ENCODING.rle || repetition === REPETITION.required;
  return pages.every(({ header }) => levels(header) && KNOWN.includes(header[5]?.[2] ?? header[8]?.[4] ?? 0));
}

/** Numbers are held as one or two words each, so that their bits are moved as they are. */
type Values = Int32Array | Texts;

/** The physical values of a flat column's chunk: a typed array, or bytes. */
export function decodeChunk(
  bytes: Uint8Array,
  pages: readonly PagePlace[],
  element: Element,
  rowCount: number,
  decompress: Decompress,
): Page {
  const words = element[1] === TYPE.int64 || element[1] === TYPE.double ? 2 : 1;
  const present = new Uint8Array(rowCount).fill(1);
  const parts: Values[] = [];
  let dictionary: Values | undefined;
  let row = 0;
  for (const { header, body, end } of pages) {
    const { 1: type, 2: size, 5: old, 8: current } = header;
    const levelBytes = current ? current[5] + current[6] : 0;
    const stored = bytes.subarray(body + levelBytes, end);
    const plain = current?.[7] === false || stored.length === 0;
    const cursor = { bytes: plain ? stored : decompress(stored, size - levelBytes), at: 0 };
    if (type === PAGE.dictionary) dictionary = readPlain(cursor, element, Number(header[7]?.[1]), words);
    const [count, encoding] = old ? [old[1], old[2]] : [current?.[1] ?? 0, current?.[4]];
    if (count === 0) continue;
    if (!(count > 0 && row + count <= rowCount)) throw new Error('a page has too many values');
    const flags = present.subarray(row, row + count);
    const levels = () =>
      old
        ? withLength(cursor)
        : { bytes: bytes.subarray(body + Number(current?.[6]), body + levelBytes), at: 0 };
    const filled = element[3] === REPETITION.required ? count : countOnes(readHybrid(levels(), 1, flags));
    let [values, places]: [Values | undefined, Int32Array?] = [
      dictionary,
      new Int32Array(encoding === ENCODING.plain ? 0 : filled),
    ];
    if (encoding === ENCODING.plain || filled === 0)
      [values, places] = [readPlain(cursor, element, filled, words), undefined];
    else if (encoding === ENCODING.rle)
      [values, places] = [readHybrid(withLength(cursor), 1, places), undefined];
    else readHybrid(cursor, readBytes(cursor, 1)[0], places);
    if (!values) throw new Error('a dictionary is missing');
    if (!places && filled === count) parts.push(values);
    else
      parts.push(
        'bytes' in values ? takeTexts(values, places, flags) : takeWords(values, places, flags, words),
      );
    row += count;
  }
  if (row !== rowCount) throw new Error('a column has too few values');
  const isNull = present.includes(0) ? (index: number) => present[index] === 0 : undefined;
  return {
    values: isBytes(element) ? joinTexts(parts as Texts[]) : viewOf(parts as Int32Array[], element),
    isNull,
  };
}

const isBytes = ({ 1: type }: Element) => type === TYPE.bytes || type === TYPE.fixed || type === TYPE.int96;

function viewOf(parts: Int32Array[], { 1: type }: Element) {
  const { buffer } = concatBytes(parts.map((part) => new Uint8Array(part.buffer)));
  if (type === TYPE.double) return new Float64Array(buffer);
  return type === TYPE.int64
    ? new BigInt64Array(buffer)
    : type === TYPE.float
      ? new Float32Array(buffer)
      : new Int32Array(buffer);
}

function countOnes(flags: Uint8Array): number {
  if (!flags.includes(0)) return flags.length;
  let count = 0;
  for (let i = 0; i < flags.length; i++) count += flags[i];
  return count;
}

const readLength = ({ 0: a, 1: b, 2: c, 3: d }: Uint8Array) => a | (b << 8) | (c << 16) | (d << 24);
const withLength = (cursor: Cursor) => ({
  bytes: readBytes(cursor, readLength(readBytes(cursor, 4))),
  at: 0,
});

/** Fills an array from runs of one value and runs of packed ones, each of `width` bits. */
function readHybrid<Output extends Uint8Array | Int32Array>(
  cursor: Cursor,
  width: number,
  output: Output,
): Output {
  const { bytes } = cursor;
  for (let filled = 0; filled < output.length; ) {
    const head = readVarint(cursor);
    const count = Math.min(head & 1 ? 8 * (head >>> 1) : head >>> 1, output.length - filled);
    const [start, size] = [cursor.at, head & 1 ? (count * width + 7) >>> 3 : (width + 7) >> 3];
    cursor.at += size;
    if (cursor.at > bytes.length) throw new Error('a run is cut off');
    if (head & 1) unpack(bytes, start, width, output, filled, filled + count);
    else output.fill(readLength(bytes.subarray(start, cursor.at)), filled, filled + count);
    filled += count;
  }
  return output;
}

/** Values of `width` bits, the first in the lowest place. */
function unpack(
  bytes: Uint8Array,
  at: number,
  width: number,
  output: Uint8Array | Int32Array,
  start: number,
  end: number,
): void {
  const mask = 2 ** width - 1;
  for (let i = start, held = 0, bits = 0; i < end; i++) {
    let [value, byte] = [held, 0];
    for (; bits < width; bits += 8) {
      byte = bytes[at++];
      value |= byte << bits;
    }
    output[i] = value & mask;
    bits -= width;
    held = width > 24 ? byte >>> (8 - bits) : value >>> width;
  }
}

function readPlain(cursor: Cursor, element: Element, count: number, words: number): Values {
  if (element[1] === TYPE.boolean) {
    const [bits, values] = [readBytes(cursor, Math.ceil(count / 8)), new Int32Array(count)];
    unpack(bits, 0, 1, values, 0, count);
    return values;
  }
  // The copy starts on a boundary, as typed arrays need.
  if (!isBytes(element)) return new Int32Array(new Uint8Array(readBytes(cursor, 4 * words * count)).buffer);
  const size = element[1] === TYPE.int96 ? 12 : element[1] === TYPE.fixed ? Number(element[2]) : 4;
  const start = cursor.at;
  const fixed = readBytes(cursor, size * count);
  const offsets = new Int32Array(count + 1);
  if (element[1] !== TYPE.bytes)
    return { length: count, bytes: fixed, offsets: offsets.map((_, i) => size * i) };
  const from = cursor.bytes;
  const bytes = new Uint8Array(from.length - cursor.at);
  for (let i = 0, at = start, filled = 0; i < count; i++) {
    const end = filled + (from[at++] | (from[at++] << 8) | (from[at++] << 16) | (from[at++] << 24));
    if (end < filled || end > bytes.length) throw new Error('a text is out of bounds');
    while (filled < end) bytes[filled++] = from[at++];
    offsets[i + 1] = end;
  }
  return { length: count, bytes, offsets };
}

const outside = () => new Error('an index is outside its dictionary');

/** A value for each row that is present: the next one, or the one at the next place. */
function takeWords(
  values: Int32Array,
  places: Int32Array | undefined,
  present: Uint8Array,
  words: number,
): Int32Array {
  const taken = new Int32Array(words * present.length);
  for (let row = 0, next = 0; row < present.length; row++) {
    if (!present[row]) continue;
    const at = words * (places ? places[next++] : next++);
    if (at >>> 0 >= values.length) throw outside();
    taken[words * row] = values[at];
    if (words === 2) taken[2 * row + 1] = values[at + 1];
  }
  return taken;
}

function takeTexts(
  { bytes: from, offsets: starts, length }: Texts,
  places: Int32Array | undefined,
  present: Uint8Array,
): Texts {
  const offsets = new Int32Array(present.length + 1);
  for (let row = 0, next = 0; row < present.length; row++) {
    const at = present[row] ? (places ? places[next++] : next++) : 0;
    if (present[row] && at >>> 0 >= length) throw outside();
    offsets[row + 1] = offsets[row] + (present[row] && starts[at + 1] - starts[at]);
    if (offsets[row + 1] < 0) throw new Error('a page has over 2 GB of text');
  }
  if (!places) return { length: present.length, bytes: from, offsets };
  const bytes = new Uint8Array(offsets[present.length]);
  for (let row = 0, next = 0, filled = 0; row < present.length; row++) {
    if (present[row])
      for (let at = starts[places[next++]]; filled < offsets[row + 1]; ) bytes[filled++] = from[at++];
  }
  return { length: present.length, bytes, offsets };
}
