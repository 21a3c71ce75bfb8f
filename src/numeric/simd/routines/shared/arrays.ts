// A parameter of one of these types is an address here, and a typed array in the generated wrapper.
export type F64s = usize;
export type I32s = usize;
export type U8s = usize;

export function getF64(array: F64s, index: i32): f64 {
  return load<f64>(array + ((index as usize) << 3));
}

export function setF64(array: F64s, index: i32, value: f64): void {
  store<f64>(array + ((index as usize) << 3), value);
}

export function getI32(array: I32s, index: i32): i32 {
  return load<i32>(array + ((index as usize) << 2));
}

export function setI32(array: I32s, index: i32, value: i32): void {
  store<i32>(array + ((index as usize) << 2), value);
}

/** The values at `index` and `index + 1`. */
export function getPair(array: F64s, index: i32): v128 {
  return v128.load(array + ((index as usize) << 3));
}

/** The value at `index` in both lanes. V8 keeps this out of a loop, where it would repeat an `f64x2.splat`. */
export function getSplat(array: F64s, index: i32): v128 {
  return v128.load64_splat(array + ((index as usize) << 3));
}

export function setPair(array: F64s, index: i32, pair: v128): void {
  v128.store(array + ((index as usize) << 3), pair);
}

/** The sum of a pair's two lanes. */
export function addLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/** a × b + c in each lane. */
export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f64x2.add(f64x2.mul(a, b), c);
}

/** The part of an array from `index` on. */
export function at(array: F64s, index: i32): F64s {
  return array + ((index as usize) << 3);
}

/** The values at `indices[k]` and `indices[k + 1]`. */
export function gatherPair(array: F64s, indices: I32s, k: i32): v128 {
  const first = v128.load64_zero(at(array, getI32(indices, k)));
  return v128.load64_lane(at(array, getI32(indices, k + 1)), first, 1);
}
