// Stacking: the sum of some models' scores that has the least loss on held-out rows.
import { minimiseLbfgs } from '../../numeric/lbfgs.ts';
import { addScaled, dot } from '../../numeric/vectors.ts';
import { constantScores, lossOf, type Response, type Scores } from './response.ts';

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
 * The precision of a normal prior on each member's weight, about an equal share. Its
 * standard deviation is ½. It matters only on few rows, where it keeps classes that never overlap from certainty.
 */
const PRECISION = 4;
/** That on each offset, about the constant's, only keeps the offset of a class that has no rows finite. */
const OFFSET_PRECISION = 0.1;

/** The most probable stack in which no multiplier is negative, and its loss. For classes it also calibrates. */
export function fitStack(members: readonly Stacked[], response: Response): Stack & { loss: number } {
  const free = fitFreely(members, response);
  const worst = free.multipliers.indexOf(Math.min(...free.multipliers));
  if (!(free.multipliers[worst] < 0)) return free;
  const rest = fitStack(members.toSpliced(worst, 1), response);
  return { ...rest, multipliers: Float64Array.from([...rest.multipliers].toSpliced(worst, 0, 0)) };
}

function fitFreely(members: readonly Stacked[], response: Response) {
  const { columns, weights, isClasses } = response;
  const [count, rowCount] = [members.length, weights.length];
  const all = members.map(({ scores }) => scores);
  // Members are centred, so that the search for the offsets does not hold up that for the multipliers.
  const means = all.map((scores) => scores.map((column) => dot(column, weights) / rowCount));
  const toStack = (point: Float64Array): Stack => {
    const multipliers = point.slice(0, count).map((weight, m) => weight * members[m].unit);
    const shift = (k: number) => multipliers.reduce((sum, each, m) => sum + each * means[m][k], 0);
    return { multipliers, offsets: point.slice(count).map((level, k) => level - shift(k)) };
  };
  const [sums, slopes] = [0, 1].map(() => columns.map(() => new Float64Array(rowCount)));
  const lossAt = (point: Float64Array) => lossOf(response, combine(toStack(point), all, sums), slopes);
  const start = Float64Array.of(...members.map(() => 1 / count), ...constantScores(response));
  // Squared errors are in units of their variance, as a normal likelihood has them.
  const scale = isClasses ? 1 : rowCount / (2 * lossAt(start) + 1e-12 * rowCount);
  const objective = (point: Float64Array, gradient: Float64Array) => {
    let value = scale * lossAt(point);
    const totals = slopes.map((column) => column.reduce((sum, slope) => sum + slope, 0));
    for (const [m, { scores, unit }] of members.entries()) {
      const slope = scores.reduce(
        (sum, column, k) => sum + dot(column, slopes[k]) - means[m][k] * totals[k],
        0,
      );
      const gap = point[m] - start[m];
      gradient[m] = scale * unit * slope + PRECISION * gap;
      value += (PRECISION * gap * gap) / 2;
    }
    for (const [k, total] of totals.entries()) {
      const gap = point[count + k] - start[count + k];
      gradient[count + k] = scale * total + OFFSET_PRECISION * gap;
      value += (OFFSET_PRECISION * gap * gap) / 2;
    }
    return value;
  };
  const { point } = toEnd(
    minimiseLbfgs(objective, start, { tolerance: 1e-6 * rowCount, patience: 3, maxIterations: 100 }),
  );
  return { ...toStack(point), loss: lossAt(point) };
}

/** Runs a search without reporting its steps. */
export function toEnd<Result>(search: Generator<unknown, Result>): Result {
  let step = search.next();
  while (!step.done) step = search.next();
  return step.value;
}
