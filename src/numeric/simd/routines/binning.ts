import { addLanes, F64s, getF64, getPair, getSplat, mulAdd, setF64 } from './shared/arrays';

/** Adding this to a small whole number leaves sixteen times that number in the low bits. */
const TO_PAIR_ADDRESS: f64 = 281474976710656.0;

function addTo(address: i32, pair: v128): void {
  v128.store(address, f64x2.add(v128.load(address), pair));
}

/**
 * Adds each of an even number of values to its cell's pair: (Σ w, Σ w × the fraction of the way across).
 * `grid` is the origin, the start, the cells in one unit and the number of cells, then two spare places.
 * `cells` has one more pair at each end, for the values outside and NaN.
 */
export function fillCells(values: F64s, weights: F64s, count: i32, grid: F64s, cells: F64s): void {
  setF64(grid, 4, -1);
  setF64(grid, 5, TO_PAIR_ADDRESS + ((cells >> 4) as f64) + 1);
  const origin = getSplat(grid, 0);
  const start = getSplat(grid, 1);
  const perUnit = getSplat(grid, 2);
  const after = getSplat(grid, 3);
  const before = getSplat(grid, 4);
  const base = getSplat(grid, 5);
  for (let at: usize = 0, end = (count as usize) << 3; at < end; at += 16) {
    const position = f64x2.mul(f64x2.sub(f64x2.sub(v128.load(values + at), origin), start), perUnit);
    const whole = f64x2.floor(position);
    const weight = v128.load(weights + at);
    const across = f64x2.mul(f64x2.sub(position, whole), weight);
    const address = f64x2.add(f64x2.pmax(before, f64x2.pmin(after, whole)), base);
    addTo(i32x4.extract_lane(address, 0), f64x2.shuffle(weight, across, 0, 2));
    addTo(i32x4.extract_lane(address, 2), f64x2.shuffle(weight, across, 1, 3));
  }
}

/**
 * Adds to each of `count` sums the products of `span` taps with as many masses. The first window of masses starts at
 * `first`, and each next one `stride` later. Three zeros must follow both the taps and the `size` masses.
 */
export function addFiltered(
  masses: F64s,
  size: i32,
  taps: F64s,
  span: i32,
  first: i32,
  stride: i32,
  sums: F64s,
  count: i32,
): void {
  let low = 0;
  let high = size;
  while (low < high && getF64(masses, low) === 0) low++;
  while (low < high && getF64(masses, high - 1) === 0) high--;
  for (let i = 0, start = first; i < count; i++, start += stride) {
    let sum = f64x2.splat(0);
    let other = sum;
    for (let bin = max(low, start), end = min(high, start + span); bin < end; bin += 4) {
      sum = mulAdd(getPair(masses, bin), getPair(taps, bin - start), sum);
      other = mulAdd(getPair(masses + 16, bin), getPair(taps + 16, bin - start), other);
    }
    setF64(sums, i, getF64(sums, i) + addLanes(f64x2.add(sum, other)));
  }
}
