// The library allocates whatever a length in the file asks for, so each length is checked before it is used.
// The numbers of the fields are those of Arrow's Message.fbs and Schema.fbs.
import { type Batch, Type } from '@uwdata/flechette';
import { fieldAt, follow, itemsAt, readLength, viewOf } from './flatbuffer.ts';
import { KIND } from './messages.ts';

/** Far more than the 76 digits of the widest decimal. */
const MOST_SCALE = 1000;

/** Throws if the metadata of a message have a list that they cannot hold, or lengths that disagree. */
export function verifyMessage(bytes: Uint8Array): void {
  const view = viewOf(bytes.subarray(8, 8 + viewOf(bytes).getUint32(4, true)));
  const items = (table: number, id: number, size = 4) => itemsAt(view, fieldAt(view, id, table), size);
  const child = (table: number, id: number) => follow(view, fieldAt(view, id, table));

  function verifyFields(parent: number, id: number): void {
    for (const field of items(parent, id).map((at) => follow(view, at))) {
      const type = view.getUint8(fieldAt(view, 2, field));
      if (type === Type.Union) items(child(field, 3), 1);
      const scale = type === Type.Decimal && fieldAt(view, 1, child(field, 3));
      if (scale && Math.abs(view.getInt32(scale, true)) > MOST_SCALE)
        throw new Error('a decimal has too many places');
      items(field, 6);
      verifyFields(field, 5);
    }
  }

  function verifyRecords(batch: number): void {
    const [rows, [first]] = [fieldAt(view, 0, batch), items(batch, 1, 16)];
    if (first && readLength(view, first) !== (rows && readLength(view, rows)))
      throw new Error('a column is not as long as its batch');
    items(batch, 2, 16);
    items(batch, 4, 8);
  }

  const root = follow(view, 0);
  const [kind, header] = [view.getUint8(fieldAt(view, 1)), child(root, 2)];
  items(root, 4);
  if (kind === KIND.schema) {
    items(header, 2);
    verifyFields(header, 1);
  } else verifyRecords(kind === KIND.dictionary ? child(header, 1) : header);
}

const LISTS: number[] = [Type.List, Type.LargeList, Type.Map, Type.ListView, Type.LargeListView];

/** Throws if a list, at any depth, reaches past the values that it is made of. */
export function verifyLists({ type, length, offsets, sizes, children = [] }: Batch<unknown>): void {
  const outside = (place: number) => !(place >= 0 && place <= children[0].length);
  let broken = type.typeId === Type.FixedSizeList && outside(length * type.stride);
  for (let row = 0; LISTS.includes(type.typeId) && row < length && !broken; row++) {
    const start = Number(offsets[row]);
    broken = outside(start) || outside(sizes ? start + Number(sizes[row]) : Number(offsets[row + 1]));
  }
  if (broken) throw new Error('a list is out of bounds');
  children.forEach(verifyLists);
}
