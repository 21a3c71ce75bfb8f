import type { Plan } from '../core/plan.ts';
import { type Faults, faultsOf, type Survey } from './survey.ts';

/** One clustering that was tried. */
export interface Trial extends Faults {
  radius: number;
  clusters: number;
}

/** Clusters at a radius, and gives the labels of the survey's rows and the number of clusters. */
export type Attempt = (radius: number) => Plan<{ labels: Int32Array; clusters: number }>;

/** Radii are tried to this many octaves apart. */
const RESOLUTION = 0.18;
/** Losses this close are a tie. */
const TIE = 0.002;
/** The loss that is added for each doubling of the clusters past the number of peaks. */
const CLUTTER = 0.02;
/** The most trials in a first search, and in one that starts from its result. */
const MOST_TRIALS = 20;
const MOST_CHALLENGES = 7;

/** From 0 to 1: the harmonic mean of the shares that are not split and not merged. */
export const agreementOf = ({ split, merged }: Faults) => 2 / (1 / (1 - split) + 1 / (1 - merged));

export const lossOf = (faults: Faults) => 1 - agreementOf(faults);

export function* tryRadius(survey: Survey, attempt: Attempt, radius: number): Plan<Trial> {
  const { labels, clusters } = yield* attempt(radius);
  return { radius, clusters, ...faultsOf(survey, labels) };
}

/**
 * Tries the critical scales, and then radii between and beyond them, wherever one could match the best so
 * far or `toBeat`. Between two radii no clustering is less split than the upper nor less merged than the
 * lower, so most gaps are never opened. Gives the trials by ascending radius.
 */
export function* searchRadii(
  survey: Survey,
  attempt: Attempt,
  starts: readonly number[],
  toBeat = Infinity,
): Plan<Trial[]> {
  const trials: Trial[] = [];
  let radius: number | undefined = starts.find((start) => start >= survey.finest) ?? 2 * survey.finest;
  while (radius !== undefined && trials.length < (toBeat < Infinity ? MOST_CHALLENGES : MOST_TRIALS)) {
    trials.push(yield* tryRadius(survey, attempt, radius));
    trials.sort((a, b) => a.radius - b.radius);
    radius = nextRadius(trials, starts, survey.finest, toBeat);
  }
  return trials;
}

function nextRadius(
  trials: Trial[],
  starts: readonly number[],
  finest: number,
  toBeat: number,
): number | undefined {
  const best = Math.min(toBeat, ...trials.map(lossOf));
  const ties = (trial?: Trial) => trial !== undefined && lossOf(trial) <= best + TIE;
  let next: number | undefined;
  let least = best + TIE;
  for (let gap = 0; gap <= trials.length; gap++) {
    const [lower, upper]: (Trial | undefined)[] = [trials[gap - 1], trials[gap]];
    const bound = lossOf({ merged: lower?.merged ?? 0, split: upper?.split ?? 0 });
    const [low, high] = [lower?.radius ?? finest, upper?.radius ?? Infinity];
    // A gap that cannot do better only marks the edge of the best range, which need not be sharp.
    const edge = bound > best - TIE;
    if (bound >= least || Math.log2(high / low) < (edge ? 3 : 1) * RESOLUTION) continue;
    if (edge && (upper ? ties(lower) === ties(upper) : lower?.clusters === 1)) continue;
    const margin = (high / low) ** 0.2;
    const inside = (start: number) =>
      start > low * Math.min(margin, 1.3) && start < high / Math.min(margin, 1.3);
    least = bound;
    next =
      starts.find(inside) ??
      Math.min(Math.max(Math.sqrt(low * high), lower ? 0 : high / 2), upper ? Infinity : 2 * low);
  }
  return next;
}

/**
 * Of the trials that tie for the least loss, those with most nearly a cluster for each peak; and of those
 * the middle one, which is the furthest from a change of mind.
 */
export function bestTrial<T extends Trial>(trials: readonly T[], survey: Survey): T {
  const costOf = (trial: Trial) =>
    lossOf(trial) + CLUTTER * Math.max(0, Math.log2(trial.clusters / survey.peakCount));
  const least = Math.min(...trials.map(costOf));
  const tied = trials.filter((trial) => costOf(trial) <= least + TIE);
  const miss = (trial: Trial) => Math.abs(trial.clusters - survey.peakCount);
  const closest = tied.filter((trial) => miss(trial) === Math.min(...tied.map(miss)));
  if (survey.peakCount === 1) return closest[0];
  const middle = Math.sqrt(closest[0].radius) * Math.sqrt(closest[closest.length - 1].radius);
  const offset = (trial: Trial) => Math.abs(Math.log(trial.radius / middle) - 1e-6);
  return closest.reduce((nearest, trial) => (offset(trial) < offset(nearest) ? trial : nearest));
}

/** The best trial for each number of clusters but the chosen one's, best first. */
export function alternativesTo<T extends Trial>(chosen: T, trials: readonly T[], most = 7): T[] {
  const counts = new Set([chosen.clusters]);
  return [...trials]
    .sort((a, b) => lossOf(a) - lossOf(b))
    .filter(
      ({ radius, clusters }) =>
        radius !== chosen.radius && clusters > 0 && !counts.has(clusters) && counts.add(clusters),
    )
    .slice(0, most);
}

/** A fit to all the rows must come this close to its trial on the sample. */
const SHORTFALL = 0.02;
const MOST_REFITS = 4;

/**
 * Fits all the rows at the chosen radius. Rows that the sample missed can bridge two clusters or stand apart
 * from the only one, and then the radius is moved.
 */
export function* confirm<Fit extends { labels: Int32Array; sizes: Float64Array }>(
  survey: Survey,
  chosen: Trial,
  fitAll: (radius: number) => Plan<Fit>,
): Plan<{ fit: Fit; trial: Trial }> {
  const single = survey.peakCount === 1;
  let best: { fit: Fit; trial: Trial } | undefined;
  for (let radius = chosen.radius, refits = 0; ; refits++) {
    const fit = yield* fitAll(radius);
    const trial = {
      radius,
      clusters: fit.sizes.length,
      ...faultsOf(
        survey,
        survey.rows.map((row) => fit.labels[row]),
      ),
    };
    if (!best || single || lossOf(trial) < lossOf(best.trial)) best = { fit, trial };
    if (single ? trial.clusters === 1 : lossOf(trial) <= lossOf(chosen) + SHORTFALL || refits === MOST_REFITS)
      return best;
    const tooWide = trial.merged - chosen.merged > trial.split - chosen.split;
    radius *= single ? 2 ** (2 ** refits / 2) : 2 ** (tooWide ? -RESOLUTION : RESOLUTION);
  }
}

/** What a model says when the survey finds one peak, or no two rows that differ. */
export function surveyWarnings(survey: Survey | undefined, rule: number | string): string[] {
  if (rule !== 'auto') return [];
  if (!survey) return ['All the rows are equal, so they form one cluster.'];
  return survey.peakCount > 1
    ? []
    : ['No valley in the density is deeper than chance would make it, so the rows form one cluster.'];
}
