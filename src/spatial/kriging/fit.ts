// The covariance and the trend of some sites.
import { concatenate } from '../../core/arrays.ts';
import { KernelkitError } from '../../core/errors.ts';
import { solveCholesky } from '../../numeric/cholesky.ts';
import { splitColumns } from '../../numeric/products.ts';
import { addScaled, dot } from '../../numeric/vectors.ts';
import type { Covariance, Smoothness } from '../covariance.ts';
import { likelihoodOf } from './likelihood.ts';
import { singularError } from './predict.ts';
import { parameterCount, searchCovariance } from './search.ts';
import { boundsOf, type Sites } from './sites.ts';
import { sampleBlocks, vecchiaLevels } from './vecchia.ts';

/** Up to this many sites, the exact likelihood and a single neighbourhood cost little more than the local ones. */
export const EXACT_SITES = 200;
/** The search uses this many blocks of each level: 1,000 sites at each scale, which fix a range within a few percent. */
const SEARCH_BLOCKS = 64;

interface Given {
  covariance?: Covariance;
  smoothness?: Smoothness;
  anisotropy: boolean;
}

/** The covariance in the target's `unit`, fitted unless it is given, and the factor that gives the trend under it. */
export function* fitCovariance(sites: Sites, neighbours: number, unit: number, settings: Given) {
  const levels = vecchiaLevels(sites.positions, EXACT_SITES);
  const isGlobal = neighbours === sites.rows.length;
  const blocks = isGlobal ? vecchiaLevels(sites.positions, neighbours).flat() : levels.flat();
  const space = {
    radius: boundsOf(sites.positions).radius,
    smoothness: settings.smoothness,
    anisotropic: settings.anisotropy,
    replicated: sites.deviations[sites.means.length - 1].some((deviation) => deviation !== 0),
  };
  const { covariance, within } = settings.covariance
    ? { covariance: settings.covariance, within: 1 }
    : yield* searchCovariance(likelihoodOf(sites, sampleBlocks(levels, SEARCH_BLOCKS), true), space);
  const fit = likelihoodOf(sites, blocks, !settings.covariance)({ covariance, within });
  if (!fit) throw singularError();
  const total = settings.covariance
    ? 1
    : (fit.variance * unit * unit) / (covariance.sill + covariance.nugget);
  if (!(total > 0 && total < Infinity))
    throw new KernelkitError(
      'out-of-range',
      `The target's variance is too ${total ? 'large' : 'small'} for a number. Rescale it.`,
    );
  const scaled = { ...covariance, sill: covariance.sill * total, nugget: covariance.nugget * total };
  // Each fitted parameter adds about 2/n to the error on new data (Akaike's final prediction error).
  const inflation = settings.covariance ? 1 : 1 + (2 * parameterCount(space)) / sites.rows.length;
  return { covariance: scaled, within, inflation, factor: fit.factor };
}

/** Generalised least squares, from the factor of the products of the trend's columns and the target. */
export function solveTrend(columns: readonly Float64Array[], factor: Float64Array) {
  const width = columns.length - 1;
  const parts = splitColumns(factor, width + 1).map((column) => column.subarray(0, width));
  const information = concatenate(parts.slice(0, width));
  const weights = solveCholesky(
    information,
    parts.slice(0, width).map((column) => dot(column, parts[width])),
  );
  const residuals = columns[width].slice();
  for (const [j, weight] of weights.entries()) addScaled(residuals, -weight, columns[j]);
  return { weights, residuals, information };
}
