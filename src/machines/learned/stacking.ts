// Stacking: the sum of some models' scores that has the least loss on held-out rows.
import { runPlan } from '../../core/plan.ts';
import { cholesky, solveCholesky } from '../../numeric/cholesky.ts';
import { minimiseLbfgs } from '../../numeric/lbfgs.ts';
import { crossColumns } from '../../numeric/products.ts';
import { addScaled, dot, sumOf } from '../../numeric/vectors.ts';
import { constantScores, lossOf, meansOf, type Response, type Scores } from './response.ts';

/** Output k is offsets[k] + Σₘ multipliers[m] × member m's score k. */
export interface Stack {
  multipliers: Float64Array;
  offsets: Float64Array;
}

/** A model's held-out scores. */
export interface Stacked {
  scores: Scores;
  /** The multiplier that it is expected to have if it stands alone. */
  unit: number;
}

export function combine({ multipliers, offsets }: Stack, members: readonly Scores[], sums?: Scores): Scores {
  return Array.from(offsets, (offset, k) => {
    const sum = (sums?.[k] ?? new Float64Array(members[0][k].length)).fill(offset);
    for (const [m, scores] of members.entries()) addScaled(sum, multipliers[m], scores[k]);
    return sum;
  });
}

/**
 * The precision of a normal prior on each member's weight, about an equal share: a standard deviation of ½. It
 * matters only on few rows, where it keeps classes that never overlap from certainty.
 */
const PRECISION = 4;
/** That on each offset, about the constant's, only keeps the offset of a class that has no rows finite. */
const OFFSET_PRECISION = 0.1;

/**
 * The most probable stack in which no multiplier is negative, and its loss. For numbers it is a weighted mean.
 * For classes the multipliers and the offsets are free, and so calibrate the probabilities.
 */
export function fitStack(members: readonly Stacked[], response: Response): Stack & { loss: number } {
  const stack = response.isClasses ? stackLogits(members, response) : averageNumbers(members, response);
  const worst = stack.multipliers.indexOf(Math.min(...stack.multipliers));
  if (!(stack.multipliers[worst] < 0)) {
    const sums = response.columns.map((column) => column.slice());
    const all = members.map(({ scores }) => scores);
    return { ...stack, loss: lossOf(response, combine(stack, all, sums)) };
  }
  const rest = fitStack(members.toSpliced(worst, 1), response);
  return { ...rest, multipliers: Float64Array.from([...rest.multipliers].toSpliced(worst, 0, 0)) };
}

/**
 * With C the products of the members' errors, the weights that add up to 1 and have the least error are in
 * proportion to C⁻¹1 (Bates and Granger 1969). The prior adds to the diagonal of C.
 */
function averageNumbers(members: readonly Stacked[], { columns: [target], weights }: Response): Stack {
  const count = members.length;
  const errors = members.map(({ scores }) =>
    scores[0].map((score, row) => (score - target[row]) * Math.sqrt(weights[row])),
  );
  const products = crossColumns(errors, errors);
  const squares = members.map((_, m) => products[m * count + m]);
  // The last term keeps C positive definite when some member makes no error.
  const ridge = (PRECISION * Math.min(...squares)) / weights.length + 1e-12 * (1 + Math.max(...squares));
  for (let m = 0; m < count; m++) products[m * count + m] += ridge;
  const shares = solveCholesky(
    cholesky(products, count) as Float64Array,
    members.map(() => 1),
  );
  const total = sumOf(shares);
  return { multipliers: shares.map((share) => share / total), offsets: new Float64Array(1) };
}

function stackLogits(members: readonly Stacked[], response: Response): Stack {
  const { columns, weights } = response;
  const [count, rowCount] = [members.length, weights.length];
  const all = members.map(({ scores }) => scores);
  // Members are centred, so that the search for the offsets does not hold up that for the multipliers.
  const means = all.map((scores) => meansOf({ ...response, columns: scores }));
  const toStack = (point: Float64Array): Stack => {
    const multipliers = point.slice(0, count).map((weight, m) => weight * members[m].unit);
    const shift = (k: number) => multipliers.reduce((sum, each, m) => sum + each * means[m][k], 0);
    return { multipliers, offsets: point.slice(count).map((level, k) => level - shift(k)) };
  };
  const [sums, slopes] = [0, 1].map(() => columns.map(() => new Float64Array(rowCount)));
  const start = Float64Array.of(...members.map(() => 1 / count), ...constantScores(response));
  const objective = (point: Float64Array, gradient: Float64Array) => {
    const loss = lossOf(response, combine(toStack(point), all, sums), slopes);
    const totals = slopes.map((column) => sumOf(column));
    for (const [m, { scores, unit }] of members.entries()) {
      gradient[m] =
        unit * scores.reduce((sum, column, k) => sum + dot(column, slopes[k]) - means[m][k] * totals[k], 0);
    }
    gradient.set(totals, count);
    return point.reduce((sum, value, i) => {
      const priorSlope = (i < count ? PRECISION : OFFSET_PRECISION) * (value - start[i]);
      gradient[i] += priorSlope;
      return sum + (priorSlope * (value - start[i])) / 2;
    }, loss);
  };
  const limits = { tolerance: 1e-6 * rowCount, patience: 3, maxIterations: 100 };
  return toStack(runPlan(minimiseLbfgs(objective, start, limits)).point);
}
