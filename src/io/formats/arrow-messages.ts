import { concatenate } from '../../core/arrays.ts';
import { LIMITS, overLimit } from '../limits.ts';
import { fullChunks, type Source } from '../source.ts';

const RECORD_BATCH = 3;

/** Cuts Arrow into small streams: each has the schema, the dictionaries so far, and one record batch. */
export async function* arrowParts(source: Source, name: string): AsyncGenerator<Uint8Array[]> {
  const take = byteTaker(source);
  const preamble: Uint8Array[] = [];
  let prefix = await take(8);
  const isFile = prefix[0] !== 0xff;
  if (isFile) prefix = await take(8);
  let batches = 0;
  // A stream may simply stop after a message, but a file marks its end with a message of no length.
  while (prefix.length > 0 || isFile) {
    const headLength = new DataView(prefix.buffer).getUint32(4, true);
    if (headLength === 0) break;
    const head = await take(checked(headLength, name));
    const { type, bodyLength } = readHead(new DataView(head.buffer));
    const message = await take(checked(bodyLength, name), [prefix, head]);
    if (type === RECORD_BATCH) {
      batches++;
      yield [...preamble, message];
    } else preamble.push(message);
    prefix = await take(8);
  }
  if (batches === 0) yield preamble;
}

function checked(length: number, name: string): number {
  if (length <= LIMITS.wholeBytes) return length;
  throw overLimit(
    `A record batch of ${name} has too many bytes`,
    LIMITS.wholeBytes,
    'Save it in smaller batches.',
  );
}

/** Fields 1 and 3 of the flatbuffer `Message`, found through the table's list of field offsets. */
function readHead(head: DataView): { type: number; bodyLength: number } {
  const table = head.getUint32(0, true);
  const offsets = table - head.getInt32(table, true);
  const offsetOf = (field: number) =>
    4 + 2 * field < head.getUint16(offsets, true) ? head.getUint16(offsets + 4 + 2 * field, true) : 0;
  return {
    type: head.getUint8(table + offsetOf(1)),
    bodyLength: offsetOf(3) && Number(head.getBigUint64(table + offsetOf(3), true)),
  };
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
