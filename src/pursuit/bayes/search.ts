// The class densities of naive Bayes, along learnt directions or along the columns. Rows are sorted by class.

import { concatenate } from '../../core/arrays.ts';
import type { Plan } from '../../core/plan.ts';
import { createRandom } from '../../core/random.ts';
import { gather } from '../../core/table.ts';
import type { Minimum } from '../../numeric/lbfgs.ts';
import { momentsOf } from '../../numeric/moments.ts';
import { type PrincipalComponents, principalComponents } from '../../numeric/principal-components.ts';
import { columnOf, crossColumns, multiplyColumns, splitColumns } from '../../numeric/products.ts';
import { addScaled, descendingOrder, normalise } from '../../numeric/vectors.ts';
import { narrowestBandwidth, silverman } from '../binned.ts';
import type { Curve } from '../saved.ts';
import { projectRows, pursue, release } from '../search.ts';
import {
  type ClassSearch,
  classDensities,
  createClassSearch,
  leaveOneOutLogLoss,
  likelihoodCriterion,
} from './likelihood.ts';

/** The standard deviation of the first starting projection, in bandwidths. Empirical. */
const STARTING_SPREAD = 1.4;
/** A sample has this many rows, and this many more for each weight that is learnt. Empirical. */
const [SAMPLE_ROWS, ROWS_PER_WEIGHT] = [8000, 30];
/** The search stops at gains in mean log loss below the tolerance. Empirical. */
const LIMITS = { tolerance: 4e-4, patience: 3, maxStep: 3 };

/** Where a search starts, and what guides it. */
export interface SearchSetup {
  start: Float64Array;
  components: PrincipalComponents;
  dimensions: number;
  maxIterations: number;
}

export function startSearch(
  columns: readonly Float64Array[],
  { dimensions, maxIterations, seed }: { dimensions: number; maxIterations: number; seed: number },
): SearchSetup {
  const components = principalComponents(columns, Math.max(dimensions, 20));
  return { start: startingDirections(components, dimensions, seed), components, dimensions, maxIterations };
}

/** A search on some of the rows, or on all. */
export function searchOn(
  columns: readonly Float64Array[],
  codes: Int32Array,
  dimensions: number,
  rows?: Int32Array,
): ClassSearch {
  const counts = new Int32Array(codes[codes.length - 1] + 1);
  for (let i = 0; i < (rows ?? codes).length; i++) counts[codes[rows ? rows[i] : i]]++;
  return createClassSearch(
    rows ? columns.map((column) => gather(column, rows)) : columns,
    dimensions,
    counts,
  );
}

/** Minimises the penalised loss, and leaves the search projected on the result. */
export function improve(search: ClassSearch, setup: SearchSetup, penalty: number): Plan<Minimum> {
  const start = setup.start.slice();
  // A few far rows can stretch a projection past the end of its grid.
  projectRows(search, start);
  for (const [k, direction] of splitColumns(start, search.width).entries()) {
    const excess = narrowestBandwidth(search, columnOf(search.projected, search.rows, k));
    if (excess > 1) addScaled(direction, 1 / excess - 1, direction);
  }
  const limits = {
    ...LIMITS,
    maxIterations: setup.maxIterations,
    precondition: componentPreconditioner(setup.components),
  };
  return pursue(search, likelihoodCriterion(search, penalty), start, limits, ['Learning projections', 0, 1]);
}

/** The densities along each of a search's projections. */
export function densitiesOf(search: ClassSearch): Curve[] {
  return splitColumns(search.projected, search.rows).map((values) => savedDensities(search, values, 1));
}

/** Learns the directions, and gives them with their densities, the most useful first. */
export function* projectedDensities(
  columns: readonly Float64Array[],
  codes: Int32Array,
  setup: SearchSetup,
  penalty: number,
) {
  const { dimensions } = setup;
  // A sample takes the search most of the way. Evenly spaced rows keep the classes' shares.
  const run = Math.floor(codes.length / (SAMPLE_ROWS + ROWS_PER_WEIGHT * setup.start.length));
  const sample = run > 1 ? new Int32Array(codes.length / run).map((_, i) => i * run) : undefined;
  const onSample = searchOn(columns, codes, dimensions, sample);
  const first = yield* improve(onSample, setup, penalty);
  const order = byUsefulness(onSample);
  const search = sample ? searchOn(columns, codes, dimensions) : onSample;
  const { point, converged } = sample
    ? yield* improve(search, { ...setup, start: first.point }, penalty)
    : first;
  const [directions, densities] = [splitColumns(point, search.width), densitiesOf(search)];
  release(onSample, search);
  return {
    directions: order.map((k) => directions[k].slice()),
    densities: order.map((k) => densities[k]),
    converged,
  };
}

/** The principal components, and then random mixtures of them. */
function startingDirections(
  { directions, deviations, centres }: PrincipalComponents,
  count: number,
  seed: number,
) {
  const random = createRandom(seed);
  const axes = splitColumns(directions, centres.length);
  const mixtures = Array.from({ length: count }, (_, k) => {
    const shares = deviations.map((_, j) => (k < axes.length ? +(j === k) : random.normal()));
    normalise(shares);
    const mixture = new Float64Array(centres.length);
    // Halfway between equal lengths and equal spreads, so that a faint component is neither lost nor blown up.
    for (const [j, axis] of axes.entries()) {
      addScaled(mixture, (STARTING_SPREAD * shares[j]) / Math.sqrt(deviations[j] * deviations[0]), axis);
    }
    return mixture;
  });
  return concatenate(mixtures);
}

/** Shortens steps along the leading components, where the loss curves most. */
function componentPreconditioner({ directions, deviations, centres }: PrincipalComponents) {
  const axes = splitColumns(directions, centres.length);
  const least = 1 + deviations[axes.length - 1] ** 2;
  const cuts = deviations.map((deviation) => least / (1 + deviation ** 2) - 1);
  return (vector: Float64Array) => {
    const shares = crossColumns(axes, splitColumns(vector, centres.length));
    for (let i = 0; i < shares.length; i++) shares[i] *= cuts[i % axes.length];
    addScaled(vector, 1, concatenate(multiplyColumns(axes, shares)));
  };
}

/** The projection that classifies best alone, and then the others by how well they do together with it. */
function byUsefulness(search: ClassSearch): number[] {
  const rank = (candidates: number[], chosen: number[]) =>
    descendingOrder(candidates.map((k) => -leaveOneOutLogLoss(search, [...chosen, k]))).map(
      (i) => candidates[i],
    );
  const [best, ...others] = rank([...Array(search.count).keys()], []);
  return [best, ...rank(others, [best])];
}

/** The densities along each column, with Silverman's bandwidth for a class of average size and spread. */
export function columnDensities(columns: readonly Float64Array[], counts: Int32Array) {
  const search = createClassSearch(columns.slice(0, 1), 1, counts);
  const { projected, rows, classes } = search;
  const densities = columns.map((column) => {
    projected.set(column);
    const squares = classes.reduce(
      (sum, { start, size }) => sum + momentsOf(column.subarray(start, start + size)).rootSquares ** 2,
      0,
    );
    const bandwidth = silverman(Math.sqrt(squares / rows), rows / classes.length);
    return savedDensities(
      search,
      projected,
      Math.max(bandwidth, 4 * narrowestBandwidth(search, projected)) || 1,
    );
  });
  release(search);
  return { directions: [], densities, converged: true };
}

/** Densities rounded to a ten-thousandth of a row or less, which halves the size of a saved model. */
function savedDensities(search: ClassSearch, values: Float64Array, bandwidth: number): Curve {
  const curve = classDensities(search, values, { bandwidth }) as Curve;
  const unit = 10 ** Math.ceil(Math.log10(search.rows) + 4);
  const rounded = curve.values.slice();
  for (let i = 0; i < rounded.length; i++) rounded[i] = Math.round(rounded[i] * unit) / unit;
  return { ...curve, values: rounded };
}
