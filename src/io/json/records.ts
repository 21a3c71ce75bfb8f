import { show } from '../../core/errors.ts';
import { readRecords } from '../../numeric/simd/generated/read-records.ts';
import { f64s, i32s, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { Field } from '../../schema/field.ts';
import { Sheet } from '../../schema/sheet.ts';
import { requireLines, requireWidth, toNames } from '../bounds/header.ts';
import { badFile, LIMITS, overLimit } from '../limits.ts';
import { type ReadSettings, spellingOf } from '../options.ts';
import { type Chunks, concatBytes } from '../source.ts';
import { decodeText, LINE_FEED, surveyText, textSlicer } from '../text/lines.ts';
import { powersOfTen } from '../text/powers.ts';
import type { Texts } from '../typed/texts.ts';
import { toCell, tokenCells } from './tokens.ts';

const NEW_KEY = 2;
/** A batch has room for this many cells, which matters where each record has few of the keys. */
const BATCH_CELLS = 1_000_000;
export const NO_KEYS: Texts = { length: 0, bytes: new Uint8Array(), offsets: new Int32Array(1) };

/** Reads the records at the start of some bytes, or only adds their keys if there is no `stride`. */
function scan<Result>(
  bytes: Uint8Array,
  known: Texts,
  stride: number,
  use: (found: Found) => Result,
): Result {
  const width = known.length;
  // A key takes at least four bytes, with its quotes and its value.
  const mostKeys = stride ? width : Math.min(width + (bytes.length >> 2), LIMITS.columns + 1);
  const mask = 2 ** Math.ceil(Math.log2(2 * mostKeys + 2)) - 1;
  const slots = {
    input: u8s(bytes.length + 1, bytes),
    keys: u8s(known.bytes.length + (stride ? 0 : bytes.length), known.bytes),
    ends: i32s(mostKeys + 1, known.offsets),
    table: i32s(mask + 1),
    powers: powersOfTen(),
    numbers: f64s(width * stride, 'unfilled'),
    bounds: i32s(2 * width * stride),
    starts: i32s(stride, 'unfilled'),
    escapes: u8s(width),
    result: i32s(4),
  };
  return withWorkspace(slots, (arrays) => {
    const { input, keys, ends, table, powers, numbers, bounds, starts, escapes, result } = arrays;
    input[bytes.length] = 0;
    numbers.fill(Number.NaN);
    const rows = readRecords(
      input,
      keys,
      ends,
      width,
      mostKeys,
      table,
      mask,
      powers,
      stride || bytes.length,
      stride,
      numbers,
      bounds,
      starts,
      escapes,
      result,
    );
    return use({ ...arrays, rows });
  });
}

type Found = Record<'input' | 'keys' | 'escapes', Uint8Array> &
  Record<'ends' | 'bounds' | 'starts' | 'result', Int32Array> & { numbers: Float64Array; rows: number };

/** The known keys and those of the records in some bytes, and how many records and bytes that took. */
export function findKeys(bytes: Uint8Array, known: Texts): { keys: Texts; rows: number; used: number } {
  return scan(bytes, known, 0, ({ keys, ends, rows, result: [used, , , length] }) => ({
    keys: { length, bytes: keys.slice(0, ends[length]), offsets: ends.slice(0, length + 1) },
    rows,
    used,
  }));
}

/**
 * Reads records a batch at a time, each value only as far as to find its end. They are followed by `closing`.
 * `perByte` is about how many there are in a byte.
 */
export async function* recordBatches(
  chunks: Chunks,
  keys: Texts,
  perByte: number,
  closing: string,
  settings: ReadSettings,
): AsyncGenerator<Sheet> {
  const { name: source } = settings;
  requireWidth(keys.length, source);
  requireLines(settings);
  const headings = Array.from({ length: keys.length }, (_, j) =>
    String(toCell(decodeText(keys.bytes.subarray(keys.offsets[j], keys.offsets[j + 1]), source), source)),
  );
  const names = toNames(headings, source);
  const spelling = spellingOf(settings, 'point');
  let rest: Uint8Array = new Uint8Array();
  let line = 1;
  const placeOf = (bytes: Uint8Array, firstLine: number, offset: number) =>
    `${firstLine + bytes.subarray(0, offset).filter((byte) => byte === LINE_FEED).length} of ${source}`;

  function toBatch({
    input,
    rows,
    numbers,
    bounds,
    starts,
    escapes,
    result: [used, stop, reason],
  }: Found): Sheet | undefined {
    if (reason === NEW_KEY) {
      const key = /^".*?"(?=\s*:)/.exec(new TextDecoder().decode(rest.subarray(stop, stop + 200)))?.[0];
      throw badFile(
        `Line ${placeOf(rest, line, stop)} has a key ${key ?? show('…')} that the first megabyte has not. Add it to line 1, as null.`,
      );
    }
    if (rows === 0) return undefined;
    const [bytes, firstLine, offsets, stride] = [
      rest.subarray(0, used),
      line,
      starts.slice(0, rows),
      starts.length,
    ];
    const { lineCount, ascii } = surveyText(input, used, source);
    const text = textSlicer(bytes, ascii, source);
    const regular = lineCount === rows;
    const place = regular
      ? countFrom(firstLine, source)
      : (row: number) => `line ${placeOf(bytes, firstLine, offsets[row])}`;
    const fields = names.map((name, j) => {
      const tokens = { bytes, bounds: bounds.slice(2 * j * stride, 2 * (j * stride + rows)) };
      const cells = tokenCells(
        { source, spelling, escaped: escapes[j] > 0 },
        tokens,
        text,
        numbers.slice(j * stride, j * stride + rows),
      );
      return new Field({ name, heading: headings[j], cells, place });
    });
    [rest, line] = [rest.subarray(used), line + lineCount];
    return new Sheet(fields, { source });
  }

  for await (const chunk of chunks) {
    rest = rest.length > 0 ? concatBytes([rest, chunk]) : chunk;
    for (let full = true; full; ) {
      const stride = Math.ceil(Math.min(1.25 * perByte * rest.length + 2, BATCH_CELLS / keys.length));
      const batch = scan(rest, keys, stride, toBatch);
      if (batch) yield batch;
      full = batch?.rowCount === stride;
    }
    if (rest.length > LIMITS.rowBytes) break;
  }
  if (new TextDecoder().decode(rest).trim() === closing) return;
  const place = `Line ${placeOf(
    rest,
    line,
    scan(rest, keys, 0, ({ result }) => result[0]),
  )}`;
  if (rest.length > LIMITS.rowBytes)
    throw overLimit(`${place} is no JSON record, or has too many bytes`, LIMITS.rowBytes, 'Correct it.');
  throw badFile(`${place} is not a valid JSON record, or is cut short.`);
}

const countFrom = (firstLine: number, source: string) => (row: number) =>
  `line ${firstLine + row} of ${source}`;
