// Thrift's compact protocol, in which Parquet writes its footer and page headers. A struct is kept with all its
// fields, known or not, so one that is read and written again loses nothing.
// https://github.com/apache/thrift/blob/master/doc/specs/thrift-compact-protocol.md

const [TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, SET, STRUCT] = [
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12,
];
/** A list's length of this much or more follows its header, as does the id of a field that is further on. */
const NIBBLE = 15;

/** A value of a type that nothing here reads, as it was written. */
class Verbatim {
  readonly type: number;
  readonly bytes: Uint8Array;

  constructor(type: number, bytes: Uint8Array) {
    this.type = type;
    this.bytes = bytes;
  }
}

export interface Cursor {
  bytes: Uint8Array;
  at: number;
}

export function readVarint(cursor: Cursor): number {
  let value = 0;
  for (let scale = 1; cursor.at < cursor.bytes.length; scale *= 128) {
    const byte = cursor.bytes[cursor.at++];
    value += (byte & 127) * scale;
    if (byte < 128) return value;
  }
  throw new Error('a number is cut off');
}

export function readBytes(cursor: Cursor, count: number): Uint8Array {
  if (!(count >= 0 && cursor.at + count <= cursor.bytes.length)) throw new Error('a length is out of bounds');
  cursor.at += count;
  return cursor.bytes.subarray(cursor.at - count, cursor.at);
}

function readByte(cursor: Cursor): number {
  if (cursor.at >= cursor.bytes.length) throw new Error('a length is out of bounds');
  return cursor.bytes[cursor.at++];
}

const unzigzag = (value: number) => (value % 2 ? -(value + 1) / 2 : value / 2);

/** A struct, with its fields under their ids. An i32 is a number, an i64 a bigint, and a string its bytes. */
export function readStruct<Struct>(cursor: Cursor): Struct {
  const struct: Record<number, unknown> = {};
  for (let id = 0, head = readByte(cursor); head !== 0; head = readByte(cursor)) {
    id = head >> 4 ? id + (head >> 4) : unzigzag(readVarint(cursor));
    struct[id] = (head & NIBBLE) <= FALSE ? (head & NIBBLE) === TRUE : readValue(cursor, head & NIBBLE);
  }
  return struct as Struct;
}

function readValue(cursor: Cursor, type: number): unknown {
  const start = cursor.at;
  if (type === I32) return unzigzag(readVarint(cursor));
  // Parquet's are counts and offsets, all far below 2^52.
  if (type === I64) return BigInt(unzigzag(readVarint(cursor)));
  if (type === BINARY) return readBytes(cursor, readVarint(cursor));
  if (type === STRUCT) return readStruct(cursor);
  if (type === LIST || type === SET) {
    const head = readByte(cursor);
    const length = head >> 4 === NIBBLE ? readVarint(cursor) : head >> 4;
    const items = [];
    while (items.length < length) items.push(readValue(cursor, head & NIBBLE));
    return Object.assign(items, { type: head & NIBBLE });
  }
  if (type === I16) readVarint(cursor);
  else if (type <= BYTE || type === DOUBLE) readBytes(cursor, type === DOUBLE ? 8 : 1);
  else throw new Error(`its metadata have a field of type ${type}`);
  return new Verbatim(type, cursor.bytes.subarray(start, cursor.at));
}

export function writeVarint(output: number[], value: number): void {
  for (; value >= 128; value = Math.floor(value / 128)) output.push(128 + (value % 128));
  output.push(value);
}

/** The bytes of a struct such as {@link readStruct} gives. Its strings may be text, and its fields `undefined`. */
export function writeStruct(struct: object): Uint8Array {
  const output: number[] = [];
  writeValue(output, struct);
  return new Uint8Array(output);
}

function typeOf(value: unknown): number {
  if (typeof value === 'boolean') return value ? TRUE : FALSE;
  if (typeof value !== 'object')
    return typeof value === 'number' ? I32 : typeof value === 'bigint' ? I64 : BINARY;
  if (value instanceof Verbatim) return value.type;
  return value instanceof Uint8Array ? BINARY : Array.isArray(value) ? LIST : STRUCT;
}

const encoder = new TextEncoder();

function writeValue(output: number[], value: unknown): void {
  if (typeof value === 'number' || typeof value === 'bigint') {
    writeVarint(output, value < 0 ? -2 * Number(value) - 1 : 2 * Number(value));
  } else if (typeof value === 'string') {
    writeValue(output, encoder.encode(value));
  } else if (value instanceof Uint8Array || value instanceof Verbatim) {
    if (value instanceof Uint8Array) writeVarint(output, value.length);
    for (const byte of value instanceof Verbatim ? value.bytes : value) output.push(byte);
  } else if (Array.isArray(value)) {
    const type = value.length > 0 ? typeOf(value[0]) : ((value as { type?: number }).type ?? STRUCT);
    output.push((Math.min(value.length, NIBBLE) << 4) | type);
    if (value.length >= NIBBLE) writeVarint(output, value.length);
    for (const item of value) writeValue(output, item);
  } else if (typeof value === 'object') {
    let last = 0;
    for (const key in value) {
      const id = Number(key);
      const field = (value as Record<number, unknown>)[id];
      if (field === undefined) continue;
      const near = id > last && id - last <= NIBBLE;
      output.push((near ? (id - last) << 4 : 0) | typeOf(field));
      if (!near) writeValue(output, id);
      writeValue(output, field);
      last = id;
    }
    output.push(0);
  }
}
