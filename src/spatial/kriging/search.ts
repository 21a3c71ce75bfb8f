// The search for the likeliest covariance.
import type { Plan } from '../../core/plan.ts';
import { minimise } from '../../numeric/brent.ts';
import { minimiseLbfgs, type Objective } from '../../numeric/lbfgs.ts';
import { SMOOTHNESSES, type Smoothness } from '../covariance.ts';
import type { Candidate, Evaluation } from './likelihood.ts';

interface SearchSpace {
  /** Half the diagonal of the sites' box. */
  radius: number;
  smoothness: Smoothness | undefined;
  anisotropic: boolean;
  /** Whether repeats at a site ever differ. */
  replicated: boolean;
}

/** The nugget's least share of the variance, which keeps the matrices of a smooth field positive definite. */
const LEAST_NUGGET = 1e-9;
/**
 * Normal priors keep the search finite where the likelihood is flat. These standard deviations are wide for the
 * log of the range and the logits of shares. That of anisotropy is a ratio of 2, so a few sites show little. Empirical.
 */
const PRIOR = { range: 3, share: 5, stretch: Math.LN2 / 2 };
/** Starting ranges, over the radius. */
const STARTS = [1, 4, 16, 64, 256].map((parts) => 1 / parts);
/** From the rounding of doubles to nearly the whole nugget. */
const WITHIN_LOGITS = [-70, 2] as const;
/** Correlation falls to 5% at this many ranges, so a smoother model starts from a shorter one. */
const PRACTICAL_RANGES = { 0.5: 3, 1.5: 4.74, 2.5: 5.92 };
/** A gain in log-likelihood that is not worth another step, and the step of the finite differences. */
const [TOLERANCE, STEP] = [0.02, 1e-4];

const logistic = (logit: number) => 1 / (1 + Math.exp(-logit));

/** A point is the log of the practical range, the nugget's logit, and then those others that are free. */
function candidateAt(point: Float64Array, smoothness: Smoothness, space: SearchSpace) {
  const [logRange, logit, ...others] = point;
  const [a, b] = space.anisotropic ? others : [0, 0];
  const withinLogit = space.replicated ? others[others.length - 1] : 0;
  // (a, b) is the matrix logarithm [[−a, b], [b, a]] of the stretch, which is smooth through isotropy.
  const stretch = Math.hypot(a, b);
  const angle = ((Math.atan2(b, a) * 90) / Math.PI + 180) % 180;
  const covariance = {
    sill: logistic(-logit),
    range: (space.radius * Math.exp(logRange + stretch)) / PRACTICAL_RANGES[smoothness],
    nugget: logistic(logit) + LEAST_NUGGET,
    smoothness,
    ...(space.anisotropic && { anisotropy: { angle, ratio: Math.exp(-2 * stretch) } }),
  };
  const deviations = [
    logRange / PRIOR.range,
    Math.hypot(logit, withinLogit) / PRIOR.share,
    stretch / PRIOR.stretch,
  ];
  return {
    candidate: { covariance, within: space.replicated ? logistic(withinLogit) : 0 },
    prior: Math.hypot(...deviations) ** 2 / 2,
  };
}

/** The number of parameters that the search fits: the total variance, those of a point, and the smoothness. */
export function parameterCount(space: SearchSpace): number {
  return 1 + pointSize(space) + (space.smoothness ? 0 : 1);
}

const pointSize = ({ anisotropic, replicated }: SearchSpace) =>
  2 + (anisotropic ? 2 : 0) + (replicated ? 1 : 0);

/** The best candidate, with a total variance of 1. Smoother models are tried for as long as they gain. */
export function* searchCovariance(
  evaluate: (candidate: Candidate) => Evaluation | undefined,
  space: SearchSpace,
): Plan<Candidate> {
  const lossAt = (point: Float64Array, smoothness: Smoothness) => {
    const { candidate, prior } = candidateAt(point, smoothness, space);
    return (evaluate(candidate)?.loss ?? Infinity) + prior;
  };
  const choices = space.smoothness ? [space.smoothness] : SMOOTHNESSES;
  const size = pointSize(space);
  const starts = STARTS.map((share) => new Float64Array(size).fill(Math.log(share), 0, 1));
  if (space.replicated) {
    // Repeats may differ by orders of magnitude less than neighbours do, and would pull the whole nugget down.
    const { at } = minimise((logit) => lossAt(starts[2].with(-1, logit), choices[0]), ...WITHIN_LOGITS, 0.2);
    for (const start of starts) start[size - 1] = at;
  }
  const losses = starts.map((start) => lossAt(start, choices[0]));
  let best = {
    point: starts[losses.indexOf(Math.min(...losses))] as Float64Array,
    value: Infinity,
    smoothness: choices[0],
  };
  for (const [k, smoothness] of choices.entries()) {
    const objective = withGradient((point) => lossAt(point, smoothness));
    const minimum = yield* minimiseLbfgs(objective, best.point, {
      tolerance: TOLERANCE,
      patience: 2,
      maxIterations: 50,
      maxStep: 2,
      progress: (steps) => ({
        stage: 'Fitting the covariance',
        fraction: (k + 1 - 0.8 ** steps) / choices.length,
      }),
    });
    if (!(minimum.value < best.value)) break;
    best = { ...minimum, smoothness };
  }
  return candidateAt(best.point, best.smoothness, space).candidate;
}

function withGradient(loss: (point: Float64Array) => number): Objective {
  return (point, gradient) => {
    const value = loss(point);
    for (let j = 0; j < point.length; j++)
      gradient[j] = (loss(point.with(j, point[j] + STEP)) - value) / STEP;
    return gradient.every(Number.isFinite) ? value : Infinity;
  };
}
