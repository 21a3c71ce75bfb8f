import { advance, stepWeights } from '../../numeric/simd/generated/sweep.ts';
import { f64s, type Workspace } from '../../numeric/simd/workspace.ts';

/** Steps in one call of the SIMD routines: their weights and moments stay in the cache. */
export const BLOCK = 256;

/** The scratch arrays of a sweep that carries `orders` moments for each of some weight vectors. */
export function sweepLayout(orders: number, vectorCount: number) {
  return {
    steps: f64s(2 * (orders + 1) * BLOCK, 'unfilled'),
    moments: f64s(2 * orders * BLOCK, 'unfilled'),
    states: f64s(6 * orders * vectorCount),
  };
}

/**
 * Sweeps ascending values from both ends, with every weight vector in one pass. After each block of steps
 * for a vector, `visit` finds their moments in `scratch.moments`, indexed by step, order and side.
 */
export function sweep(
  values: Float64Array,
  weightVectors: readonly Float64Array[],
  rate: number,
  scratch: Workspace<ReturnType<typeof sweepLayout>>,
  visit: (vector: number, from: number, count: number) => void,
): void {
  const orders = scratch.moments.length / (2 * BLOCK);
  const states = weightVectors.map((_, vector) => scratch.states.subarray(6 * orders * vector));
  for (let from = 0; from < values.length; from += BLOCK) {
    const count = Math.min(BLOCK, values.length - from);
    stepWeights(values, values.length, from, count, rate, orders, scratch.steps);
    for (const [vector, weights] of weightVectors.entries()) {
      advance(scratch.steps, weights, values.length, from, count, orders, states[vector], scratch.moments);
      visit(vector, from, count);
    }
  }
}
