import * as v from 'valibot';
import { concatenate } from '../../core/arrays.ts';
import { completeTable, requireRows } from '../../core/checks.ts';
import { defineEstimator } from '../../core/estimator.ts';
import { savedFinite, savedNumbers } from '../../core/model.ts';
import { list, nonNegative, parseOptions } from '../../core/options.ts';
import { Table } from '../../core/table.ts';
import { meanOf, momentsOf } from '../../numeric/moments.ts';
import { crossColumns, splitColumns } from '../../numeric/products.ts';
import type { Standardization } from '../../numeric/standardize.ts';
import { dot, relativeWeights } from '../../numeric/vectors.ts';
import { defaultPenalty, solveRidge, unitScales } from './ridge.ts';
import { commonLength, defineStage } from './stage.ts';

export interface LinearOptions {
  /**
   * A ridge, added to the diagonal of the columns' correlation matrix. `'auto'` is (columns / rows)².
   * Default 0 for least squares and `'auto'` for the discriminant.
   */
  penalty?: number | 'auto';
  /** A weight for each row. Default: 1 each. */
  weights?: ArrayLike<number>;
}

export function linearOptions(fallback: number | 'auto') {
  return {
    penalty: v.optional(v.union([nonNegative, v.picklist(['auto'])]), fallback),
    weights: v.optional(list),
  };
}

export function penaltyOf(table: Table, options: LinearOptions, fallback: number | 'auto'): number {
  const { penalty } = parseOptions(linearOptions(fallback), options);
  return penalty === 'auto' ? defaultPenalty(table) : penalty;
}

const leastSquares = defineStage(
  'least-squares',
  { means: savedNumbers, weights: savedNumbers, level: savedFinite },
  ({ means, weights }) => commonLength(means, weights),
  ({ means, weights, level }) => ({ predict: (table: Table) => linearScore(table, means, weights, level) }),
);

function fitLeastSquares(table: Table, options: LinearOptions, target: Float64Array) {
  const penalty = penaltyOf(table, options, 0);
  requireRows(table, 2);
  const units = unitScales(table);
  const solve = (
    rows: Table,
    { centres }: Pick<Standardization, 'centres'>,
    y: Float64Array,
    level: number,
  ) => {
    const own = { centres, scales: units.scales };
    const { right, products } = normalEquations(rows, own, y, level);
    return solveRidge(rows.columns, own, [right], penalty, products)[0].map(
      (weight, j) => weight * own.scales[j],
    );
  };
  if (!options.weights) {
    const level = meanOf(momentsOf(target));
    return leastSquares.create({ means: units.centres, weights: solve(table, units, target, level), level });
  }
  // Weighted least squares is the ordinary kind, on rows that are centred and multiplied by √weight.
  const shares = relativeWeights(options.weights, table.rowCount);
  const all = [target, ...table.columns];
  const means = Float64Array.from(all, (column) => dot(column, shares) / shares.length);
  const [y, ...columns] = all.map((column, j) =>
    column.map((x, row) => (x - means[j]) * Math.sqrt(shares[row])),
  );
  const weights = solve(new Table(columns), { centres: new Float64Array(columns.length) }, y, 0);
  return leastSquares.create({ means: means.slice(1), weights, level: means[0] });
}

/** Up to this many columns, reading them costs more than multiplying them. */
const NARROW = 100;

/** Zᵀ(y − level), and for a narrow table ZᵀZ too, from the same pass. */
function normalEquations({ columns }: Table, units: Standardization, target: Float64Array, level: number) {
  const width = columns.length;
  if (width > NARROW) return { right: crossColumns(columns, [target.map((y) => y - level)], units) };
  const all = [...columns, target];
  const sums = crossColumns(all, all, { centres: [...units.centres, level], scales: [...units.scales, 1] });
  const parts = splitColumns(sums, width + 1).map((column) => column.subarray(0, width));
  return { right: parts[width], products: concatenate(parts.slice(0, width)) };
}

/** level + Σ weightⱼ (xⱼ − meanⱼ). Plain loops, since one record must cost next to nothing. */
export function linearScore(table: Table, means: Float64Array, weights: Float64Array, level: number) {
  const scores = new Float64Array(table.rowCount).fill(level);
  for (let j = 0; j < weights.length; j++) {
    const column = table.columns[j];
    const mean = means[j];
    const weight = weights[j];
    for (let row = 0; row < scores.length; row++) scores[row] += (column[row] - mean) * weight;
  }
  // A missing or infinite value shows in its row's score, so the columns are searched only then.
  for (let row = 0; row < scores.length; row++) {
    if (Number.isFinite(scores[row])) continue;
    completeTable(table);
    break;
  }
  return scores;
}

export const leastSquaresStep = defineEstimator({
  name: 'least-squares',
  role: 'regressor',
  options: linearOptions(0),
  help: { penalty: 'the ridge' },
  fit: (data, y: Float64Array, options: LinearOptions) => fitLeastSquares(data, options, y),
  loadStep: leastSquares.loader,
  graph: ({ means, weights, level }, x) => x.minus(means).product([weights]).plus(level),
  standardises: true,
});
