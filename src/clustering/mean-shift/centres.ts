// Mean shift's centres, and the choice of the bandwidth and of the modes that are kept.
import type { Plan } from '../../core/plan.ts';
import { gather } from '../../core/table.ts';
import type { Points } from '../../numeric/spatial-index.ts';
import { nearestIn, numberBySize } from '../points.ts';
import {
  agreementOf,
  bestTrial,
  candidatesOf,
  confirm,
  rangeOf,
  searchRadii,
  type Trial,
} from '../search.ts';
import { faultsOf, type Survey } from '../survey.ts';
import { type Climb, planModes } from './modes.ts';

/** Centres by falling size, and the rows that are nearest to each. */
export interface Partition {
  bandwidth: number;
  converged: boolean;
  centers: Float64Array[];
  labels: Int32Array;
  sizes: Float64Array;
}

/** A bandwidth that was tried. */
export interface MeanShiftCandidate {
  bandwidth: number;
  /** How many clusters it gives: on all the rows for the chosen one, and on the sample for the others. */
  clusters: number;
  /** From 0 to 1: how well its clusters match the density's significant peaks. */
  agreement: number;
}

/** A trial that keeps the first `clusters` of a partition's centres. */
type Pruning = Trial & { all: Partition };

const MOST_TRIALS = 12;
/** A mode is kept, even if the sample missed it, with so many rows and no other within so many windows. */
const FEWEST_APART = 5;
const APART = 4;

export function* planCentres(climb: Climb, maxClusters = Infinity): Plan<Partition> {
  const { points, bandwidth } = climb;
  const { modes, converged } = yield* planModes(climb);
  return keepLargest({ bandwidth, converged, ...assign(points, modes, bandwidth) }, points, maxClusters);
}

function assign({ columns, weights }: Points, modes: Float64Array[], bandwidth: number) {
  const { labels, sizes, groups } = numberBySize(nearestIn(modes, columns, bandwidth), weights);
  return { labels, sizes, centers: modes.map((column) => gather(column, groups)) };
}

function keepLargest(all: Partition, points: Points, count: number): Partition {
  if (count >= all.sizes.length) return all;
  return { ...all, ...assign(points, firstOf(all.centers, count), all.bandwidth) };
}

const firstOf = (columns: Float64Array[], count: number) =>
  columns.map((column) => column.subarray(0, count));

/** Searches on the sample by the flat window's radius, of which the bandwidth is `ratio` times. */
export function* chooseCentres(
  survey: Survey,
  climb: Climb,
  ratio: number,
  maxClusters: number,
): Plan<{ fit: Partition; candidates: MeanShiftCandidate[] }> {
  const sample: Points = { columns: survey.sample.columns, unit: climb.bandwidth };
  function* attempt(radius: number, onAll = false): Plan<Pruning> {
    yield { stage: 'choosing a bandwidth', fraction: 0 };
    const rows = onAll ? {} : { points: sample, exhaustive: false };
    const all = yield* planCentres({ ...climb, ...rows, bandwidth: ratio * radius });
    const fewest = Math.min(maxClusters, countApart(all, radius));
    return prune(survey, all, radius, fewest, onAll && survey.peakCount === 1 ? fewest : maxClusters);
  }

  const starts = survey.histogram.candidates.map(({ bandwidth }) => bandwidth);
  // A window that holds under an eighth of the usual peak finds only chance modes.
  const fewest = Math.ceil(survey.rows.length / survey.peakCount / 8) + 1;
  const trials = yield* searchRadii(attempt, rangeOf(survey, starts, fewest, MOST_TRIALS));
  const best = bestTrial(trials, survey, ({ all }) => all.sizes.length);
  const chosen = yield* confirm(best, (radius) => attempt(radius, true), survey.doubling);
  const candidates = candidatesOf(chosen, trials).map((each) => ({
    bandwidth: ratio * each.radius,
    clusters: each.clusters,
    agreement: agreementOf(each),
  }));
  return { fit: keepLargest(chosen.all, climb.points, chosen.clusters), candidates };
}

/** Keeps the modes of over a half, a quarter, an eighth… of the largest's size, whichever matches the peaks best. */
function prune(survey: Survey, all: Partition, radius: number, fewest: number, most: number): Pruning {
  const { sizes, centers, bandwidth } = all;
  const counts = new Set<number>();
  for (let least = sizes[0] / 2; least > sizes[0] / survey.rows.length; least /= 2)
    counts.add(Math.max(fewest, Math.min(most, sizes.findLastIndex((size) => size >= least) + 1)));
  const trials = [...counts.add(Math.min(most, sizes.length))].map((clusters) => {
    const labels = nearestIn(firstOf(centers, clusters), survey.sample.columns, bandwidth);
    return { all, radius, clusters, ...faultsOf(survey, labels) };
  });
  return bestTrial(trials, survey, ({ clusters }) => clusters);
}

/** How many of the largest modes take in every one that stands apart; at least 1. */
function countApart({ centers, sizes }: Partition, radius: number): number {
  const isNear = (a: number, b: number) =>
    centers.reduce((sum, column) => sum + ((column[a] - column[b]) / radius) ** 2, 0) < APART ** 2;
  const isApart = (size: number, mode: number) =>
    size >= FEWEST_APART && !sizes.some((_, other) => other !== mode && isNear(mode, other));
  return Math.max(1, sizes.findLastIndex(isApart) + 1);
}
