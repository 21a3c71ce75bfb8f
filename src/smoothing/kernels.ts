import * as v from 'valibot';
import { described, optionError, whole } from '../core/options.ts';

/** K(u) ∝ Σₖ βₖ|u|ᵏe^(−|u|), with βₖ the `coefficients`. Make one with {@link polyExp}. */
export interface PolyExpKernel {
  readonly type: 'polyExp';
  readonly coefficients: readonly number[];
}

/** The shape that smooths each point. It is scaled to area 1, and to a standard deviation of one bandwidth. */
export type SmoothingKernel = 'gaussian' | PolyExpKernel;

/** The factorials of an order, times its square, must stay finite. */
const MAX_ORDER = 100;

// These are checked by hand, since Valibot's schemas for them would add a fifth of a kilobyte to `densityGrid`.
function areCoefficients(given: unknown): boolean {
  if (!Array.isArray(given) || given.length > MAX_ORDER + 1) return false;
  return given.every((beta) => Number.isFinite(beta) && beta >= 0) && given.some((beta) => beta > 0);
}

const isKernel = (given: unknown) =>
  given === 'gaussian' ||
  ((given as PolyExpKernel)?.type === 'polyExp' && areCoefficients((given as PolyExpKernel).coefficients));

/** A smoothing kernel, as an option or in a saved model. The result is a copy. */
export const kernelSchema = described(
  v.pipe(
    v.custom<SmoothingKernel>(isKernel),
    v.transform(
      (kernel): SmoothingKernel =>
        kernel === 'gaussian' ? kernel : { type: kernel.type, coefficients: [...kernel.coefficients] },
    ),
  ),
  '"gaussian" or the result of polyExp(order)',
);

export const kernelOption = v.optional(kernelSchema, 'gaussian');

/**
 * A poly-exponential kernel, K(u) ∝ Σₖ βₖ|u|ᵏe^(−|u|), whose sums are exact in linear time after one sort.
 *
 * @param shape The order p, for βₖ = 1/k! up to k = p: 0 is the Laplace kernel, and each order is smoother
 * than the last. Or the coefficients β₀, β₁, … themselves, none negative. 1 by default.
 * @example kernelSum(x, { bandwidth: 0.3, kernel: polyExp(4) })
 * @see Hofmeyr, "Fast exact evaluation of univariate kernel sums", 2021
 */
export function polyExp(shape: number | ArrayLike<number> = 1): PolyExpKernel {
  const coefficients = v.is(whole(0, MAX_ORDER), shape)
    ? Array.from({ length: shape + 1 }, (_, k) => 1 / factorial(k))
    : Array.from((shape as ArrayLike<number>) ?? []);
  if (areCoefficients(coefficients)) return { type: 'polyExp', coefficients };
  const mustBe = `polyExp of an order from 0 to ${MAX_ORDER}, or of coefficients that are not negative or all zero`;
  throw optionError('kernel', mustBe, shape);
}

/** A poly-exponential kernel as K(u) = Σₖ cₖ e^(−d) dᵏ/k!, where d = rate × |u| and u is in bandwidths. */
export function poissonForm(kernel: PolyExpKernel): { rate: number; c: number[] } {
  const masses = kernel.coefficients.map((beta, k) => beta * factorial(k));
  const half = masses.reduce((sum, mass) => sum + mass);
  const rate = Math.sqrt(masses.reduce((sum, mass, k) => sum + mass * (k + 1) * (k + 2), 0) / half);
  return { rate, c: masses.map((mass) => (mass * rate) / (2 * half)) };
}

/** Whether the kernel's slope jumps at zero, as the Laplace kernel's does. */
export function hasCorner(kernel: SmoothingKernel): boolean {
  return kernel !== 'gaussian' && kernel.coefficients[0] !== kernel.coefficients[1];
}

/** The kernel as a function of a distance in bandwidths. */
export function kernelFunction(kernel: SmoothingKernel): (u: number) => number {
  if (kernel === 'gaussian') return (u) => Math.exp(-0.5 * u * u) / Math.sqrt(2 * Math.PI);
  const { rate, c } = poissonForm(kernel);
  return (u) => {
    const d = Math.min(rate * Math.abs(u), 1e4);
    return Math.exp(-d) * c.reduceRight((sum, coefficient, k) => coefficient + (sum * d) / (k + 1));
  };
}

/** The distance, in bandwidths, past which the kernel is below `share` of its greatest height. */
export function kernelReach(kernel: SmoothingKernel, share: number): number {
  if (kernel === 'gaussian') return Math.sqrt(-2 * Math.log(share));
  const height = kernelFunction(kernel);
  let peak = 0;
  let reach = 0;
  for (let u = 0; u < 16 || u < reach + 1; u += 1 / 8) {
    peak = Math.max(peak, height(u));
    if (height(u) >= share * peak) reach = u + 1 / 8;
  }
  return reach;
}

export function factorial(k: number): number {
  return k < 2 ? 1 : k * factorial(k - 1);
}
