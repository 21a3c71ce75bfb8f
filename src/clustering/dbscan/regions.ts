// DBSCAN's dense regions, and the choice of the radius and the number of points that define them.
import type { Plan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { indexOf, MAX_NEIGHBOURS, type Points } from '../../numeric/spatial-index.ts';
import { nearestIn, numberBySize } from '../points.ts';
import {
  type Attempt,
  agreementOf,
  bestTrial,
  candidatesOf,
  confirm,
  costOf,
  rangeOf,
  searchRadii,
  TIE,
  type Trial,
} from '../search.ts';
import { faultsOf, type Survey } from '../survey.ts';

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

/** The values of `minPoints` that are tried on the sample: the usual one, and those that may beat it. */
const USUAL = 8;
const CHALLENGERS = [16, 32, MAX_NEIGHBOURS, 4];
/** The most trials in the first search, and in one that starts from its result. */
const MOST_TRIALS = 14;
const MOST_CHALLENGES = 5;
/** A given `minPoints` that comes to fewer sampled rows than this is tried on all the rows. */
const FEWEST_SAMPLED = 5;
/**
 * A chosen `minPoints` grows with the rows, and past a few columns a tree must count them one by one. So a
 * table with more columns and rows than these takes its core rows from the sample.
 */
const EXACT_COLUMNS = 2;
const EXACT_ROWS = 20_000;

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
  const { best, trials } = yield* searchSettings(survey, problem);
  const { points, total } = problem;
  const exact =
    problem.minPoints !== undefined ||
    points.columns.length <= EXACT_COLUMNS ||
    points.columns[0].length <= EXACT_ROWS;
  const fitAll = scored(survey, (radius) =>
    exact
      ? planRegions(points, radius, best.minPoints)
      : planFromSample(survey, points, total, radius, best.minPoints),
  );
  // With nothing to keep apart, a wider radius takes in the tails and leaves only outliers as noise.
  let chosen = yield* survey.peakCount > 1 ? confirm(best, fitAll, survey.doubling) : fitAll(2 * best.radius);
  for (let factor = 2; survey.peakCount === 1 && chosen.clusters !== 1; factor *= 2)
    chosen = yield* fitAll(factor * chosen.radius);
  const candidates = candidatesOf<Setting>(chosen, trials).map((each) => {
    const { radius, minPoints, clusters } = each;
    return { radius, minPoints, clusters, agreement: agreementOf(each) };
  });
  return { fit: chosen.fit, candidates };
}

/** The regions of the sample, with every other row given to the nearest core row within the radius. */
function* planFromSample(
  { rows, sample }: Survey,
  { columns, weights, unit }: Points,
  total: number,
  radius: number,
  minPoints: number,
): Plan<Regions> {
  const count = Math.round((minPoints * rows.length) / total);
  const sampled = yield* planRegions({ columns: sample.columns, unit }, radius, count);
  const cores = sequence(rows.length).filter((i) => sampled.isCore[i]);
  const isCore = new Uint8Array(columns[0].length);
  for (const i of cores) isCore[rows[i]] = 1;
  const groups = nearestIn(sample.take(cores).columns, columns, radius, radius).map((core) =>
    core < 0 ? -1 : sampled.labels[cores[core]],
  );
  const { labels, sizes } = numberBySize(groups, weights);
  return { radius, minPoints, labels, sizes, isCore };
}

/** Makes trials of fits to all the rows. */
function scored(
  survey: Survey,
  plan: (radius: number) => Plan<Regions>,
): Attempt<Setting & { fit: Regions }> {
  return function* (radius) {
    const fit = yield* plan(radius);
    const labels = survey.rows.map((row) => fit.labels[row]);
    return { fit, radius, minPoints: fit.minPoints, clusters: fit.sizes.length, ...faultsOf(survey, labels) };
  };
}

/** Searches the radius for some numbers of sampled rows, or for the caller's `minPoints` alone. */
function* searchSettings(
  survey: Survey,
  { points, total, starts, minPoints: given }: Problem,
): Plan<{ best: Setting; trials: Setting[] }> {
  const index = indexOf({ columns: survey.sample.columns, unit: points.unit });
  const worth = total / survey.rows.length;
  const whole = points.weights?.every(Number.isInteger) ?? true;
  const scaled = (count: number) => (whole ? Math.round(count * worth) : count * worth);
  const known = survey.neighbours ?? index.neighbours(Math.min(MAX_NEIGHBOURS, survey.rows.length));
  const attemptWith = (minPoints: number): Attempt<Setting> =>
    function* (radius) {
      yield { stage: 'choosing a radius', fraction: 0 };
      const count = Math.max(1, Math.round(minPoints / worth));
      const groups =
        count <= known.count
          ? index.groupsFrom(known, radius, count)
          : index.components(radius, count).groups;
      const clusters = groups.reduce((most, group) => Math.max(most, group + 1), 0);
      return { radius, minPoints, clusters, ...faultsOf(survey, groups) };
    };
  const miss = ({ clusters }: Trial) => Math.abs(clusters - survey.peakCount);
  const most = Math.max(2, Math.floor(survey.rows.length / survey.peakCount / 2));
  const first = given ?? scaled(Math.min(USUAL, most));
  const onAll = given !== undefined && given < FEWEST_SAMPLED * worth;
  const attempt = onAll ? scored(survey, (radius) => planRegions(points, radius, first)) : attemptWith(first);
  const range = rangeOf(survey, starts, 2, MOST_TRIALS);
  const trials = yield* searchRadii<Setting>(attempt, range);
  let best = bestTrial(trials, survey, miss);
  const challengers = given === undefined ? CHALLENGERS.filter((count) => count <= most) : [];
  for (const minPoints of challengers.map(scaled)) {
    const toBeat = costOf(best, survey) - TIE;
    if (toBeat <= range.floor) break;
    const start = best.radius * survey.doubling ** Math.log2(minPoints / best.minPoints);
    const challenge = { ...range, starts: [start], mostTrials: MOST_CHALLENGES, toBeat };
    const found = yield* searchRadii(attemptWith(minPoints), challenge);
    trials.push(...found);
    const leader = bestTrial(found, survey, miss);
    if (costOf(leader, survey) < toBeat) best = leader;
  }
  return { best, trials };
}
