// Gradient boosting (Friedman, Annals of Statistics 2001) of small kernel smoothers. A step cuts all the rows on a
// few columns, one cut after another, and takes Newton's step in each cell. Each cut is then smoothed by a box
// kernel as wide as the doubt about its place: a threshold that the data show stays sharp, and a trend becomes a ramp.
import { createRandom, type Random } from '../../core/random.ts';
import type { Learner, Problem } from '../../machines/learned/learner.ts';
import {
  constantScores,
  lossOf,
  type Scores,
  takeResponse,
  takeScores,
} from '../../machines/learned/response.ts';
import { splitColumns } from '../../numeric/products.ts';
import {
  addSteps,
  advance,
  logGradients,
  squaredGradients,
  sumCells,
} from '../../numeric/simd/generated/boosting.ts';
import { f64s, i32s, type Workspace, withWorkspace } from '../../numeric/simd/workspace.ts';
import { dot } from '../../numeric/vectors.ts';
import { type BinnedColumn, binColumn } from './bins.ts';
import { type BoostedSmoothers, joinSteps, MOST_DEPTH, type Step } from './boosted-smoothers.ts';
import { CutSearch, cutSlots } from './cuts.ts';

// These, and the constants of cuts.ts, were settled on the tables that docs/auto.md lists.
const BINS = 64;
/** The share of Newton's step that is taken. */
const RATE = 0.1;
/** Added to the curvature of each cell, as by this many more rows whose gradient is 0. */
const PRIOR_ROWS = 2;
/** The path: numbers of steps. */
const CHECKPOINTS = [
  0, 5, 10, 15, 20, 30, 40, 50, 65, 80, 100, 125, 150, 200, 250, 300, 400, 500, 650, 800, 1000,
];

/** Time is linear in rows, and grows with the root of the number of columns. */
export function boostingLearner(problem: Problem): Learner<BoostedSmoothers, Step[]> {
  const { table, response } = problem;
  const binned = table.columns.map((column) => binColumn(column, BINS));
  const grow = (train: Int32Array, goesOn: (count: number, scores: Scores) => boolean) =>
    withWorkspace(slotsFor(problem, train), (arrays) => {
      const boosting = new Boosting(problem, binned, arrays);
      const steps: Step[] = [];
      while (goesOn(steps.length, boosting.scores)) steps.push(boosting.step());
      return steps;
    });
  return {
    explore({ train, test }) {
      const heldOut = takeResponse(response, test);
      const losses: number[] = [];
      const path = grow(train, (count, scores) => {
        if (count < CHECKPOINTS[losses.length]) return true;
        losses.push(lossOf(heldOut, takeScores(scores, test)));
        // It goes half as far again as the best so far, since other folds may be best later.
        const best = CHECKPOINTS[losses.indexOf(Math.min(...losses))];
        return losses.length < CHECKPOINTS.length && count < 1.5 * best + 50;
      });
      return { losses: CHECKPOINTS.map((_, k) => losses[Math.min(k, losses.length - 1)]), path };
    },
    fit(train, choice, path = []) {
      const wanted = CHECKPOINTS[choice];
      const steps = path.length >= wanted ? path.slice(0, wanted) : grow(train, (count) => count < wanted);
      return joinSteps(constantScores(takeResponse(response, train)), steps);
    },
  };
}

function slotsFor({ table, response }: Problem, train: Int32Array) {
  // Columns are padded to whole vectors of bytes.
  const stride = 16 * Math.ceil(table.rowCount / 16);
  const [width, outputs] = [table.columns.length, response.columns.length];
  return {
    ...cutSlots(stride, width, outputs, train),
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

/** A fit in progress. It scores every row, and those that it is not trained on have weight 0. */
class Boosting {
  readonly scores: Scores;
  readonly #arrays: Arrays;
  readonly #search: CutSearch;
  readonly #isClasses: boolean;
  readonly #penalty: number;
  readonly #random: Random;

  constructor({ table, response, seed }: Problem, binned: BinnedColumn[], arrays: Arrays) {
    const stride = arrays.cells.length;
    this.#arrays = arrays;
    this.#isClasses = response.isClasses;
    // A row's curvature is 1 for a number, and at most ¼ for a class.
    this.#penalty = response.isClasses ? PRIOR_ROWS / 4 : PRIOR_ROWS;
    this.#search = new CutSearch(binned, arrays, this.#penalty);
    this.#random = createRandom(seed);
    for (const [j, column] of table.columns.entries()) arrays.data.set(column, j * stride);
    for (const [k, column] of response.columns.entries()) arrays.targets.set(column, k * stride);
    for (const row of arrays.train) arrays.weights[row] = response.weights[row];
    const starts = constantScores(takeResponse(response, arrays.train));
    this.scores = splitColumns(arrays.scores, stride).map((column, k) => column.fill(starts[k]));
  }

  step(): Step {
    const { pairs, scores, targets, weights, mixture, changes, data, depths, columns, ramps, coefficients } =
      this.#arrays;
    const [stride, outputs] = [weights.length, this.scores.length];
    if (this.#isClasses) logGradients(pairs, scores, targets, weights, stride, outputs, mixture);
    else squaredGradients(pairs, scores, targets, weights, stride);
    const cuts = this.#search.cut(this.#random);
    const size = 1 << cuts.length;
    const step = {
      columns: cuts.map(({ column }) => column),
      ramps: cuts.flatMap(({ low, high }) => [low, 1 / (high - low)]),
      coefficients: new Float64Array(outputs * size),
    };
    const byOutput = splitColumns(step.coefficients, size);
    const stiffness = byOutput.map((values, k) => this.#fitCells(values, k));
    toProducts(step.coefficients, size);
    depths[0] = cuts.length;
    columns.set(step.columns);
    ramps.set(step.ramps);
    coefficients.set(step.coefficients);
    addSteps(changes, data, stride, stride, outputs, depths, columns, ramps, coefficients, 1);
    // Smoothing has changed the step, so its length is found again.
    for (const [k, own] of byOutput.entries()) {
      const multiple = advance(
        this.scores[k],
        changes.subarray(k * stride),
        pairs.subarray(2 * k * stride),
        stride,
        stiffness[k],
        RATE,
      );
      for (let i = 0; i < size; i++) own[i] *= multiple;
    }
    return step;
  }

  /** Writes one output's Newton step in each cell, and gives the penalty's curvature along that step. */
  #fitCells(values: Float64Array, output: number): number {
    const { sums, cells, pairs } = this.#arrays;
    sumCells(sums.fill(0), cells, pairs.subarray(2 * output * cells.length), cells.length);
    for (let cell = 0; cell < values.length; cell++)
      values[cell] = sums[2 * cell] / (sums[2 * cell + 1] + this.#penalty);
    return this.#penalty * dot(values, values);
  }
}

/** From the values at the corners of cubes of this `size` to the coefficients of their multilinear interpolants. */
function toProducts(values: Float64Array, size: number): void {
  for (let bit = 1; bit < size; bit *= 2) {
    for (let i = 0; i < values.length; i++) if (i & bit) values[i] -= values[i - bit];
  }
}
