import { directGram } from './machines.ts';
import { directDot } from './matrices.ts';

const sum = (values) => values.reduce((a, b) => a + b, 0);

/** Solves a linear system by Gauss and Jordan's elimination. The matrix is positive definite. */
export function directSolve(matrix, right) {
  const rows = matrix.map((row, i) => [...row, right[i]]);
  for (const [i, pivot] of rows.entries()) {
    for (const row of rows) {
      const factor = row === pivot ? 0 : row[i] / pivot[i];
      for (let j = i; j < row.length; j++) row[j] -= factor * pivot[j];
    }
  }
  return rows.map((row, i) => row.at(-1) / row[i]);
}

/** The predictions at `fresh` of the f in the span of `basis` that minimises Σ w (y − mean − f)² + penalty ‖f‖². */
export function directWeightedRidge({ rows, y, weights, kernel, penalty, basis = rows }, fresh) {
  const mean = directDot([...y], weights) / sum(weights);
  const features = directGram(basis, kernel, rows);
  const weighted = features.map((values) => values.map((value, i) => value * weights[i]));
  const normal = directGram(basis, kernel).map((row, a) =>
    row.map((value, b) => directDot(weighted[a], features[b]) + penalty * value),
  );
  const alphas = directSolve(
    normal,
    weighted.map((values) =>
      directDot(
        values,
        y.map((value) => value - mean),
      ),
    ),
  );
  return directGram(fresh, kernel, basis).map((values) => mean + directDot(values, alphas));
}

/** The outputs of boosted smoothers at one row. */
export function directBoosted(offsets, steps, row) {
  const outputOf = ({ columns, ramps, coefficients }, output) => {
    const heights = columns.map((column, j) =>
      Math.min(Math.max((row[column] - ramps[2 * j]) * ramps[2 * j + 1], 0), 1),
    );
    const own = coefficients.slice(output << columns.length, (output + 1) << columns.length);
    return sum(
      own.map((coefficient, c) =>
        heights.reduce((product, height, j) => (c & (1 << j) ? product * height : product), coefficient),
      ),
    );
  };
  return Array.from(offsets, (offset, output) => offset + sum(steps.map((step) => outputOf(step, output))));
}

/** What a cut after each bin gains in all the cells together. Rows are `{ cell, bin, gradient, curvature }`. */
export function directGains(rows, binCount, penalty) {
  const score = (some) =>
    sum(some.map((row) => row.gradient)) ** 2 / (sum(some.map((row) => row.curvature)) + penalty);
  const cells = [...new Set(rows.map(({ cell }) => cell))].map((cell) =>
    rows.filter((row) => row.cell === cell),
  );
  return Array.from({ length: binCount - 1 }, (_, cut) =>
    sum(
      cells.map(
        (own) =>
          score(own.filter(({ bin }) => bin <= cut)) + score(own.filter(({ bin }) => bin > cut)) - score(own),
      ),
    ),
  );
}
