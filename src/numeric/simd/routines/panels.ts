// A panel is 16 rows stored column by column, followed by their 16 squared lengths. Sparse rows keep only
// their non-zero values: row i has those from starts[i] up to starts[i + 1], by ascending column.
// Every sum runs over the columns in order, so a pair of rows gets the same bits wherever it stands.
import { addLanes, at, F64s, getF64, getI32, getPair, I32s, mulAdd, setF64, setPair } from './shared/arrays';
import { exp } from './shared/exp';

const LANES: i32 = 16;
const PRODUCT: i32 = 0;
const SQUARED_DISTANCE: i32 = 1;
/** A squared distance below this share of the squared lengths has lost digits, and is summed directly. */
const CANCELLED: f64 = 1.0 / 4096;

/** The products of one sparse row with the rows of a panel. */
function products(out: F64s, panel: F64s, indices: I32s, values: F64s, first: i32, end: i32): void {
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let s4 = s0;
  let s5 = s0;
  let s6 = s0;
  let s7 = s0;
  for (let k = first; k < end; k++) {
    const column = at(panel, getI32(indices, k) * LANES);
    const value = v128.load64_splat(at(values, k));
    s0 = mulAdd(v128.load(column), value, s0);
    s1 = mulAdd(v128.load(column, 16), value, s1);
    s2 = mulAdd(v128.load(column, 32), value, s2);
    s3 = mulAdd(v128.load(column, 48), value, s3);
    s4 = mulAdd(v128.load(column, 64), value, s4);
    s5 = mulAdd(v128.load(column, 80), value, s5);
    s6 = mulAdd(v128.load(column, 96), value, s6);
    s7 = mulAdd(v128.load(column, 112), value, s7);
  }
  v128.store(out, s0);
  v128.store(out, s1, 16);
  v128.store(out, s2, 32);
  v128.store(out, s3, 48);
  v128.store(out, s4, 64);
  v128.store(out, s5, 80);
  v128.store(out, s6, 96);
  v128.store(out, s7, 112);
}

/** Writes a sparse row into a row of zeros, or with a factor of 0 takes it out again. */
function spread(row: F64s, indices: I32s, values: F64s, first: i32, end: i32, factor: f64): void {
  for (let k = first; k < end; k++) setF64(row, getI32(indices, k), factor * getF64(values, k));
}

function gap(pair: v128, value: v128): v128 {
  return f64x2.abs(f64x2.sub(pair, value));
}

/** The Manhattan distances from a dense row to eight rows of a panel. */
function manhattan(out: F64s, lanes: F64s, row: F64s, width: i32): void {
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  for (let j = 0; j < width; j++) {
    const column = at(lanes, j * LANES);
    const value = v128.load64_splat(at(row, j));
    s0 = f64x2.add(s0, gap(v128.load(column), value));
    s1 = f64x2.add(s1, gap(v128.load(column, 16), value));
    s2 = f64x2.add(s2, gap(v128.load(column, 32), value));
    s3 = f64x2.add(s3, gap(v128.load(column, 48), value));
  }
  v128.store(out, s0);
  v128.store(out, s1, 16);
  v128.store(out, s2, 32);
  v128.store(out, s3, 48);
}

function hasCancelled(squares: v128, lengths: v128): v128 {
  return f64x2.lt(squares, f64x2.mul(lengths, f64x2.splat(CANCELLED)));
}

/** Turns products into squared distances, and tells whether any of them has lost digits. */
function toDistances(out: F64s, panelLengths: F64s, length: v128): bool {
  let cancelled = f64x2.splat(0);
  for (let lane = 0; lane < LANES; lane += 2) {
    const lengths = f64x2.add(getPair(panelLengths, lane), length);
    const product = getPair(out, lane);
    const squares = f64x2.sub(lengths, f64x2.add(product, product));
    setPair(out, lane, squares);
    cancelled = v128.or(cancelled, hasCancelled(squares, lengths));
  }
  return v128.any_true(cancelled);
}

function mendDistances(out: F64s, panel: F64s, row: F64s, width: i32, length: v128): void {
  for (let lane = 0; lane < LANES; lane += 2) {
    const squares = getPair(out, lane);
    const cancelled = hasCancelled(squares, f64x2.add(getPair(panel, width * LANES + lane), length));
    if (!v128.any_true(cancelled)) continue;
    let sum = f64x2.splat(0);
    for (let j = 0; j < width; j++) {
      const difference = f64x2.sub(getPair(panel, j * LANES + lane), v128.load64_splat(at(row, j)));
      sum = mulAdd(difference, difference, sum);
    }
    setPair(out, lane, v128.bitselect(sum, squares, cancelled));
  }
}

/**
 * Writes 16 values for each panel and each of the sparse rows `from` up to `to`: products (measure 0),
 * squared distances (1) or Manhattan distances (2). `spare` is a row of zeros, and is left so.
 */
export function measurePanels(
  out: F64s,
  panels: F64s,
  panelCount: i32,
  width: i32,
  starts: I32s,
  indices: I32s,
  values: F64s,
  lengths: F64s,
  spare: F64s,
  from: i32,
  to: i32,
  measure: i32,
): void {
  for (let p = 0; p < panelCount; p++) {
    const panel = at(panels, p * (width + 1) * LANES);
    for (let i = from; i < to; i++, out += 8 * LANES) {
      const first = getI32(starts, i);
      const end = getI32(starts, i + 1);
      if (measure <= SQUARED_DISTANCE) products(out, panel, indices, values, first, end);
      if (measure === PRODUCT) continue;
      const length = v128.load64_splat(at(lengths, i));
      if (measure === SQUARED_DISTANCE && !toDistances(out, at(panel, width * LANES), length)) continue;
      const full = end - first === width;
      const row = full ? at(values, first) : spare;
      if (!full) spread(spare, indices, values, first, end, 1);
      if (measure === SQUARED_DISTANCE) mendDistances(out, panel, row, width, length);
      else for (let lane = 0; lane < LANES; lane += 8) manhattan(at(out, lane), at(panel, lane), row, width);
      if (!full) spread(spare, indices, values, first, end, 0);
    }
  }
}

/** The products of `count` sparse rows with the rows of one panel. */
export function multiplyPanel(
  out: F64s,
  panel: F64s,
  starts: I32s,
  indices: I32s,
  values: F64s,
  count: i32,
): void {
  for (let i = 0; i < count; i++) {
    products(at(out, i * LANES), panel, indices, values, getI32(starts, i), getI32(starts, i + 1));
  }
}

/** The squared length of each sparse row. */
export function rowLengths(lengths: F64s, starts: I32s, values: F64s, count: i32): void {
  for (let i = 0; i < count; i++) {
    let sum: f64 = 0;
    for (let k = getI32(starts, i); k < getI32(starts, i + 1); k++)
      sum += getF64(values, k) * getF64(values, k);
    setF64(lengths, i, sum);
  }
}

/** Fills in the squared lengths that end a panel. */
export function panelLengths(panel: F64s, width: i32): void {
  for (let lane = 0; lane < LANES; lane += 4) {
    let first = f64x2.splat(0);
    let second = first;
    for (let k = lane; k < width * LANES; k += LANES) {
      first = mulAdd(getPair(panel, k), getPair(panel, k), first);
      second = mulAdd(getPair(panel, k + 2), getPair(panel, k + 2), second);
    }
    setPair(panel, width * LANES + lane, first);
    setPair(panel, width * LANES + lane + 2, second);
  }
}

/** values ← exp(−rate × values), for a count that is a multiple of 4. */
export function decay(values: F64s, count: i32, rate: f64): void {
  const factor = f64x2.splat(-rate);
  for (let i = 0; i < count; i += 4) {
    setPair(values, i, exp(f64x2.mul(getPair(values, i), factor)));
    setPair(values, i + 2, exp(f64x2.mul(getPair(values, i + 2), factor)));
  }
}

/** out = matrix × vector, for a symmetric matrix of which only each row up to its diagonal is read. */
export function symmetricProduct(out: F64s, matrix: F64s, vector: F64s, size: i32): void {
  for (let i = 0; i < size; i += 2) {
    const upper = at(matrix, i * size);
    // An odd last row stands in for the missing one, with a factor of 0.
    const paired = i + 1 < size;
    const lower = paired ? at(upper, size) : upper;
    const x = getF64(vector, i);
    const y = paired ? getF64(vector, i + 1) : 0;
    let upperSum = f64x2.splat(0);
    let lowerSum = upperSum;
    for (let j = 0; j < i; j += 2) {
      const a = getPair(upper, j);
      const b = getPair(lower, j);
      upperSum = mulAdd(a, getPair(vector, j), upperSum);
      lowerSum = mulAdd(b, getPair(vector, j), lowerSum);
      setPair(out, j, mulAdd(a, f64x2.splat(x), mulAdd(b, f64x2.splat(y), getPair(out, j))));
    }
    setF64(out, i, addLanes(upperSum) + getF64(upper, i) * x + getF64(lower, i) * y);
    if (paired) setF64(out, i + 1, addLanes(lowerSum) + getF64(lower, i) * x + getF64(lower, i + 1) * y);
  }
}
