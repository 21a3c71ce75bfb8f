import { findRoot } from '../../numeric/brent.ts';
import type { PairSum } from './pair-sums.ts';

/** Gives the bandwidth that is best if the pilot estimates suit the one given. Lengths are in spreads. */
export type Update = (bandwidth: number) => number;

/** The bandwidth of least asymptotic error for a density with this ∫f″². */
function optimal(roughness: number, size: number): number {
  return (2 * Math.sqrt(Math.PI) * size * roughness) ** -0.2;
}

/**
 * Sheather and Jones's solve-the-equation rule, with the constants of R's `bw.SJ`.
 * `scale` is min(sd, IQR/1.349).
 */
export function sheatherJones(psi: PairSum, size: number, scale: number): Update {
  const fourth = psi(4, 1.24 * scale * size ** (-1 / 7));
  const sixth = psi(6, 1.23 * scale * size ** (-1 / 9));
  const factor = 1.357 * (fourth / -sixth) ** (1 / 7);
  const unbiased = size > 2 ? size / (size - 1) : 2;
  return (bandwidth) => optimal(unbiased * psi(4, factor * bandwidth ** (5 / 7)), size);
}

/** Botev, Grotowski and Kroese's rule, which assumes no normal shape: each derivative's pilot comes from the next. */
export function improvedSheatherJones(psi: PairSum, size: number): Update {
  return (bandwidth) => {
    let roughness = -psi(14, Math.SQRT2 * bandwidth);
    // 1 × 3 × … × (2s − 1), for s = 6
    let oddProduct = 10_395;
    for (let s = 6; s >= 2; s--) {
      const constant = ((1 + 0.5 ** (s + 0.5)) / 3) * oddProduct * Math.sqrt(2 / Math.PI);
      const pilot = (constant / (size * roughness)) ** (1 / (3 + 2 * s));
      roughness = Math.abs(psi(2 * s, Math.SQRT2 * pilot));
      oddProduct /= 2 * s - 1;
    }
    return optimal(roughness, size);
  };
}

/**
 * The fixed point of `update` nearest to `start`, in the direction that it points. Stops early, unsolved,
 * at the first bandwidth that is `outside` the sensible range.
 */
export function solve(update: Update, start: number, outside: (bandwidth: number) => boolean) {
  const gap = (log: number) => Math.log(update(Math.exp(log))) - log;
  let from = Math.log(start);
  const step = gap(from) > 0 ? 0.4 : -0.4;
  for (; gap(from + step) * step > 0; from += step) {
    if (outside(Math.exp(from + step))) return { bandwidth: Math.exp(from + step), solved: false };
  }
  return { bandwidth: Math.exp(findRoot(gap, from, from + step, 1e-9)), solved: true };
}
