import { show } from '../../core/errors.ts';
import { Field } from '../../schema/field.ts';
import { Sheet } from '../../schema/sheet.ts';
import { requireLines, requireWidth, toNames } from '../bounds/header.ts';
import { badFile, LIMITS, overLimit } from '../limits.ts';
import { type ReadSettings, spellingOf } from '../options.ts';
import { borrowedCopy, recycle } from '../recycle.ts';
import { type Chunks, concatBytes } from '../source.ts';
import { knownOf, lineFinder } from '../text/columns.ts';
import { decodeText, LINE_FEED } from '../text/lines.ts';
import { spansByColumn } from '../text/spans.ts';
import type { Texts } from '../typed/texts.ts';
import { type BlockWorkers, withResults } from '../workers.ts';
import { findKeys, splitRecords, splitRecordsTask } from './scan-records.ts';
import { toCell, tokenCells } from './tokens.ts';

/** A batch has room for this many cells, which matters where each record has few of the keys. */
const BATCH_CELLS = 1_000_000;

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
  workers?: BlockWorkers,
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

  function toBatch(found: ReturnType<typeof splitRecords>): Sheet | undefined {
    const { rows, used, stop, escaped, lineCount, ascii } = found;
    if (found.newKey) {
      const key = /^".*?"(?=\s*:)/.exec(new TextDecoder().decode(rest.subarray(stop, stop + 200)))?.[0];
      throw badFile(
        `Line ${placeOf(rest, line, stop)} has a key ${key ?? show('…')} that the first megabyte has not. Add it to line 1, as null.`,
      );
    }
    if (rows === 0) return undefined;
    const place = placeFinder(lineFinder(line, found.above), source);
    const spansAt = spansByColumn(found, ascii, source);
    const fields = names.map((name, j) => {
      const [spans, first] = spansAt(j);
      const tokens = { ...spans, offsets: spans.offsets.subarray(first, first + rows + 1) };
      const cells = tokenCells({ source, spelling, escaped: escaped[j] > 0 }, tokens, knownOf(found, j));
      return new Field({ name, heading: headings[j], cells, place });
    });
    [rest, line] = [rest.subarray(used), line + lineCount];
    return new Sheet(fields, { source });
  }

  function inputOf(bytes: Uint8Array) {
    const stride = Math.ceil(Math.min(1.25 * perByte * bytes.length + 2, BATCH_CELLS / keys.length));
    return { bytes, keys, stride, source };
  }

  // Workers split a block as it stands, which is of no use if a record runs on into it.
  for await (const [block, split] of withResults(wholeLines(chunks), splitRecordsTask, inputOf, workers)) {
    rest = rest.length > 0 ? concatBytes([rest, block]) : block;
    for (let full = true; full; ) {
      const input = inputOf(rest);
      const batch = toBatch(split && rest === block ? await split.result() : splitRecords(input));
      if (batch) yield batch;
      full = batch?.rowCount === input.stride;
    }
    if (rest.buffer === block.buffer) rest = new Uint8Array(rest);
    recycle(block);
    if (rest.length > LIMITS.rowBytes) break;
  }
  if (new TextDecoder().decode(rest).trim() === closing) return;
  const place = `Line ${placeOf(rest, line, findKeys(rest, keys).used)}`;
  if (rest.length > LIMITS.rowBytes)
    throw overLimit(`${place} is no JSON record, or has too many bytes`, LIMITS.rowBytes, 'Correct it.');
  throw badFile(`${place} is not a valid JSON record, or is cut short.`);
}

/** Recuts chunks so that each ends with a line feed, if it has one. */
async function* wholeLines(chunks: Chunks): AsyncGenerator<Uint8Array> {
  let rest: Uint8Array = new Uint8Array();
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf(LINE_FEED) + 1 || chunk.length;
    const block = borrowedCopy([rest, chunk.subarray(0, end)]);
    rest = new Uint8Array(chunk.subarray(end));
    recycle(chunk);
    yield block;
  }
  if (rest.length > 0) yield rest;
}

// It stands apart so that knowing a row's line does not keep all its block's cells in memory.
const placeFinder = (lineOf: (row: number) => number, source: string) => (row: number) =>
  `line ${lineOf(row)} of ${source}`;
