import type { SortedPoints } from '../approximate/runs.ts';

/** The variance of y about any smooth curve, and about its mean. */
export interface Noise {
  noise: number;
  total: number;
  /** The two estimates that `noise` pools: from tied rows, and from their means. `NaN` if there is none. */
  within: number;
  between: number;
  /** The mean number of rows at one x. */
  size: number;
}

/** The points at one x. */
class Tie {
  x = 0;
  mean = 0;
  /** The variance of `mean`, for noise of variance 1. */
  variance = 0;
  /** The weight of a typical member. */
  one = 0;
}

/**
 * Estimates the noise with no curve fitted: from the spread of y at tied x, and from how far each y lies off the
 * line through its two neighbours (Gasser, Sroka and Jennen-Steinmetz's estimator). The weights' mean must be 1.
 */
export function noiseOf({ x, y, weights }: Required<Pick<SortedPoints, 'y'>> & SortedPoints): Noise {
  const ties = [new Tie(), new Tie(), new Tie(), new Tie()];
  let squares = 0;
  let freedom = 0;
  let offLine = 0;
  let compared = 0;
  let count = 0;
  let sum = 0;
  let total = 0;
  for (let i = 0; i < x.length; count++) {
    const first = i;
    let mass = 0;
    let massSquares = 0;
    let rise = 0;
    for (; i < x.length && x[i] === x[first]; i++) {
      const weight = weights ? weights[i] : 1;
      const dy = y[i] - y[first];
      mass += weight;
      massSquares += weight * weight;
      rise += weight * dy;
      squares += weight * dy * dy;
      sum += weight * y[i];
      total += weight * y[i] * y[i];
    }
    const after = ties[count & 3];
    const perMass = 1 / mass;
    after.x = x[first];
    after.mean = y[first] + rise * perMass;
    after.one = massSquares * perMass;
    after.variance = after.one * perMass || 1;
    squares -= rise * rise * perMass;
    freedom += mass - after.one;
    if (count < 2) continue;
    const middle = ties[(count - 1) & 3];
    offLine += middle.one * squaredResidual(ties[(count - 2) & 3], middle, after);
    compared += middle.one;
  }
  const mean = sum / x.length;
  return {
    noise: freedom + compared > 1e-9 ? Math.max(0, (squares + offLine) / (freedom + compared)) : 0,
    within: Math.max(0, squares / freedom),
    between: offLine / compared,
    size: x.length / count,
    total: Math.max(0, total / x.length - mean * mean),
  };
}

/** The squared distance of the middle mean from the line through the other two, scaled to have the noise's variance. */
function squaredResidual(before: Tie, middle: Tie, after: Tie): number {
  const share = (middle.x - before.x) / (after.x - before.x);
  const residual = middle.mean - before.mean - share * (after.mean - before.mean);
  const variance =
    middle.variance + (1 - share) * (1 - share) * before.variance + share * share * after.variance;
  return (residual * residual) / variance;
}
