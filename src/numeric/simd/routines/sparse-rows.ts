// Sparse rows keep only their non-zero values: row i has those from starts[i] up to starts[i + 1], by ascending column.
import { at, F64s, getF64, getI32, I32s, setF64, setI32 } from './shared/arrays';

/**
 * Turns `count` rows of a block of columns, less `origin`, into sparse rows that end at `ends`. With `keepsZeros`
 * 1 they keep every value. No branch depends on the data.
 */
export function packRows(
  ends: I32s,
  indices: I32s,
  values: F64s,
  block: F64s,
  stride: i32,
  origin: F64s,
  width: i32,
  count: i32,
  keepsZeros: i32,
): void {
  for (let i = 0, end = 0; i < count; i++) {
    for (let j = 0, cell = at(block, i); j < width; j++, cell = at(cell, stride)) {
      const value = load<f64>(cell) - getF64(origin, j);
      setI32(indices, end, j);
      setF64(values, end, value);
      end += i32(reinterpret<u64>(value) << 1 !== 0) | keepsZeros;
    }
    setI32(ends, i, end);
  }
}

/** The squared length of each sparse row. */
export function rowLengths(lengths: F64s, starts: I32s, values: F64s, count: i32): void {
  for (let i = 0; i < count; i++) {
    const end = getI32(starts, i + 1);
    let sum: f64 = 0;
    for (let k = getI32(starts, i); k < end; k++) sum += getF64(values, k) * getF64(values, k);
    setF64(lengths, i, sum);
  }
}
