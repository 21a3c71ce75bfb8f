import type { Plan } from '../core/plan.ts';
import { symmetricEigen } from '../numeric/eigen.ts';
import { addScaled } from '../numeric/lbfgs.ts';
import { crossColumns, dot, multiplyColumns } from '../numeric/products.ts';
import { addValues } from '../numeric/simd/generated/pursuit.ts';
import { bestBandwidth, extentOf, narrowestBandwidth } from './binned.ts';
import type { Loss } from './losses.ts';
import {
  createRidgeSearch,
  leaveOneOutError,
  type RidgeSearch,
  ridgeCriterion,
  ridgeCurve,
} from './ridge-smoother.ts';
import type { Curve } from './saved.ts';
import { backProject, joinColumns, normalise, projectRows, pursue, type Stage } from './search.ts';
import { whiten } from './standardise.ts';

/** One term, on standardised columns and a standardised target. Its projection has variance 1. */
export interface Ridge {
  direction: Float64Array;
  /** The least and the greatest projection of a training row. */
  range: [number, number];
  curve: Curve;
}

interface Term {
  /** On the whitened columns. */
  point: Float64Array;
  bandwidth: number;
  fitted: Float64Array;
  shape?: Omit<Ridge, 'direction'>;
}

const WIDEST_BANDWIDTH = 8;

/** A sum of ridge functions that grows by one term at a time. */
export class Backfit {
  intercept = 0;
  converged = true;
  readonly #terms: Term[] = [];
  readonly #columns: readonly Float64Array[];
  readonly #white: ReturnType<typeof whiten>;
  readonly #search: RidgeSearch;
  readonly #penalties: Float64Array;
  readonly #residuals: Float64Array;
  readonly #loss: Loss;

  constructor(columns: readonly Float64Array[], target: Float64Array, loss: Loss, degree: number) {
    this.#columns = columns;
    this.#white = whiten(columns);
    this.#search = createRidgeSearch(this.#white.scores, degree);
    // A ridge penalty on the standardised columns: a prior that their weights need not cancel each other.
    this.#penalties = this.#white.deviations.map(
      (deviation) => columns.length / (target.length * deviation ** 2),
    );
    this.#residuals = target.slice();
    this.#loss = loss;
    this.#recentre();
  }

  get ridges(): Ridge[] {
    const directions = multiplyColumns(
      this.#white.toScores,
      joinColumns(this.#terms.map((term) => term.point)),
    );
    return this.#terms.map(({ shape }, k) => ({ ...(shape as Ridge), direction: directions[k] }));
  }

  /** Adds a term that fits the residuals, and then refits every term to what the others leave, in turn. */
  *grow(maxSweeps: number, stage: Stage): Plan<void> {
    const term = yield* this.#start(stage);
    this.#terms.push(term);
    yield* this.#refit(term, 10, stage);
    let score = this.#loss.score(this.#residuals);
    this.converged = false;
    for (let sweep = 0; sweep < maxSweeps && !this.converged; sweep++) {
      for (const each of this.#terms) yield* this.#refit(each, 3, stage);
      const before = score;
      score = this.#loss.score(this.#residuals);
      this.converged = before - score <= 1e-3 * score + 1e-9;
    }
  }

  /** The best of a few short searches, from the most promising of many directions. */
  *#start(stage: Stage): Plan<Term> {
    const search = this.#search;
    search.responses.set(this.#loss.steps(this.#residuals));
    const bandwidth = 1.2 * search.rows ** -0.2;
    const { fromScores } = this.#white;
    const errorOf = (projection?: Float64Array) => {
      if (projection) search.projected.set(projection);
      return leaveOneOutError(search, bandwidth);
    };
    const ranked = [
      ...this.#guesses().map((point) => {
        normalise(point);
        projectRows(search, point);
        return { point, error: errorOf() };
      }),
      ...this.#columns.map((column, j) => ({
        point: Float64Array.from(fromScores, (loadings) => loadings[j]),
        error: errorOf(column),
      })),
    ]
      .filter(({ point }) => dot(point, point) > 0.5)
      .sort((a, b) => a.error - b.error);
    let best = { point: ranked[0].point, value: Infinity };
    for (const { point } of ranked.slice(0, 3)) {
      const found = yield* this.#turn(point, bandwidth, 8, stage);
      if (found.value < best.value) best = found;
    }
    return { point: best.point, bandwidth, fitted: new Float64Array(search.rows) };
  }

  /** The direction of the responses' linear trend, and those in which they curve up and down the most. */
  #guesses(): Float64Array[] {
    const search = this.#search;
    const { responses, width } = search;
    search.slopes.set(responses);
    const trend = backProject(search).map((slope, j) => slope / (1 + this.#penalties[j]));
    const leading = this.#white.scores.slice(0, 40);
    const weighted = leading.map((column) => column.map((value, row) => value * responses[row]));
    const { vectors } = symmetricEigen(crossColumns(leading, weighted), leading.length);
    const bends = [vectors[0], vectors[vectors.length - 1]].map((vector) => {
      const padded = new Float64Array(width);
      padded.set(vector);
      return padded;
    });
    return [trend, ...bends];
  }

  #turn(point: Float64Array, bandwidth: number, maxIterations: number, [name, from]: Stage) {
    const penalties = this.#penalties;
    const precondition = (vector: Float64Array) => {
      for (let j = 0; j < vector.length; j++) vector[j] /= 4 + 2 * penalties[j];
    };
    const criterion = ridgeCriterion(this.#search, bandwidth, penalties);
    const limits = { tolerance: 1e-4, maxIterations, maxStep: 0.5, precondition };
    return pursue(this.#search, criterion, point, limits, [name, from, from]);
  }

  *#refit(term: Term, maxIterations: number, stage: Stage): Plan<void> {
    const search = this.#search;
    const { rows, responses, projected, nodes, fractions, grid, slopes } = search;
    responses.set(this.#loss.steps(this.#residuals));
    addScaled(responses, 1, term.fitted);
    term.point = (yield* this.#turn(term.point, term.bandwidth, maxIterations, stage)).point;
    const least = Math.max(narrowestBandwidth(search, projected), 10 / rows);
    const error = (bandwidth: number) => leaveOneOutError(search, bandwidth);
    term.bandwidth = bestBandwidth(error, term.bandwidth, least, WIDEST_BANDWIDTH);
    term.shape = { range: extentOf(search, projected), curve: ridgeCurve(search, term.bandwidth) };
    grid.set(term.shape.curve.values);
    addValues(nodes, fractions, rows, grid, 1, 1, slopes.fill(0));
    addScaled(addScaled(this.#residuals, 1, term.fitted), -1, slopes);
    term.fitted.set(slopes);
    this.#recentre();
  }

  #recentre(): void {
    const residuals = this.#residuals;
    const shift = this.#loss.centre(residuals);
    for (let i = 0; i < residuals.length; i++) residuals[i] -= shift;
    this.intercept += shift;
  }
}
