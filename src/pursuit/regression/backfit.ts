import { concatenate } from '../../core/arrays.ts';
import type { Plan } from '../../core/plan.ts';
import { multiplyColumns } from '../../numeric/products.ts';
import { addValues } from '../../numeric/simd/generated/pursuit.ts';
import { addScaled } from '../../numeric/vectors.ts';
import { bestBandwidth, narrowestBandwidth, rangeOf } from '../binned.ts';
import type { Curve } from '../saved.ts';
import { release, type Stage, sampler } from '../search.ts';
import { whiten } from '../whiten.ts';
import type { Loss } from './losses.ts';
import { priorOf } from './prior.ts';
import {
  createRidgeSearch,
  leaveOneOutError,
  type RidgeSearch,
  ridgeCurve,
  turnRidge,
  usualBandwidth,
} from './ridge-smoother.ts';
import { startingDirection } from './ridge-start.ts';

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

/** Standardised columns, their whitened scores, and each column's direction among those. */
export function basisOf(columns: readonly Float64Array[]) {
  const { fromScores, ...whitened } = whiten(columns);
  const axes = columns.map((_, j) => new Float64Array(fromScores.length).map((_, k) => fromScores[k][j]));
  return { ...whitened, columns, axes };
}

export type Basis = ReturnType<typeof basisOf>;

export interface BackfitSettings {
  degree: number;
  maxIterations: number;
  seed: number;
}

/** In standard deviations of the projection. So wide a kernel fits a straight line. */
const WIDEST_BANDWIDTH = 8;
/** Steps of the search for a term's direction, when it is new and in each later sweep. Empirical. */
const [FIRST_STEPS, LATER_STEPS] = [4, 2];
/** Bandwidths are chosen afresh once in this many sweeps. Empirical. */
const SWEEPS_PER_BANDWIDTH = 3;
/** A new term starts on a sample of this many rows, and this many more for each column. Empirical. */
const [SAMPLE_ROWS, ROWS_PER_COLUMN] = [3000, 100];
/** What each degree of freedom of a curve adds to its error, in parts of one over the rows. Empirical. */
const FREEDOM_COST = 1.5;
/** At this kurtosis, each degree of freedom past those of a simple curve costs one part more. Empirical. */
const [HEAVY_KURTOSIS, SIMPLE_FREEDOM] = [10, 8];
/** No term is shrunk to less than this share, so that later sweeps can still turn it. Empirical. */
const LEAST_SHARE = 0.05;

/** A sum of ridge functions that grows by one term at a time. */
export class Backfit {
  intercept = 0;
  converged = true;
  /** Whether the columns' weights cancel each other, as they do in a spectrum. */
  readonly cancels: boolean;
  readonly #terms: Term[] = [];
  readonly #toScores: Float64Array[];
  readonly #search: RidgeSearch;
  /** The search on a sample of the rows, where new terms start. */
  readonly #sampleSearch: RidgeSearch;
  readonly #start: (responses: Float64Array, stage: Stage) => Plan<Float64Array>;
  readonly #residuals: Float64Array;
  readonly #loss: Loss;
  readonly #maxSweeps: number;

  constructor(basis: Basis, target: Float64Array, loss: Loss, settings: BackfitSettings) {
    const { columns, scores, toScores, axes, deviations } = basis;
    const { precision, cancels } = priorOf(basis, target);
    this.cancels = cancels;
    const penalties = deviations.map((deviation) => precision / (target.length * deviation ** 2));
    this.#toScores = toScores;
    this.#search = createRidgeSearch(scores, settings.degree, penalties);
    this.#residuals = target.slice();
    this.#loss = loss;
    this.#maxSweeps = settings.maxIterations;
    this.#recentre();

    const sample = sampler(target.length, SAMPLE_ROWS + ROWS_PER_COLUMN * scores.length, settings.seed);
    const sampled = { columns: columns.map(sample), axes };
    const onSample =
      sampled.columns[0] === columns[0]
        ? this.#search
        : createRidgeSearch(scores.map(sample), settings.degree, penalties);
    this.#sampleSearch = onSample;
    this.#start = (responses, stage) => {
      onSample.responses.set(sample(responses));
      return startingDirection(onSample, sampled, stage);
    };
  }

  get ridges(): Ridge[] {
    const directions = multiplyColumns(this.#toScores, concatenate(this.#terms.map((term) => term.point)));
    return this.#terms.map(({ shape }, k) => ({ ...(shape as Ridge), direction: directions[k] }));
  }

  /** Ends the fit. Its terms can still be read. */
  release(): void {
    release(this.#search, this.#sampleSearch);
  }

  /** Adds a term that fits the residuals, and then refits every term to what the others leave, in turn. */
  *grow(stage: Stage): Plan<void> {
    const { rows, width } = this.#search;
    const point = yield* this.#start(this.#loss.steps(this.#residuals), stage);
    const term = { point, bandwidth: usualBandwidth(this.#search), fitted: new Float64Array(rows) };
    this.#terms.push(term);
    yield* this.#refit(term, FIRST_STEPS, true, stage);
    // Turning a direction gains about width / rows by chance alone, so smaller gains are mostly noise. Empirical.
    const tolerance = 1e-3 + (0.5 * width) / rows;
    let score = this.#loss.score(this.#residuals);
    this.converged = false;
    for (let sweep = 0; sweep < this.#maxSweeps && !this.converged; sweep++) {
      const retune = sweep % SWEEPS_PER_BANDWIDTH === 0;
      for (const each of this.#terms) yield* this.#refit(each, LATER_STEPS, retune, stage);
      const before = score;
      score = this.#loss.score(this.#residuals);
      this.converged = before - score <= tolerance * score + 1e-7;
    }
  }

  *#refit(term: Term, steps: number, retune: boolean, stage: Stage): Plan<void> {
    const search = this.#search;
    const { rows, width, responses, projected, nodes, fractions, grid, slopes: fitted } = search;
    responses.set(this.#loss.steps(this.#residuals));
    addScaled(responses, 1, term.fitted);
    term.point = (yield* turnRidge(search, term.point, term.bandwidth, steps, stage)).point;
    if (retune) term.bandwidth = chooseRidgeBandwidth(search, term.bandwidth);
    const { curve, freedom } = ridgeCurve(search, term.bandwidth);
    grid.set(curve.values);
    addValues(nodes, fractions, rows, grid, 1, 1, fitted.fill(0));
    const share = shareToKeep(responses, fitted, width + freedom);
    term.shape = {
      range: rangeOf(search, projected),
      curve: { ...curve, values: curve.values.map((value) => share * value) },
    };
    const [residuals, old] = [this.#residuals, term.fitted];
    for (let i = 0; i < rows; i++) {
      residuals[i] += old[i] - share * fitted[i];
      old[i] = share * fitted[i];
    }
    this.#recentre();
  }

  #recentre(): void {
    const residuals = this.#residuals;
    const shift = this.#loss.centre(residuals);
    for (let i = 0; i < residuals.length; i++) residuals[i] -= shift;
    this.intercept += shift;
  }
}

/**
 * Leave-one-out error undersmooths once it has chosen the direction too, so degrees of freedom are penalised. With
 * heavy tails a direction can isolate a few huge responses in a spike, on which new rows then land. So the
 * penalty on a complex curve grows with the kurtosis.
 */
function chooseRidgeBandwidth(search: RidgeSearch, current: number): number {
  const { rows, projected, responses } = search;
  const tailCost = (kurtosisOf(responses) / HEAVY_KURTOSIS) ** 2;
  const loss = (bandwidth: number) => {
    const { error, freedom } = leaveOneOutError(search, bandwidth);
    return error * (1 + (FREEDOM_COST * freedom + tailCost * Math.max(0, freedom - SIMPLE_FREEDOM)) / rows);
  };
  return bestBandwidth(
    loss,
    current,
    Math.max(narrowestBandwidth(search, projected), 10 / rows),
    WIDEST_BANDWIDTH,
  );
}

/** About 0, where the responses are centred. */
function kurtosisOf(values: Float64Array): number {
  let squares = 0;
  let fourths = 0;
  for (let i = 0; i < values.length; i++) {
    const square = values[i] * values[i];
    squares += square;
    fourths += square * square;
  }
  return (values.length * fourths) / (squares * squares) || 0;
}

/** James and Stein's shrinkage: a fit is cut by the share of it that as many degrees of freedom of noise would give. */
function shareToKeep(responses: Float64Array, fitted: Float64Array, freedom: number): number {
  let explained = 0;
  let left = 0;
  for (let i = 0; i < fitted.length; i++) {
    explained += fitted[i] * fitted[i];
    left += (responses[i] - fitted[i]) ** 2;
  }
  return Math.max(LEAST_SHARE, 1 - (freedom * left) / (fitted.length * explained) || 0);
}
