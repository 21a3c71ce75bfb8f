// The normal distribution. A library's would be a third of a bundle that only scores.

const ROOT_TWO_PI = Math.sqrt(2 * Math.PI);
/** Mills' ratio is tabulated at this many points a unit, up to the `FAR` one. */
const POINTS = 8;
const FAR = 8;
let ratios: Float64Array | undefined;

/**
 * The standard normal distribution function, with relative accuracy in the lower tail.
 *
 * @see Marsaglia, "Evaluating the Normal Distribution", 2004
 */
export function normalCdf(z: number): number {
  const tail = (millsRatio(Math.abs(z)) / ROOT_TWO_PI) * Math.exp((-z * z) / 2);
  return z > 0 ? 1 - tail : tail;
}

/** The upper tail over the density. */
function millsRatio(z: number): number {
  if (!(z < FAR)) return continuedFraction(z);
  ratios ??= tabulate();
  const nearest = Math.round(z * POINTS);
  return taylor(nearest / POINTS, ratios[nearest], z - nearest / POINTS, 11);
}

/** Laplace's, whose 16 levels reach rounding error from `FAR` on. */
function continuedFraction(z: number): number {
  let rest = z;
  for (let k = 16; k > 0; k--) rest = z + k / rest;
  return 1 / rest;
}

/** The ratio R at z + step, from its value at z. Its derivatives follow from R′ = zR − 1. */
function taylor(z: number, ratio: number, step: number, terms: number): number {
  let before = ratio;
  let term = (z * ratio - 1) * step;
  let change = term;
  for (let k = 2; k < terms; k++) {
    const next = (z * term + before * step) * (step / k);
    before = term;
    term = next;
    change += term;
  }
  return ratio + change;
}

/** From the far end inwards, the direction in which errors shrink. */
function tabulate(): Float64Array {
  const table = new Float64Array(FAR * POINTS + 1).fill(continuedFraction(FAR));
  for (let i = FAR * POINTS; i > 0; i--) table[i - 1] = taylor(i / POINTS, table[i], -1 / POINTS, 20);
  table[0] = ROOT_TWO_PI / 2;
  return table;
}

// Rational functions for the centre and the tail: a numerator, then a denominator, highest power first.
const CENTRE = [
  2509.0809287301227, 33430.57558358813, 67265.7709270087, 45921.95393154987, 13731.69376550946,
  1971.5909503065513, 133.14166789178438, 3.3871328727963665, 5226.495278852854, 28729.085735721943,
  39307.89580009271, 21213.794301586597, 5394.196021424751, 687.1870074920579, 42.31333070160091, 1,
];
const TAIL = [
  7.745450142783414e-4, 0.022723844989269184, 0.2417807251774506, 1.2704582524523684, 3.6478483247632045,
  5.769497221460691, 4.630337846156546, 1.4234371107496835, 1.0507500716444169e-9, 5.475938084995345e-4,
  0.015198666563616457, 0.14810397642748008, 0.6897673349851, 1.6763848301838038, 2.053191626637759, 1,
];

/**
 * The inverse of {@link normalCdf}.
 *
 * @see Wichura, "The Percentage Points of the Normal Distribution", Applied Statistics, 1988
 */
export function normalQuantile(p: number): number {
  const r = Math.sqrt(-Math.log(Math.min(p, 1 - p)));
  return r > 5 ? Math.sign(p - 0.5) * farQuantile(r) : nearQuantile(p);
}

/** {@link normalQuantile} of a probability that is at least e⁻²⁵, or 1.4e-11, from either end. */
export function nearQuantile(p: number): number {
  const q = p - 0.5;
  if (Math.abs(q) <= 0.425) return q * rational(CENTRE, 0.180625 - q * q);
  return Math.sign(q) * rational(TAIL, Math.sqrt(-Math.log(Math.min(p, 1 - p))) - 1.6);
}

/** Solves r² = z² / 2 − ln(R(z) / √2π) by substitution. Past r = 5, each round gains a factor of z² > 44. */
function farQuantile(r: number): number {
  let z = Math.SQRT2 * r;
  for (let k = 0; k < 10 && z < Infinity; k++)
    z = Math.sqrt(2 * (r * r + Math.log(millsRatio(z) / ROOT_TWO_PI)));
  return z;
}

function rational(coefficients: readonly number[], x: number): number {
  let numerator = 0;
  let denominator = 0;
  for (let k = 0; k < 8; k++) {
    numerator = numerator * x + coefficients[k];
    denominator = denominator * x + coefficients[k + 8];
  }
  return numerator / denominator;
}
