// The test statistics, each for many arrangements of the rows at once.
import { crossInto } from '../../numeric/products.ts';
import { addPaired, addQuadraticForms, addSubsetSums } from '../../numeric/simd/generated/permutations.ts';
import { copyOf, f64s, i32s, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { dot, sumOf } from '../../numeric/vectors.ts';
import { type Packed, rowStart } from './pairs.ts';

/** Σ over the groups of a weight times the sum of the matrix within the group. The matrix's rows add up to 0. */
interface GroupSums {
  type: 'groups';
  matrix: Packed;
  groups: Int32Array;
  weights: Float64Array;
}

/** The unbiased HSIC of a U-centred matrix and the whole of a second. */
interface Dependence {
  type: 'hsic';
  matrix: Packed;
  other: Float64Array;
}

/** The design of a linear model, as orthonormal vectors. Its statistics are partial R², which rise with F. */
export interface Basis {
  /** Those of the tested term, orthogonal to the covariates. */
  tested: Float64Array[];
  covariates: Float64Array[];
  /** There is a statistic for the first so many of the tested vectors, for each of these counts. */
  counts: number[];
  /** Whether it is divided by an estimate of its mean that allows units unequal variances, as Welch's t is. */
  studentized: boolean;
}

/** A Gram matrix of residuals, taken as a whole. */
interface Term {
  type: 'term';
  matrix: Packed;
  basis: Basis;
}

/** Columns of residuals of length 1, each with statistics of its own. */
interface Columns {
  type: 'columns';
  columns: Float64Array[];
  basis: Basis;
}

export type Variables = GroupSums | Dependence | Term | Columns;

/** Gives the sources of the next arrangement, in an array that lasts until the next call. */
type Next = () => Int32Array;

/** The statistics of `count` arrangements, one arrangement after another. */
export function statisticsOf(variables: Variables, count: number, next: Next): Float64Array {
  if (variables.type === 'groups') return groupSums(variables, count, next);
  if (variables.type === 'hsic') return dependence(variables, count, next);
  return variables.type === 'term'
    ? termShares(variables, count, next)
    : columnShares(variables, count, next);
}

export const unitCount = (variables: Variables) =>
  (variables.type === 'columns' ? variables.columns[0] : variables.matrix.diagonal).length;

/** The arrangements that are worked out together: enough to repay what is set up for them, in at most about 16 MB. */
export function batchSize(variables: Variables): number {
  const size = unitCount(variables);
  if (variables.type === 'groups')
    return Math.min(2048, Math.ceil(2 ** 27 / (size * variables.weights.length)));
  if (variables.type !== 'columns') return 256;
  const { columns, basis } = variables;
  return Math.min(128, Math.ceil(2 ** 20 / ((size + columns.length) * vectorsOf(basis).length)));
}

function groupSums({ matrix, groups, weights }: GroupSums, count: number, next: Next): Float64Array {
  const size = groups.length;
  const bytes = Math.ceil(size / 8);
  // Two groups have the same sum, since the rows add up to 0.
  const factors = weights.length === 2 ? [weights[0] + weights[1]] : weights;
  const width = factors.length;
  const layout = {
    strip: f64s(8 * size, 'unfilled'),
    diagonal: copyOf(matrix.diagonal),
    subsets: u8s(count * width * bytes),
    sums: f64s(count * width),
    tables: f64s(Math.min(16, bytes) * 256 * 8),
  };
  return withWorkspace(layout, ({ strip, diagonal, subsets, sums, tables }) => {
    for (let a = 0; a < count; a++) markGroups(subsets.subarray(a * width * bytes), groups, next(), width);
    for (let byte = 0; byte < bytes; byte++) {
      strip.set(matrix.pairs.subarray(rowStart(8 * byte), rowStart(8 * byte + 8)));
      addSubsetSums(sums, strip, diagonal, size, byte, subsets, count * width, tables);
    }
    const statistics = new Float64Array(count);
    for (let k = 0; k < sums.length; k++)
      statistics[Math.floor(k / width)] += 2 * factors[k % width] * sums[k];
    return statistics;
  });
}

function markGroups(subsets: Uint8Array, groups: Int32Array, sources: Int32Array, width: number): void {
  const bytes = (sources.length + 7) >> 3;
  const stride = width === 1 ? 0 : bytes;
  for (let row = 0; row < sources.length; row++) {
    const group = groups[sources[row]];
    subsets[group * stride + (row >> 3)] |= (width === 1 ? group : 1) << (row & 7);
  }
}

function dependence({ matrix, other: given }: Dependence, count: number, next: Next): Float64Array {
  const size = matrix.diagonal.length;
  // The sources of this many arrangements stay in the cache.
  const step = 32;
  const layout = {
    pairs: copyOf(matrix.pairs),
    other: copyOf(given),
    sources: i32s(step * size),
    order: i32s(step * size),
    sums: f64s(count),
  };
  return withWorkspace(layout, ({ pairs, other, sources, order, sums }) => {
    for (let first = 0; first < count; first += step) {
      const length = Math.min(step, count - first) * size;
      for (let place = 0; place < length; place += size) sources.set(next(), place);
      const starts = new Int32Array(size + 1);
      for (let place = 0; place < length; place++) starts[sources[place] + 1]++;
      for (let row = 0; row < size; row++) starts[row + 1] += starts[row];
      for (let place = 0; place < length; place++) order[starts[sources[place]]++] = place;
      addPaired(sums.subarray(first), pairs, other, size, sources, order, length);
    }
    return sums.map((sum) => (2 * sum) / (size * (size - 3)));
  });
}

const vectorsOf = ({ tested, covariates }: Basis) => [...tested, ...covariates];

function rearrange(into: Float64Array, stride: number, vector: Float64Array, sources: Int32Array): void {
  for (let row = 0; row < sources.length; row++) {
    const source = sources[row];
    into[row * stride] = source < 0 ? -vector[~source] : vector[source];
  }
}

/**
 * Writes one arrangement's statistics from `place` on. From `first` on, `explained` has each vector's share of the
 * residual sum of squares, and `expected` the part of that which comes from the diagonal.
 */
function writeShares(
  statistics: Float64Array,
  place: number,
  { tested, covariates, counts, studentized }: Basis,
  { explained, expected }: Record<'explained' | 'expected', Float64Array>,
  first: number,
): void {
  let left = 1;
  for (let k = 0; k < covariates.length; k++) left -= explained[first + tested.length + k];
  for (let c = 0, k = 0, sum = 0, mean = 0; c < counts.length; c++) {
    for (; k < counts[c]; k++) {
      sum += explained[first + k];
      if (studentized) mean += expected[first + k] * tested[0].length;
    }
    statistics[place + c] = (studentized ? sum / mean : sum) / left || 0;
  }
}

function termShares({ matrix, basis }: Term, count: number, next: Next): Float64Array {
  const vectors = vectorsOf(basis);
  const size = matrix.diagonal.length + (matrix.diagonal.length % 2);
  const total = sumOf(matrix.diagonal);
  const all = count * vectors.length;
  const shares = { explained: new Float64Array(all + 8), expected: new Float64Array(all + 8) };
  const layout = {
    pairs: f64s(rowStart(size), 'unfilled'),
    diagonal: f64s(size),
    lanes: f64s(8 * size),
    sums: f64s(16),
  };
  withWorkspace(layout, ({ pairs, diagonal, lanes, sums }) => {
    pairs.fill(0, matrix.pairs.length).set(matrix.pairs);
    diagonal.set(matrix.diagonal);
    for (let k = 0, sources = next(); k < all; k++) {
      if (k > 0 && k % vectors.length === 0) sources = next();
      rearrange(lanes.subarray(k % 8), 8, vectors[k % vectors.length], sources);
      if (k % 8 < 7 && k < all - 1) continue;
      addQuadraticForms(sums.fill(0), pairs, diagonal, size, lanes);
      for (let lane = 0, at = k - (k % 8); lane < 8; lane++, at++) {
        shares.explained[at] = (2 * sums[lane] + sums[8 + lane]) / total;
        shares.expected[at] = sums[8 + lane] / total;
      }
    }
  });
  const statistics = new Float64Array(count * basis.counts.length);
  for (let a = 0; a < count; a++)
    writeShares(statistics, a * basis.counts.length, basis, shares, a * vectors.length);
  return statistics;
}

function columnShares({ columns, basis }: Columns, count: number, next: Next): Float64Array {
  const vectors = vectorsOf(basis);
  const [size, width, all] = [columns[0].length, columns.length, count * vectors.length];
  const layout = {
    data: f64s(size * width, 'unfilled'),
    moved: f64s(size * all, 'unfilled'),
    explained: f64s(all * width, 'unfilled'),
    expected: f64s(basis.studentized ? all * width : 0, 'unfilled'),
  };
  return withWorkspace(layout, (arrays) => {
    const { data, moved, explained, expected } = arrays;
    for (const [j, column] of columns.entries()) data.set(column, j * size);
    for (let a = 0, k = 0; a < count; a++) {
      const sources = next();
      for (const vector of vectors) rearrange(moved.subarray(size * k++), 1, vector, sources);
    }
    crossInto(explained, moved, data, size, all, width);
    square(explained);
    if (basis.studentized) crossInto(expected, square(moved), square(data), size, all, width);
    const statistics = new Float64Array(count * width * basis.counts.length);
    for (let j = 0; j < width; j++) {
      for (let a = 0; a < count; a++) {
        writeShares(
          statistics,
          (a * width + j) * basis.counts.length,
          basis,
          arrays,
          j * all + a * vectors.length,
        );
      }
    }
    return statistics;
  });
}

function square(values: Float64Array): Float64Array {
  for (let k = 0; k < values.length; k++) values[k] *= values[k];
  return values;
}

/** The typical size of a term of the statistic, which its rounding error is in proportion to. */
export function scaleOf(variables: Variables): number {
  if (variables.type === 'term' || variables.type === 'columns') return 1;
  const size = (matrix: Float64Array) => Math.sqrt(dot(matrix, matrix) / matrix.length);
  const { pairs, diagonal } = variables.matrix;
  if (variables.type === 'hsic') return size(pairs) * size(variables.other);
  return (size(pairs) * size(variables.weights) * diagonal.length ** 2) / variables.weights.length;
}
