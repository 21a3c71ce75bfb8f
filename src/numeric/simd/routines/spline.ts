import { F64s, getF64, getI32, getPair, I32s, mulAdd, setF64, setI32, setPair } from './shared/arrays';

// Piece p of a spline adds c₁u + … + c₈u⁸ to levels[p], as u runs from 0 at edges[p] to 1 at edges[p + 1].

/** Veltkamp's constant for dropping the last seven bits of a number. */
const SPLITTER: f64 = 129;
/** Adding 2⁵² rounds to a whole number, and leaves it in the low bits. */
const ROUNDER: f64 = 4503599627370496.0;

function sliceOf(value: f64, origin: f64, scale: f64): i32 {
  return reinterpret<i64>((value - origin) * scale + ROUNDER) as i32;
}

/** Cuts the span of `count` ascending values into slices 1 / `scale` wide, and finds the last value before each. */
export function indexSlices(sorted: F64s, count: i32, scale: f64, starts: I32s): void {
  const origin = getF64(sorted, 0);
  let slice = 0;
  for (let i = 0; i < count; i++) {
    for (const own = sliceOf(getF64(sorted, i), origin, scale); slice <= own; slice++) {
      setI32(starts, slice, max(0, i - 1));
    }
  }
  setI32(starts, slice, count - 1);
}

/** The last of the ascending values that is at most `value`. */
function locate(sorted: F64s, starts: I32s, slice: i32, value: f64): i32 {
  let low = getI32(starts, slice);
  for (let rest = getI32(starts, slice + 1) - low; rest > 0; rest >>= 1) {
    const probe = low + ((rest + 1) >> 1);
    low = select(probe, low, getF64(sorted, probe) <= value);
  }
  return low;
}

/** The even and the odd powers of a polynomial of degree 7, a lane each, from four pairs of coefficients. */
function halves(first: v128, second: v128, third: v128, fourth: v128, square: v128): v128 {
  return mulAdd(mulAdd(fourth, square, third), f64x2.mul(square, square), mulAdd(second, square, first));
}

function polynomial(first: v128, second: v128, third: v128, fourth: v128, u: f64): f64 {
  const sums = halves(first, second, third, fourth, f64x2.splat(u * u));
  return f64x2.extract_lane(sums, 0) + u * f64x2.extract_lane(sums, 1);
}

function pieceAt(coefficients: F64s, piece: i32): F64s {
  return coefficients + ((piece as usize) << 6);
}

function rise(c: F64s, u: f64): f64 {
  return u * polynomial(getPair(c, 0), getPair(c, 2), getPair(c, 4), getPair(c, 6), u);
}

/** `rise` for two pieces at once. */
function rises(c: F64s, d: F64s, u: v128): v128 {
  const square = f64x2.mul(u, u);
  const one = halves(
    getPair(c, 0),
    getPair(c, 2),
    getPair(c, 4),
    getPair(c, 6),
    f64x2.shuffle(square, square, 0, 0),
  );
  const other = halves(
    getPair(d, 0),
    getPair(d, 2),
    getPair(d, 4),
    getPair(d, 6),
    f64x2.shuffle(square, square, 1, 1),
  );
  return f64x2.mul(u, mulAdd(u, f64x2.shuffle(one, other, 1, 3), f64x2.shuffle(one, other, 0, 2)));
}

function slope(c: F64s, u: f64): f64 {
  const first = f64x2.mul(getPair(c, 0), f64x2(1, 2));
  const second = f64x2.mul(getPair(c, 2), f64x2(3, 4));
  return polynomial(
    first,
    second,
    f64x2.mul(getPair(c, 4), f64x2(5, 6)),
    f64x2.mul(getPair(c, 6), f64x2(7, 8)),
    u,
  );
}

/**
 * Replaces each value with the spline's level there, or with NaN if it is outside [first edge, last edge).
 * Returns how many were outside. `values` needs room for 3 × count.
 */
export function levelsAt(
  values: F64s,
  count: i32,
  edges: F64s,
  levels: F64s,
  coefficients: F64s,
  pieces: i32,
  starts: I32s,
  scale: f64,
): i32 {
  const places = values + (((count + 1) as usize) << 3);
  const low = getF64(edges, 0);
  const high = getF64(edges, pieces);
  let left = 0;
  // The search has a pass of its own, so that a mispredicted branch throws no arithmetic away.
  for (let i = 0; i < count; i++) {
    const x = getF64(values, i);
    if (x >= low && x < high) setI32(places, i, locate(edges, starts, sliceOf(x, low, scale), x));
    else {
      setI32(places, i, 0);
      setF64(values, i, NaN);
      left++;
    }
  }
  setI32(places, count, 0);
  for (let i = 0; i < count; i += 2) {
    const one = getI32(places, i);
    const other = getI32(places, i + 1);
    const from = f64x2.shuffle(getPair(edges, one), getPair(edges, other), 0, 2);
    const to = f64x2.shuffle(getPair(edges, one), getPair(edges, other), 1, 3);
    const exact = f64x2.div(f64x2.sub(getPair(values, i), from), f64x2.sub(to, from));
    // Steps of u are made larger than the polynomial's rounding errors, so the result never falls.
    const split = f64x2.mul(exact, f64x2(SPLITTER, SPLITTER));
    const u = f64x2.sub(split, f64x2.sub(split, exact));
    const bottom = f64x2.shuffle(getPair(levels, one), getPair(levels, other), 0, 2);
    const top = f64x2.shuffle(getPair(levels, one), getPair(levels, other), 1, 3);
    const level = f64x2.add(bottom, rises(pieceAt(coefficients, one), pieceAt(coefficients, other), u));
    setPair(values, i, f64x2.pmin(level, top));
  }
  return left;
}

/** Newton's method for rise(u) = target, with bisection where a step would leave the bracket. */
function solve(c: F64s, target: f64, guess: f64): f64 {
  let low: f64 = 0;
  let high: f64 = 1;
  let u = guess;
  for (let count = 0; count < 60; count++) {
    const step = (target - rise(c, u)) / slope(c, u);
    if (abs(step) <= 1e-8 * u) return u + step;
    if (step > 0) low = u;
    else high = u;
    u = u + step > low && u + step < high ? u + step : (low + high) / 2;
  }
  return u;
}

/** The inverse of `levelsAt`, for levels strictly between the first and last. */
export function pointsAt(
  values: F64s,
  count: i32,
  edges: F64s,
  levels: F64s,
  coefficients: F64s,
  pieces: i32,
  starts: I32s,
  scale: f64,
): i32 {
  const guesses = values + ((count as usize) << 3);
  const places = guesses + ((count as usize) << 3);
  const low = getF64(levels, 0);
  const high = getF64(levels, pieces);
  let left = 0;
  for (let i = 0; i < count; i++) {
    const level = getF64(values, i);
    const inside = level > low && level < high;
    const piece = inside ? locate(levels, starts, sliceOf(level, low, scale), level) : 0;
    const target = inside ? level - getF64(levels, piece) : NaN;
    setF64(values, i, target);
    setF64(guesses, i, target / (getF64(levels, piece + 1) - getF64(levels, piece)));
    setI32(places, i, piece);
    left += i32(!inside);
  }
  // Most values need three steps. Taken in passes, the steps of different values overlap in the processor.
  for (let pass = 0; pass < 3; pass++) {
    for (let i = 0; i < count; i++) {
      const c = pieceAt(coefficients, getI32(places, i));
      const u = getF64(guesses, i);
      const next = u + (getF64(values, i) - rise(c, u)) / slope(c, u);
      if (next >= 0 && next <= 1) setF64(guesses, i, next);
    }
  }
  for (let i = 0; i < count; i++) {
    if (isNaN(getF64(values, i))) continue;
    const piece = getI32(places, i);
    const u = solve(pieceAt(coefficients, piece), getF64(values, i), getF64(guesses, i));
    const end = getF64(edges, piece + 1);
    const x = getF64(edges, piece) + u * (end - getF64(edges, piece));
    setF64(values, i, x);
    if (x > end) setF64(values, i, end);
  }
  return left;
}
