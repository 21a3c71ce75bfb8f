// The objective of projected naive Bayes: the mean of −log P(own class | XV), each row left out of its class.
import { sequence } from '../../core/random.ts';
import { columnOf } from '../../numeric/products.ts';
import { addCounts, addSlopes } from '../../numeric/simd/generated/pursuit.ts';
import { posteriors, pullDensities } from '../../numeric/simd/generated/pursuit-classes.ts';
import { f64s, i32s } from '../../numeric/simd/workspace.ts';
import { addScaled, dot } from '../../numeric/vectors.ts';
import { MOST_NODES, nodesOver, OWN_WEIGHT, place, STEPS_PER_BANDWIDTH, smooth } from '../binned.ts';
import type { Curve } from '../saved.ts';
import { type Criterion, createSearch } from '../search.ts';

/** A smaller class has too few other rows to estimate its density from, so none is left out of it. */
export const LEAST_CLASS_ROWS = 3;
/** The share of a row that is left out of its own class. The rest exceeds the error in `OWN_WEIGHT`, so no density is negative. */
const LEFT_OUT = 0.95;
/** No density is lower than that of this many rows at one place, among all the rows. Empirical. */
const FLOOR = 3;

/** Channels come in pairs. A spare one has prior 0. */
export const channelsFor = (classCount: number) => classCount + (classCount % 2);

/** The rows whose probabilities and places stay in the cache together: 128 kB of doubles. */
export const blockRows = (channels: number, factors: number) => Math.ceil(2 ** 14 / (channels + factors));

/**
 * A search over rows that are sorted by class, with `counts` rows in each. The projections' grids lie end to
 * end, so that one pass over a row meets them all.
 */
export function createClassSearch(columns: readonly Float64Array[], dimensions: number, counts: Int32Array) {
  const channels = channelsFor(counts.length);
  const rows = columns[0].length;
  const block = blockRows(channels, dimensions);
  const grid = f64s(MOST_NODES * channels * dimensions, 'unfilled');
  const search = createSearch(columns, dimensions, channels, {
    nodes: i32s(rows * dimensions),
    fractions: f64s(rows * dimensions),
    grid,
    adjoint: grid,
    probabilities: f64s(block * channels),
    priors: f64s(channels),
    own: f64s(channels),
    rivals: i32s(channels),
  });
  const from = (start: number) => ({
    nodes: search.nodes.subarray(start),
    fractions: search.fractions.subarray(start),
    slopes: search.slopes.subarray(start),
  });
  let end = 0;
  const classes = Array.from(counts, (size, code) => {
    const start = end;
    end += size;
    return {
      code,
      start,
      size,
      ownShare: size >= LEAST_CLASS_ROWS ? (LEFT_OUT * OWN_WEIGHT) / size : 0,
      grid: search.grid.subarray(code),
      adjoint: search.adjoint.subarray(code),
      along: Array.from({ length: dimensions }, (_, k) => from(k * rows + start)),
    };
  });
  return { ...search, channels, classes, block, from };
}

export type ClassSearch = ReturnType<typeof createClassSearch>;

/**
 * The density of some values in the workspace, with a channel for each class. It lies in `grid` from node
 * `offset` on, and the rows' places on it are those of projection `k`.
 */
export function classDensities(
  search: ClassSearch,
  values: Float64Array,
  { bandwidth = 1, k = 0, offset = 0 } = {},
): Curve | undefined {
  const { channels, classes, rows } = search;
  const cells = nodesOver(search, values, bandwidth);
  if (!cells) return undefined;
  place(classes[0].along[k], values, cells, offset);
  const grid = search.grid.subarray(offset * channels, (offset + cells.size) * channels).fill(0);
  for (const each of classes) {
    addCounts(each.along[k].nodes, each.along[k].fractions, each.size, each.grid, channels);
  }
  smooth(search, grid, cells.size, channels);
  // The floor is the same for every class, so a value far from all of them favours none.
  const floor = FLOOR / rows;
  for (let c = 0; c < channels; c++) {
    const share = 1 / (classes[c]?.size || 1);
    for (let i = c; i < grid.length; i += channels) grid[i] = grid[i] * share + floor;
  }
  return { first: cells.first, scale: cells.scale, values: grid };
}

/** The leave-one-out log loss, plus `penalty` times the squared lengths of the directions. */
export function likelihoodCriterion(search: ClassSearch, penalty: number): Criterion {
  return {
    unit: false,
    index: () => leaveOneOutLogLoss(search, sequence(search.count), true),
    penalty(directions, gradient) {
      addScaled(gradient, 2 * penalty, directions);
      return penalty * dot(directions, directions);
    },
  };
}

/**
 * The leave-one-out log loss on some of the projections. With `withSlopes`, also writes the search's `slopes`: a row
 * moves the loss as the place where densities are read, and as a part of its class's density.
 */
export function leaveOneOutLogLoss(
  search: ClassSearch,
  chosen: ArrayLike<number>,
  withSlopes = false,
): number {
  const { rows, projected, adjoint, channels, classes } = search;
  const offsets = [0];
  for (let k = 0; k < chosen.length; k++) {
    const curve = classDensities(search, columnOf(projected, rows, chosen[k]), { k, offset: offsets[k] });
    if (!curve) return Infinity;
    offsets.push(offsets[k] + curve.values.length / channels);
  }
  if (withSlopes) adjoint.fill(0, 0, offsets[chosen.length] * channels);
  const loss = classes.reduce((sum, each) => sum + classLoss(search, each, chosen.length, withSlopes), 0);
  for (let k = 0; withSlopes && k < chosen.length; k++) {
    smooth(search, adjoint.subarray(offsets[k] * channels), offsets[k + 1] - offsets[k], channels);
    for (const each of classes) {
      const { nodes, fractions, slopes } = each.along[k];
      const scale = STEPS_PER_BANDWIDTH / rows / each.size;
      addSlopes(nodes, fractions, each.size, each.adjoint, channels, scale, slopes);
    }
  }
  return loss / rows;
}

/** The summed loss of one class's rows. `own` holds what one of them adds to the densities at its own place. */
function classLoss(
  search: ClassSearch,
  members: ClassSearch['classes'][0],
  factors: number,
  withSlopes: boolean,
) {
  const { rows, grid, adjoint, channels, block, probabilities, priors, own, rivals } = search;
  const { code, start, size, ownShare } = members;
  for (const each of search.classes) priors[each.code] = each.size;
  // Without the row its class is smaller, which raises each of that class's densities alike.
  priors[code] *= (1 - ownShare) ** -factors;
  own.fill(0)[code] = ownShare;
  let loss = 0;
  for (let done = 0; done < size; done += block) {
    const count = Math.min(block, size - done);
    const { nodes, fractions, slopes } = search.from(start + done);
    const places = [nodes, fractions, count, rows, factors, grid, channels, own] as const;
    posteriors(...places, priors, probabilities);
    loss -= sumOfLogs(probabilities, code, channels, count);
    if (withSlopes)
      pullDensities(...places, probabilities, code, rivals, adjoint, STEPS_PER_BANDWIDTH / rows, slopes);
  }
  return loss;
}

/** A logarithm costs as much as several projections, so it is taken of a running product. */
function sumOfLogs(values: Float64Array, first: number, stride: number, count: number): number {
  let sum = 0;
  let product = 1;
  for (let i = 0; i < count; i++) {
    product *= values[first + i * stride];
    if (product > 1e-30) continue;
    sum += Math.log(product);
    product = 1;
  }
  return sum + Math.log(product);
}
