// What a smoother's state becomes: a curve with a band, for each family of outcome.
import type { SmoothingKernel } from '../kernels.ts';
import { inBlocks } from '../sums/index.ts';
import { SmootherError } from './band.ts';
import { SmootherCurve } from './curve.ts';
import { LogisticCurve, logistic } from './logistic.ts';
import { ScaledPoints } from './points.ts';
import { compressTails, type Tail } from './tails.ts';
import type { Rows } from './ties.ts';

/** All that defines a smoother. `x` ascends, and the weights' mean is 1. */
export interface SmootherState extends Rows {
  degree: 0 | 1;
  bandwidth: number;
  kernel: SmoothingKernel;
  /** Least squares if there is none. */
  family?: 'binomial';
  /** The factor by which errors that rows share raise the curve's variance, if the fit found any. */
  inflation?: number;
  /** The sparse tails of x that are on a log scale, if any. */
  tails?: readonly Tail[];
  /** The share of the bandwidth at which a second, narrower curve checks the band's allowance for bias. */
  pilot?: number;
  /** The rows that a robust fit gave no weight. */
  outliers?: Pick<Rows, 'x' | 'y'>;
}

export interface Regression {
  predict(at: Float64Array): Float64Array;
  /** The edges of the band about `fit`, for the normal quantile `z`. */
  edges(at: Float64Array, fit: Float64Array, z: number): { lower: Float64Array; upper: Float64Array };
}

/** `points` are the state's own, if they are at hand. */
export function leastSquares(
  state: SmootherState,
  points = new ScaledPoints({ ...state, x: compressTails(state.x, state.tails) }),
): Regression {
  const curve = new SmootherCurve(points, state.degree, state.kernel, state.bandwidth);
  const { centre, scale } = points;
  let error: SmootherError | undefined;
  return {
    predict(at) {
      const fits = inBlocks(compressTails(at, state.tails), (block) =>
        curve.bridge(block, (near) => curve.fit(near)),
      );
      for (let i = 0; i < fits.length; i++) fits[i] = centre + scale * fits[i];
      return fits;
    },
    edges(at, fit, z) {
      const upper = inBlocks(compressTails(at, state.tails), (block) => {
        error ??= new SmootherError(curve, state);
        return error.halfWidths(block, z);
      });
      const lower = new Float64Array(fit.length);
      for (let i = 0; i < fit.length; i++) {
        lower[i] = fit[i] - scale * upper[i];
        upper[i] = fit[i] + scale * upper[i];
      }
      return { lower, upper };
    },
  };
}

/** The band is Wald's interval for the log odds, widened for bias, so it stays within 0 and 1. The state's own curve and fit may be at hand. */
export function binomial(
  state: SmootherState,
  curve = new LogisticCurve(state, state.degree, state.kernel),
  fitted = curve.fit(state.bandwidth),
): Regression {
  const { x, bandwidth, inflation = 1 } = state;
  const [first, last] = [x[0], x[x.length - 1]];
  let checks: (typeof fitted)[] | undefined;
  return {
    predict: (at) => fitted(at, 'logOdds').map(logistic),
    edges(at, fit, z) {
      // The wider curve has twice the bias and the narrower a quarter, so the distance of either estimates it.
      checks ??= [curve.fit(bandwidth, Math.SQRT2), curve.fit(Math.min(bandwidth, curve.spread / 2) / 2)];
      const [wide, narrow] = checks.map((check) => check(at, 'logOdds').map(logistic));
      const [logOdds, errors] = [fitted(at, 'logOdds'), fitted(at, 'errors')];
      const edge = (outcome: 0 | 1) =>
        fit.map((p, i) => {
          const sign = outcome ? 1 : -1;
          const room = Math.abs(outcome - p);
          const wald = Math.abs(logistic(logOdds[i] + sign * z * errors[i] * Math.sqrt(inflation)) - p);
          // Where the outcomes do not overlap, Wald's interval says nothing. Wilson's, for an unbroken run, still does.
          const wilson = (z * z) / (z * z + curve.runLength(at[i], outcome) / inflation);
          const bias = Math.max(Math.abs(wide[i] - p), Math.abs(narrow[i] - p));
          // Past the data the band opens, and it is whole at half their range.
          const beyond = (2 * Math.max(0, first - at[i], at[i] - last)) / (last - first || bandwidth);
          return p + sign * Math.min(room, Math.hypot(Math.min(wald, wilson), z * bias, beyond));
        });
      return { lower: edge(0), upper: edge(1) };
    },
  };
}
