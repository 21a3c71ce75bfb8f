// Coordinate ascent on explicit features, after Hsieh, Chang, Lin, Keerthi and Sundararajan.
import { KernelkitError } from '../../core/errors.ts';
import { createRandom, sequence } from '../../core/random.ts';
import type { Table } from '../../core/table.ts';
import { columnOf, crossColumns, splitColumns } from '../../numeric/products.ts';
import { sweepCoordinates } from '../../numeric/simd/generated/duals.ts';
import { f64s, i32s, type Workspace, withWorkspace } from '../../numeric/simd/workspace.ts';
import { dot } from '../../numeric/vectors.ts';
import { unitOf } from '../gram/matrix.ts';
import { type FeatureMap, toKernelFunction, visitFeatures } from '../gram/nystrom.ts';
import { LANES } from '../gram/panels.ts';
import type { DualProblem, DualSolution, Effort, SolverLoan } from './dual.ts';

const MOST_FEATURE_BYTES = 3e9;
/** The work allowed, in sweeps over every variable. */
const MOST_SWEEPS = 1000;
/** A variable is its row, target, lower bound, upper bound and value. */
const FIELDS = 5;

function slotsFor(rowCount: number, width: number) {
  return {
    features: f64s(rowCount * width),
    lengths: f64s(rowCount),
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
export function coordinateSolver(table: Table, map: FeatureMap): SolverLoan {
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
              solutions.map(({ memory }) => memory),
            ),
            rows.length,
          );
        },
        toFunction: (_, { memory }) =>
          toKernelFunction(map, memory, memory[map.width] * constant - dot(means, memory)),
      });
    });
}

function loadFeatures(table: Table, map: FeatureMap, { features, lengths }: Arrays, width: number) {
  const means = new Float64Array(map.width);
  visitFeatures(table, map, (values, first, lanes) => {
    for (let row = first; row < first + lanes; row++) {
      for (let k = 0; k < map.width; k++) {
        const value = values[k * LANES + row - first];
        features[row * width + k] = value;
        means[k] += value / lengths.length;
        lengths[row] += value * value;
      }
    }
  });
  const unit = unitOf(lengths);
  const constant = Math.sqrt(Math.max(unit - dot(means, means), 1e-12 * unit) / 4);
  for (let row = 0; row < lengths.length; row++) {
    const own = features.subarray(row * width, (row + 1) * width);
    for (let k = 0; k < map.width; k++) own[k] -= means[k];
    own[map.width] = constant;
    lengths[row] = dot(own, own);
  }
  return { means, unit, constant };
}

function ascend(
  { features, lengths, weights, variables, order }: Arrays,
  { rows, targets, bounds }: DualProblem,
  cost: number,
  { tolerance, patience }: Effort,
  start?: DualSolution,
): DualSolution {
  const [size, width] = [rows.length, weights.length - 1];
  for (let k = 0, at = 0; k < size; k++) {
    variables[at++] = rows[k];
    variables[at++] = targets[k];
    variables[at++] = Math.min(0, cost * bounds[k]);
    variables[at++] = Math.max(0, cost * bounds[k]);
    variables[at++] = start ? start.values[k] : 0;
  }
  weights.fill(0).set(start?.memory ?? []);
  const random = createRandom(0);
  const free = sequence(size).filter((k) => bounds[k] !== 0);
  let [count, slack, converged] = [0, Infinity, free.length === 0];
  for (let work = 0; !converged && work < patience * MOST_SWEEPS * Math.max(size, 10_000); ) {
    if (count === 0) order.set(free);
    count ||= free.length;
    const whole = count === free.length;
    work += count;
    random.shuffle(order.subarray(0, count));
    count = sweepCoordinates(weights, features, width, lengths, variables, order, count, slack);
    slack = weights[width];
    if (slack > tolerance) continue;
    converged = whole;
    count = 0;
  }
  const memory = weights.slice(0, width);
  return {
    values: bounds.map((_, k) => variables[FIELDS * k + 4]),
    offset: 0,
    converged,
    memory,
  };
}
