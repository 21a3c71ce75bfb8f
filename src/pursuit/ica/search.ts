// The search for independent sources among whitened columns: a start on a sample of the rows, finished on them all.
import { createSearch, projectRows, pursue, release, type Search, sampler } from '../search.ts';
import { entropyCriterion, likeliestBandwidth, pairPreconditioner } from './entropy.ts';
import { fastIca } from './fast-ica.ts';

interface Round {
  /** A source's bandwidth is `factor` times the one that suits its density, whose derivative needs more smoothing. */
  factor: number;
  /** The least bandwidth. */
  least: number;
  /** The gain in the total log-likelihood, for each source, below which a step is not worth taking. */
  gain: number;
  progress: [from: number, to: number];
}

/** So wide a kernel sees little but skewness and kurtosis, and escapes the local minima of FastICA. Empirical. */
const COARSE: Round = { least: 1.1, factor: 1, gain: 0.002, progress: [0.2, 0.35] };
// Empirical.
const MIDDLE: Round = { least: 0, factor: 3, gain: 0.1, progress: [0.35, 0.5] };
// Empirical.
const FINE: Round = { least: 0, factor: 2.2, gain: 0.05, progress: [0.5, 1] };
/** The first two rounds use a sample of this many rows, and this many more for each source. Empirical. */
const [SAMPLE_ROWS, ROWS_PER_SOURCE] = [3000, 250];

/** The unmixing directions, and the search, which is left projected on them. */
export function* findSources(scores: readonly Float64Array[], maxIterations: number, seed: number) {
  const count = scores.length;
  const sample = scores.map(sampler(scores[0].length, SAMPLE_ROWS + ROWS_PER_SOURCE * count, seed));
  const onSample = createSearch(sample, count, 2, {});
  let start = yield* fastIca(onSample, seed);
  for (const round of [COARSE, MIDDLE]) start = (yield* refine(onSample, start, round, maxIterations)).point;
  const search = sample[0] === scores[0] ? onSample : createSearch(scores, count, 2, {});
  if (search !== onSample) release(onSample);
  return { search, ...(yield* refine(search, start, FINE, maxIterations)) };
}

function refine(search: Search, start: Float64Array, round: Round, maxIterations: number) {
  const { factor, least, gain, progress } = round;
  projectRows(search, start);
  const bandwidths = Array.from({ length: search.count }, (_, k) =>
    Math.max(least, factor * likeliestBandwidth(search, k)),
  );
  const criterion = entropyCriterion(search, bandwidths);
  criterion.index();
  const limits = {
    tolerance: (gain * search.count) / search.rows,
    maxIterations,
    maxStep: 0.3,
    precondition: pairPreconditioner(search, start),
  };
  return pursue(search, criterion, start, limits, ['Separating sources', ...progress]);
}
