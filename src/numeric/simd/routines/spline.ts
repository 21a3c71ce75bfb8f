import { F64s, getF64, getI32, getPair, getSplat, I32s, mulAdd, setF64, setI32 } from './shared/arrays';

// A spline is a table with a record for each piece: its edge, one over its width, its level, the next piece's level,
// and c₁ to c₈. The piece adds c₁u + … + c₈u⁸ to its level, as u runs from 0 at its edge to 1 at the next.
// A piece is passed as the address of its record, and `places` has one in every eight bytes.

/** Bytes in a record. */
const RECORD: i32 = 96;
/** Adding this to a whole number leaves four times that number in the low bits. */
const TO_ADDRESS: f64 = 1125899906842624.0;

/** The last of the pieces from `first` on whose key is at most `value`. */
function bisect(first: F64s, pieces: i32, value: f64): F64s {
  let piece = first;
  for (let rest = pieces; rest > 0; rest >>= 1) {
    const probe = piece + ((rest + 1) >> 1) * RECORD;
    piece = select(probe, piece, load<f64>(probe) <= value);
  }
  return piece;
}

/**
 * Finds the piece of each of an even number of values. Lists the rows of those that are past the first or last key
 * after the places, and returns how many they are. This is a pass of its own, so that a mispredicted branch throws no
 * arithmetic away.
 *
 * `keys` is the table from its first edge or level on. `grid` is a power of two, `scale`, and the `first` and `last`
 * slice: slice s starts at s / scale, and those two take all values beyond them. `known` starts as zeros, and
 * remembers the piece of each slice that lies within one.
 */
export function findPieces(
  values: F64s,
  count: i32,
  keys: F64s,
  pieces: i32,
  grid: F64s,
  known: I32s,
  places: I32s,
): i32 {
  setF64(grid, 3, TO_ADDRESS + ((known >> 2) as f64) - getF64(grid, 1));
  const scale = getSplat(grid, 0);
  const first = getSplat(grid, 1);
  const last = getSplat(grid, 2);
  const base = getSplat(grid, 3);
  const end = (count as usize) << 3;
  for (let at: usize = 0; at < end; at += 16) {
    const slices = f64x2.floor(f64x2.mul(v128.load(values + at), scale));
    v128.store(places + at, f64x2.add(f64x2.pmin(last, f64x2.pmax(first, slices)), base));
  }
  let outsiders = 0;
  for (let at = places; at < places + end; at += 16) {
    const one = load<usize>(load<usize>(at));
    const other = load<usize>(load<usize>(at, 8));
    if (one && other) {
      store<usize>(at, one);
      store<usize>(at, other, 8);
      continue;
    }
    for (let lane = at; lane < at + 16; lane += 8) {
      const value = load<f64>(lane - places + values);
      const slice = floor(value * getF64(grid, 0));
      const piece = bisect(keys, pieces, value);
      if (value < load<f64>(keys) || value > load<f64>(keys + pieces * RECORD))
        setI32(places + end, outsiders++, ((lane - places) >> 3) as i32);
      else if (
        slice > getF64(grid, 1) &&
        slice < getF64(grid, 2) &&
        load<f64>(piece) * getF64(grid, 0) <= slice &&
        load<f64>(piece, RECORD) * getF64(grid, 0) >= slice + 1
      )
        store<usize>(load<usize>(lane), piece);
      store<usize>(lane, piece);
    }
  }
  return outsiders;
}

/** The even and the odd powers of a polynomial of degree 7, a lane each, from four pairs of coefficients. */
function halves(first: v128, second: v128, third: v128, fourth: v128, square: v128): v128 {
  return mulAdd(mulAdd(mulAdd(fourth, square, third), square, second), square, first);
}

function halvesOf(piece: F64s, square: v128): v128 {
  return halves(
    v128.load(piece, 32),
    v128.load(piece, 48),
    v128.load(piece, 64),
    v128.load(piece, 80),
    square,
  );
}

function join(sums: v128, u: f64): f64 {
  return f64x2.extract_lane(sums, 0) + u * f64x2.extract_lane(sums, 1);
}

/** Replaces each of an even number of values with the spline's level there. `spare` is scratch. */
export function levelsAt(values: F64s, count: i32, places: I32s, spare: F64s): void {
  // Dropping seven bits makes the steps of u larger than the polynomial's rounding errors, so the result never falls.
  store<i64>(spare, ~127);
  const kept = getSplat(spare, 0);
  const end = (count as usize) << 3;
  for (let at: usize = 0; at < end; at += 16) {
    const one = load<i32>(places + at);
    const other = load<i32>(places + at, 8);
    const span = v128.load(one);
    const otherSpan = v128.load(other);
    const along = f64x2.sub(v128.load(values + at), f64x2.shuffle(span, otherSpan, 0, 2));
    const u = v128.and(f64x2.mul(along, f64x2.shuffle(span, otherSpan, 1, 3)), kept);
    const square = f64x2.mul(u, u);
    const first = halvesOf(one, f64x2.shuffle(square, square, 0, 0));
    const second = halvesOf(other, f64x2.shuffle(square, square, 1, 1));
    const rise = f64x2.mul(
      u,
      mulAdd(u, f64x2.shuffle(first, second, 1, 3), f64x2.shuffle(first, second, 0, 2)),
    );
    const ends = v128.load(one, 16);
    const otherEnds = v128.load(other, 16);
    const level = f64x2.add(f64x2.shuffle(ends, otherEnds, 0, 2), rise);
    v128.store(values + at, f64x2.pmin(level, f64x2.shuffle(ends, otherEnds, 1, 3)));
  }
}

/** Newton's step from u towards the point where a piece has risen by `target`. */
function stepFrom(piece: F64s, target: f64, u: f64): f64 {
  const square = f64x2.splat(u * u);
  const slopes = halves(
    f64x2.mul(getPair(piece, 4), f64x2(1, 2)),
    f64x2.mul(getPair(piece, 6), f64x2(3, 4)),
    f64x2.mul(getPair(piece, 8), f64x2(5, 6)),
    f64x2.mul(getPair(piece, 10), f64x2(7, 8)),
    square,
  );
  return (target - u * join(halvesOf(piece, square), u)) / join(slopes, u);
}

/** Newton's method, with bisection where a step would leave the bracket. */
function solve(piece: F64s, target: f64, guess: f64): f64 {
  let low: f64 = 0;
  let high: f64 = 1;
  let u = guess;
  for (let count = 0; count < 60; count++) {
    const step = stepFrom(piece, target, u);
    if (abs(step) <= 1e-8 * u) return u + step;
    if (step > 0) low = u;
    else high = u;
    u = u + step > low && u + step < high ? u + step : (low + high) / 2;
  }
  return u;
}

/** The inverse of `levelsAt`, for pieces that were found by their levels. */
export function pointsAt(values: F64s, count: i32, places: I32s, guesses: F64s): void {
  for (let i = 0; i < count; i++) {
    const piece = getI32(places, 2 * i) - 16;
    const target = getF64(values, i) - getF64(piece, 2);
    setI32(places, 2 * i, piece);
    setF64(values, i, target);
    setF64(guesses, i, target / (getF64(piece, 3) - getF64(piece, 2)));
  }
  // Most values need three steps. Taken in passes, the steps of different values overlap in the processor.
  for (let pass = 0; pass < 3; pass++) {
    for (let i = 0; i < count; i++) {
      const next =
        getF64(guesses, i) + stepFrom(getI32(places, 2 * i), getF64(values, i), getF64(guesses, i));
      if (next >= 0 && next <= 1) setF64(guesses, i, next);
    }
  }
  for (let i = 0; i < count; i++) {
    const piece = getI32(places, 2 * i);
    const target = getF64(values, i);
    const from = getF64(piece, 0);
    setF64(values, i, from + target);
    if (!(target > 0)) continue;
    const to = load<f64>(piece, RECORD);
    const x = from + solve(piece, target, getF64(guesses, i)) * (to - from);
    setF64(values, i, x);
    if (x > to) setF64(values, i, to);
  }
}
