// Values as Arrow and Parquet both store them.
import type { Storage } from '../../schema/storage.ts';
import { bytesOf, zeroBits } from './gaps.ts';
import type { Numbers } from './output.ts';

export function fixedWidthBytes(values: Numbers, storage: Storage): Uint8Array {
  return bytesOf(values instanceof Float64Array ? narrowed(values, storage) : values);
}

function narrowed(values: Float64Array, storage: Storage): ArrayBufferView {
  if (storage === 'float64') return values;
  if (storage === 'float32') return new Float32Array(values);
  if (storage === 'int32' || storage === 'date') return new Int32Array(values);
  if (storage === 'boolean') return zeroBits(Uint8Array.from(values, (value) => Number(!value))).bits;
  const halves = new Int32Array(2 * values.length);
  for (let row = 0; row < values.length; row++) {
    halves[2 * row] = values[row];
    halves[2 * row + 1] = Math.floor(values[row] / 2 ** 32);
  }
  return halves;
}
