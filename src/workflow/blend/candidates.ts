// The cross-validation of a blend's members.
import type { Fold } from '../../core/folds.ts';
import type { Plan } from '../../core/plan.ts';
import { chooseAlong, someOf } from '../../machines/learned/learner.ts';
import { type Response, takeResponse, takeScores } from '../../machines/learned/response.ts';
import { fitStack, type Stacked } from '../../machines/learned/stacking.ts';
import { MEMBERS, type MemberName } from './members.ts';
import { type BlendProblem, type Explored, planExplored, planFitted } from './task.ts';

/** `scores` has each row's score from the fit without its fold. */
export interface Candidate extends Stacked {
  name: MemberName;
  /** Its path on each of the first few folds. */
  explored: Explored[];
  /** Its fit without each fold so far. */
  fits: unknown[];
}

/** Follows each member's path on these folds. */
export function* planCandidates(
  problem: BlendProblem,
  names: readonly MemberName[],
  folds: readonly Fold[],
): Plan<Candidate[]> {
  const { columns, weights, isClasses } = problem.response;
  const explored = yield* planExplored(
    problem,
    folds.flatMap((fold) => names.map((name) => ({ name, fold }))),
  );
  return names.map((name, m) => ({
    name,
    unit: isClasses ? MEMBERS[name].logitUnit : 1,
    explored: explored.filter((_, piece) => piece % names.length === m),
    fits: [],
    scores: columns.map((): Float64Array => new Float64Array(weights.length)),
  }));
}

/** Fits the candidates on those of these folds that they lack. Each fit is tuned on the other folds. */
export function* planFoldFits(
  problem: BlendProblem,
  candidates: Candidate[],
  folds: readonly Fold[],
): Plan<void> {
  const jobs = [...folds.keys()]
    .slice(candidates[0].fits.length)
    .flatMap((k) => candidates.map((candidate) => ({ candidate, k })));
  const fitted = yield* planFitted(
    problem,
    jobs.map(({ candidate: { name, explored }, k }) => ({
      name,
      fold: folds[k],
      choice: chooseAlong(explored.length > 1 ? explored.toSpliced(k, 1) : explored),
      path: explored[k]?.path,
    })),
  );
  for (const [piece, { candidate, k }] of jobs.entries()) {
    candidate.fits[k] = fitted[piece].fit;
    const { test } = folds[k];
    for (const [j, column] of fitted[piece].scores.entries())
      for (let i = 0; i < test.length; i++) candidate.scores[j][test[i]] = column[i];
  }
}

/** The weights are fitted on at most this many rows. The error in each then raises the loss by one part in as many. */
const STACKED_ROWS = 30_000;

/** The stack of some candidates, from their held-out scores on these rows. */
export function stackOn(rows: Int32Array, candidates: readonly Stacked[], response: Response) {
  const some = someOf(rows, STACKED_ROWS);
  const members = candidates.map(({ scores, unit }) => ({ scores: takeScores(scores, some), unit }));
  return fitStack(members, takeResponse(response, some));
}

/** A member is redundant if the blend's loss rises by less than this share without it: 0.1% of an RMSE. */
const LEAST_GAIN = 0.002;

/** Drops the redundant candidates, from the most complex on. */
export function withoutRedundant(candidates: Candidate[], rows: Int32Array, response: Response): Candidate[] {
  const bar = (1 + LEAST_GAIN) * stackOn(rows, candidates, response).loss;
  return candidates.reduceRight((kept, candidate) => {
    const others = kept.filter((each) => each !== candidate);
    return others.length > 0 && stackOn(rows, others, response).loss <= bar ? others : kept;
  }, candidates);
}
