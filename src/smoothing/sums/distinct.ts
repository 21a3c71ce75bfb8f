import { withWorkspace } from '../../numeric/simd/workspace.ts';
import { type Sorted, sortInWorkspace, sortLayout } from '../../numeric/sort.ts';
import type { Weights } from './terms.ts';

/** Ascending distinct values, each with the total weight of its ties. */
export interface Distinct {
  values: Float64Array;
  weights: Float64Array;
}

/** Sorts the sources, merges ties and drops whatever then has no weight. */
export function distinctSources(x: Float64Array, given: Weights): Distinct {
  return withWorkspace(sortLayout(x), (sorted) => {
    sortInWorkspace(sorted);
    const { values, spareValues: weights } = sorted;
    const count = given ? mergeWeights(sorted, given, weights) : countTies(values, weights);
    return { values: values.slice(0, count), weights: weights.slice(0, count) };
  });
}

/** Moves the distinct values to the front, writes how often each occurs, and returns their number. */
function countTies(values: Float64Array, counts: Float64Array): number {
  let last = -1;
  for (let i = 0; i < values.length; i++) {
    if (last >= 0 && values[i] === values[last]) counts[last]++;
    else {
      values[++last] = values[i];
      counts[last] = 1;
    }
  }
  return last + 1;
}

/** As {@link countTies}, with the total weight of each value that has any. */
function mergeWeights(sorted: Sorted, given: Float64Array, weights: Float64Array): number {
  const { values } = sorted;
  addTies(sorted, given, weights);
  let count = 0;
  for (let i = 0, group = 0; i < values.length; i++) {
    if (i + 1 < values.length && values[i + 1] === values[i]) continue;
    values[count] = values[i];
    weights[count] = weights[group++];
    if (weights[count] !== 0) count++;
  }
  return count;
}

/** Writes the total weight of each run of equal values, with compensated sums. */
export function addTies({ values, order }: Sorted, weights: Weights, totals: Float64Array): void {
  let total = 0;
  let lost = 0;
  for (let i = 0, group = 0; i < values.length; i++) {
    const addend = (weights ? weights[order[i]] : 1) + lost;
    const sum = total + addend;
    if (i + 1 < values.length && values[i + 1] === values[i]) {
      lost = addend - (sum - total);
      total = sum;
    } else {
      totals[group++] = sum;
      total = lost = 0;
    }
  }
}

/** 0, w₀, w₀ + w₁, …: one entry more than there are weights. */
export function runningTotals(weights: Float64Array): Float64Array {
  const totals = new Float64Array(weights.length + 1);
  for (let i = 0, lost = 0; i < weights.length; i++) {
    const addend = weights[i] + lost;
    totals[i + 1] = totals[i] + addend;
    lost = addend - (totals[i + 1] - totals[i]);
  }
  return totals;
}
