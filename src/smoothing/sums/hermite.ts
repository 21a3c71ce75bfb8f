import { normalCdf } from '../../numeric/normal.ts';
import type { Term } from './terms.ts';

// Gaussian sums are carried as a "jet": the integral Σ w Φ(u) in slot 0, and Σ w φ⁽ᵏ⁾(u) in slot k + 1.

/** Moments in the expansion of a group of sources. */
export const ORDERS = 16;
/** A group's sources lie within this many bandwidths of its centre. */
export const MAX_RADIUS = 0.25;
/** Slots of a full jet, which is a Taylor series that serves points up to MAX_RADIUS away. */
export const JET_SIZE = 20;

const NORMALISER = 1 / Math.sqrt(2 * Math.PI);
const functions = new Float64Array(JET_SIZE + ORDERS);

/** The slots of a jet that some terms need. */
export interface Slots {
  first: number;
  end: number;
}

/**
 * Adds a group of sources to a jet. `u` is the distance from its centre to the point, and `height` is
 * e^(−u²/2), on whatever scale the jet has. Its `orders` coefficients, from `at`, are Σ w (−a)ⁿ/n!.
 */
export function addGroup(
  jet: Float64Array,
  { first, end }: Slots,
  u: number,
  height: number,
  coefficients: Float64Array,
  at: number,
  orders: number,
): void {
  fillFunctions(functions, first, end + orders - 1, u, height);
  for (let slot = first; slot < end; slot++) {
    let sum = 0;
    for (let n = 0; n < orders; n++) sum += coefficients[at + n] * functions[slot + n];
    jet[slot] += sum;
  }
}

/** Writes the jet of one unit source, from slot `first` up to `end`. */
export function fillFunctions(
  jet: Float64Array,
  first: number,
  end: number,
  u: number,
  height: number,
): void {
  if (first === 0) jet[0] = normalCdf(u);
  let previous = 0;
  let current = height * NORMALISER;
  for (let k = 0; k < end - 1; k++) {
    jet[k + 1] = current;
    const next = -u * current - k * previous;
    previous = current;
    current = next;
  }
}

/** A term as factors of a jet's slots. */
export function factorsOf(term: Term): number[] {
  if (term === 'integral') return [1];
  if ('derivative' in term) return [...Array(term.derivative + 1).fill(0), 1];
  // −u φ⁽ᵏ⁾ = φ⁽ᵏ⁺¹⁾ + k φ⁽ᵏ⁻¹⁾
  let factors = [1];
  for (let j = 0; j < term.moment; j++) {
    const before = factors;
    factors = [0, ...before].map((raised, k) => raised + (k + 1) * (before[k + 1] ?? 0));
  }
  return [0, ...factors];
}
