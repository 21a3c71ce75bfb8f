// The metric of a learned kernel: a stretch for each column, from the gradients of a fit.
import { concatenate } from '../../core/arrays.ts';
import type { Random } from '../../core/random.ts';
import { sampleRows } from '../../core/sample-rows.ts';
import type { Table } from '../../core/table.ts';
import { deviationOf, momentsOf } from '../../numeric/moments.ts';
import { multiplyColumns, splitColumns } from '../../numeric/products.ts';
import { standardizationOf } from '../../numeric/standardize.ts';
import { addScaled } from '../../numeric/vectors.ts';
import { intoColumns, visitPanels } from '../gram/expansion.ts';
import { mapRows } from '../gram/space.ts';
import type { RidgeProblem } from './solve.ts';

/** A column's stretch goes with this power of its mean squared derivative. At ½ a linear target would set it exactly. */
const POWER = 0.45;
/** Derivatives are taken at this many rows, so that their mean squares are good to about a tenth. */
const GRADIENT_ROWS = 300;

/**
 * Each column's mean, and the multiplier that gives it variance 1. A column of two values is brought to ±1 instead,
 * or a rare category would put its rows far from all others (Gelman, Statistics in Medicine 2008). With `areAlike`,
 * all columns share one multiplier, which gives them variance 1 on average.
 */
export function unitsOf(columns: readonly Float64Array[], areAlike = false) {
  const moments = columns.map(momentsOf);
  const { centres, scales } = standardizationOf(moments);
  const deviations = Float64Array.from(moments, deviationOf);
  const common = Math.sqrt(columns.length) / deviations.reduce((sum, each) => Math.hypot(sum, each), 0);
  const units = scales.map((scale, j) => {
    const { min, max } = moments[j];
    if (areAlike) return scale && common;
    return scale && (columns[j].every((value) => value === min || value === max) ? 2 / (max - min) : scale);
  });
  return { means: centres, deviations, units };
}

interface Metric {
  stretches: Float64Array;
  /** Of the columns, before they are stretched. */
  deviations: Float64Array;
}

export function firstMetric({ columns }: Table, areAlike: boolean): Metric {
  const { units, deviations } = unitsOf(columns, areAlike);
  return { stretches: normalised(units, deviations), deviations };
}

/** The stretches that follow a fit under `last`, which had these mean squared derivatives. */
export function nextMetric(first: Metric, last: Float64Array, squares: Float64Array): Float64Array {
  const next = first.stretches.map((unit, j) => unit && unit * (squares[j] * (last[j] / unit) ** 2) ** POWER);
  return next.some(Boolean) ? normalised(next, first.deviations) : last;
}

/** Stretches in proportion to these, under which the mean squared distance between rows is 1. */
function normalised(stretches: Float64Array, deviations: Float64Array): Float64Array {
  const squares = stretches.reduce((sum, each, j) => sum + 2 * (each * deviations[j]) ** 2, 0);
  return stretches.map((each) => each / (Math.sqrt(squares) || 1));
}

/** A kernel value above this is that of a row with itself, or with its copy. */
const AT_CUSP = 1 - 1e-9;

/**
 * The mean square of each partial derivative of f(x) = Σᵢ αᵢ exp(−γ‖x − xᵢ‖), up to a constant, at some of the
 * rows xᵢ. A row's own term has a cusp there, and counts for 0. Several functions are added with random signs at
 * each row, which gives the sum of their mean squares for the work of one.
 */
export function squaredGradients(
  { basis, space, response }: RidgeProblem,
  alphas: Float64Array[],
  random: Random,
): Float64Array {
  const rows = sampleRows(basis.rowCount, GRADIENT_ROWS, random.index(2 ** 31));
  const points = basis.take(rows);
  const signs = alphas.map(() =>
    Float64Array.from(rows, (row) => (random.index(2) ? 1 : -1) * Math.sqrt(response.weights[row])),
  );
  // ∇f(x) ∝ Σᵢ cᵢ (x − xᵢ), where cᵢ = αᵢ K(x, xᵢ) / log K(x, xᵢ).
  const coefficients = splitColumns(new Float64Array(basis.rowCount * rows.length), rows.length);
  visitPanels(points, { ...space, basis: mapRows(basis, space) }, intoColumns(coefficients));
  const mixed = new Float64Array(rows.length);
  for (const [row, own] of coefficients.entries()) {
    mixed.fill(0);
    for (let k = 0; k < signs.length; k++) addScaled(mixed, alphas[k][row], signs[k]);
    for (let i = 0; i < own.length; i++)
      own[i] = own[i] < AT_CUSP ? (mixed[i] * own[i]) / Math.log(own[i]) : 0;
  }
  const ones = new Float64Array(basis.rowCount).fill(1);
  const [totals, ...moments] = multiplyColumns(coefficients, concatenate([ones, ...basis.columns]));
  return Float64Array.from(moments, (moment, j) =>
    moment.reduce((sum, value, i) => sum + (totals[i] * points.columns[j][i] - value) ** 2, 0),
  );
}
