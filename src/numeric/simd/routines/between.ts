import { addLanes, F64s, getF64, getPair, getSplat, setF64 } from './shared/arrays';

/**
 * Copies out those of an even number of values that lie from `range[0]` to `range[1]`, with their weights, and
 * returns how many they are. Adds the weight of the lesser values to `range[2]`.
 */
export function keepBetween(
  values: F64s,
  weights: F64s,
  count: i32,
  range: F64s,
  keptValues: F64s,
  keptWeights: F64s,
): i32 {
  const low = getSplat(range, 0);
  const high = getSplat(range, 1);
  let kept = 0;
  let below = f64x2.splat(0);
  for (let i = 0; i < count; i += 2) {
    const pair = getPair(values, i);
    const lesser = f64x2.lt(pair, low);
    below = f64x2.add(below, v128.and(getPair(weights, i), lesser));
    const lanes = i64x2.bitmask(v128.andnot(f64x2.le(pair, high), lesser));
    if (lanes === 0) continue;
    setF64(keptValues, kept, getF64(values, i));
    setF64(keptWeights, kept, getF64(weights, i));
    kept += lanes & 1;
    setF64(keptValues, kept, getF64(values, i + 1));
    setF64(keptWeights, kept, getF64(weights, i + 1));
    kept += lanes >> 1;
  }
  setF64(range, 2, getF64(range, 2) + addLanes(below));
  return kept;
}
