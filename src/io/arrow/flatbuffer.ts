// Just enough of FlatBuffers to find a field. A `DataView` refuses any offset that leads outside the bytes.
// https://flatbuffers.dev/internals/

export const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
export const follow = (view: DataView, at: number) => at + view.getUint32(at, true);
export const readLength = (view: DataView, at: number) => Number(view.getBigUint64(at, true));

/** Where a field of a table stands, or 0 if it has its default. The table is the root unless one is given. */
export function fieldAt(view: DataView, id: number, table = follow(view, 0)): number {
  const list = table - view.getInt32(table, true);
  const offset = 4 + 2 * id < view.getUint16(list, true) ? view.getUint16(list + 4 + 2 * id, true) : 0;
  return offset && table + offset;
}

/** Where each item of the vector in a field stands, given the bytes in one item. */
export function itemsAt(view: DataView, field: number, size: number): number[] {
  if (!field) return [];
  const start = follow(view, field) + 4;
  const length = view.getUint32(start - 4, true);
  if (start + length * size > view.byteLength) throw new Error('a list runs past its message');
  return Array.from({ length }, (_, i) => start + i * size);
}
