import { countLines, isUtf8 } from '../../numeric/simd/generated/check-text.ts';
import { badFile, LIMITS, overLimit } from '../limits.ts';
import { borrowedCopy, recycle } from '../recycle.ts';
import { type Chunks, concatBytes } from '../source.ts';

export const LINE_FEED = 10;
const RETURN = 13;
/** Each column of a block has a cost of its own, so a block of few lines grows to this many bytes. */
const WIDE_BLOCK_BYTES = 6_000_000;
const FEW_LINES = 1000;
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function decodeText(bytes: Uint8Array, source: string): string {
  try {
    return decoder.decode(bytes);
  } catch {
    throw notUtf8(source);
  }
}

const notUtf8 = (source: string) =>
  badFile(
    `${source} is not UTF-8 text. Save it as UTF-8, or name its encoding, as in encoding: 'windows-1252' or encoding: 'utf-16'.`,
  );

/** The line feeds in the first bytes of a workspace's array, and whether all are ASCII. Any but UTF-8 are refused. */
export function surveyText(
  input: Uint8Array,
  length: number,
  source: string,
): { lineCount: number; ascii: boolean } {
  const counted = countLines(input, length);
  if (counted < 0 && !isUtf8(input, length)) throw notUtf8(source);
  return { lineCount: counted < 0 ? ~counted : counted, ascii: counted >= 0 };
}

/** Until this many cells of a block have been asked for, each is decoded alone. */
const FEW_CELLS = 1000;

/** Gives the text between two offsets. In ASCII, offsets of bytes are those of characters too. */
export function textSlicer(
  bytes: Uint8Array,
  ascii: boolean,
  source: string,
): (start: number, end: number) => string {
  let whole: string | undefined;
  let asked = 0;
  return (start, end) => {
    if (start === end) return '';
    if (!ascii || asked++ < FEW_CELLS) return decodeText(bytes.subarray(start, end), source);
    whole ??= decodeText(bytes, source);
    return whole.slice(start, end);
  };
}

export const withoutByteOrderMark = (bytes: Uint8Array) =>
  bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;

/** Text in another encoding, as UTF-8. */
export async function* transcode(chunks: Chunks, encoding: string): AsyncGenerator<Uint8Array> {
  const [from, to] = [new TextDecoder(encoding), new TextEncoder()];
  for await (const chunk of chunks) yield to.encode(from.decode(chunk, { stream: true }));
  yield to.encode(from.decode());
}

/**
 * Recuts chunks, less any byte-order mark, so that each ends with a line feed. The first holds enough lines to show
 * the layout, and the last at least so many `lastLines`. Each is the start of a `buffer`, which may be recycled.
 */
export async function* lineBlocks(
  chunks: Chunks,
  source: string,
  lastLines: number,
): AsyncGenerator<{ bytes: Uint8Array; buffer: Uint8Array; last: boolean }> {
  let held: Uint8Array | undefined;
  let returnsOnly: boolean | undefined;
  for await (let chunk of chunks) {
    if (!held) chunk = withoutByteOrderMark(chunk);
    returnsOnly ??= !chunk.includes(LINE_FEED) && chunk.includes(RETURN);
    if (returnsOnly) chunk = chunk.map((byte) => (byte === RETURN ? LINE_FEED : byte));
    // Each block waits for the next chunk, so that a small file is one block even without a last line feed.
    const end = held ? offsetOfLastLines(held, lastLines) : 0;
    const full = held && end > 0 && (end >= WIDE_BLOCK_BYTES || offsetAfterLines(held, FEW_LINES) < end);
    if (held && held.length - offsetOfLastLines(held, 0) > LIMITS.rowBytes) {
      throw overLimit(`A line of ${source} has too many bytes`, LIMITS.rowBytes, 'Is it a table?');
    }
    const buffer: Uint8Array | undefined = held;
    held = borrowedCopy([buffer?.subarray(full ? end : 0) ?? new Uint8Array(), chunk]);
    recycle(chunk);
    if (buffer && full) yield { bytes: buffer.subarray(0, end), buffer, last: false };
    else if (buffer) recycle(buffer);
  }
  if (!held?.length) return;
  yield {
    bytes: held.at(-1) === LINE_FEED ? held : concatBytes([held, Uint8Array.of(LINE_FEED)]),
    buffer: held,
    last: true,
  };
}

/** The index of the byte that starts the last so many whole lines. */
export function offsetOfLastLines(bytes: Uint8Array, count: number): number {
  let offset = bytes.lastIndexOf(LINE_FEED) + 1;
  for (let line = 0; line < count && offset > 0; line++)
    offset = bytes.subarray(0, offset - 1).lastIndexOf(LINE_FEED) + 1;
  return offset;
}

/** The index of the byte that follows this many lines. */
export function offsetAfterLines(bytes: Uint8Array, count: number): number {
  let offset = 0;
  for (let line = 0; line < count && offset < bytes.length; line++)
    offset = bytes.indexOf(LINE_FEED, offset) + 1 || bytes.length;
  return offset;
}
