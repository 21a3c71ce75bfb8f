// Values as Arrow and Parquet both store them.
import type { Storage } from '../../schema/storage.ts';
import type { Numbers } from './output.ts';

/** A bit for each value, the first in the lowest place: set for those that are not zero, or else for those that are. */
export function packBits(values: Uint8Array | Float64Array, inverted = false): Uint8Array {
  const bits = new Uint8Array(Math.ceil(values.length / 8));
  for (let row = 0; row < values.length; row++)
    bits[row >> 3] |= Number(!values[row] === inverted) << (row & 7);
  return bits;
}

export function fixedWidthBytes(values: Numbers, storage: Storage): Uint8Array {
  const { buffer, byteOffset, byteLength } =
    values instanceof Float64Array ? narrowed(values, storage) : values;
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function narrowed(values: Float64Array, storage: Storage): ArrayBufferView {
  if (storage === 'float64') return values;
  if (storage === 'float32') return new Float32Array(values);
  if (storage === 'int32' || storage === 'date') return new Int32Array(values);
  if (storage === 'boolean') return packBits(values);
  const halves = new Int32Array(2 * values.length);
  for (let row = 0; row < values.length; row++) {
    halves[2 * row] = values[row];
    halves[2 * row + 1] = Math.floor(values[row] / 2 ** 32);
  }
  return halves;
}
