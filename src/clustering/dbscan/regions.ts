// DBSCAN's dense regions, and the choice of the radius and the number of points that define them.
import type { Plan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { indexOf, MAX_NEIGHBOURS, type Points } from '../../numeric/spatial-index.ts';
import { nearestIn, numberBySize } from '../points.ts';
import { bestOf, confirm, type Reference, searchRadius, TIE, type Trial, trialOf } from '../search.ts';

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
  clusters: number;
  /** From 0 to 1: how well its clusters match the cluster tree's. */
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

/** The values of `minPoints` that are tried, in sampled rows, the likeliest first: the powers of two that the known neighbours allow. */
const COUNTS = [8, 16, 32, MAX_NEIGHBOURS, 4];
/**
 * A chosen `minPoints` grows with the rows, and past a few columns a tree must count them one by one. So a
 * table with more columns and rows than these takes its core rows from the sample. A budget.
 */
const EXACT_COLUMNS = 2;
const EXACT_ROWS = 20_000;
/** The loss of agreement that is worth a second search: about that of joining two of ten equal clusters. */
const SHORTFALL = 0.1;

export function* planRegions(points: Points, radius: number, minPoints: number): Plan<Regions> {
  yield { stage: 'DBSCAN', fraction: 0 };
  const { groups, dense } = indexOf(points).components(radius, minPoints);
  const { labels, sizes } = numberBySize(groups, points.weights);
  return { radius, minPoints, labels, sizes, isCore: dense };
}

/** The regions that best match the cluster tree, and other settings. */
export function* chooseRegions(
  reference: Reference,
  problem: Problem,
): Plan<{ fit: Regions; candidates: DbscanCandidate[] }> {
  const { points, total } = problem;
  const exact =
    problem.minPoints !== undefined ||
    points.columns.length <= EXACT_COLUMNS ||
    points.columns[0].length <= EXACT_ROWS;
  function* fitAll({
    radius,
    minPoints,
  }: Pick<Setting, 'radius' | 'minPoints'>): Plan<Setting & { fit: Regions }> {
    const fit = yield* exact
      ? planRegions(points, radius, minPoints)
      : planFromSample(reference, points, total, radius, minPoints);
    const labels = reference.sample.rows.map((row) => fit.labels[row]);
    return { ...trialOf(reference, labels), radius, minPoints, clusters: fit.sizes.length, fit };
  }
  const trials = yield* searchSettings(reference, problem, fitAll);
  let fits = yield* confirm(reference, trials, fitAll);
  // All the rows can bridge a gap that the sample left open. The radius is then sought again, on all of them.
  const { radius, minPoints, agreement } = bestOf(trials);
  if (fits[0].agreement < agreement - SHORTFALL) {
    const again = bestOf(yield* searchRadius((each) => fitAll({ radius: each, minPoints }), [], radius / 2));
    if (again.agreement > fits[0].agreement)
      fits = [again, ...fits.filter(({ clusters }) => clusters !== again.clusters)];
  }
  // Stray rows that the sample missed must not make clusters where the tree has one.
  for (let factor = 2; reference.clusters === 1 && fits[0].clusters !== 1; factor *= 2)
    fits[0] = yield* fitAll({ ...fits[0], radius: factor * fits[0].radius });
  const candidates = fits.map(({ radius, minPoints, clusters, agreement }) => ({
    radius,
    minPoints,
    clusters,
    agreement,
  }));
  return { fit: fits[0].fit, candidates };
}

/** The regions of the sample, with every other row given to the nearest core row within the radius. */
function* planFromSample(
  { sample: { rows, table: sample } }: Reference,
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

/** Searches the radius for some numbers of sampled rows, or for the caller's `minPoints` alone. */
function* searchSettings(
  reference: Reference,
  { points, total, starts, minPoints: given }: Problem,
  fitAll: (setting: Pick<Setting, 'radius' | 'minPoints'>) => Plan<Setting>,
): Plan<Setting[]> {
  const { columns, rowCount } = reference.sample.table;
  const worth = total / rowCount;
  const finest = reference.radiusFor(2);
  // A count of a few sampled rows is too coarse to stand for it.
  if (given !== undefined && given < COUNTS[0] * worth)
    return yield* searchRadius((radius) => fitAll({ radius, minPoints: given }), starts, finest);

  const index = indexOf({ columns, unit: points.unit });
  const whole = points.weights?.every(Number.isInteger) ?? true;
  const most = Math.max(2, Math.floor(rowCount / reference.clusters / 2));
  const counts = given ? [Math.round(given / worth)] : new Set(COUNTS.map((count) => Math.min(count, most)));
  const trials: Setting[] = [];
  for (const count of counts) {
    const minPoints = given ?? (whole ? Math.round(count * worth) : count * worth);
    function* attempt(radius: number): Plan<Setting> {
      yield { stage: 'choosing a radius', fraction: 0 };
      // The neighbours cost more than the first search, which is often the only one.
      const groups =
        trials.length > 0
          ? index.groupsFrom(reference.neighbours, radius, count)
          : index.components(radius, count).groups;
      const clusters = groups.reduce((most, group) => Math.max(most, group + 1), 0);
      return { ...trialOf(reference, groups), radius, minPoints, clusters };
    }
    trials.push(
      ...(yield* searchRadius(
        attempt,
        starts,
        reference.radiusFor(count),
        reference.isSmall && trials.length === 0,
      )),
    );
    if (bestOf(trials).agreement > 1 - TIE) break;
  }
  return trials;
}
