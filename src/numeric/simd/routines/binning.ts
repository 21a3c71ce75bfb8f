import { F64s, getPair } from './shared/arrays';

/** Adding this to a small whole number leaves that number in the low bits. */
const TO_INTEGER: f64 = 4503599627370496.0;

function addTo(cells: F64s, cell: i32, pair: v128): void {
  const address = cells + ((cell as usize) << 4);
  v128.store(address, f64x2.add(v128.load(address), pair));
}

/**
 * Adds each of an even number of values to its cell's pair: (Σ w, Σ w × the fraction of the way across).
 * Values outside the `size` cells, and NaN, go to one more cell after them. Weights are read if `weighted`.
 */
export function fillCells(
  values: F64s,
  weights: F64s,
  weighted: i32,
  count: i32,
  origin: f64,
  start: f64,
  perUnit: f64,
  cells: F64s,
  size: i32,
): void {
  const origins = f64x2.splat(origin);
  const starts = f64x2.splat(start);
  const scales = f64x2.splat(perUnit);
  const ends = f64x2.splat(size as f64);
  const zeros = f64x2.splat(0);
  const rounder = f64x2.splat(TO_INTEGER);
  let weight = f64x2.splat(1);
  for (let i = 0; i < count; i += 2) {
    const raw = f64x2.mul(f64x2.sub(f64x2.sub(getPair(values, i), origins), starts), scales);
    const position = v128.bitselect(f64x2.pmin(raw, ends), ends, f64x2.ge(raw, zeros));
    const whole = f64x2.floor(position);
    if (weighted) weight = getPair(weights, i);
    const across = f64x2.mul(f64x2.sub(position, whole), weight);
    const index = f64x2.add(whole, rounder);
    addTo(cells, i32x4.extract_lane(index, 0), f64x2.shuffle(weight, across, 0, 2));
    addTo(cells, i32x4.extract_lane(index, 2), f64x2.shuffle(weight, across, 1, 3));
  }
}
