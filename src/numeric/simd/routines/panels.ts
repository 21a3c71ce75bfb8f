// A panel is 12 rows stored column by column, followed by their 12 squared lengths. Sparse rows keep only
// their non-zero values: row i has those from starts[i] up to starts[i + 1], by ascending column.
// Hot loops test at their end, which V8 does not arrange by itself and which saves a tenth of the time.
// Every sum runs over the columns in order, so a pair of rows gets the same bits wherever it stands.
import { at, F64s, getF64, getI32, getPair, getSplat, I32s, mulAdd, setF64, setPair } from './shared/arrays';

/** V8 loads all of a step's operands first, so any more sums than these would not stay in registers. */
const LANES: i32 = 12;
/** A squared distance below this share of the squared lengths has lost digits, and is summed directly. */
const CANCELLED: f64 = 1.0 / 4096;

function storeLanes(target: F64s, s0: v128, s1: v128, s2: v128, s3: v128, s4: v128, s5: v128): void {
  v128.store(target, s0);
  v128.store(target, s1, 16);
  v128.store(target, s2, 32);
  v128.store(target, s3, 48);
  v128.store(target, s4, 64);
  v128.store(target, s5, 80);
}

/**
 * The products of `count` sparse rows with the rows of some panels: 12 values for each row, and each panel's
 * `outStep` after the last's. A panel serves all the rows while it is in the cache.
 */
export function multiplyPanels(
  out: F64s,
  outStep: i32,
  panels: F64s,
  panelStep: i32,
  panelCount: i32,
  starts: I32s,
  indices: I32s,
  values: F64s,
  count: i32,
): void {
  for (let p = 0; p < panelCount; p++) {
    const panel = at(panels, p * panelStep);
    for (let i = 0; i < count; i++) {
      const first = getI32(starts, i);
      const end = at(values, getI32(starts, i + 1));
      let s0 = f64x2.splat(0);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      let s4 = s0;
      let s5 = s0;
      let next = at(values, first);
      let index = indices + 4 * first;
      if (next < end)
        do {
          const column = panel + load<i32>(index) * 8 * LANES;
          const value = v128.load64_splat(next);
          s0 = mulAdd(v128.load(column), value, s0);
          s1 = mulAdd(v128.load(column, 16), value, s1);
          s2 = mulAdd(v128.load(column, 32), value, s2);
          s3 = mulAdd(v128.load(column, 48), value, s3);
          s4 = mulAdd(v128.load(column, 64), value, s4);
          s5 = mulAdd(v128.load(column, 80), value, s5);
          next += 8;
          index += 4;
        } while (next < end);
      storeLanes(at(out, p * outStep + i * LANES), s0, s1, s2, s3, s4, s5);
    }
  }
}

/** {@link multiplyPanels} for rows that keep all their `width` values, and so need no indices. */
export function multiplyFullRows(
  out: F64s,
  outStep: i32,
  panels: F64s,
  width: i32,
  panelCount: i32,
  values: F64s,
  count: i32,
): void {
  for (let p = 0; p < panelCount; p++, out = at(out, outStep), panels = at(panels, (width + 1) * LANES)) {
    for (let i = 0, next = values, target = out; i < count; i++, target += 8 * LANES) {
      let s0 = f64x2.splat(0);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      let s4 = s0;
      let s5 = s0;
      let column = panels;
      const end = at(next, width);
      do {
        const value = v128.load64_splat(next);
        s0 = mulAdd(v128.load(column), value, s0);
        s1 = mulAdd(v128.load(column, 16), value, s1);
        s2 = mulAdd(v128.load(column, 32), value, s2);
        s3 = mulAdd(v128.load(column, 48), value, s3);
        s4 = mulAdd(v128.load(column, 64), value, s4);
        s5 = mulAdd(v128.load(column, 80), value, s5);
        next += 8;
        column += 8 * LANES;
      } while (next < end);
      storeLanes(target, s0, s1, s2, s3, s4, s5);
    }
  }
}

/** Writes sparse row i into a row of zeros, or with a factor of 0 takes it out again. */
function scatter(row: F64s, starts: I32s, indices: I32s, values: F64s, i: i32, factor: f64): void {
  for (let k = getI32(starts, i); k < getI32(starts, i + 1); k++) {
    setF64(row, getI32(indices, k), factor * getF64(values, k));
  }
}

/** Writes the sparse rows that `chosen` lists, with their squared `lengths`, into panels of zeros. */
export function loadChosen(
  panels: F64s,
  width: i32,
  chosen: I32s,
  count: i32,
  starts: I32s,
  indices: I32s,
  values: F64s,
  lengths: F64s,
): void {
  for (let i = 0; i < count; i++) {
    const row = getI32(chosen, i);
    const lane = at(panels, (i / LANES) * (width + 1) * LANES + (i % LANES));
    for (let k = getI32(starts, row), end = getI32(starts, row + 1); k < end; k++) {
      setF64(lane, getI32(indices, k) * LANES, getF64(values, k));
    }
    setF64(lane, width * LANES, getF64(lengths, row));
  }
}

function addGap(sum: v128, pair: v128, value: v128): v128 {
  return f64x2.add(sum, f64x2.abs(f64x2.sub(pair, value)));
}

/** Manhattan distances, laid out as {@link multiplyPanels} lays out products. `spare` is a row of zeros. */
export function manhattanPanels(
  out: F64s,
  outStep: i32,
  panels: F64s,
  width: i32,
  panelCount: i32,
  starts: I32s,
  indices: I32s,
  values: F64s,
  count: i32,
  spare: F64s,
): void {
  for (let i = 0; i < count; i++) {
    scatter(spare, starts, indices, values, i, 1);
    for (let p = 0; p < panelCount; p++) {
      let s0 = f64x2.splat(0);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      let s4 = s0;
      let s5 = s0;
      for (let j = 0, column = at(panels, p * (width + 1) * LANES); j < width; j++, column += 8 * LANES) {
        const value = getSplat(spare, j);
        s0 = addGap(s0, v128.load(column), value);
        s1 = addGap(s1, v128.load(column, 16), value);
        s2 = addGap(s2, v128.load(column, 32), value);
        s3 = addGap(s3, v128.load(column, 48), value);
        s4 = addGap(s4, v128.load(column, 64), value);
        s5 = addGap(s5, v128.load(column, 80), value);
      }
      storeLanes(at(out, p * outStep + i * LANES), s0, s1, s2, s3, s4, s5);
    }
    scatter(spare, starts, indices, values, i, 0);
  }
}

function hasCancelled(squares: v128, lengths: v128): v128 {
  return f64x2.lt(squares, f64x2.mul(lengths, f64x2.splat(CANCELLED)));
}

function toDistance(product: F64s, otherLengths: F64s, length: v128): v128 {
  const twice = f64x2.add(v128.load(product), v128.load(product));
  const squares = f64x2.sub(f64x2.add(v128.load(otherLengths), length), twice);
  v128.store(product, squares);
  return squares;
}

function sumDirectly(out: F64s, panel: F64s, row: F64s, width: i32, length: v128): void {
  for (let lane = 0; lane < LANES; lane += 2) {
    const squares = getPair(out, lane);
    const cancelled = hasCancelled(squares, f64x2.add(getPair(panel, width * LANES + lane), length));
    if (!v128.any_true(cancelled)) continue;
    let sum = f64x2.splat(0);
    for (let j = 0; j < width; j++) {
      const difference = f64x2.sub(getPair(panel, j * LANES + lane), getSplat(row, j));
      sum = mulAdd(difference, difference, sum);
    }
    setPair(out, lane, v128.bitselect(sum, squares, cancelled));
  }
}

/** Turns the products of {@link multiplyPanels} into squared distances. `spare` is a row of zeros. */
export function productsToDistances(
  out: F64s,
  outStep: i32,
  panels: F64s,
  width: i32,
  panelCount: i32,
  starts: I32s,
  indices: I32s,
  values: F64s,
  count: i32,
  spare: F64s,
  lengths: F64s,
): void {
  for (let i = 0; i < count; i++) {
    const length = getSplat(lengths, i);
    // Rows whose distance has cancelled are within 3% of one length, so their squared lengths add up to less than this.
    const limit = f64x2.mul(length, f64x2.splat(2.1 * CANCELLED));
    let isScattered = false;
    let target = at(out, i * LANES);
    for (
      let p = 0, panel = panels;
      p < panelCount;
      p++, panel = at(panel, (width + 1) * LANES), target = at(target, outStep)
    ) {
      const others = at(panel, width * LANES);
      let least = f64x2.pmin(
        toDistance(target, others, length),
        toDistance(target + 16, others + 16, length),
      );
      least = f64x2.pmin(least, toDistance(target + 32, others + 32, length));
      least = f64x2.pmin(least, toDistance(target + 48, others + 48, length));
      least = f64x2.pmin(least, toDistance(target + 64, others + 64, length));
      least = f64x2.pmin(least, toDistance(target + 80, others + 80, length));
      if (!v128.any_true(f64x2.lt(least, limit))) continue;
      if (!isScattered) scatter(spare, starts, indices, values, i, 1);
      isScattered = true;
      sumDirectly(target, panel, spare, width, length);
    }
    if (isScattered) scatter(spare, starts, indices, values, i, 0);
  }
}
