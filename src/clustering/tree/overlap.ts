// Two groups that overlap leave a valley too shallow to be told from chance by itself. They still show in how the
// columns vary together, so a shallow valley is accepted if two simpler accounts of the rows are both rejected.
import { meanOf, momentsOf } from '../../numeric/moments.ts';
import { normalCdf, normalQuantile } from '../../numeric/normal.ts';
import { principalComponents } from '../../numeric/principal-components.ts';
import { multiplyColumns } from '../../numeric/products.ts';
import { argsort } from '../../numeric/sort.ts';
import { FEWEST_ROWS, FIRST_SPLIT, NOT_NORMAL, ROUNDS } from './constants.ts';
import { Group, type Level } from './group.ts';
import { deepestFall, discriminantScores } from './strength.ts';

/** Half the 95% point of χ² with one degree of freedom, since the mixture has one parameter more than the plateau. */
const LIKELIER = 1.92;
/** The shapes of plateau that are tried, from normal to uniform. Only the resolution depends on it. */
const SHAPES = 20;

/** The two halves of a convex group of all the points, if they overlap as two groups would. */
export function splitOverlapping(all: Group): Level | undefined {
  const { sample } = all;
  const columns = sample.columns.filter((column) => column.some((value) => value !== column[0]));
  if (columns.length < 2 || all.size < 4 * FEWEST_ROWS || !all.isConvex) return undefined;
  // First account: one normal cloud, whose columns may each have been bent by any increasing function.
  const { order, count, excess } = bestThreshold(leadingScores(columns));
  if (!(excess > NOT_NORMAL) || Math.min(count, all.size - count) < FEWEST_ROWS) return undefined;
  const [a, b] = [order.slice(0, count), order.slice(count)].map((side) => new Group(sample, [...side]));
  const scores = discriminantScores(a, b);
  const strength = deepestFall(scores) - FIRST_SPLIT;
  // Second account: an even gradient from one end to the other.
  const isMixture = mixtureLogLikelihood(scores, a.size) > plateauLogLikelihood(scores) + LIKELIER;
  return strength > 0 && isMixture ? { groups: [a, b], strength } : undefined;
}

/** The first principal component of the columns' normal scores. It is normal if their copula is. */
function leadingScores(columns: readonly Float64Array[]): Float64Array {
  const quantiles = columns[0].map((_, rank) => normalQuantile((rank + 0.5) / columns[0].length));
  const scores = columns.map((column) => {
    const { order } = argsort(column);
    const result = new Float64Array(column.length);
    for (let rank = 0; rank < order.length; rank++) result[order[rank]] = quantiles[rank];
    return result;
  });
  const components = principalComponents(scores, 1);
  return multiplyColumns(scores, components.directions, components)[0];
}

/**
 * The cut of centred values with the greatest ratio of the sums of squares between and within its sides: the
 * first `count` in `order` lie below it. `excess` is by how many standard errors that passes a normal sample's.
 *
 * @see Hartigan, "Asymptotic distributions for clustering criteria", 1978
 */
function bestThreshold(centred: Float64Array) {
  const { values, order } = argsort(centred);
  const n = values.length;
  let [sum, total, between, count] = [0, 0, 0, 0];
  for (let i = 1; i <= n; i++) {
    sum += values[i - 1];
    total += values[i - 1] ** 2;
    const squares = i < n ? (sum * sum * n) / (i * (n - i)) : 0;
    if (squares > between) [between, count] = [squares, i];
  }
  const expected = 2.4 / (n - 2) - Math.log(Math.PI / 2 - 1);
  return { order, count, excess: (Math.log(between / (total - between)) - expected) * Math.sqrt(n - 2) };
}

/** Of two normals with one variance, fitted by EM from the first `count` values and the rest. */
function mixtureLogLikelihood(values: Float64Array, count: number): number {
  const [mean, variance] = meanAndVariance(values);
  const memberships = values.map((_, i) => +(i >= count));
  let logLikelihood = 0;
  for (let round = 0; round < 3 * ROUNDS; round++) {
    const share = meanOf(momentsOf(memberships));
    const upper = meanOf(momentsOf(memberships.map((each, i) => each * values[i]))) / share;
    const lower = (mean - share * upper) / (1 - share);
    const within = variance - share * (1 - share) * (upper - lower) ** 2;
    logLikelihood = (-values.length * Math.log(2 * Math.PI * within)) / 2;
    for (let i = 0; i < values.length; i++) {
      const first = (1 - share) * Math.exp(-((values[i] - lower) ** 2) / (2 * within));
      const second = share * Math.exp(-((values[i] - upper) ** 2) / (2 * within));
      logLikelihood += Math.log(first + second);
      memberships[i] = second / (first + second);
    }
  }
  return logLikelihood;
}

/** Of a uniform value plus a normal one, with the values' mean and variance, at its likeliest shape. */
function plateauLogLikelihood(values: Float64Array): number {
  const [mean, variance] = meanAndVariance(values);
  let best = -Infinity;
  for (let shape = 0.5; shape < SHAPES; shape++) {
    const uniform = (variance * shape) / SHAPES;
    const [reach, deviation] = [Math.sqrt(3 * uniform), Math.sqrt(variance - uniform)];
    let sum = 0;
    for (const value of values) {
      const offset = -Math.abs(value - mean);
      sum += Math.log(
        (normalCdf((offset + reach) / deviation) - normalCdf((offset - reach) / deviation)) / (2 * reach),
      );
    }
    best = Math.max(best, sum);
  }
  return best;
}

function meanAndVariance(values: Float64Array): [number, number] {
  const mean = meanOf(momentsOf(values));
  return [mean, meanOf(momentsOf(values.map((value) => (value - mean) ** 2)))];
}
