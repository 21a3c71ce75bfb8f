// The functions that turn squared distances into kernel values, in place.
import { at, F64s, getPair, getSplat, mulAdd, setPair } from './shared/arrays';

/** values ← √values. The count is even. */
export function takeRoots(values: F64s, count: i32): void {
  for (let i = 0; i < count; i += 2) setPair(values, i, f64x2.sqrt(getPair(values, i)));
}

/** Values that `decay` takes through both its loops at a time. */
const DECAY_RUN: i32 = 256;

/**
 * values ← exp(−rate × values), to about one unit in the last place, and 0 past an exponent of −708. It
 * takes half the operations of the shared `exp`, by a table: 2 to the powers j / 256, followed by the
 * constants in the order that they are read here, and from place 266 on by room for 512 values. The count is even.
 */
export function decay(values: F64s, count: i32, table: F64s): void {
  const rate = getSplat(table, 256);
  const steps = getSplat(table, 257);
  const rounder = getSplat(table, 258);
  const stepHigh = getSplat(table, 259);
  const stepLow = getSplat(table, 260);
  const half = getSplat(table, 261);
  const sixth = getSplat(table, 262);
  const quartic = getSplat(table, 263);
  const least = getSplat(table, 264);
  // Reducing every exponent first keeps each loop's chain of dependent operations short, so that more of them overlap.
  const reduced = at(table, 266);
  for (const last = at(values, count); values < last; values += 8 * DECAY_RUN) {
    const bytes = min<usize>(8 * DECAY_RUN, last - values);
    let i: usize = 0;
    do {
      const x = f64x2.mul(v128.load(values + i), rate);
      const shifted = mulAdd(x, steps, rounder);
      const k = f64x2.sub(shifted, rounder);
      v128.store(reduced + 2 * i, mulAdd(k, stepLow, mulAdd(k, stepHigh, x)));
      v128.store(reduced + 2 * i, shifted, 16);
      v128.store(values + i, f64x2.lt(x, least));
      i += 16;
    } while (i < bytes);
    i = 0;
    do {
      const own = reduced + 2 * i;
      const r = v128.load(own);
      const first = v128.load64_zero(at(table, load<u8>(own, 16)));
      const fraction = v128.load64_lane(at(table, load<u8>(own, 24)), first, 1);
      const power = i64x2.add(fraction, i64x2.shl(i64x2.shr_u(v128.load(own, 16), 8), 52));
      const square = f64x2.mul(r, r);
      const rest = mulAdd(square, mulAdd(square, quartic, mulAdd(r, sixth, half)), r);
      v128.store(values + i, v128.andnot(mulAdd(rest, power, power), v128.load(values + i)));
      i += 16;
    } while (i < bytes);
  }
}
