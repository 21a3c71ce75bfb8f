import type { SmoothingKernel } from '../kernels.ts';
import { GaussianSums } from './gaussian.ts';
import { PolyExpSums } from './poly-exp.ts';
import type { Sums, Weights } from './terms.ts';

export { type Sums, type Term, VALUE, type Weights } from './terms.ts';

/**
 * The exact sum engine. `x` and the weights must be finite, and must not change while the result is in use.
 * Work is put off until a sum needs it; tables for `at` and `logAt` are then kept. Sorted `x` is never sorted again.
 */
export function prepareSums(
  x: Float64Array,
  weightVectors: readonly Weights[],
  kernel: SmoothingKernel,
  bandwidth: number,
): Sums {
  if (kernel !== 'gaussian') return new PolyExpSums(x, weightVectors, kernel, bandwidth);
  const engines = weightVectors.map((weights) => new GaussianSums(x, weights, bandwidth));
  return {
    at: (points, terms) => engines.map((engine) => engine.at(points, terms)),
    atSources: (terms, leaveOneOut) => engines.map((engine) => engine.at(x, terms, leaveOneOut)),
    logAt: (points) => engines[0].logAt(points),
  };
}
