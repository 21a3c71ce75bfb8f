// The restricted likelihood of a covariance. The columns are 1, the standardized covariates and last the target.
import { minimise } from '../../numeric/brent.ts';
import { cholesky } from '../../numeric/cholesky.ts';
import { crossColumns } from '../../numeric/products.ts';
import { addScaled } from '../../numeric/vectors.ts';
import { type Covariance, inRanges, shapeOf } from '../covariance.ts';
import { noiseShares, type Sites } from './sites.ts';
import type { Field } from './system.ts';
import { type Block, whitenBlocks } from './vecchia.ts';

/** The least penalty: it keeps collinear covariates solvable, and moves no other answer by over 1e-10. */
const LEAST_PENALTY = 1e-11;
/** At this penalty a covariate of variance 1 brings a millionth of the residual variance: it is left out. */
const MOST_PENALTY = 1e6;

/** A covariance, and the share of its nugget that varies between repeats at one site. */
export interface Candidate {
  covariance: Covariance;
  within: number;
}

export interface Evaluation {
  /** Minus the log of the restricted likelihood, up to a constant, at the best total variance. */
  loss: number;
  /** That variance. */
  variance: number;
  /** The Cholesky factor of ZᵀK⁻¹Z, with the penalty on the covariates' diagonal. */
  factor: Float64Array;
}

export function fieldOf(
  positions: readonly Float64Array[],
  noise: Float64Array,
  covariance: Covariance,
): Field {
  const share = covariance.nugget / (covariance.sill + covariance.nugget);
  return {
    positions: inRanges(positions, covariance),
    noise: noise.map((part) => part * share),
    shape: shapeOf(covariance),
  };
}

/**
 * Gives the function that evaluates a candidate, or `undefined` if it is singular. With `shrink`, the
 * covariates' coefficients are random effects whose variance is fitted too: a ridge that suits the data.
 */
export function likelihoodOf(sites: Sites, blocks: readonly Block[], shrink: boolean) {
  const size = sites.means.length;
  const repeats = sites.counts.reduce((sum, count) => sum + count - 1, 0);
  const contrasts = repeats > 0 ? crossColumns(sites.deviations, sites.deviations) : undefined;
  return ({ covariance, within }: Candidate): Evaluation | undefined => {
    const field = fieldOf(sites.positions, noiseShares(sites.counts, within), covariance);
    const whitened = whitenBlocks(blocks, field, sites.means);
    if (!whitened) return undefined;
    // Differences between repeats are noise alone, and independent of the sites' means.
    const noise = (within * covariance.nugget) / (covariance.sill + covariance.nugget);
    if (contrasts && noise > 0) {
      addScaled(whitened.products, 1 / noise, contrasts);
      whitened.logVolume += (repeats * Math.log(noise)) / 2;
      whitened.count += repeats;
    }
    const at = (logPenalty: number) => {
      const penalised = whitened.products.slice();
      for (let j = 1; j < size; j++) {
        // The floor is relative, since rounding is. The target has it too, in case the trend is exact.
        penalised[j * size + j] *= 1 + LEAST_PENALTY / 100;
        penalised[j * size + j] += j < size - 1 ? Math.exp(logPenalty) : LEAST_PENALTY;
      }
      const factor = cholesky(penalised, size);
      if (!factor) return undefined;
      const [residual, freedom] = [factor[size * size - 1], whitened.count - 1];
      let loss = whitened.logVolume + freedom * Math.log(residual) - ((size - 2) * logPenalty) / 2;
      for (let j = 0; j < size - 1; j++) loss += Math.log(factor[j * size + j]);
      return { loss, variance: residual ** 2 / freedom, factor };
    };
    const [least, most] = [LEAST_PENALTY, MOST_PENALTY].map(Math.log);
    if (!shrink || size === 2) return at(least);
    return at(minimise((logPenalty) => at(logPenalty)?.loss ?? Infinity, least, most, 1e-3).at);
  };
}
