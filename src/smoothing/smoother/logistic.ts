// A local logistic curve: about each point, the line in the log odds of greatest kernel-weighted likelihood.
import { Locator } from '../../numeric/locator.ts';
import { choose } from '../../numeric/selection.ts';
import { heightAt, type KernelTable, tabulate } from '../approximate/kernel-table.ts';
import { FIELDS, MASS, mergePoints, ONE, X, Y } from '../approximate/runs.ts';
import type { SmoothingKernel } from '../kernels.ts';
import { type Choice, chosen } from '../rules/search.ts';
import type { Rows } from './ties.ts';

/** A window holds this many rows of each outcome within two bandwidths: the fewest events per parameter that Vittinghoff and McCulloch (2007) found adequate. */
const LEAST_EVENTS = 5;
/** Knots in one bandwidth, and runs of merged rows in a search. A final fit has four times the runs, and errs by 2% of its standard error. */
const FINENESS = 8;
const MOST_STEPS = 50;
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
    this.#outcomes = [0, 1].map((outcome) => {
      const own = x.filter((_, i) => y[i] === outcome);
      return { x: own, locator: new Locator(own) };
    });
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
    const places = new Float64Array(runs.length / FIELDS).map((_, run) => runs[run * FIELDS + X]);
    const curve = interpolator(this.#knots(runs, bandwidth, 1, 2), 0);
    const [logOdds, leverages] = [curve(places, 'logOdds'), curve(places, 'leverages')];
    let sum = 0;
    for (let run = 0, at = 0; at < runs.length; run++, at += FIELDS) {
      const p = logistic(logOdds[run]);
      const own = runs[at + ONE] * leverages[run];
      const influence = own / Math.max(0.1, 1 - own * p * (1 - p));
      const ones = runs[at + Y] * softplus(influence * (1 - p) - logOdds[run]);
      sum += runs[at + MASS] * (ones + (1 - runs[at + Y]) * softplus(logOdds[run] + influence * p));
    }
    return sum / this.#rows.x.length;
  }

  /** Places are measured from the middle row's x, as those of runs are. */
  #knots(runs: Float64Array, bandwidth: number, widening: number, fineness = FINENESS): Knots {
    const { x } = this.#rows;
    const last = x[x.length - 1] - this.#middle;
    const line = new LogisticLine(runs, this.#table, this.#degree);
    const found: number[][] = [];
    for (let place = x[0] - this.#middle; ; ) {
      // Any wider, the kernel is flat over the data, and the slope would be lost in rounding.
      const width = Math.min(Math.max(bandwidth, this.#leastWidth(place)), 100 * this.#range || bandwidth);
      found.push([place, ...line.fit(place, widening * width)]);
      if (place >= last) break;
      const step = Math.min(width, (this.spread + Math.abs(place)) / 2) / fineness;
      place = Math.min(last, place + Math.max(step, 1e-12 * Math.abs(place)));
    }
    const [places, logOdds, errors, leverages] = [0, 1, 2, 3].map((k) =>
      Float64Array.from(found, (knot) => knot[k]),
    );
    return { places, logOdds, errors, leverages };
  }

  /** Half the distance within which there are enough rows of each outcome, or all that there are. */
  #leastWidth(place: number): number {
    const t = this.#middle + place;
    const distances = this.#outcomes.map(({ x, locator }) => {
      const above = locator.countUpTo(t);
      const near = x.slice(Math.max(0, above - LEAST_EVENTS), above + LEAST_EVENTS);
      return (
        near.map((value) => Math.abs(value - this.#middle - place)).sort()[
          Math.min(LEAST_EVENTS, x.length) - 1
        ] ?? Infinity
      );
    });
    return Math.max(...distances) / 2;
  }
}

/** Newton's method on one window, with Firth's penalty, which keeps the line finite where the outcomes do not overlap. */
class LogisticLine {
  readonly #runs: Float64Array;
  readonly #table: KernelTable;
  readonly #degree: number;
  readonly #locator: Locator;
  /** For each run in the window: its distance in bandwidths, its kernel weight, and its fitted probability. */
  readonly #scratch: Float64Array[];

  constructor(runs: Float64Array, table: KernelTable, degree: number) {
    const places = new Float64Array(runs.length / FIELDS).map((_, run) => runs[run * FIELDS + X]);
    this.#runs = runs;
    this.#table = table;
    this.#degree = degree;
    this.#locator = new Locator(places);
    this.#scratch = [0, 1, 2].map(() => new Float64Array(places.length));
  }

  fit(place: number, bandwidth: number): [logOdds: number, error: number, leverage: number] {
    const runs = this.#runs;
    const [us, heights, ps] = this.#scratch;
    const { reach, fineness, heights: kernel } = this.#table;
    const [from, to] = [-reach, reach].map((side) => this.#locator.countUpTo(place + side * bandwidth));
    const peak = Math.max(kernel[0], heightAt(kernel, fineness));
    let [mass, ones] = [1, 0.5];
    for (let run = from; run < to; run++) {
      us[run] = (runs[run * FIELDS + X] - place) / bandwidth;
      heights[run] = heightAt(kernel, Math.abs(us[run]) * fineness) / peak;
      mass += heights[run] * runs[run * FIELDS + MASS];
      ones += heights[run] * runs[run * FIELDS + MASS] * runs[run * FIELDS + Y];
    }
    let [level, slope] = [Math.log(ones / (mass - ones)), 0];
    let [a, b, c] = [0, 0, 0];
    for (let step = 0; step < MOST_STEPS; step++) {
      let [s0, s1, s2] = [0, 0, 0];
      for (let run = from; run < to; run++) {
        const u = us[run];
        ps[run] = logistic(level + slope * u);
        const information = heights[run] * runs[run * FIELDS + MASS] * ps[run] * (1 - ps[run]);
        s0 += information;
        s1 += information * u;
        s2 += information * u * u;
      }
      // The inverse of the information is [[a, b], [b, c]]. With one x in the window, or degree 0, there is no slope.
      const determinant = s0 * s2 - s1 * s1;
      const sloped = this.#degree === 1 && determinant > 1e-10 * s0 * s2;
      [a, b, c] = sloped ? [s2 / determinant, -s1 / determinant, s0 / determinant] : [1 / (s0 || 1), 0, 0];
      let [g0, g1] = [0, 0];
      for (let run = from; run < to; run++) {
        const u = us[run];
        const p = ps[run];
        const firth = p * (1 - p) * (a + u * (2 * b + u * c)) * (0.5 - p);
        const score = heights[run] * runs[run * FIELDS + MASS] * (runs[run * FIELDS + Y] - p + firth);
        g0 += score;
        g1 += score * u;
      }
      const [rise, tilt] = [a * g0 + b * g1, b * g0 + c * g1];
      const decrement = rise * g0 + tilt * g1;
      // Damped by the Newton decrement per event, and by the penalty's own curvature, steps do not overshoot.
      const damping = 1 / (1 + Math.sqrt(Math.max(0, decrement) / (s0 || 1)) / 2 + 0.25 / (s0 + 0.25));
      level += damping * rise;
      slope += damping * tilt;
      if (!(decrement > 1e-12)) break;
    }
    // The sandwich variance of the level, with each outcome's own variance taken from the fit.
    let variance = 0;
    for (let run = from; run < to; run++) {
      const share = heights[run] * (a + b * us[run]);
      variance +=
        share * share * runs[run * FIELDS + MASS] * runs[run * FIELDS + ONE] * ps[run] * (1 - ps[run]);
    }
    return [level, Math.sqrt(variance), (a * kernel[0]) / peak];
  }
}

/** Straight between the knots, and level past the ends. */
function interpolator(knots: Knots, origin: number) {
  const { places } = knots;
  const locator = new Locator(places);
  return (at: Float64Array, what: Exclude<keyof Knots, 'places'>) =>
    at.map((t) => {
      const above = Math.min(Math.max(1, locator.countUpTo(t - origin)), places.length - 1);
      if (Number.isNaN(t) || above === 0) return Number.isNaN(t) ? t : knots[what][0];
      const share = Math.min(
        1,
        Math.max(0, (t - origin - places[above - 1]) / (places[above] - places[above - 1])),
      );
      return knots[what][above - 1] + share * (knots[what][above] - knots[what][above - 1]);
    });
}

export const logistic = (logOdds: number) => 1 / (1 + Math.exp(-logOdds));

const softplus = (z: number) => Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z)));
