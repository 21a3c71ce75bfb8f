// Coordinate ascent on explicit features, after Hsieh, Chang, Lin, Keerthi and Sundararajan. Alone, it needs sweeps in
// proportion to the cost. So it runs inside a proximal point iteration, whose rounds each add to the penalty ½‖w‖² the
// term ½ Σ dₖ (wₖ − cₖ)², about the weights c of the round before. The solution is the same. Since dₖ follows feature
// k's variance, a step hardly moves the few features that all rows share, and the variables can take long steps.
import { KernelkitError } from '../../core/errors.ts';
import { createRandom, type Random, sequence } from '../../core/random.ts';
import type { Table } from '../../core/table.ts';
import { columnOf, crossColumns, splitColumns } from '../../numeric/products.ts';
import { sweepCoordinates } from '../../numeric/simd/generated/duals.ts';
import { f64s, i32s, type Workspace, withWorkspace } from '../../numeric/simd/workspace.ts';
import { dot, sumOf } from '../../numeric/vectors.ts';
import { type FeatureMap, toKernelFunction, visitFeatures } from '../gram/nystrom.ts';
import { LANES } from '../gram/panels.ts';
import type { DualProblem, DualSolution, Effort, WithSolver } from './dual.ts';

/** WebAssembly memory ends at 4 GB. */
const MOST_FEATURE_BYTES = 3e9;
/** The work allowed, in sweeps over every variable. */
const MOST_SWEEPS = 1000;
/** A variable is its row, target, lower bound, upper bound and value. */
const FIELDS = 5;
/** dₖ over feature k's variance × Σ|β|. Values from 0.03 to 0.25 took about as many sweeps, at costs from 1 to 1,000. */
const PROXIMAL_WEIGHT = 0.1;
/** A round is a sweep over every variable, and then sweeps over those that moved, up to this much work in all. */
const SWEEPS_PER_ROUND = 1.5;
/** The last round moves the function by at most this share of the tolerance, in root mean square. */
const LAST_MOVE = 0.1;

function slotsFor(rowCount: number, width: number) {
  return {
    features: f64s(rowCount * width),
    /** The mean square of each feature. */
    squares: f64s(width),
    /** 1 / (1 + dₖ). */
    scales: f64s(2 * width),
    weights: f64s(width + 1),
    variables: f64s(2 * FIELDS * rowCount),
    order: i32s(2 * rowCount),
  };
}

type Arrays = Workspace<ReturnType<typeof slotsFor>>;

/** Refuses a rank whose features would not fit. */
export function requireFeaturesFit(rowCount: number, rank: number): void {
  const most = Math.floor(MOST_FEATURE_BYTES / 8 / rowCount);
  if (Math.min(rank, rowCount) <= most) return;
  throw new KernelkitError(
    'limit-exceeded',
    `${rowCount} rows at rank ${rank} need more than 3 GB. Give a rank of at most ${most}.`,
  );
}

/** The features are centred, and followed by a constant one whose weight gives the offset. */
export function coordinateSolver(table: Table, map: FeatureMap): WithSolver {
  const width = 4 * Math.ceil((map.width + 1) / 4);
  return (job) =>
    withWorkspace(slotsFor(table.rowCount, width), (arrays) => {
      const { means, unit, constant } = loadFeatures(table, map, arrays, width);
      return job({
        basis: map,
        unit,
        solve: (problem, cost, effort, start) => ascend(arrays, problem, cost, effort, start),
        predict(_, solutions, rows) {
          const features = Array.from(rows, (row) => columnOf(arrays.features, width, row));
          if (rows.length === 0) return solutions.map(() => new Float64Array(0));
          return splitColumns(
            crossColumns(
              features,
              solutions.map(({ memory }) => memory.subarray(0, width)),
            ),
            rows.length,
          );
        },
        toFunction: (_, { memory }) =>
          toKernelFunction(map, memory, memory[map.width] * constant - dot(means, memory)),
      });
    });
}

function loadFeatures(table: Table, map: FeatureMap, { features, squares }: Arrays, width: number) {
  const { rowCount } = table;
  const means = new Float64Array(map.width);
  visitFeatures(table, map, (values, first, lanes) => {
    for (let row = first; row < first + lanes; row++) {
      for (let k = 0; k < map.width; k++) {
        const value = values[k * LANES + row - first];
        features[row * width + k] = value;
        means[k] += value;
      }
    }
  });
  for (let k = 0; k < map.width; k++) means[k] /= rowCount;
  for (let row = 0; row < rowCount; row++) {
    for (let k = 0; k < map.width; k++) {
      const value = features[row * width + k] - means[k];
      features[row * width + k] = value;
      squares[k] += value * value;
    }
  }
  for (let k = 0; k < map.width; k++) squares[k] /= rowCount;
  const unit = sumOf(squares) + dot(means, means) || 1;
  // The offset is then penalised like a weight on a quarter of the features' variance.
  squares[map.width] = Math.max(sumOf(squares), 1e-12 * unit) / 4;
  const constant = Math.sqrt(squares[map.width]);
  for (let row = 0; row < rowCount; row++) features[row * width + map.width] = constant;
  return { means, unit, constant };
}

/** The memory of a solution is the weights, and then Σ βᵢ φ(xᵢ), which they converge to. */
function ascend(
  arrays: Arrays,
  { rows, targets, bounds }: DualProblem,
  cost: number,
  { tolerance, stepShare }: Effort,
  start?: DualSolution,
): DualSolution {
  const { variables, squares } = arrays;
  for (let k = 0, at = 0; k < rows.length; k++) {
    variables[at++] = rows[k];
    variables[at++] = targets[k];
    variables[at++] = Math.min(0, cost * bounds[k]);
    variables[at++] = Math.max(0, cost * bounds[k]);
    variables[at++] = start ? start.values[k] : 0;
  }
  const memory = start?.memory.slice() ?? new Float64Array(2 * squares.length);
  const random = createRandom(0);
  const free = sequence(rows.length).filter((k) => bounds[k] !== 0);
  // Small problems are cheap, so they are allowed the work of one of this many variables.
  let workLeft = stepShare * MOST_SWEEPS * Math.max(rows.length, 10_000);
  let converged = free.length === 0;
  while (!converged && workLeft > 0) {
    const { work, violation, move } = proximalRound(arrays, memory, free, tolerance, random);
    workLeft -= work;
    converged = violation <= tolerance && move <= LAST_MOVE * tolerance;
  }
  return { values: bounds.map((_, k) => variables[FIELDS * k + 4]), offset: 0, converged, memory };
}

/** Gives the variables visited, the largest violation of the first sweep, and how far the function moved. */
function proximalRound(
  { features, squares, scales, weights, variables, order }: Arrays,
  memory: Float64Array,
  free: Int32Array,
  tolerance: number,
  random: Random,
) {
  const width = squares.length;
  const [centre, sums] = splitColumns(memory, width);
  const total = free.reduce((sum, k) => sum + Math.abs(variables[FIELDS * k + 4]), 0);
  for (let k = 0; k < width; k++) {
    scales[k] = 1 / (1 + PROXIMAL_WEIGHT * total * squares[k]);
    weights[k] = centre[k] + scales[k] * (sums[k] - centre[k]);
  }
  order.set(free);
  let [count, work, violation] = [free.length, 0, 0];
  do {
    random.shuffle(order.subarray(0, count));
    const left = sweepCoordinates(weights, features, width, scales, variables, order, count);
    if (work === 0) violation = weights[width];
    [work, count] = [work + count, left];
  } while (work < SWEEPS_PER_ROUND * free.length && weights[width] > tolerance);
  let meanSquare = 0;
  for (let k = 0; k < width; k++) {
    const step = weights[k] - centre[k];
    meanSquare += squares[k] * step * step;
    sums[k] = centre[k] + step / scales[k];
    centre[k] = weights[k];
  }
  return { work, violation, move: Math.sqrt(meanSquare) };
}
