import { concatenate } from '../../core/arrays.ts';
import { extentOf, type Moments, mergeMoments, momentsOf, NO_MOMENTS } from '../../numeric/moments.ts';
import { quantiles } from '../../numeric/quantile.ts';
import { argsort } from '../../numeric/sort.ts';
import { type Cells, gatherCells, massesOf } from '../../smoothing/sums/cells.ts';
import { type Distinct, distinctSources, runningTotals } from '../../smoothing/sums/distinct.ts';
import { TERMS } from '../curves/polynomials.ts';
import { type Digest, QUARTILES } from '../digest.ts';
import { addCells, CellPyramid, coarsen } from './cells.ts';
import { quadraturePoints } from './quadrature.ts';

/** The most cells, or distinct values, that a column keeps. Saved, they take under 1 MB. */
export const MOST_CELLS = 5000;
/** A point with this share of its cell is taken for a tie. Of log-normal values with σ up to 10, none has as much. */
const TIED_SHARE = 0.99;

/**
 * One column of a summary: its distinct values while they are few, and then cells of the least power-of-two
 * width that fits. That width depends only on the values, not on how they were batched or merged.
 */
export interface Sketch {
  moments: Moments;
  content: Distinct | Cells;
}

export const EMPTY_SKETCH: Sketch = {
  moments: NO_MOMENTS,
  content: { values: new Float64Array(), weights: new Float64Array() },
};

/** A sketch with more values, whose moments are known. */
export function addValues(sketch: Sketch, values: Float64Array, moments: Moments): Sketch {
  let width = widthOf(sketch);
  if (width === 0) {
    const tally = gatherCells(values, undefined, 0, TERMS, MOST_CELLS);
    if (tally) {
      return mergeSketches(sketch, { moments, content: { values: tally.keys, weights: massesOf(tally) } });
    }
    // What some of the values need, all of them need, so a pass over a few saves passes over all.
    const some = values.subarray(0, Math.max(2 * MOST_CELLS, values.length >> 4));
    width =
      some.length > 2 * MOST_CELLS
        ? widthOf(addValues(EMPTY_SKETCH, some, momentsOf(some)))
        : finestWidth(argsort(some.filter((value) => !Number.isNaN(value))).values, exactWidth(moments));
  }
  // Past four times the cells that fit, neither twice nor four times the width can be enough.
  for (width = Math.max(width, exactWidth(moments)); ; width *= 8) {
    const content = gatherCells(values, undefined, width, TERMS, 4 * MOST_CELLS);
    if (content) return mergeSketches(sketch, { moments, content });
  }
}

/** The sketch of two sets of values taken together. Either may hold more than fits; the result does not. */
export function mergeSketches(a: Sketch, b: Sketch): Sketch {
  const moments = mergeMoments(a.moments, b.moments);
  const parts = [a, b].filter((sketch) => sketch.moments.count > 0).map((sketch) => sketch.content);
  if (parts.every((part) => 'values' in part)) {
    const content = distinctSources(
      concatenate(parts.map((part) => part.values)),
      concatenate(parts.map((part) => part.weights)),
    );
    if (content.values.length <= MOST_CELLS) return { moments, content };
    return { moments, content: cellsOf(content, finestWidth(content.values, exactWidth(moments))) };
  }
  const width = Math.max(widthOf(a), widthOf(b), exactWidth(moments));
  const cells = addCells(parts.map((part) => cellsOf(part, width)));
  const edges = cells.keys.map((key) => key * width);
  return { moments, content: coarsen(cells, finestWidth(edges, width)) };
}

/** Lets a sketch stand for its values. */
export function digestOfSketch({ moments, content }: Sketch): Digest {
  const exact = 'values' in content;
  const pyramid = exact ? undefined : new CellPyramid(content);
  let points: Distinct | undefined;
  let middle: ReturnType<typeof interquartile> | undefined;
  const quartiles = () => (middle ??= interquartile(content, moments));
  return {
    moments,
    resolution: exact ? 0 : content.width,
    distinct: () => (points ??= exact ? content : quadraturePoints(content, moments)),
    iqr: () => quartiles().iqr,
    iqrBounds: () => [-1, 1].map((side) => quartiles().iqr + side * quartiles().error),
    cells: (width) => pyramid?.at(width) ?? cellsOf(content, width),
  };
}

/** The interquartile range, and how far it may be from that of the values. */
function interquartile(content: Distinct | Cells, moments: Moments): { iqr: number; error: number } {
  const iqrOf = ({ values, weights }: Distinct) => {
    const [lower, upper] = quantiles(values, QUARTILES, weights, moments.count);
    return upper - lower;
  };
  if ('values' in content) return { iqr: iqrOf(content), error: 0 };
  const masses = massesOf(content);
  const totals = runningTotals(masses);
  const holdsQuartile = (cell: number) =>
    QUARTILES.some(
      (share) => Math.abs(totals[cell] + masses[cell] / 2 - share * moments.count) < masses[cell] / 2 + 2,
    );
  const points = quadraturePoints(content, moments, holdsQuartile);
  const iqr = iqrOf(points);
  // Fewer cells than these are coarser than they need be, as a query's are beside a far value, and may hide anything.
  const fine = masses.length > MOST_CELLS / 2;
  const tied = iqr === 0 && fine && extentOf(points.weights).max > TIED_SHARE * extentOf(masses).max;
  return { iqr, error: tied ? 0 : content.width };
}

function widthOf({ content }: Sketch): number {
  return 'width' in content ? content.width : 0;
}

function cellsOf(content: Distinct | Cells, width: number): Cells {
  if ('width' in content) return coarsen(content, width);
  return gatherCells(content.values, content.weights, width, TERMS, content.values.length) as Cells;
}

const powerOfTwoAbove = (value: number) => 2 ** Math.ceil(Math.log2(value));

/** The least width at which every cell's number is exact. */
function exactWidth({ min, max }: Moments): number {
  return powerOfTwoAbove(Math.max(-min, max, 1e-280) / 2 ** 51);
}

/** The least power of two, from `least` up, at which ascending positions fit in the cells allowed. */
function finestWidth(positions: Float64Array, least: number): number {
  if (positions.length <= MOST_CELLS) return least;
  const enough = positions[positions.length - 1] / (MOST_CELLS - 2) - positions[0] / (MOST_CELLS - 2);
  let width = Math.max(least, powerOfTwoAbove(enough));
  while (width > least && countCells(positions, width / 2) <= MOST_CELLS) width /= 2;
  return width;
}

function countCells(positions: Float64Array, width: number): number {
  const inverse = 1 / width;
  let count = 1;
  for (let i = 1; i < positions.length; i++) {
    count += Number(Math.floor(positions[i] * inverse) !== Math.floor(positions[i - 1] * inverse));
  }
  return count;
}
