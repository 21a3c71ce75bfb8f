// The linear member of a blend: ridge regression, or logistic regression with a ridge. It is fitted on principal
// components, where the loss's curvature is nearly diagonal, so collinear columns cost no more steps than others.
import { concatenate } from '../../core/arrays.ts';
import { runPlan } from '../../core/plan.ts';
import { gather, type Table } from '../../core/table.ts';
import { type Learner, type Problem, someOf } from '../../machines/learned/learner.ts';
import { unitsOf } from '../../machines/learned/metric.ts';
import { constantScores, lossOf, type Response, takeResponse } from '../../machines/learned/response.ts';
import { clamp, fenceOf } from '../../numeric/fences.ts';
import { minimiseLbfgs } from '../../numeric/lbfgs.ts';
import { principalComponents } from '../../numeric/principal-components.ts';
import { crossInto, multiplyColumns, multiplyInto, splitColumns } from '../../numeric/products.ts';
import { f64s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { affine } from '../../numeric/standardize.ts';
import { addScaled } from '../../numeric/vectors.ts';
import { type LinearMap, linearScores } from './linear-map.ts';

/** The path. Penalties multiply the squared weights of standardized columns, beside the sum of the rows' losses. */
const PENALTIES = [1e5, 1e4, 3e3, 1e3, 300, 100, 30, 10, 3, 1, 0.3, 0.1, 0.01, 1e-3, 1e-4, 1e-5];
/** The path is left after this many penalties in a row have done no better. Empirical. */
const PATIENCE = 3;
/** A column is clamped to its central 98%, widened on each side by this many times their range. Empirical. */
const FENCE = 1.0;
/** These bound the time. With both reached, more rows would lower the loss by 2% at most: components / rows. */
const MOST_COMPONENTS = 400;
const MOST_ROWS = 20_000;

export function linearLearner({ table, response, scale, seed }: Problem): Learner<LinearMap, Float64Array[]> {
  const { components, variances, toMap } = decompose(table, scale === 'none');
  const descend = (train: Int32Array, goesOn: (path: Float64Array[]) => boolean) => {
    const rows = someOf(train, MOST_ROWS, seed);
    const design = [
      ...components.map((column) => gather(column, rows)),
      new Float64Array(rows.length).fill(1),
    ];
    return followPath(design, variances, takeResponse(response, rows), goesOn);
  };
  return {
    explore({ train, test }) {
      const some = someOf(test, MOST_ROWS, seed);
      const [rows, heldOut] = [table.take(some), takeResponse(response, some)];
      const losses: number[] = [];
      const path = descend(train, (path) => {
        losses.push(lossOf(heldOut, linearScores(toMap(path[path.length - 1]), rows)));
        return losses.length <= losses.indexOf(Math.min(...losses)) + PATIENCE;
      });
      return { losses: PENALTIES.map((_, k) => losses[Math.min(k, losses.length - 1)]), path };
    },
    fit: (train, choice, path) =>
      toMap(path?.[choice] ?? descend(train, ({ length }) => length <= choice)[choice]),
  };
}

/** The principal components, and the map that has given coefficients of them and of 1, for each output in turn. */
function decompose(table: Table, areAlike: boolean) {
  const limits = table.columns.map((column) => fenceOf(column, FENCE));
  const [lows, highs] = [0, 1].map((end) => Float64Array.from(limits, (pair) => pair[end]));
  const clamped = table.columns.map((column, j) => clamp(column, lows[j], highs[j]));
  const { units, means } = unitsOf(clamped, areAlike);
  const scaled = clamped.map((column, j) => affine(column, means[j], units[j]));
  const { directions, deviations } = principalComponents(scaled, MOST_COMPONENTS);
  const axes = splitColumns(directions, units.length);
  const toMap = (point: Float64Array): LinearMap => {
    const byOutput = splitColumns(point, axes.length + 1);
    const weights = byOutput.map((own) =>
      axes.reduce((sum, axis, k) => addScaled(sum, own[k], axis), new Float64Array(units.length)),
    );
    return {
      lows,
      highs,
      centres: means,
      weights: concatenate(weights).map((weight, i) => weight * units[i % units.length]),
      offsets: Float64Array.from(byOutput, (own) => own[axes.length]),
    };
  };
  const components = axes.length > 0 ? multiplyColumns(scaled, directions) : [];
  return { components, variances: [...deviations.map((deviation) => deviation ** 2), 1], toMap };
}

/** The coefficients at one penalty after another, each from the last, while `goesOn`. The last column is free. */
function followPath(
  columns: Float64Array[],
  variances: number[],
  response: Response,
  goesOn: (path: Float64Array[]) => boolean,
) {
  const [count, width, outputs] = [response.weights.length, columns.length, response.columns.length];
  const layout = {
    design: f64s(count * width, 'unfilled'),
    coefficients: f64s(width * outputs),
    scores: f64s(count * outputs),
    slopes: f64s(count * outputs),
  };
  return withWorkspace(layout, ({ design, coefficients, scores, slopes }) => {
    for (const [j, column] of columns.entries()) design.set(column, j * count);
    const [scoreColumns, slopeColumns] = [scores, slopes].map((matrix) => splitColumns(matrix, count));
    let point: Float64Array = new Float64Array(width * outputs);
    for (const [k, score] of constantScores(response).entries()) point[(k + 1) * width - 1] = score;
    const path: Float64Array[] = [];
    for (const penalty of PENALTIES) {
      const penalties = point.map((_, i) => ((i + 1) % width ? penalty : 0));
      const objective = (at: Float64Array, gradient: Float64Array) => {
        coefficients.set(at);
        multiplyInto(scores, design, coefficients, count, width, outputs);
        const loss = lossOf(response, scoreColumns, slopeColumns);
        crossInto(coefficients, design, slopes, count, width, outputs);
        for (let i = 0; i < at.length; i++) gradient[i] = coefficients[i] + penalties[i] * at[i];
        return at.reduce((sum, value, i) => sum + (penalties[i] * value * value) / 2, loss);
      };
      const loss = objective(point, point.slice());
      // A class's curvature p(1 − p) is about half the log loss, for each score.
      const curvature = response.isClasses ? loss / (2 * outputs) : count;
      const precondition = (vector: Float64Array) => {
        for (let i = 0; i < vector.length; i++) vector[i] /= curvature * variances[i % width] + penalties[i];
      };
      const limits = { tolerance: 1e-4 * loss + 1e-12, maxIterations: 30, maxStep: 1e6, precondition };
      point = runPlan(minimiseLbfgs(objective, point, limits)).point;
      path.push(point);
      if (!goesOn(path)) break;
    }
    return path;
  });
}
