// The search for the radius at which mean shift or DBSCAN comes nearest to the cluster tree's partition.
import type { Plan } from '../core/plan.ts';
import { Table } from '../core/table.ts';
import { median } from '../numeric/quantile.ts';
import type { Neighbours } from '../numeric/spatial-index.ts';
import { type HistogramScale, histogramScale } from '../smoothing/histogram/scale.ts';
import { ONE_CLUSTER, type Rows } from './points.ts';
import { SAMPLE_SIZE } from './tree/constants.ts';
import { labelsOf } from './tree/group.ts';
import { growTree } from './tree/levels.ts';
import { neighboursOfRows, radiusAt, type Sample, sampleOf } from './tree/sample.ts';

/** The tree's partition of a sample. */
export interface Reference {
  sample: Sample;
  clusters: number;
  /** Each sampled row's cluster, or −1 for background. */
  labels: Int32Array;
  /** It proposes the radii. */
  histogram: HistogramScale;
  /** Those of the sampled rows as they are. */
  neighbours: Neighbours;
  /** The radius that holds `count` sampled rows, or as many as are known, about the typical one. */
  radiusFor(count: number): number;
  /** Whether the table is small enough for the alternatives to be fitted too. */
  isSmall: boolean;
}

/** One clustering that was tried. */
export interface Trial {
  radius: number;
  clusters: number;
  /** The adjusted Rand index against the reference; against a single cluster, the share of pairs that are joined. */
  agreement: number;
  /** Whether it joins fewer pairs of rows than the reference. */
  tooNarrow: boolean;
}

/** Agreements this close are a tie: they are the same to the two decimals that are shown. */
export const TIE = 0.005;
/** A row is background if its neighbours are this many times further than is usual in its cluster. Tuned. */
const BACKGROUND = 3;
/** Budgets: the trials in one search, the settings that are fitted to all the rows, and the cells of a small table. */
const MOST_TRIALS = 8;
const MOST_FITS = 4;
const SMALL = 50_000;

/** Nothing if the rows are all equal. */
export function referenceOf(rows: Rows, seed: number): Reference | undefined {
  // Radii are tried in all the columns, where an index saves little, so the sample shrinks to hold the cost of its pairs.
  const share = Math.max(1 / 4, Math.min(1, Math.sqrt(4 / rows.table.columns.length)));
  const sample = sampleOf(rows, seed, Math.round(share * SAMPLE_SIZE));
  const { table, order, unit, linkCount } = sample;
  const histogram = histogramScale(new Table(order.columns.map((j) => table.columns[j])), { seed });
  if (histogram.candidates.length === 0) return undefined;
  const groups = growTree(sample).supported;
  // Along a line, the same fall in density spreads the neighbours as the square.
  const ratio = table.columns.length > 1 ? BACKGROUND : BACKGROUND ** 2;
  const limits = groups.map((group) =>
    groups.length > 1 ? ratio * group.radiusFor(linkCount, 1 / 2) : Infinity,
  );
  let neighbours: Neighbours | undefined;
  return {
    sample,
    clusters: groups.length,
    labels: labelsOf(groups).map((label, point) =>
      radiusAt(sample, point, linkCount) > limits[label] ? -1 : label,
    ),
    histogram,
    get neighbours() {
      neighbours ??= neighboursOfRows(sample);
      return neighbours;
    },
    // Ties would make it 0, so it is kept to eight octaves below the histogram's finest scale.
    radiusFor: (level) =>
      Math.max(
        2 * unit * median(sample.points.map((_, point) => radiusAt(sample, point, level))),
        histogram.scales[0] / 2 ** 8,
      ),
    isSmall: rows.table.rowCount * table.columns.length <= SMALL,
  };
}

/** Compares labels of the sampled rows with the reference. Noise shares a cluster with nothing, and background may go anywhere. */
export function trialOf(reference: Reference, labels: Int32Array): Pick<Trial, 'agreement' | 'tooNarrow'> {
  const { clusters } = reference;
  const most = labels.reduce((highest, label) => Math.max(highest, label), 0);
  // Each row is paired with the earlier ones of its cluster.
  const [own, known, shared] = [most + 1, clusters, (most + 1) * clusters].map(
    (size) => new Int32Array(size),
  );
  let [joined, wanted, both] = [0, 0, 0];
  for (let row = 0; row < labels.length; row++) {
    const truth = reference.labels[row];
    if (truth < 0) continue;
    wanted += known[truth]++;
    if (labels[row] < 0) continue;
    joined += own[labels[row]]++;
    both += shared[labels[row] * clusters + truth]++;
  }
  const chance = clusters > 1 ? (joined * wanted) / ((labels.length * (labels.length - 1)) / 2) : 0;
  const agreement = Math.max(0, (both - chance) / ((joined + wanted) / 2 - chance)) || 0;
  return { agreement, tooNarrow: joined < wanted };
}

/**
 * Closes in, by bisection, on the radius that joins as many pairs of rows as the reference does. One of
 * `starts` is tried wherever it falls between the bounds.
 */
export function* searchRadius<T extends Trial>(
  attempt: (radius: number) => Plan<T>,
  starts: readonly number[],
  finest: number,
  explore = false,
): Plan<T[]> {
  const trials: T[] = [];
  let [low, high] = [finest, Infinity];
  while (trials.length < MOST_TRIALS || (high === Infinity && trials.length < 2 * MOST_TRIALS)) {
    const middle =
      high < Infinity ? Math.sqrt(low) * Math.sqrt(high) : low * 2 ** Math.max(1, trials.length - 1);
    // A start within the middle half of the range narrows it nearly as fast.
    const near = (start: number) => Math.abs(Math.log(start / middle)) < Math.log(middle / low) / 2;
    const trial = yield* attempt(Math.min(Number.MAX_VALUE, starts.find(near) ?? middle));
    trials.push(trial);
    if (trial.agreement > 1 - TIE) break;
    if (trial.tooNarrow) low = trial.radius;
    else high = trial.radius;
  }
  if (!explore) return trials;
  // The strongest proposals are the likeliest alternatives. A wider radius has another count if they have not.
  const untried = starts.filter((start) => start > finest && trials.every(({ radius }) => radius !== start));
  for (const start of untried.slice(0, MOST_FITS)) trials.push(yield* attempt(start));
  const { clusters } = trials[0];
  for (
    let tries = 0;
    tries < MOST_FITS && clusters > 1 && trials.every((trial) => trial.clusters === clusters);
    tries++
  )
    trials.push(yield* attempt(2 * Math.max(...trials.map(({ radius }) => radius))));
  return trials;
}

/** Of the trials that tie for the best agreement, the first with the fewest clusters. */
export function bestOf<T extends Trial>(trials: readonly T[]): T {
  const most = Math.max(...trials.map(({ agreement }) => agreement));
  return trials
    .filter(({ agreement }) => agreement >= most - TIE)
    .reduce((best, trial) => (trial.clusters < best.clusters ? trial : best));
}

/**
 * Fits the best trials to all the rows, so that each gives the count that is listed. A large table gets more
 * than one fit only if rows that the sample missed spoil the first. Gives them best first, one for each count.
 */
export function* confirm<T extends Trial, Fit extends Trial>(
  { isSmall }: Reference,
  trials: readonly T[],
  fitAll: (trial: T) => Plan<Fit>,
): Plan<Fit[]> {
  const fits: Fit[] = [];
  for (let rest = trials; rest.length > 0 && fits.length < MOST_FITS; ) {
    const trial = bestOf(rest);
    const fit = yield* fitAll(trial);
    fits.push(fit);
    const holds = fit.agreement >= trial.agreement - MOST_FITS * TIE;
    if (holds && !isSmall) break;
    rest = rest.filter(
      (other) => other !== trial && other.clusters > 0 && !(holds && other.clusters === trial.clusters),
    );
  }
  const ranked = new Set([bestOf(fits), ...fits.toSorted((a, b) => b.agreement - a.agreement)]);
  const counts = new Set<number>();
  return [...ranked].filter(({ clusters }) => !counts.has(clusters) && counts.add(clusters));
}

/** What a model says when it chose one cluster. */
export function searchWarnings(
  reference: Reference | undefined,
  rule: number | string,
  clusters: number,
): string[] {
  if (rule !== 'auto' || clusters > 1) return [];
  if (!reference) return ['All the rows are equal, so they form one cluster.'];
  return reference.clusters > 1
    ? ['The density has several peaks, but no one radius parts them. The cluster tree does.']
    : [ONE_CLUSTER];
}
