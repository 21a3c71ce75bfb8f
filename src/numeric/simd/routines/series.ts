import { F64s, getF64, getPair, getSplat, mulAdd, setPair } from './shared/arrays';

/**
 * Sums the Taylor series, of `size` terms (a multiple of ten), that `count` cells give about cell `key`. Each has
 * `orders` coefficients. `table` has a row of `size + orders` Hermite functions for each offset from −`reach` cells up.
 */
export function translate(
  keys: F64s,
  coefficients: F64s,
  count: i32,
  orders: i32,
  key: f64,
  table: F64s,
  reach: i32,
  series: F64s,
  size: i32,
): void {
  for (let slot = 0; slot < size; slot += 10) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    let e = a;
    for (let cell = 0; cell < count; cell++) {
      const offset = (key - getF64(keys, cell)) as i32;
      let row = table + ((((offset + reach) * (size + orders) + slot) as usize) << 3);
      for (let n = 0; n < orders; n++, row += 8) {
        const coefficient = getSplat(coefficients, cell * orders + n);
        a = mulAdd(coefficient, getPair(row, 0), a);
        b = mulAdd(coefficient, v128.load(row, 16), b);
        c = mulAdd(coefficient, v128.load(row, 32), c);
        d = mulAdd(coefficient, v128.load(row, 48), d);
        e = mulAdd(coefficient, v128.load(row, 64), e);
      }
    }
    setPair(series, slot, a);
    setPair(series, slot + 2, b);
    setPair(series, slot + 4, c);
    setPair(series, slot + 6, d);
    setPair(series, slot + 8, e);
  }
}
