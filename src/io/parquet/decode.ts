// Flat columns in the plain and dictionary encodings, which is nearly all that writers produce. Unlike the
// library's decoder this one is synchronous, so a column can wait until its cells are asked for.
// https://parquet.apache.org/docs/file-format/data-pages/encodings/

import { spreadPlaces, sumOf, takeWords, unpackRuns } from '../../numeric/simd/generated/runs.ts';
import { i32s, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import type { Page } from '../typed/cells.ts';
import { bytesOf } from '../typed/gaps.ts';
import { joinTexts, type Texts } from '../typed/texts.ts';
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

/** Numbers are held as bytes, one or two words each, so that their bits are moved as they are. */
type Values = Uint8Array | Texts;

/** The physical values of a flat column's chunk: a typed array, or bytes. */
export function decodeChunk(
  bytes: Uint8Array,
  pages: readonly PagePlace[],
  element: Element,
  rowCount: number,
  decompress: Decompress,
): Page {
  const words = element[1] === TYPE.int64 || element[1] === TYPE.double ? 2 : 1;
  const numbers = new Int32Array(isBytes(element) ? 0 : words * rowCount);
  const texts: Texts[] = [];
  let present: Uint8Array | undefined;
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
    const levels =
      element[3] === REPETITION.required
        ? undefined
        : old
          ? readWithLength(cursor)
          : bytes.subarray(body + Number(current?.[6]), body + levelBytes);
    const flags = levels && flagsOf(levels, count);
    // A missing double is known by being NaN.
    if (flags && element[1] !== TYPE.double) {
      present ??= new Uint8Array(rowCount).fill(1);
      present.set(flags.values, row);
    }
    const filled = flags?.ones ?? count;
    const indexed = filled > 0 && encoding !== ENCODING.plain && encoding !== ENCODING.rle;
    const values = indexed
      ? dictionary
      : encoding === ENCODING.rle && filled > 0
        ? bytesOf(withRuns(readWithLength(cursor), 1, filled, (runs) => runs.slice()))
        : readPlain(cursor, element, filled, words);
    if (!values) throw new Error('a dictionary is missing');
    const page = { count, flags, indices: indexed ? cursor.bytes.subarray(cursor.at) : undefined };
    if ('bytes' in values)
      texts.push(
        indexed || flags ? withPlaces(page, values.length, (places) => takeTexts(values, places)) : values,
      );
    else if (indexed || flags)
      withPlaces(page, values.length / (4 * words), (places) =>
        takeNumbers(values, words, places, numbers.subarray(words * row)),
      );
    else bytesOf(numbers).set(values, 4 * words * row);
    row += count;
  }
  if (row !== rowCount) throw new Error('a column has too few values');
  const isNull = present && ((index: number) => present[index] === 0);
  return {
    values: isBytes(element)
      ? joinTexts(texts)
      : new (ARRAYS[Number(element[1])] ?? Int32Array)(numbers.buffer),
    isNull,
  };
}

const ARRAYS: Record<number, new (buffer: ArrayBuffer) => ArrayLike<unknown>> = {
  [TYPE.double]: Float64Array,
  [TYPE.float]: Float32Array,
  [TYPE.int64]: BigInt64Array,
};

const isBytes = ({ 1: type }: Element) => type === TYPE.bytes || type === TYPE.fixed || type === TYPE.int96;

/** Which of a page's rows have a value, unless all do. */
function flagsOf(levels: Uint8Array, count: number): { values: Int32Array; ones: number } | undefined {
  const cursor = { bytes: levels, at: 0 };
  if (readVarint(cursor) === 2 * count && levels[cursor.at] === 1) return undefined;
  return withRuns(levels, 1, count, (values) => ({ values: values.slice(), ones: sumOf(values, count) }));
}

function readWithLength(cursor: Cursor): Uint8Array {
  return readBytes(cursor, new Int32Array(new Uint8Array(readBytes(cursor, 4)).buffer)[0]);
}

/** Uses so many integers of `width` bits, from runs of one value and runs of packed ones. */
function withRuns<Result>(
  bytes: Uint8Array,
  width: number,
  count: number,
  use: (values: Int32Array) => Result,
): Result {
  return withWorkspace(
    { input: u8s(bytes.length, bytes), output: i32s(count, 'unfilled') },
    ({ input, output }) => {
      unpack(input, width, output, count);
      return use(output);
    },
  );
}

function unpack(input: Uint8Array, width: number, output: Int32Array, count: number): void {
  if (!(width <= 32 && unpackRuns(input, input.length, width, output, count)))
    throw new Error('a run is cut off');
}

function readPlain(cursor: Cursor, element: Element, count: number, words: number): Values {
  if (element[1] === TYPE.boolean) {
    const bits = readBytes(cursor, Math.ceil(count / 8));
    return bytesOf(new Int32Array(count).map((_, i) => (bits[i >> 3] >> (i & 7)) & 1));
  }
  if (!isBytes(element)) return readBytes(cursor, 4 * words * count);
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

/** A page's rows: which have values, and the width and the runs of any indices into a dictionary. */
interface PageRows {
  count: number;
  flags: ReturnType<typeof flagsOf>;
  indices: Uint8Array | undefined;
}

/** Uses each row's place among so many values, which is −1 for a row that has none. */
function withPlaces<Result>(
  { count, flags, indices }: PageRows,
  limit: number,
  use: (places: Int32Array) => Result,
): Result {
  const slots = {
    input: u8s(indices?.length ?? 0, indices),
    present: i32s(flags ? count : 0, flags?.values),
    places: i32s(count, 'unfilled'),
  };
  return withWorkspace(slots, ({ input, present, places }) => {
    const filled = flags?.ones ?? count;
    if (indices) unpack(input.subarray(1), indices[0], places, filled);
    if (!spreadPlaces(places, Number(!!indices), filled, present, count, limit))
      throw new Error('an index is outside its dictionary');
    return use(places);
  });
}

function takeNumbers(given: Uint8Array, words: number, rows: Int32Array, numbers: Int32Array): void {
  const slots = {
    values: u8s(given.length, given),
    places: i32s(rows.length, rows),
    taken: i32s(words * rows.length, 'unfilled'),
  };
  withWorkspace(slots, ({ values, places, taken }) => {
    takeWords(values, words, places, places.length, taken);
    numbers.set(taken);
  });
}

function takeTexts({ bytes: from, offsets: starts }: Texts, rows: Int32Array): Texts {
  const offsets = new Int32Array(rows.length + 1);
  for (let row = 0; row < rows.length; row++) {
    offsets[row + 1] = offsets[row] + (rows[row] < 0 ? 0 : starts[rows[row] + 1] - starts[rows[row]]);
    if (offsets[row + 1] < 0) throw new Error('a page has over 2 GB of text');
  }
  const bytes = new Uint8Array(offsets[rows.length]);
  for (let row = 0, filled = 0; row < rows.length; row++) {
    for (let at = starts[Math.max(rows[row], 0)]; filled < offsets[row + 1]; ) bytes[filled++] = from[at++];
  }
  return { length: rows.length, bytes, offsets };
}
