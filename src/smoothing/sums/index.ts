import type { SmoothingKernel } from '../kernels.ts';
import { GaussianSums } from './gaussian.ts';
import { PolyExpSums } from './poly-exp.ts';
import type { Sums, Weights } from './terms.ts';

export { type Sums, type Term, VALUE, type Weights } from './terms.ts';

/** The sums of so many points take 64 kB a term. */
const BLOCK = 8192;

/** A function of each point, a block at a time, so that the arrays that it works with stay small. */
export function inBlocks(points: Float64Array, compute: (block: Float64Array) => Float64Array): Float64Array {
  if (points.length <= BLOCK) return compute(points);
  const results = new Float64Array(points.length);
  for (let first = 0; first < points.length; first += BLOCK)
    results.set(compute(points.subarray(first, first + BLOCK)), first);
  return results;
}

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
    atSources: (terms, leaveOneOut) =>
      engines.map((engine) => engine.at(x, terms, leaveOneOut ? 0 : undefined)),
    eachLeftOut(terms, visit) {
      for (let first = 0; first < x.length; first += BLOCK) {
        const points = x.subarray(first, first + BLOCK);
        visit(
          engines.map((engine) => engine.at(points, terms, first)),
          first,
        );
      }
    },
    logAt: (points) => engines[0].logAt(points),
  };
}
