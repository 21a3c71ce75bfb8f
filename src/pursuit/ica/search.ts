// The search for independent sources among whitened columns: a start on a sample of the rows, finished on them all.
import { createSearch, projectRows, pursue, release, type Search, sampler } from '../search.ts';
import { entropyCriterion, likeliestBandwidth, pairPreconditioner } from './entropy.ts';
import { fastIca } from './fast-ica.ts';

interface Round {
  /** A source's bandwidth, given the one that suits its density. Its derivative needs more smoothing. */
  widen(bandwidth: number): number;
  /** The gain in the total log-likelihood, for each source, below which a step is not worth taking. */
  gain: number;
  from: number;
  to: number;
}

/** So wide a kernel sees little but skewness and kurtosis, and leads out of the false minima that FastICA leaves. */
const COARSE: Round = { widen: (bandwidth) => Math.max(1.1, bandwidth), gain: 0.002, from: 0.2, to: 0.35 };
const MIDDLE: Round = { widen: (bandwidth) => 3 * bandwidth, gain: 0.1, from: 0.35, to: 0.5 };
const FINE: Round = { widen: (bandwidth) => 2.2 * bandwidth, gain: 0.05, from: 0.5, to: 1 };

/** The unmixing directions, and the search, which is left projected on them. */
export function* findSources(scores: readonly Float64Array[], maxIterations: number, seed: number) {
  const count = scores.length;
  const sample = scores.map(sampler(scores[0].length, 3000 + 250 * count, seed));
  const onSample = createSearch(sample, count, 2, {});
  let start = yield* fastIca(onSample, seed);
  for (const round of [COARSE, MIDDLE]) start = (yield* refine(onSample, start, round, maxIterations)).point;
  const search = sample[0] === scores[0] ? onSample : createSearch(scores, count, 2, {});
  if (search !== onSample) release(onSample);
  return { search, ...(yield* refine(search, start, FINE, maxIterations)) };
}

function refine(
  search: Search,
  start: Float64Array,
  { widen, gain, from, to }: Round,
  maxIterations: number,
) {
  projectRows(search, start);
  const bandwidths = Array.from({ length: search.count }, (_, k) => widen(likeliestBandwidth(search, k)));
  const criterion = entropyCriterion(search, bandwidths);
  criterion.index();
  const limits = {
    tolerance: (gain * search.count) / search.rows,
    maxIterations,
    maxStep: 0.3,
    precondition: pairPreconditioner(search, start),
  };
  return pursue(search, criterion, start, limits, ['Separating sources', from, to]);
}
