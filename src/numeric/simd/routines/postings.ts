// Products of sparse rows with sparse rows. One side is kept by column, as a list of the rows that have a
// value there, so that only pairs of non-zero values are ever multiplied. See machines/gram/postings.ts.
import { at, F64s, getF64, getI32, I32s, setF64, setI32 } from './shared/arrays';

/** A group in a list: four values, then for each the byte offset of its row's sum, in 16 bits. */
const GROUP: i32 = 40;
const LANES: i32 = 12;

function addTo(sums: F64s, offset: usize, term: f64): void {
  store<f64>(sums + offset, load<f64>(sums + offset) + term);
}

/**
 * Lists `count` rows by column, from byte `used` of `lists` on, and gives the bytes used after them. `heads`
 * gets where each column's list starts. Lists are padded with, and end in a group of, zeros for rows from
 * `blockRows` on. `cursors` is room for `width` numbers.
 */
export function listByColumn(
  lists: F64s,
  used: i32,
  heads: I32s,
  cursors: I32s,
  width: i32,
  starts: I32s,
  indices: I32s,
  values: F64s,
  count: i32,
  blockRows: i32,
): i32 {
  memory.fill(cursors, 0, 4 * width);
  for (let k = getI32(starts, 0); k < getI32(starts, count); k++) {
    setI32(cursors, getI32(indices, k), getI32(cursors, getI32(indices, k)) + 1);
  }
  const padding = ((8 * blockRows) as u64) * 0x0001000100010001 + 0x0018001000080000;
  for (let j = 0; j < width; j++) {
    setI32(heads, j, used);
    used += GROUP * ((getI32(cursors, j) + 3) >> 2);
    for (let end = getI32(cursors, j) & 3 ? used - GROUP : used; end <= used; end += GROUP) {
      memory.fill(lists + end, 0, 32);
      store<u64>(lists + end, padding, 32);
    }
    used += GROUP;
    setI32(cursors, j, 0);
  }
  for (let i = 0; i < count; i++) {
    for (let k = getI32(starts, i); k < getI32(starts, i + 1); k++) {
      const j = getI32(indices, k);
      const place = getI32(cursors, j);
      const group = lists + getI32(heads, j) + GROUP * (place >> 2);
      setF64(group, place & 3, getF64(values, k));
      store<u16>(group + 2 * (place & 3), 8 * i, 32);
      setI32(cursors, j, place + 1);
    }
  }
  return used;
}

/**
 * The products of one sparse row with the first `count` listed rows, written 12 apart as one lane of a strip.
 * `sums` is room for the block's rows and 4 more.
 */
export function multiplyListed(
  lane: F64s,
  sums: F64s,
  count: i32,
  lists: F64s,
  heads: I32s,
  indices: I32s,
  values: F64s,
  from: i32,
  to: i32,
): void {
  const limit = (8 * count) as usize;
  memory.fill(sums, 0, limit);
  for (let k = from; k < to; k++) {
    const value = getF64(values, k);
    let group = lists + getI32(heads, getI32(indices, k));
    for (let offset = load<u16>(group, 32) as usize; offset < limit; offset = load<u16>(group, 32)) {
      addTo(sums, offset, value * load<f64>(group));
      addTo(sums, load<u16>(group, 34), value * load<f64>(group, 8));
      addTo(sums, load<u16>(group, 36), value * load<f64>(group, 16));
      addTo(sums, load<u16>(group, 38), value * load<f64>(group, 24));
      group += GROUP;
    }
  }
  for (let i = 0; i < count; i++) store<f64>(at(lane, i * LANES), getF64(sums, i));
}
