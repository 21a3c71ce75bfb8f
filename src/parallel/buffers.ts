// Typed arrays on their way between threads. A message copies the whole buffer of each, unless it is handed over.

import { borrow } from '../io/recycle.ts';

type Typed = Uint8Array | Int32Array | Float64Array;

/** A copy of some plain data, with each typed array in it replaced. */
function mapArrays<Value>(value: Value, map: (array: Typed) => Typed): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (ArrayBuffer.isView(value)) return map(value as unknown as Typed) as Value;
  if (Array.isArray(value)) return value.map((item) => mapArrays(item, map)) as Value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapArrays(item, map)])) as Value;
}

function arraysIn(value: unknown): Typed[] {
  const arrays: Typed[] = [];
  mapArrays(value, (array) => arrays[arrays.push(array) - 1]);
  return arrays;
}

/** Doubles must start on a multiple of eight bytes. */
const paddedSize = ({ byteLength }: Typed) => 8 * Math.ceil(byteLength / 8);

/** The bytes that the typed arrays in some plain data take together. */
export const byteLengthOf = (data: unknown) =>
  arraysIn(data).reduce((sum, array) => sum + paddedSize(array), 0);

/** A message, with an array whose buffer is handed over with it. */
export interface Carried<Value> {
  value: Value;
  carrier: Uint8Array;
}

/** A copy of some plain data whose typed arrays all lie in one borrowed `carrier`. */
export function gathered<Value>(data: Value): Carried<Value> {
  const carrier = borrow(byteLengthOf(data));
  let offset = 0;
  const value = mapArrays(data, (array) => {
    const copy = new (array.constructor as Uint8ArrayConstructor)(
      carrier.buffer as ArrayBuffer,
      offset,
      array.length,
    );
    copy.set(array);
    offset += paddedSize(array);
    return copy;
  });
  return { value, carrier };
}

/** Handing a buffer over takes about as long as copying this many bytes. */
const LARGE_BYTES = 16_384;

/** The buffers in some plain data that are worth handing over. */
export function largeBuffersIn(data: unknown): ArrayBuffer[] {
  const buffers = new Set(arraysIn(data).map(({ buffer }) => buffer as ArrayBuffer));
  return [...buffers].filter(({ byteLength }) => byteLength >= LARGE_BYTES);
}
