// The logistic regression of one window of runs.
import { Locator } from '../../numeric/locator.ts';
import { improveLine } from '../../numeric/simd/generated/logistic.ts';
import { f64s, type Workspace, withWorkspace } from '../../numeric/simd/workspace.ts';
import { heightAt, type KernelTable } from '../approximate/kernel-table.ts';
import { FIELDS, MASS, ONE, placesOf, X, Y } from '../approximate/runs.ts';

/** Newton's method takes under twenty steps, but where the outcomes do not overlap. */
const MOST_STEPS = 50;
/** A step of a millionth of a standard error, squared. */
const CONVERGED = 1e-12;

/** For each run in a window: its distance in bandwidths, kernel height, weight, mean outcome and fitted probability. */
function layoutFor(runCount: number) {
  const column = f64s(runCount + 1, 'unfilled');
  return { us: column, heights: column, weights: column, ys: column, ps: column, line: f64s(5) };
}

/** Calls `job` with a fitter for these runs, which is valid until it returns. */
export function withLogisticLine<Result>(
  runs: Float64Array,
  table: KernelTable,
  degree: number,
  job: (line: LogisticLine) => Result,
): Result {
  return withWorkspace(layoutFor(runs.length / FIELDS), (arrays) =>
    job(new LogisticLine(runs, table, degree, arrays)),
  );
}

/** Newton's method with Firth's penalty, which keeps the line finite where the outcomes do not overlap. */
class LogisticLine {
  readonly #runs: Float64Array;
  readonly #table: KernelTable;
  readonly #degree: number;
  readonly #locator: Locator;
  readonly #arrays: Workspace<ReturnType<typeof layoutFor>>;

  constructor(
    runs: Float64Array,
    table: KernelTable,
    degree: number,
    arrays: Workspace<ReturnType<typeof layoutFor>>,
  ) {
    this.#runs = runs;
    this.#table = table;
    this.#degree = degree;
    this.#locator = new Locator(placesOf(runs));
    this.#arrays = arrays;
  }

  fit(place: number, bandwidth: number): [logOdds: number, error: number, leverage: number] {
    const { us, weights, ys, ps, line } = this.#arrays;
    const { reach, fineness, heights } = this.#table;
    const from = this.#locator.countUpTo(place - reach * bandwidth);
    const count = this.#locator.countUpTo(place + reach * bandwidth) - from;
    const peak = Math.max(heights[0], heightAt(heights, fineness));
    line[0] = this.#fillWindow(from, count, place, bandwidth, peak);
    line[1] = 0;
    for (let step = 0; step < MOST_STEPS; step++) {
      if (!(improveLine(us, weights, ys, count + (count % 2), this.#degree, line, ps) > CONVERGED)) break;
    }
    return [line[0], Math.sqrt(this.#variance(from, count)), (line[2] * heights[0]) / peak];
  }

  /** Returns the log odds of the whole window, with half a row more of each outcome. */
  #fillWindow(from: number, count: number, place: number, bandwidth: number, peak: number): number {
    const runs = this.#runs;
    const { us, heights, weights, ys } = this.#arrays;
    const { fineness, heights: kernel } = this.#table;
    let mass = 1;
    let ones = 0.5;
    for (let i = 0, at = from * FIELDS; i < count; i++, at += FIELDS) {
      const u = (runs[at + X] - place) / bandwidth;
      const height = heightAt(kernel, Math.abs(u) * fineness) / peak;
      const weight = height * runs[at + MASS];
      us[i] = u;
      heights[i] = height;
      weights[i] = weight;
      ys[i] = runs[at + Y];
      mass += weight;
      ones += weight * runs[at + Y];
    }
    us[count] = weights[count] = ys[count] = 0;
    return Math.log(ones / (mass - ones));
  }

  /** The sandwich variance of the level, with each outcome's own variance taken from the fit. */
  #variance(from: number, count: number): number {
    const runs = this.#runs;
    const { us, heights, ps, line } = this.#arrays;
    let variance = 0;
    for (let i = 0, at = from * FIELDS; i < count; i++, at += FIELDS) {
      const share = heights[i] * (line[2] + line[3] * us[i]);
      variance += share * share * runs[at + MASS] * runs[at + ONE] * ps[i] * (1 - ps[i]);
    }
    return variance;
  }
}
