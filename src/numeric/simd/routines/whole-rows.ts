// Products of rows of small whole numbers: see machines/gram/whole-rows.ts.
import { at, F64s, getI32, getSplat, I32s } from './shared/arrays';

function addPairs(sums: v128, pairs: v128, pair: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(pairs, pair));
}

function storeScaled(out: F64s, sums: v128, scales: F64s, scale: v128): void {
  const upper = i64x2.shuffle(sums, sums, 1, 1);
  v128.store(out, f64x2.mul(f64x2.convert_low_i32x4_s(sums), f64x2.mul(v128.load(scales), scale)));
  v128.store(out, f64x2.mul(f64x2.convert_low_i32x4_s(upper), f64x2.mul(v128.load(scales, 16), scale)), 16);
}

/** Writes the rows `from` up to `to`, at most 24, into a panel of zeros. */
export function loadWhole(panel: I32s, starts: I32s, terms: I32s, from: i32, to: i32): void {
  for (let row = from; row < to; row++, panel += 4) {
    const end = terms + 8 * getI32(starts, row + 1);
    for (let term = terms + 8 * getI32(starts, row); term < end; term += 8) {
      store<i32>(panel + load<i32>(term), load<i32>(term, 4));
    }
  }
}

/**
 * The scaled products of the first `count` sparse rows with the 24 from `first` on, as two strips. `panel` holds
 * those 24 rows' pairs, column by column.
 */
export function multiplyWhole(
  strips: F64s,
  panel: I32s,
  starts: I32s,
  terms: I32s,
  scales: F64s,
  first: i32,
  count: i32,
): void {
  const others = at(scales, first);
  for (let i = 0; i < count; i++, strips += 96) {
    let s0 = i32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let s4 = s0;
    let s5 = s0;
    let term = terms + 8 * getI32(starts, i);
    const end = terms + 8 * getI32(starts, i + 1);
    if (term < end)
      do {
        const column = panel + load<i32>(term);
        const pair = v128.load32_splat(term, 4);
        s0 = addPairs(s0, v128.load(column), pair);
        s1 = addPairs(s1, v128.load(column, 16), pair);
        s2 = addPairs(s2, v128.load(column, 32), pair);
        s3 = addPairs(s3, v128.load(column, 48), pair);
        s4 = addPairs(s4, v128.load(column, 64), pair);
        s5 = addPairs(s5, v128.load(column, 80), pair);
        term += 8;
      } while (term < end);
    const scale = getSplat(scales, i);
    const second = strips + 96 * count;
    storeScaled(strips, s0, others, scale);
    storeScaled(strips + 32, s1, others + 32, scale);
    storeScaled(strips + 64, s2, others + 64, scale);
    storeScaled(second, s3, others + 96, scale);
    storeScaled(second + 32, s4, others + 128, scale);
    storeScaled(second + 64, s5, others + 160, scale);
  }
}
