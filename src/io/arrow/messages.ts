// The framing of Arrow's IPC formats, which the library handles only for a table that is in memory whole.
// https://arrow.apache.org/docs/format/Columnar.html#serialization-and-interprocess-communication-ipc
import { concatenate } from '../../core/arrays.ts';
import { LIMITS, overLimit } from '../limits.ts';
import { fullChunks, type Ranges, type Source } from '../source.ts';
import { fieldAt, follow, itemsAt, readLength, viewOf } from './flatbuffer.ts';

export const MAGIC = new TextEncoder().encode('ARROW1\0\0');
export const KIND = { schema: 1, dictionary: 2, records: 3 };
const CONTINUATION = -1;
const VERSION_5 = 4;

export interface Message {
  kind: number;
  bytes: Uint8Array;
}

/** Where a message stands in a file. */
export type Block = [offset: number, headLength: number, bodyLength: number];

function checked(length: number): number {
  if (length <= LIMITS.wholeBytes) return length;
  throw overLimit(
    'An Arrow record batch has too many bytes',
    LIMITS.wholeBytes,
    'Save it in smaller batches.',
  );
}

/** The kind and the lengths of the message that starts these bytes. */
function readHead(bytes: Uint8Array) {
  const headLength = 8 + viewOf(bytes).getInt32(4, true);
  const view = viewOf(bytes.subarray(8, headLength));
  const [kind, body] = [fieldAt(view, 1), fieldAt(view, 3)];
  return { kind: view.getUint8(kind), headLength, bodyLength: checked(body && readLength(view, body)) };
}

/** The messages of a stream as the library writes it, in pieces of which each head is one. */
export function splitMessages(pieces: readonly Uint8Array[]) {
  const messages = [];
  for (let next = 0; viewOf(pieces[next]).getInt32(4, true) > 0; ) {
    const [first, head] = [next, readHead(pieces[next])];
    for (let left = head.headLength + head.bodyLength; left > 0 || pieces[next].length === 0; )
      left -= pieces[next++].length;
    messages.push({ ...head, pieces: pieces.slice(first, next) });
  }
  return messages;
}

/** The messages of a stream, or of a file in the order in which they were written. */
export async function* streamMessages(source: Source, skipped: number): AsyncGenerator<Message> {
  const take = byteTaker(source);
  await take(skipped);
  // A stream may simply stop after a message, but a file marks its end with a message of no length.
  for (let prefix = await take(8); prefix.length > 0 || skipped > 0; prefix = await take(8)) {
    const length = viewOf(prefix).getUint32(4, true);
    if (length === 0) return;
    const head = await take(checked(length), [prefix]);
    const { kind, bodyLength } = readHead(head);
    yield { kind, bytes: await take(bodyLength, [head]) };
  }
}

/** Gives the next so many bytes, or as many as are left, after a copy of `before`. */
function byteTaker(source: Source): (count: number, before?: Uint8Array[]) => Promise<Uint8Array> {
  const chunks = fullChunks(source.chunks());
  let held: Uint8Array = new Uint8Array();
  return async (count, before = []) => {
    const parts = [...before];
    for (let wanted = count; wanted > 0; ) {
      if (held.length === 0) held = (await chunks.next()).value ?? held;
      if (held.length === 0) break;
      const part = held.subarray(0, wanted);
      parts.push(part);
      held = held.subarray(part.length);
      wanted -= part.length;
    }
    return concatenate(parts, Uint8Array);
  };
}

/** The messages of a file by its footer, with the dictionaries first: Polars writes them last. */
export async function* fileMessages({ size, read }: Ranges): AsyncGenerator<Message> {
  const end = await read(Math.max(0, size - 10), size);
  if (!end.subarray(4).every((byte, i) => byte === MAGIC[i])) throw new Error('it has no footer');
  const footer = await read(Math.max(0, size - 10 - viewOf(end).getUint32(0, true)), size - 10);
  const view = viewOf(footer);
  const version = fieldAt(view, 0) && view.getInt16(fieldAt(view, 0), true);
  // A `Message` table, whose header is the footer's schema.
  const table = [
    16,
    0x000c000a,
    0x00060004,
    8,
    12,
    version | (KIND.schema << 16),
    8 + follow(view, fieldAt(view, 1)),
    0,
  ];
  yield {
    kind: KIND.schema,
    bytes: joinWords([CONTINUATION, 4 * table.length + footer.length, ...table], footer),
  };
  for (const kind of [KIND.dictionary, KIND.records]) {
    for (const at of itemsAt(view, fieldAt(view, kind), 24)) {
      const [start, length] = [
        readLength(view, at),
        view.getUint32(at + 8, true) + readLength(view, at + 16),
      ];
      const bytes = await read(start, Math.min(size, start + checked(length)));
      // Typed arrays must start on a boundary.
      yield { kind, bytes: bytes.byteOffset % 8 ? new Uint8Array(bytes) : bytes };
    }
  }
}

const joinWords = (words: number[], ...rest: Uint8Array[]) =>
  concatenate([new Uint8Array(Int32Array.from(words).buffer), ...rest], Uint8Array);

/** The end of a file. Offsets in a flatbuffer are relative, so the footer can hold the schema's message whole. */
export function endOfFile(
  schema: Uint8Array,
  dictionaries: readonly Block[],
  records: readonly Block[],
): Uint8Array {
  const listOf = (blocks: readonly Block[]) => [
    0,
    blocks.length,
    ...blocks.flat().flatMap((value) => [value % 2 ** 32, Math.floor(value / 2 ** 32)]),
  ];
  const [first, second, message] = [listOf(dictionaries), listOf(records), schema.subarray(8)];
  const schemaAt =
    40 + 4 * (first.length + second.length) + follow(viewOf(message), fieldAt(viewOf(message), 2));
  // The root's offset, the list of field offsets, and a `Footer` table of 20 bytes from byte 16 on.
  const table = [
    16,
    0x0014000c,
    0x00080004,
    0x0010000c,
    12,
    VERSION_5,
    schemaAt - 24,
    44 - 28,
    44 + 4 * first.length - 32,
    0,
  ];
  const footer = joinWords([...table, ...first, ...second], message);
  return joinWords([CONTINUATION, 0], footer, joinWords([footer.length], MAGIC.subarray(0, 6)));
}
