// Products with half of a symmetric matrix, which is kept as strips: see machines/gram/triangle.ts.
import { addLanes, at, F64s, mulAdd } from './shared/arrays';

const LANES: i32 = 12;

/** out += Σ weights[j] × a strip's 12 values for column j. */
function addWeighted(out: F64s, strip: F64s, weights: F64s, count: i32): void {
  let s0 = v128.load(out);
  let s1 = v128.load(out, 16);
  let s2 = v128.load(out, 32);
  let s3 = v128.load(out, 48);
  let s4 = v128.load(out, 64);
  let s5 = v128.load(out, 80);
  for (const end = at(weights, count); weights < end; weights += 8, strip += 8 * LANES) {
    const weight = v128.load64_splat(weights);
    s0 = mulAdd(v128.load(strip), weight, s0);
    s1 = mulAdd(v128.load(strip, 16), weight, s1);
    s2 = mulAdd(v128.load(strip, 32), weight, s2);
    s3 = mulAdd(v128.load(strip, 48), weight, s3);
    s4 = mulAdd(v128.load(strip, 64), weight, s4);
    s5 = mulAdd(v128.load(strip, 80), weight, s5);
  }
  v128.store(out, s0);
  v128.store(out, s1, 16);
  v128.store(out, s2, 32);
  v128.store(out, s3, 48);
  v128.store(out, s4, 64);
  v128.store(out, s5, 80);
}

/** out[j] += the product of 12 weights with a strip's values for column j. */
function addMirrored(out: F64s, strip: F64s, weights: F64s, count: i32): void {
  const w0 = v128.load(weights);
  const w1 = v128.load(weights, 16);
  const w2 = v128.load(weights, 32);
  const w3 = v128.load(weights, 48);
  const w4 = v128.load(weights, 64);
  const w5 = v128.load(weights, 80);
  for (const end = at(out, count); out < end; out += 8, strip += 8 * LANES) {
    const left = mulAdd(
      v128.load(strip, 32),
      w2,
      mulAdd(v128.load(strip, 16), w1, f64x2.mul(v128.load(strip), w0)),
    );
    const right = mulAdd(
      v128.load(strip, 80),
      w5,
      mulAdd(v128.load(strip, 64), w4, f64x2.mul(v128.load(strip, 48), w3)),
    );
    store<f64>(out, load<f64>(out) + addLanes(f64x2.add(left, right)));
  }
}

/** Columns of a strip that are read twice in a row. */
const RUN: i32 = 24;

/**
 * Adds the part of a symmetric matrix times `vector` that comes from its rows `first` up to `end`, and from their
 * mirror image. Those rows are strips of 12 values for every column up to `end`. `first` is a multiple of 24.
 */
export function addStripProducts(out: F64s, strips: F64s, vector: F64s, first: i32, end: i32): void {
  for (let row = first; row < end; row += LANES, strips = at(strips, end * LANES)) {
    for (let j = 0; j < end; j += RUN) {
      addWeighted(at(out, row), at(strips, j * LANES), at(vector, j), min(RUN, end - j));
      if (j < first) addMirrored(at(out, j), at(strips, j * LANES), at(vector, row), RUN);
    }
  }
}
