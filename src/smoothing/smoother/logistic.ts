// A local logistic curve: about each point, the line in the log odds of greatest kernel-weighted likelihood.
import { Locator } from '../../numeric/locator.ts';
import { choose } from '../../numeric/selection.ts';
import { type KernelTable, tabulate } from '../approximate/kernel-table.ts';
import { FIELDS, MASS, mergePoints, ONE, placesOf, Y } from '../approximate/runs.ts';
import type { SmoothingKernel } from '../kernels.ts';
import { type Choice, chosen } from '../rules/search.ts';
import { withLogisticLine } from './logistic-line.ts';
import type { Rows } from './ties.ts';

/** A window holds this many rows of each outcome within two bandwidths: the fewest events per parameter that Vittinghoff and McCulloch (2007) found adequate. */
const LEAST_EVENTS = 5;
/** Knots in one bandwidth, and runs of merged rows in a search. A final fit has four times the runs, and errs by 2% of its standard error. */
const FINENESS = 8;
/** The ratio of one trial bandwidth to the next. */
const STEP = 1.4;

/** The log odds at each knot, its standard error, and the share that a row there has in its own fit, per unit of variance. */
type Knots = Record<'places' | 'logOdds' | 'errors' | 'leverages', Float64Array>;

/** Local fits to 0/1 outcomes at ascending x. They are made at knots, between which the log odds run straight. */
export class LogisticCurve {
  readonly #rows: Rows;
  readonly #degree: number;
  readonly #table: KernelTable;
  /** The x of the rows with each outcome. */
  readonly #outcomes: { x: Float64Array; locator: Locator }[];
  readonly #middle: number;
  /** The interquartile range of x, or failing that its range. */
  readonly spread: number;
  readonly #range: number;

  constructor(rows: Rows, degree: number, kernel: SmoothingKernel) {
    const { x, y } = rows;
    this.#rows = rows;
    this.#degree = degree;
    this.#table = tabulate(kernel, 1e-6, 8);
    this.#outcomes = [0, 1].map((outcome) => withOutcome(x, y, outcome));
    this.#middle = x[x.length >> 1];
    this.#range = x[x.length - 1] - x[0];
    this.spread = x[(3 * x.length) >> 2] - x[x.length >> 2] || this.#range;
  }

  /** The widest bandwidth, down to `least`, that no narrower one clearly beats in leave-one-out deviance. */
  chooseBandwidth(least: number): Choice {
    const widest = Math.max(least, this.#range);
    const count = 1 + Math.floor(Math.log(widest / least) / Math.log(STEP) + 1e-9);
    const widths = Array.from({ length: count }, (_, step) => widest / STEP ** step);
    // The likelihood of all the rows must rise by a factor of e, as Akaike's criterion asks of one more parameter.
    const trial = (width: number) => ({ loss: Math.exp(this.#leaveOneOut(width)) });
    return chosen(choose(widths, trial, { margin: 1 / this.#rows.x.length, patience: Infinity }).value);
  }

  /** The fits at one bandwidth, with every window `widening` times as wide, as functions of any points. */
  fit(bandwidth: number, widening = 1) {
    return interpolator(this.#knots(this.#runsFor(bandwidth / 4), bandwidth, widening), this.#middle);
  }

  /** The number of rows that are nearer to `t` than any with this outcome. */
  runLength(t: number, outcome: 0 | 1): number {
    const { x, locator } = this.#outcomes[outcome];
    const above = locator.countUpTo(t);
    const distance = Math.min(t - (x[above - 1] ?? -Infinity), (x[above] ?? Infinity) - t);
    const others = this.#outcomes[1 - outcome];
    // Ranks rise in a straight line from row to row, so that a band has no steps.
    const rank = (place: number) => {
      const count = others.locator.countUpTo(place);
      return count + ((place - others.x[count - 1]) / (others.x[count] - others.x[count - 1]) || 0);
    };
    return rank(t + distance) - rank(t - distance);
  }

  #runsFor(bandwidth: number): Float64Array {
    // However wide the window, a run must be short beside the data, over which the odds may change steeply.
    return mergePoints(this.#rows, (0.9876543 * Math.min(bandwidth, this.spread / 8)) / FINENESS);
  }

  /** The mean of minus the log likelihood, with each row's own influence on its fit undone by one Newton step. */
  #leaveOneOut(bandwidth: number): number {
    const runs = this.#runsFor(bandwidth);
    const places = placesOf(runs);
    const curve = interpolator(this.#knots(runs, bandwidth, 1, 2), 0);
    const [logOdds, leverages] = [curve(places, 'logOdds'), curve(places, 'leverages')];
    // The step overshoots without limit at a row far from all others. Firth's estimate of a proportion from n − 1 rows
    // is never below 1 / 2n, so no row may lose more than that would.
    const most = Math.log(2 * this.#rows.x.length);
    let sum = 0;
    for (let run = 0, at = 0; at < runs.length; run++, at += FIELDS) {
      const p = logistic(logOdds[run]);
      const own = runs[at + ONE] * leverages[run];
      const influence = own / Math.max(0.1, 1 - own * p * (1 - p));
      const ifOne = Math.min(most, softplus(influence * (1 - p) - logOdds[run]));
      const ifZero = Math.min(most, softplus(logOdds[run] + influence * p));
      sum += runs[at + MASS] * (runs[at + Y] * ifOne + (1 - runs[at + Y]) * ifZero);
    }
    return sum / this.#rows.x.length;
  }

  /** Places are measured from the middle row's x, as those of runs are. */
  #knots(runs: Float64Array, bandwidth: number, widening: number, fineness = FINENESS): Knots {
    const { x } = this.#rows;
    const last = x[x.length - 1] - this.#middle;
    const found: number[][] = [];
    withLogisticLine(runs, this.#table, this.#degree, (line) => {
      for (let place = x[0] - this.#middle; ; ) {
        // Any wider, the kernel is flat over the data, and the slope would be lost in rounding.
        const width = Math.min(Math.max(bandwidth, this.#leastWidth(place)), 100 * this.#range || bandwidth);
        found.push([place, ...line.fit(place, widening * width)]);
        if (place >= last) break;
        const step = Math.min(width, (this.spread + Math.abs(place)) / 2) / fineness;
        place = Math.min(last, place + Math.max(step, 1e-12 * Math.abs(place)));
      }
    });
    const [places, logOdds, errors, leverages] = [0, 1, 2, 3].map((k) =>
      Float64Array.from(found, (knot) => knot[k]),
    );
    return { places, logOdds, errors, leverages };
  }

  /** Half the distance within which there are enough rows of each outcome, or all that there are. */
  #leastWidth(place: number): number {
    let widest = 0;
    for (const { x, locator } of this.#outcomes) {
      let above = locator.countUpTo(this.#middle + place);
      let below = above - 1;
      let distance = Infinity;
      for (let taken = 0; taken < Math.min(LEAST_EVENTS, x.length); taken++) {
        const left = below < 0 ? Infinity : Math.abs(x[below] - this.#middle - place);
        const right = above < x.length ? Math.abs(x[above] - this.#middle - place) : Infinity;
        distance = Math.min(left, right);
        if (left < right) below--;
        else above++;
      }
      widest = Math.max(widest, distance);
    }
    return widest / 2;
  }
}

function withOutcome(x: Float64Array, y: Float64Array, outcome: number) {
  const own = new Float64Array(x.length);
  let count = 0;
  for (let i = 0; i < x.length; i++) {
    own[count] = x[i];
    count += Number(y[i] === outcome);
  }
  const kept = own.slice(0, count);
  return { x: kept, locator: new Locator(kept) };
}

/** Straight between the knots, and level past the ends. */
function interpolator(knots: Knots, origin: number) {
  const { places } = knots;
  const locator = new Locator(places);
  return (at: Float64Array, what: Exclude<keyof Knots, 'places'>) =>
    readOff(locator, places, knots[what], at, origin);
}

function readOff(
  locator: Locator,
  places: Float64Array,
  values: Float64Array,
  at: Float64Array,
  origin: number,
) {
  const results = new Float64Array(at.length);
  for (let i = 0; i < at.length; i++) {
    const place = at[i] - origin;
    const above = Math.min(Math.max(1, locator.countUpTo(place)), places.length - 1);
    const below = Math.max(0, above - 1);
    const share = Math.min(1, Math.max(0, (place - places[below]) / (places[above] - places[below] || 1)));
    results[i] = values[below] + share * (values[above] - values[below]);
  }
  return results;
}

export const logistic = (logOdds: number) => 1 / (1 + Math.exp(-logOdds));

const softplus = (z: number) => Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z)));
