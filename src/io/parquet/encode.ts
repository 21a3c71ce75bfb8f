// The library's column writer takes a JavaScript value at a time, which costs several times as much.
import { snappyCompressor } from 'hysnappy';
import { sequence } from '../../core/random.ts';
import { isClock, readClock } from '../../schema/storage.ts';
import { concatBytes } from '../source.ts';
import { fixedWidthBytes } from '../typed/fixed-width.ts';
import { withoutGaps, zeroBits } from '../typed/gaps.ts';
import type { Numbers, OutputColumn } from '../typed/output.ts';
import { dictionaryOf } from './dictionary.ts';
import { type Chunk, CODECS, type Element, ENCODING, PAGE, type PageHeader, REPETITION } from './format.ts';
import { writeStruct, writeVarint } from './thrift.ts';

let compress: ((bytes: Uint8Array) => Uint8Array) | undefined;

/** One column of a row group: as a page of plain values or, if they repeat, of places in a dictionary. */
export function encodeChunk(given: OutputColumn, element: Element): Chunk {
  const column = inMilliseconds(given);
  const { name, storage, values } = column;
  const present = { ...column, values: presentValues(column) };
  const dictionary = storage === 'boolean' ? undefined : dictionaryOf(present.values);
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
      plainBytes(present, dictionary.firsts),
    );
  const dataStart = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const count = values.length;
  const levels = element[3] === REPETITION.required ? new Uint8Array() : levelsOf(column);
  const encoding = dictionary ? ENCODING.rleDictionary : ENCODING.plain;
  const counts = { 1: count, 2: count - present.values.length, 3: count };
  addPage(
    { 1: PAGE.dataV2, 8: { ...counts, 4: encoding, 5: levels.length, 6: 0, 7: compressed } },
    levels,
    dictionary?.places ?? plainBytes(present),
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

/** The values that are not missing. A missing text has no bytes, so only its offset goes. */
function presentValues({ values, gaps }: OutputColumn): OutputColumn['values'] {
  if (!gaps) return values;
  if (!('bytes' in values)) return withoutGaps(values, gaps);
  const offsets = withoutGaps(values.offsets.subarray(0, values.length + 1), gaps);
  return { length: offsets.length - 1, bytes: values.bytes, offsets };
}

/** Which rows have a value: one run of ones, or else a bit for each row. */
function levelsOf({ values, gaps }: OutputColumn): Uint8Array {
  const head: number[] = [];
  const bits = gaps ? zeroBits(gaps).bits : Uint8Array.of(1);
  writeVarint(head, gaps ? 2 * bits.length + 1 : 2 * values.length);
  return concatBytes([Uint8Array.from(head), bits]);
}

/** The values of some rows, or of all. Each text follows its length. */
function plainBytes({ values, storage }: OutputColumn, rows?: Int32Array): Uint8Array {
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
