// The objective of projected naive Bayes: the mean of −log P(own class | XV), each row left out of its class.
import { sequence } from '../core/random.ts';
import { addScaled, columnOf, dot } from '../numeric/products.ts';
import {
  addCounts,
  addSlopes,
  multiplyDensities,
  normaliseRows,
  pullDensities,
} from '../numeric/simd/generated/pursuit.ts';
import { f64s } from '../numeric/simd/workspace.ts';
import { cover, OWN_WEIGHT, place, smooth } from './binned.ts';
import type { Curve } from './saved.ts';
import { type Criterion, createSearch } from './search.ts';

/** A product of this many densities cannot underflow, so rows are rescaled only that often. */
export const FACTORS_AT_ONCE = 20;

/** The share of a row that is left out of its own class. The rest keeps a lone row's density above 0. */
const LEFT_OUT = 0.95;
/** No density is lower than that of this many rows at one place, among all the rows. */
const FLOOR = 3;

/** Channels come in pairs. A spare one has prior 0. */
export const channelsFor = (classCount: number) => classCount + (classCount % 2);

/** A search over rows that are sorted by class, with `counts` rows in each. */
export function createClassSearch(columns: readonly Float64Array[], dimensions: number, counts: Int32Array) {
  const channels = channelsFor(counts.length);
  const search = createSearch(columns, dimensions, channels, {
    posteriors: f64s(columns[0].length * channels),
    own: f64s(channels),
  });
  let end = 0;
  const classes = Array.from(counts, (size, code) => {
    const start = end;
    end += size;
    return {
      code,
      start,
      size,
      // A class of one or two has too few others to stand in for a row, so its rows stay in.
      leftOut: size > 2 ? LEFT_OUT * OWN_WEIGHT : 0,
      nodes: search.nodes.subarray(start),
      fractions: search.fractions.subarray(start),
      posteriors: search.posteriors.subarray(start * channels),
    };
  });
  return { ...search, channels, classes };
}

export type ClassSearch = ReturnType<typeof createClassSearch>;

/** The density of some values in the workspace, with a channel for each class. It is also left in `grid`. */
export function classDensities(search: ClassSearch, values: Float64Array, bandwidth = 1): Curve | undefined {
  const { grid, channels, classes, rows } = search;
  const nodes = cover(search, values, bandwidth);
  if (!nodes) return undefined;
  const length = nodes.size * channels;
  grid.fill(0, 0, length);
  for (const each of classes)
    addCounts(each.nodes, each.fractions, each.size, grid.subarray(each.code), channels);
  smooth(search, grid, nodes.size, channels);
  // The floor is the same for every class, so a value far from all of them favours none.
  const floor = FLOOR / rows;
  for (let c = 0; c < channels; c++) {
    const share = 1 / (classes[c]?.size ?? 1);
    for (let i = c; i < length; i += channels) grid[i] = grid[i] * share + floor;
  }
  return { first: nodes.first, scale: nodes.scale, values: grid.slice(0, length) };
}

/** The leave-one-out log loss, plus `penalty` times the squared lengths of the directions. */
export function likelihoodCriterion(search: ClassSearch, penalty: number): Criterion {
  return {
    unit: false,
    index() {
      const { loss, densities } = logLoss(search, sequence(search.count));
      for (const [k, along] of densities.entries()) pullRows(search, k, along);
      return loss;
    },
    penalty(directions, gradient) {
      addScaled(gradient, 2 * penalty, directions);
      return penalty * dot(directions, directions);
    },
  };
}

/** The leave-one-out log loss on some of the projections. Leaves its residuals in `posteriors`. */
export function logLoss(search: ClassSearch, chosen: ArrayLike<number>) {
  const { rows, projected, grid, own, channels, classes } = search;
  for (const { code, size, leftOut, posteriors } of classes) {
    posteriors.fill(0, 0, channels).set(classes.map((other) => other.size));
    // Without the row its class is smaller, which raises each of that class's densities alike.
    posteriors[code] *= (1 - leftOut / size) ** -chosen.length;
    repeatRow(posteriors, channels, size);
  }
  const densities: Curve[] = [];
  while (densities.length < chosen.length) {
    const along = classDensities(search, columnOf(projected, rows, chosen[densities.length]));
    if (!along) return { loss: Infinity, densities: [] };
    eachClass(search, ({ nodes, fractions, size, posteriors }) => {
      multiplyDensities(nodes, fractions, size, grid, channels, own, posteriors);
    });
    const left = chosen.length - densities.push(along);
    if (left % FACTORS_AT_ONCE === 0) normaliseRows(search.posteriors, rows, channels);
  }
  return { loss: toResiduals(search), densities };
}

/** Copies the first row of a matrix, stored row by row, to its other rows. */
export function repeatRow(matrix: Float64Array, width: number, rows: number): void {
  for (let done = 1; done < rows; done *= 2) {
    matrix.copyWithin(done * width, 0, Math.min(done, rows - done) * width);
  }
}

/** Visits each class while `own` holds what one of its rows adds to the densities at its own place. */
function eachClass({ classes, own }: ClassSearch, visit: (members: ClassSearch['classes'][0]) => void): void {
  for (const members of classes) {
    own[members.code] = members.leftOut / members.size;
    visit(members);
    own[members.code] = 0;
  }
}

/** Takes 1 from the probability of each row's class, and gives the mean log loss. */
function toResiduals({ classes, channels, rows }: ClassSearch): number {
  let loss = 0;
  for (const { code, size, posteriors } of classes) {
    for (let i = code; i < size * channels; i += channels) loss -= Math.log(posteriors[i]--);
  }
  return loss / rows;
}

/** A row moves the loss twice: as the place where densities are read, and as a part of its class's density. */
function pullRows(search: ClassSearch, k: number, { values, ...placing }: Curve): void {
  const { rows, grid, adjoint, own, channels, classes } = search;
  const cells = { ...placing, size: values.length / channels };
  const slopes = columnOf(search.slopes, rows, k);
  const scale = cells.scale / rows;
  place(search, columnOf(search.projected, rows, k), cells);
  grid.set(values);
  adjoint.fill(0, 0, values.length);
  eachClass(search, ({ nodes, fractions, size, posteriors, code, start }) => {
    pullDensities(
      nodes,
      fractions,
      size,
      grid,
      channels,
      own,
      posteriors,
      code,
      adjoint,
      scale,
      slopes.subarray(start),
    );
  });
  smooth(search, adjoint, cells.size, channels);
  for (const { nodes, fractions, size, code, start } of classes) {
    addSlopes(nodes, fractions, size, adjoint.subarray(code), channels, scale / size, slopes.subarray(start));
  }
}
