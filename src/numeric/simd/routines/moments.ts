import { addLanes, F64s, getF64, getPair, mulAdd, setF64 } from './shared/arrays';

/** Writes the least and greatest of an even number of values, and how many are not NaN. */
export function extent(values: F64s, count: i32, result: F64s): void {
  let lows = f64x2.splat(Infinity);
  let highs = f64x2.splat(-Infinity);
  let missing = i64x2.splat(0);
  for (let i = 0; i < count; i += 2) {
    const pair = getPair(values, i);
    lows = f64x2.pmin(lows, pair);
    highs = f64x2.pmax(highs, pair);
    missing = i64x2.sub(missing, f64x2.ne(pair, pair));
  }
  setF64(result, 0, min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1)));
  setF64(result, 1, max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1)));
  setF64(result, 2, count - ((i64x2.extract_lane(missing, 0) + i64x2.extract_lane(missing, 1)) as i32));
}

function deviations(pair: v128, origin: v128, scale: v128, mean: v128): v128 {
  return v128.and(f64x2.sub(f64x2.mul(f64x2.sub(pair, origin), scale), mean), f64x2.eq(pair, pair));
}

/** After `extent`, appends the mean of (x − least) × scale and the sum of squares about that mean. */
export function spread(values: F64s, count: i32, scale: f64, result: F64s): void {
  const origin = f64x2.splat(getF64(result, 0));
  const scales = f64x2.splat(scale);
  const zero = f64x2.splat(0);
  let sums = zero;
  for (let i = 0; i < count; i += 2)
    sums = f64x2.add(sums, deviations(getPair(values, i), origin, scales, zero));
  const mean = addLanes(sums) / getF64(result, 2);
  let squares = zero;
  for (let i = 0; i < count; i += 2) {
    const pair = deviations(getPair(values, i), origin, scales, f64x2.splat(mean));
    squares = mulAdd(pair, pair, squares);
  }
  setF64(result, 3, mean);
  setF64(result, 4, addLanes(squares));
}
