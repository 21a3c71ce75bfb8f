import { normalCdf } from '../../src/numeric/normal.ts';

const factorial = (k) => (k < 2 ? 1 : k * factorial(k - 1));
const polynomial = (coefficients, d) => coefficients.reduceRight((sum, value) => value + sum * d, 0);
const slopeOf = (coefficients) => coefficients.map((_, k) => (k + 1) * (coefficients[k + 1] ?? 0));

/** A term of the unit-variance kernel as a function of u = (t − x)/h, straight from its definition. */
export function directTerm(kernel, term) {
  if (term.moment !== undefined) {
    const height = directTerm(kernel, { derivative: 0 });
    return (u) => (-u) ** term.moment * height(u);
  }
  if (kernel === 'gaussian') {
    if (term === 'integral') return normalCdf;
    const hermite = [[1], [0, -1], [-1, 0, 1], [0, 3, 0, -1]][term.derivative];
    return (u) => (polynomial(hermite, u) * Math.exp((-u * u) / 2)) / Math.sqrt(2 * Math.PI);
  }
  const area = 2 * kernel.coefficients.reduce((sum, beta, k) => sum + beta * factorial(k), 0);
  let betas = kernel.coefficients.map((beta) => beta / area);
  const rate = Math.sqrt(2 * betas.reduce((sum, beta, k) => sum + beta * factorial(k + 2), 0));
  const shape = (u) => polynomial(betas, rate * Math.abs(u)) * Math.exp(-rate * Math.abs(u));
  if (term === 'integral') {
    // ∫ P e^(−d) from d to infinity is (P + P′ + P″ + …) e^(−d).
    for (let slope = slopeOf(betas); slope.some(Boolean); slope = slopeOf(slope)) {
      betas = betas.map((beta, k) => beta + slope[k]);
    }
    return (u) => (u < 0 ? shape(u) : 1 - shape(u));
  }
  for (let k = 0; k < term.derivative; k++) betas = slopeOf(betas).map((slope, j) => slope - betas[j]);
  return (u) =>
    rate ** (term.derivative + 1) * Math.sign(u || (term.derivative + 1) % 2) ** term.derivative * shape(u);
}

/** Σ w f((t − x)/h), compensated, leaving out source `skip`. */
export function directSum(x, weights, f, bandwidth, t, skip = -1) {
  let [sum, lost] = [0, 0];
  for (let i = 0; i < x.length; i++) {
    if (i === skip) continue;
    const addend = (weights?.[i] ?? 1) * f((t - x[i]) / bandwidth) + lost;
    lost = addend - (sum + addend - sum);
    sum += addend;
  }
  return sum;
}
