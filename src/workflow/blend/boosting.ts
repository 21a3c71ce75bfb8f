// Gradient boosting (Friedman, Annals of Statistics 2001) of small kernel smoothers. A step cuts all the rows on a
// few columns, one cut after another, and takes Newton's step in each cell. Each cut is then smoothed by a box
// kernel as wide as the likelihood interval of its place: a threshold that the data show stays sharp, and a trend becomes a ramp.
import { concatenate } from '../../core/arrays.ts';
import type { Fold } from '../../core/folds.ts';
import { sequence } from '../../core/random.ts';
import { gather } from '../../core/table.ts';
import { type Learner, type Problem, someOf } from '../../machines/learned/learner.ts';
import { constantScores, lossOf, type Scores, takeResponse } from '../../machines/learned/response.ts';
import { columnOf } from '../../numeric/products.ts';
import {
  addSteps,
  advance,
  logGradients,
  squaredGradients,
  sumCells,
} from '../../numeric/simd/generated/boosting.ts';
import { f64s, i32s, type Workspace, withWorkspace } from '../../numeric/simd/workspace.ts';
import { type BinnedColumn, binColumn } from './bins.ts';
import { type BoostedSmoothers, joinSteps, MOST_DEPTH, type Step } from './boosted-smoothers.ts';
import { CutSearch, cutSlots } from './cuts.ts';

// The empirical constants here, in cuts.ts and in histograms.ts were tuned on the tables that docs/prediction.md lists.
/** A column has a bin for this many rows, but from 128 bins to the 255 that a byte can number. */
const ROWS_PER_BIN = 100;
/** The most steps. Past `FULL_ROWS` there are fewer and longer ones, since each is then better known. Empirical. */
const [MOST_STEPS, FEWEST_STEPS, FULL_ROWS] = [1000, 600, 4000];
/** The learning rate, times the most steps. Empirical. */
const TOTAL_RATE = 100;
/** The ridge penalty of each cell, as a number of further rows whose gradient is 0. Empirical. */
const PRIOR_ROWS = 2;
/** The numbers of steps that are compared, in thousandths of the most: about a geometric grid. */
const CHECKPOINTS = [
  0, 5, 10, 15, 20, 30, 40, 50, 65, 80, 100, 125, 150, 200, 250, 300, 400, 500, 650, 800, 1000,
];
/** The path is judged on at most this many rows of a fold, which fix a loss to about 1% (1/√n). */
const MOST_TESTED = 10_000;

/** Time is linear in rows, and grows with the root of the number of columns. */
export function boostingLearner(problem: Problem): Learner<BoostedSmoothers, Step[]> {
  const { table, response, seed } = problem;
  const binCount = Math.min(255, Math.max(128, Math.floor(table.rowCount / ROWS_PER_BIN)));
  const binned = table.columns.map((column) => binColumn(column, binCount));
  const most = Math.max(FEWEST_STEPS, MOST_STEPS * Math.min(1, Math.sqrt(FULL_ROWS / table.rowCount)));
  const counts = CHECKPOINTS.map((share) => Math.round((share * most) / 1000));
  const grow = ({ train, test }: Fold, goesOn: (count: number, tested: Scores) => boolean) =>
    withWorkspace(slotsFor(problem, train.length + test.length), (arrays) => {
      const boosting = new Boosting(problem, { train, test }, binned, TOTAL_RATE / most, arrays);
      const tested = boosting.scores.map((column) =>
        column.subarray(train.length, train.length + test.length),
      );
      const steps: Step[] = [];
      while (goesOn(steps.length, tested)) steps.push(boosting.step());
      return steps;
    });
  return {
    explore(fold) {
      const test = someOf(fold.test, MOST_TESTED, seed);
      const heldOut = takeResponse(response, test);
      const losses: number[] = [];
      const path = grow({ ...fold, test }, (count, tested) => {
        if (count < counts[losses.length]) return true;
        losses.push(lossOf(heldOut, tested));
        // It goes half as far again as the best so far, since other folds may be best later.
        const best = counts[losses.indexOf(Math.min(...losses))];
        return losses.length < counts.length && count < 1.5 * best + most / 20;
      });
      return { losses: counts.map((_, k) => losses[Math.min(k, losses.length - 1)]), path };
    },
    fit(train, choice, path = []) {
      const wanted = counts[choice];
      const steps =
        path.length >= wanted
          ? path.slice(0, wanted)
          : grow({ train, test: sequence(0) }, (count) => count < wanted);
      return joinSteps(constantScores(takeResponse(response, train)), steps);
    },
  };
}

function slotsFor({ table, response }: Problem, rowCount: number) {
  // Columns are padded to whole vectors of bytes.
  const stride = 16 * Math.ceil(rowCount / 16);
  const [width, outputs] = [table.columns.length, response.columns.length];
  return {
    ...cutSlots(stride, width, outputs),
    data: f64s(stride * width),
    targets: f64s(stride * outputs),
    weights: f64s(stride),
    scores: f64s(stride * outputs),
    changes: f64s(stride * outputs),
    sums: f64s(2 << MOST_DEPTH),
    depths: i32s(1),
    columns: i32s(MOST_DEPTH),
    ramps: f64s(2 * MOST_DEPTH),
    coefficients: f64s((outputs << MOST_DEPTH) + 8),
  };
}

type Arrays = Workspace<ReturnType<typeof slotsFor>>;

/** A fit in progress. It scores a fold's training rows and then its test rows, which have weight 0. */
class Boosting {
  readonly scores: Scores;
  /** Each output's part of those arrays. */
  readonly #outputs: Record<'scores' | 'changes' | 'pairs', Float64Array>[];
  readonly #arrays: Arrays;
  readonly #search: CutSearch;
  readonly #isClasses: boolean;
  readonly #penalty: number;
  readonly #rate: number;

  constructor(
    { table, response, seed }: Problem,
    { train, test }: Fold,
    binned: BinnedColumn[],
    rate: number,
    arrays: Arrays,
  ) {
    const stride = arrays.cells.length;
    const rows = Int32Array.from(concatenate([train, test]));
    for (const [j, column] of table.columns.entries()) {
      gather(column, rows, arrays.data.subarray(j * stride));
      for (let i = 0, { bins } = binned[j]; i < rows.length; i++) arrays.bins[j * stride + i] = bins[rows[i]];
    }
    const own = takeResponse(response, train);
    for (const [k, column] of own.columns.entries()) arrays.targets.set(column, k * stride);
    arrays.weights.set(own.weights);
    this.#outputs = Array.from(constantScores(own), (start, k) => ({
      scores: columnOf(arrays.scores, stride, k).fill(start),
      changes: columnOf(arrays.changes, stride, k),
      pairs: columnOf(arrays.pairs, 2 * stride, k),
    }));
    this.scores = this.#outputs.map(({ scores }) => scores);
    this.#arrays = arrays;
    this.#isClasses = response.isClasses;
    // A row's curvature is 1 for a number, and at most ¼ for a class.
    this.#penalty = response.isClasses ? PRIOR_ROWS / 4 : PRIOR_ROWS;
    this.#rate = rate;
    this.#search = new CutSearch(binned, arrays, { rowCount: train.length, penalty: this.#penalty, seed });
  }

  step(): Step {
    const { pairs, scores, targets, weights, mixture, changes, data, depths, columns, ramps, coefficients } =
      this.#arrays;
    const [stride, outputs] = [weights.length, this.#outputs.length];
    if (this.#isClasses) logGradients(pairs, scores, targets, weights, stride, outputs, mixture);
    else squaredGradients(pairs, scores, targets, weights, stride);
    const cuts = this.#search.cut();
    const step: Step = { columns: [], ramps: [], coefficients: [] };
    for (const { column, low, high } of cuts) {
      step.columns.push(column);
      step.ramps.push(low, 1 / (high - low));
    }
    const size = 1 << cuts.length;
    const stiffness = this.#outputs.map((output, k) => this.#fitCells(output.pairs, k * size, size));
    depths[0] = cuts.length;
    columns.set(step.columns);
    ramps.set(step.ramps);
    addSteps(changes, data, stride, stride, outputs, depths, columns, ramps, coefficients, 1);
    // Smoothing has changed the step, so its length is found again.
    for (const [k, output] of this.#outputs.entries()) {
      const multiple = advance(output.scores, output.changes, output.pairs, stride, stiffness[k], this.#rate);
      for (let i = 0; i < size; i++) step.coefficients.push(shortened(multiple * coefficients[k * size + i]));
    }
    return step;
  }

  /**
   * Writes the multilinear function that is one output's Newton step at the corner of each cell, and gives the
   * penalty's curvature along that step.
   */
  #fitCells(pairs: Float64Array, start: number, size: number): number {
    const { sums, cells, coefficients } = this.#arrays;
    sumCells(sums.fill(0), cells, pairs, cells.length);
    let squares = 0;
    for (let cell = 0; cell < size; cell++) {
      coefficients[start + cell] = sums[2 * cell] / (sums[2 * cell + 1] + this.#penalty);
      squares += coefficients[start + cell] * coefficients[start + cell];
    }
    // Differences along each ramp in turn change the corners' values into coefficients.
    for (let bit = 1; bit < size; bit *= 2) {
      for (let i = start + bit; i < start + size; i = (i + 1) | bit) coefficients[i] -= coefficients[i - bit];
    }
    return this.#penalty * squares;
  }
}

/** Six decimals of a logit, or of a standard deviation, are plenty, and make the saved model half as long. */
const shortened = (value: number) => Math.round(1e6 * value) / 1e6 + 0;
