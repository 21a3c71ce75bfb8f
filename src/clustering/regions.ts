// DBSCAN's dense regions, and the choice of the radius and the number of points that define them.
import type { Plan } from '../core/plan.ts';
import { indexOf, type Points } from '../numeric/spatial-index.ts';
import { numberBySize } from './points.ts';
import {
  type Attempt,
  agreementOf,
  alternativesTo,
  bestTrial,
  confirm,
  lossOf,
  searchRadii,
  type Trial,
} from './search.ts';
import type { Survey } from './survey.ts';

export interface Regions {
  radius: number;
  minPoints: number;
  labels: Int32Array;
  sizes: Float64Array;
  isCore: Uint8Array;
}

/** A setting that was tried. */
export interface DbscanCandidate {
  radius: number;
  minPoints: number;
  /** How many clusters it gives: on all the rows for the chosen one, and on the sample for the others. */
  clusters: number;
  /** From 0 to 1: how well its clusters match the density's significant peaks. */
  agreement: number;
}

interface Problem {
  points: Points;
  /** The weight of all the rows. */
  total: number;
  /** The radii that the critical scales suggest. */
  starts: number[];
  /** What the caller asked for, if anything. */
  minPoints: number | undefined;
}

type Setting = Trial & { minPoints: number };

/** The values of `minPoints` that are tried on the sample. A later one must lower the loss by `GAIN`. */
const SAMPLE_MIN_POINTS = [8, 16, 4, 32, 64, 2];
const GAIN = 0.003;
/** A clustering with less loss than this is all but exact. */
const CLEAN = 0.01;
/** A given `minPoints` that comes to fewer sampled rows than this is tried on all the rows. */
const FEWEST_SAMPLED = 5;

export function* planRegions(points: Points, radius: number, minPoints: number): Plan<Regions> {
  yield { stage: 'DBSCAN', fraction: 0 };
  const { groups, dense } = indexOf(points).components(radius, minPoints);
  const { labels, sizes } = numberBySize(groups, points.weights);
  return { radius, minPoints, labels, sizes, isCore: dense };
}

/** The regions that best match the survey's peaks, and the settings that were tried. */
export function* chooseRegions(
  survey: Survey,
  problem: Problem,
): Plan<{ fit: Regions; candidates: DbscanCandidate[] }> {
  let guide = survey;
  let search = yield* searchSettings(survey, problem, SAMPLE_MIN_POINTS);
  // Cutting along a doubtful valley costs much noise, so clear gaps between the firm peaks come first.
  if (survey.firm && lossOf(search.best) > 2 * CLEAN) {
    const firm = { ...survey, ...survey.firm };
    const rival = yield* searchSettings(firm, problem, SAMPLE_MIN_POINTS.slice(0, 2));
    if (lossOf(rival.best) < CLEAN) [guide, search] = [firm, rival];
  }
  const { best, trials } = search;
  // With nothing to keep apart, a wider radius takes in the tails and leaves only outliers as noise.
  const start = guide.peakCount === 1 ? { ...best, radius: 2 * best.radius } : best;
  const { fit, trial } = yield* confirm(guide, start, (radius) =>
    planRegions(problem.points, radius, best.minPoints),
  );
  const chosen = { ...best, ...trial };
  const candidates = [chosen, ...alternativesTo(chosen, trials)].map((each) => {
    const { radius, minPoints, clusters } = each;
    return { radius, minPoints, clusters, agreement: agreementOf(each) };
  });
  return { fit, candidates };
}

/** Searches the radius for each of some `counts` of sampled rows, or for the caller's `minPoints` alone. */
function* searchSettings(
  survey: Survey,
  problem: Problem,
  counts: number[],
): Plan<{ best: Setting; trials: Setting[] }> {
  const { points, total, starts, minPoints: given } = problem;
  const sample: Points = { columns: survey.sample.columns, unit: points.unit };
  const worth = total / survey.rows.length;
  const whole = points.weights?.every(Number.isInteger) ?? true;
  const most = Math.max(2, survey.rows.length / survey.peakCount / 2);
  const scaled = counts
    .filter((count) => count <= most)
    .map((count) => (whole ? Math.round(count * worth) : count * worth));
  const onAll = given !== undefined && given < FEWEST_SAMPLED * worth;
  const attemptWith = (minPoints: number): Attempt =>
    function* (radius) {
      const { labels, sizes } = yield* planRegions(
        onAll ? points : sample,
        radius,
        onAll ? minPoints : Math.round(minPoints / worth),
      );
      return { labels: onAll ? survey.rows.map((row) => labels[row]) : labels, clusters: sizes.length };
    };
  const [first = 2 * worth, ...others] = given === undefined ? scaled : [given];
  const trials = (yield* searchRadii(survey, attemptWith(first), starts)).map((trial) => ({
    ...trial,
    minPoints: first,
  }));
  let best = bestTrial(trials, survey);
  for (const minPoints of others) {
    const toBeat = lossOf(best) - GAIN;
    if (toBeat <= 0) break;
    // The same density takes a radius that grows as a root of the points within it.
    const start = best.radius * Math.cbrt(minPoints / best.minPoints);
    const found = (yield* searchRadii(survey, attemptWith(minPoints), [start], toBeat)).map((trial) => ({
      ...trial,
      minPoints,
    }));
    trials.push(...found);
    const leader = bestTrial(found, survey);
    if (lossOf(leader) < toBeat) best = leader;
  }
  return { best, trials };
}
