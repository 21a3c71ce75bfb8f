import { toWeights } from '../core/checks.ts';

/** The dot product of two plain arrays. */
export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

export function sumOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}

export const mean = (values: ArrayLike<number>) => sumOf(values) / values.length;

/** The indices of some values, from the largest value down. Ties keep their order. */
export function descendingOrder(values: ArrayLike<number>): number[] {
  return Array.from(values, (_, index) => index).sort((a, b) => values[b] - values[a]);
}

/** Each value less the one before it. */
export function differencesOf(values: Float64Array): Float64Array {
  const steps = values.slice(1);
  for (let i = 0; i < steps.length; i++) steps[i] -= values[i];
  return steps;
}

/** Adds `factor` times `other` to `target`, and returns it. */
export function addScaled(target: Float64Array, factor: number, other: Float64Array): Float64Array {
  for (let i = 0; i < target.length; i++) target[i] += factor * other[i];
  return target;
}

/** Brings a vector to length 1, whatever its units, and gives the length that it had. */
export function normalise(vector: Float64Array): number {
  let length = Math.sqrt(dot(vector, vector));
  // Beyond these the squares may have underflowed or overflowed.
  if (!(length > 1e-140 && length < 1e140)) length = vector.reduce((sum, value) => Math.hypot(sum, value), 0);
  if (length < 1e-300) return 0;
  for (let i = 0; i < vector.length; i++) vector[i] /= length;
  return length;
}

/** Row weights, checked and brought to a mean of 1, so that their unit does not matter. */
export function relativeWeights(given: ArrayLike<number>, rowCount: number): Float64Array {
  const weights = toWeights(given, rowCount);
  const unit = mean(weights);
  return weights.map((weight) => weight / unit);
}
