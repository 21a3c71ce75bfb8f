import { F64s, getPair, setPair } from './shared/arrays';
import { exp } from './shared/exp';

/**
 * Turns `count` columns of logits into probabilities, in place, two rows at a time. Writes each row's greatest logit,
 * and the sum of the exponentials of the logits less that.
 */
export function softmaxRows(
  logits: F64s,
  stride: i32,
  count: i32,
  rows: i32,
  tops: F64s,
  totals: F64s,
): void {
  for (let i = 0; i < rows; i += 2) {
    const end = i + count * stride;
    let top = getPair(logits, i);
    for (let k = i + stride; k < end; k += stride) top = f64x2.pmax(top, getPair(logits, k));
    let total = f64x2.splat(0);
    for (let k = i; k < end; k += stride) {
      const odds = exp(f64x2.sub(getPair(logits, k), top));
      setPair(logits, k, odds);
      total = f64x2.add(total, odds);
    }
    for (let k = i; k < end; k += stride) setPair(logits, k, f64x2.div(getPair(logits, k), total));
    setPair(tops, i, top);
    setPair(totals, i, total);
  }
}
