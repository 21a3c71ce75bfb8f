// Kernel values in 32-bit floats, which have twice the lanes: see machines/gram/single-precision.ts.
// A panel is 24 rows stored column by column. Every array of bytes here holds 32-bit floats.
import { at, F64s, getI32, getSplat, I32s, U8s } from './shared/arrays';

/** The bytes of one column of a panel. */
const COLUMN: i32 = 96;

function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

function demote(low: v128, high: v128): v128 {
  return i64x2.shuffle(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2);
}

function demoteShifted(four: F64s, shifts: v128): v128 {
  return demote(f64x2.sub(v128.load(four), shifts), f64x2.sub(v128.load(four, 16), shifts));
}

/** Loads the first 24 rows of a block of columns, less `origin`, times `scale`. */
export function loadShifted(
  panel: U8s,
  block: F64s,
  stride: i32,
  origin: F64s,
  width: i32,
  scale: f64,
): void {
  const factor = f64x2.splat(scale);
  for (let j = 0; j < width; j++, block = at(block, stride)) {
    const centre = getSplat(origin, j);
    for (let cell = block, end = panel + COLUMN; panel < end; panel += 16, cell += 32) {
      const low = f64x2.mul(f64x2.sub(v128.load(cell), centre), factor);
      v128.store(panel, demote(low, f64x2.mul(f64x2.sub(v128.load(cell, 16), centre), factor)));
    }
  }
}

function toShares(cell: F64s, low: v128, high: v128, roots: i32): v128 {
  let shares = demote(f64x2.mul(v128.load(cell), low), f64x2.mul(v128.load(cell, 16), high));
  for (let k = 0; k < roots; k++) shares = f32x4.sqrt(shares);
  return shares;
}

/** Loads the first 24 rows of a block of parts, after `roots` square roots, on the sphere of radius `scale`. */
export function loadOnSphere(panel: U8s, block: F64s, stride: i32, width: i32, roots: i32, scale: f64): void {
  for (const last = panel + COLUMN; panel < last; panel += 32, block += 64) {
    const end = panel + width * COLUMN;
    // Dividing by the largest part first keeps any units within the range of 32 bits.
    let m0 = f64x2.splat(0);
    let m1 = m0;
    let m2 = m0;
    let m3 = m0;
    for (let j = 0, cell = block; j < width; j++, cell = at(cell, stride)) {
      m0 = f64x2.pmax(m0, v128.load(cell));
      m1 = f64x2.pmax(m1, v128.load(cell, 16));
      m2 = f64x2.pmax(m2, v128.load(cell, 32));
      m3 = f64x2.pmax(m3, v128.load(cell, 48));
    }
    m0 = f64x2.div(f64x2.splat(1), m0);
    m1 = f64x2.div(f64x2.splat(1), m1);
    m2 = f64x2.div(f64x2.splat(1), m2);
    m3 = f64x2.div(f64x2.splat(1), m3);
    let firstSquares = f32x4.splat(0);
    let secondSquares = firstSquares;
    for (let out = panel, cell = block; out < end; out += COLUMN, cell = at(cell, stride)) {
      const first = toShares(cell, m0, m1, roots);
      const second = toShares(cell + 32, m2, m3, roots);
      v128.store(out, first);
      v128.store(out, second, 16);
      firstSquares = mulAdd(first, first, firstSquares);
      secondSquares = mulAdd(second, second, secondSquares);
    }
    const firstFactors = f32x4.div(f32x4.splat(scale as f32), f32x4.sqrt(firstSquares));
    const secondFactors = f32x4.div(f32x4.splat(scale as f32), f32x4.sqrt(secondSquares));
    for (let out = panel; out < end; out += COLUMN) {
      v128.store(out, f32x4.mul(v128.load(out), firstFactors));
      v128.store(out, f32x4.mul(v128.load(out, 16), secondFactors), 16);
    }
  }
}

/** Joins two strips of 12 doubles a column, less `shift`, into a panel. */
export function joinStrips(panel: U8s, upper: F64s, lower: F64s, count: i32, shift: f64): void {
  const shifts = f64x2.splat(shift);
  for (let j = 0; j < count; j++, panel += COLUMN, upper += 96, lower += 96) {
    v128.store(panel, demoteShifted(upper, shifts));
    v128.store(panel, demoteShifted(upper + 32, shifts), 16);
    v128.store(panel, demoteShifted(upper + 64, shifts), 32);
    v128.store(panel, demoteShifted(lower, shifts), 48);
    v128.store(panel, demoteShifted(lower + 32, shifts), 64);
    v128.store(panel, demoteShifted(lower + 64, shifts), 80);
  }
}

/** Writes each row's squared length after the panel's columns. */
export function appendLengths(panel: U8s, width: i32): void {
  for (const last = panel + COLUMN; panel < last; panel += 32) {
    let first = f32x4.splat(0);
    let second = first;
    let cell = panel;
    for (const end = panel + width * COLUMN; cell < end; cell += COLUMN) {
      first = mulAdd(v128.load(cell), v128.load(cell), first);
      second = mulAdd(v128.load(cell, 16), v128.load(cell, 16), second);
    }
    v128.store(cell, first);
    v128.store(cell, second, 16);
  }
}

/**
 * The products of a panel's rows with `count` sparse rows, as a panel with a column for each. A sparse row has at least
 * one term, and its terms are two numbers each: the byte offset of a column in the panel, and a value.
 */
export function multiplyTerms(out: U8s, panel: U8s, starts: I32s, terms: I32s, count: i32): void {
  for (let i = 0; i < count; i++, out += COLUMN) {
    let s0 = f32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let s4 = s0;
    let s5 = s0;
    let term = terms + 8 * getI32(starts, i);
    const end = terms + 8 * getI32(starts, i + 1);
    do {
      const column = panel + load<i32>(term);
      const value = v128.load32_splat(term, 4);
      s0 = mulAdd(v128.load(column), value, s0);
      s1 = mulAdd(v128.load(column, 16), value, s1);
      s2 = mulAdd(v128.load(column, 32), value, s2);
      s3 = mulAdd(v128.load(column, 48), value, s3);
      s4 = mulAdd(v128.load(column, 64), value, s4);
      s5 = mulAdd(v128.load(column, 80), value, s5);
      term += 8;
    } while (term < end);
    v128.store(out, s0);
    v128.store(out, s1, 16);
    v128.store(out, s2, 32);
    v128.store(out, s3, 48);
    v128.store(out, s4, 64);
    v128.store(out, s5, 80);
  }
}

/** values ← 2 to the power of each. `table` has the constants, in the order that they are read here. */
export function raiseTwo(values: U8s, count: i32, table: U8s): void {
  const least = v128.load32_splat(table);
  const rounder = v128.load32_splat(table, 4);
  const c1 = v128.load32_splat(table, 8);
  const c2 = v128.load32_splat(table, 12);
  const c3 = v128.load32_splat(table, 16);
  const c4 = v128.load32_splat(table, 20);
  const c5 = v128.load32_splat(table, 24);
  const c6 = v128.load32_splat(table, 28);
  for (const end = values + 4 * count; values < end; values += 16) {
    const x = f32x4.pmax(least, v128.load(values));
    const shifted = f32x4.add(x, rounder);
    const r = f32x4.sub(x, f32x4.sub(shifted, rounder));
    const square = f32x4.mul(r, r);
    const high = mulAdd(square, mulAdd(r, c6, c5), mulAdd(r, c4, c3));
    const rest = f32x4.mul(r, mulAdd(square, high, mulAdd(r, c2, c1)));
    const power = i32x4.shl(shifted, 23);
    v128.store(values, mulAdd(rest, power, power));
  }
}

/** Adds to the 24 `sums` a panel's `count` columns, each times its weight. */
export function addColumns(sums: U8s, panel: U8s, weights: U8s, count: i32): void {
  let s0 = v128.load(sums);
  let s1 = v128.load(sums, 16);
  let s2 = v128.load(sums, 32);
  let s3 = v128.load(sums, 48);
  let s4 = v128.load(sums, 64);
  let s5 = v128.load(sums, 80);
  const end = weights + 4 * count;
  do {
    const weight = v128.load32_splat(weights);
    s0 = mulAdd(v128.load(panel), weight, s0);
    s1 = mulAdd(v128.load(panel, 16), weight, s1);
    s2 = mulAdd(v128.load(panel, 32), weight, s2);
    s3 = mulAdd(v128.load(panel, 48), weight, s3);
    s4 = mulAdd(v128.load(panel, 64), weight, s4);
    s5 = mulAdd(v128.load(panel, 80), weight, s5);
    weights += 4;
    panel += COLUMN;
  } while (weights < end);
  v128.store(sums, s0);
  v128.store(sums, s1, 16);
  v128.store(sums, s2, 32);
  v128.store(sums, s3, 48);
  v128.store(sums, s4, 64);
  v128.store(sums, s5, 80);
}

/** Adds each column's product with 24 `weights` to its four partial `sums`. */
export function addRows(sums: U8s, panel: U8s, weights: U8s, count: i32): void {
  const w0 = v128.load(weights);
  const w1 = v128.load(weights, 16);
  const w2 = v128.load(weights, 32);
  const w3 = v128.load(weights, 48);
  const w4 = v128.load(weights, 64);
  const w5 = v128.load(weights, 80);
  const end = sums + 16 * count;
  do {
    const left = mulAdd(
      v128.load(panel, 32),
      w2,
      mulAdd(v128.load(panel, 16), w1, f32x4.mul(v128.load(panel), w0)),
    );
    const right = mulAdd(
      v128.load(panel, 80),
      w5,
      mulAdd(v128.load(panel, 64), w4, f32x4.mul(v128.load(panel, 48), w3)),
    );
    v128.store(sums, f32x4.add(v128.load(sums), f32x4.add(left, right)));
    sums += 16;
    panel += COLUMN;
  } while (sums < end);
}

/**
 * For the matrix M of some panels of `count` columns: rowSums += M weights, and then columnSums += Mᵀ rowSums, in four
 * parts each. A panel is fetched from memory once for both.
 */
export function multiplyBothWays(
  rowSums: U8s,
  columnSums: U8s,
  panels: U8s,
  panelCount: i32,
  weights: U8s,
  count: i32,
): void {
  for (let p = 0; p < panelCount; p++, rowSums += COLUMN, panels += count * COLUMN) {
    addColumns(rowSums, panels, weights, count);
    addRows(columnSums, panels, rowSums, count);
  }
}
