// The search for the radius whose clusters best match a survey's peaks.
import type { Plan } from '../core/plan.ts';
import { type Faults, faultsOf, type Survey } from './survey.ts';

/** One clustering that was tried. */
export interface Trial extends Faults {
  radius: number;
  clusters: number;
}

export type Attempt<T extends Trial> = (radius: number) => Plan<T>;

/** Where a search looks, and for how long. */
export interface Range {
  /** The radii to try first, the likeliest foremost. */
  starts: readonly number[];
  finest: number;
  /** As in the survey. */
  doubling: number;
  /** The least loss that there is hope of. */
  floor: number;
  mostTrials: number;
  /** The loss of an earlier search. */
  toBeat?: number;
}

/** Losses this close are a tie. */
export const TIE = 0.002;
/** The loss that is added for each doubling of the clusters past the number of peaks. */
const CLUTTER = 0.02;
/** A fit to all the rows must come this close to its trial on the sample. */
const SHORTFALL = 0.02;
const MOST_REFITS = 3;

/** From 0 to 1: the harmonic mean of the shares that are not split, which counts for more, and not merged. */
export const agreementOf = ({ split, merged }: Faults) => 1 / (0.6 / (1 - split) + 0.4 / (1 - merged));

export const lossOf = (faults: Faults) => 1 - agreementOf(faults);

/** The loss, with a charge for more clusters than there are peaks. */
export function costOf(trial: Trial, { peakCount }: Survey): number {
  return lossOf(trial) + CLUTTER * Math.max(0, Math.log2(trial.clusters / peakCount));
}

/** The range of a first search. The views differ, so even the best of them has a loss against the others. */
export function rangeOf(
  survey: Survey,
  starts: readonly number[],
  fewest: number,
  mostTrials: number,
): Range {
  const floor = Math.min(...survey.views.map(({ labels }) => lossOf(faultsOf(survey, labels))));
  return { starts, finest: survey.radiusFor(fewest), doubling: survey.doubling, floor, mostTrials };
}

/**
 * Tries the starts, and then radii between and beyond them, wherever one could match the best so far.
 * Between two radii no clustering is less split than the upper nor less merged than the lower, so most gaps
 * are never opened. Gives the trials by ascending radius.
 */
export function* searchRadii<T extends Trial>(attempt: Attempt<T>, range: Range): Plan<T[]> {
  const trials: T[] = [];
  let radius: number | undefined = range.starts.find((start) => start >= range.finest) ?? 2 * range.finest;
  while (radius !== undefined && trials.length < range.mostTrials) {
    trials.push(yield* attempt(radius));
    trials.sort((a, b) => a.radius - b.radius);
    radius = nextRadius(trials, range);
  }
  return trials;
}

function nextRadius(trials: Trial[], range: Range): number | undefined {
  const { doubling, floor } = range;
  const best = Math.min(range.toBeat ?? 1, ...trials.map(lossOf));
  const ties = (trial?: Trial) => trial !== undefined && lossOf(trial) <= best + TIE;
  let next: number | undefined;
  let least = best + TIE;
  for (let gap = 0; gap <= trials.length; gap++) {
    const [lower, upper]: (Trial | undefined)[] = [trials[gap - 1], trials[gap]];
    const bound = lossOf({ merged: lower?.merged ?? 0, split: upper?.split ?? 0 });
    const [low, high] = [lower?.radius ?? range.finest, upper?.radius ?? Infinity];
    // A gap that cannot do better only marks the edge of the best range, which need not be sharp.
    const edge = Math.max(bound, floor) > best - TIE;
    if (bound >= least || high / low < (edge ? doubling : Math.cbrt(doubling))) continue;
    if (edge && (upper ? ties(lower) === ties(upper) : lower?.clusters === 1)) continue;
    const stride = doubling ** Math.max(2, trials.length);
    const margin = Math.min(doubling, (high / low) ** 0.2);
    least = bound;
    next =
      range.starts.find((start) => start > low * margin && start < high / margin) ??
      (upper ? Math.max(Math.sqrt(low * high), lower ? 0 : high / stride) : low * stride);
  }
  return next;
}

/**
 * Of the trials that tie for the least cost, those with the least `excess`; and of those the middle one,
 * which is the furthest from a change of mind.
 */
export function bestTrial<T extends Trial>(
  trials: readonly T[],
  survey: Survey,
  excess: (trial: T) => number,
): T {
  const least = Math.min(...trials.map((trial) => costOf(trial, survey)));
  const tied = trials.filter((trial) => costOf(trial, survey) <= least + TIE);
  const plainest = tied.filter((trial) => excess(trial) === Math.min(...tied.map(excess)));
  const middle = Math.sqrt(plainest[0].radius) * Math.sqrt(plainest[plainest.length - 1].radius);
  const offset = (trial: Trial) => Math.abs(Math.log(trial.radius / middle) - 1e-6);
  return plainest.reduce((nearest, trial) => (offset(trial) < offset(nearest) ? trial : nearest));
}

/** The chosen trial, and then the best for each other number of clusters, best first. */
export function candidatesOf<T extends Trial>(chosen: T, trials: readonly T[]): T[] {
  const counts = new Set([0, chosen.clusters]);
  const others = [...trials]
    .sort((a, b) => lossOf(a) - lossOf(b))
    .filter(
      ({ radius, clusters }) => radius !== chosen.radius && !counts.has(clusters) && counts.add(clusters),
    );
  return [chosen, ...others.slice(0, 7)];
}

/** Fits all the rows at the chosen radius, and moves it if rows that the sample missed bridge or part clusters. */
export function* confirm<T extends Trial>(chosen: Trial, fitAll: Attempt<T>, doubling: number): Plan<T> {
  let best = yield* fitAll(chosen.radius);
  for (
    let refits = 0, last = best;
    refits < MOST_REFITS && lossOf(best) > lossOf(chosen) + SHORTFALL;
    refits++
  ) {
    const tooWide = last.merged - chosen.merged > last.split - chosen.split;
    last = yield* fitAll(last.radius * Math.cbrt(doubling) ** (tooWide ? -1 : 1));
    if (lossOf(last) < lossOf(best)) best = last;
  }
  return best;
}

/** What a model says when it chose one cluster. */
export function surveyWarnings(
  survey: Survey | undefined,
  rule: number | string,
  clusters: number,
): string[] {
  if (rule !== 'auto' || clusters > 1) return [];
  if (!survey) return ['All the rows are equal, so they form one cluster.'];
  return survey.peakCount > 1
    ? ['The density has several peaks, but no one radius parts them. The other method may.']
    : ['No valley in the density is deeper than chance would make it, so the rows form one cluster.'];
}
