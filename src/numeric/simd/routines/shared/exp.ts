import { mulAdd } from './arrays';

/** Adding this rounds to a whole number, and leaves that number plus the exponent bias in the low bits. */
const ROUNDER: f64 = 6755399441055744.0 + 1023.0;
/** ln 2 in two parts, the first of which multiplies a whole number exactly. */
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;

function line(r: v128, constant: f64, slope: f64): v128 {
  return mulAdd(r, f64x2.splat(slope), f64x2.splat(constant));
}

/** eʳ − 1 for |r| ≤ ½ ln 2, from the Taylor series in Estrin's order. */
export function smallExpm1(r: v128): v128 {
  const r2 = f64x2.mul(r, r);
  const r4 = f64x2.mul(r2, r2);
  const low = mulAdd(line(r, 1.0 / 24, 1.0 / 120), r2, line(r, 1.0 / 2, 1.0 / 6));
  const middle = mulAdd(line(r, 1.0 / 40320, 1.0 / 362880), r2, line(r, 1.0 / 720, 1.0 / 5040));
  const high = mulAdd(
    line(r, 1.0 / 479001600, 1.0 / 6227020800.0),
    r2,
    line(r, 1.0 / 3628800, 1.0 / 39916800),
  );
  return mulAdd(mulAdd(mulAdd(high, r4, middle), r4, low), r2, r);
}

/** eˣ in each lane, to about one unit in the last place, for x ≤ 709. It is 0 for x < −708. */
export function exp(x: v128): v128 {
  const shifted = mulAdd(x, f64x2.splat(Math.LOG2E), f64x2.splat(ROUNDER));
  const k = f64x2.sub(shifted, f64x2.splat(ROUNDER));
  const r = mulAdd(k, f64x2.splat(-LN2_LOW), mulAdd(k, f64x2.splat(-LN2_HIGH), x));
  const power = i64x2.shl(shifted, 52);
  return v128.andnot(mulAdd(smallExpm1(r), power, power), f64x2.lt(x, f64x2.splat(-708)));
}
