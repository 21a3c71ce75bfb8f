// The two test statistics, each for many arrangements of the rows at once.
import { addPaired, addWithinGroups } from '../../numeric/simd/generated/permutations.ts';
import { copyOf, createWorkspace, f64s, i32s } from '../../numeric/simd/workspace.ts';

/** The pairs of a U-centred Gram matrix, and either each row's group or the whole of a second Gram matrix. */
export type Variables = { matrix: Float64Array } & ({ groups: Int32Array } | { other: Float64Array });

/** Arrangements that share one pass over the matrix. */
export const BATCH = 32;

/** Gives the statistic of `count` arrangements. `next` fills in the source of each row for one of them. */
export type Statistic = (count: number, next: (sources: Int32Array) => void) => Float64Array;

export function statisticOf(variables: Variables): Statistic {
  return 'groups' in variables ? discrepancy(variables.matrix, variables.groups) : dependence(variables);
}

/**
 * The mean of the unbiased MMD² over the pairs of groups, each weighted by the product of its sizes. With W
 * the sum of the matrix within a group, that is (n − 1) Σ W / (size − 1) over the sum of the weights.
 */
function discrepancy(centred: Float64Array, groups: Int32Array): Statistic {
  const size = groups.length;
  const { matrix, members, spans, weights, sums } = createWorkspace({
    matrix: copyOf(centred),
    members: i32s(BATCH * size),
    spans: i32s(2 * BATCH * size),
    weights: f64s(BATCH * size),
    sums: f64s(BATCH),
  });
  const sources = new Int32Array(size);
  const counts = new Int32Array(groups.reduce((a, b) => Math.max(a, b)) + 1);

  const [starts, ends, shares] = [counts.slice(), counts.slice(), new Float64Array(counts.length)];

  function listMembers(a: number, count: number): void {
    counts.fill(0);
    for (let row = 0; row < size; row++) counts[groups[sources[row]]]++;
    let squares = 0;
    for (let group = 0, start = a * size; group < counts.length; start += counts[group++]) {
      starts[group] = start;
      ends[group] = start;
      squares += counts[group] * counts[group];
    }
    const factor = (4 * (size - 1)) / (size * size - squares);
    for (let group = 0; group < counts.length; group++)
      shares[group] = counts[group] > 1 ? factor / (counts[group] - 1) : 0;
    // Two groups have the same W, since the rows add up to 0, so only the smaller is summed.
    const skipped = counts.length === 2 ? +(counts[1] > counts[0]) : -1;
    if (skipped >= 0) shares[1 - skipped] += shares[skipped];
    for (let row = 0, place = a; row < size; row++, place += count) {
      const group = groups[sources[row]];
      spans[2 * place] = group === skipped ? ends[group] : starts[group];
      spans[2 * place + 1] = ends[group];
      weights[place] = shares[group];
      members[ends[group]++] = row;
    }
  }

  return (count, next) => {
    for (let a = 0; a < count; a++) {
      next(sources);
      listMembers(a, count);
    }
    addWithinGroups(sums.fill(0), matrix, size, members, spans, weights, count);
    return sums.slice(0, count);
  };
}

/** The unbiased HSIC. It is enough that one of the two matrices is U-centred. */
function dependence(variables: { matrix: Float64Array; other: Float64Array }): Statistic {
  const size = Math.sqrt(variables.other.length);
  const { matrix, other, sources, order, sums } = createWorkspace({
    matrix: copyOf(variables.matrix),
    other: copyOf(variables.other),
    sources: i32s(BATCH * size),
    order: i32s(BATCH * size),
    sums: f64s(BATCH),
  });
  return (count, next) => {
    for (let a = 0; a < count; a++) next(sources.subarray(a * size, (a + 1) * size));
    const starts = new Int32Array(size + 1);
    for (let place = 0; place < count * size; place++) starts[sources[place] + 1]++;
    for (let row = 0; row < size; row++) starts[row + 1] += starts[row];
    for (let place = 0; place < count * size; place++) order[starts[sources[place]]++] = place;
    addPaired(sums.fill(0), matrix, other, size, sources, order, count * size);
    return sums.slice(0, count).map((sum) => (2 * sum) / (size * (size - 3)));
  };
}
