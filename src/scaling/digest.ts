import { requireFinite } from '../core/checks.ts';
import { type Moments, momentsOf } from '../numeric/moments.ts';
import { quantiles } from '../numeric/quantile.ts';
import { type Cells, gatherCells, gatherNearCells } from '../smoothing/sums/cells.ts';
import { type Distinct, distinctSources } from '../smoothing/sums/distinct.ts';
import { TERMS } from './curves/polynomials.ts';
import { CellPyramid } from './summary/cells.ts';

/** So many cells stay in the cache even if most are empty. */
const MOST_NEAR_CELLS = 4096;

/** What fitting asks of a column, which its values or a summary of them can answer. */
export interface Digest {
  readonly moments: Moments;
  /** The width below which the values cannot be told apart; 0 if they are known exactly. */
  readonly resolution: number;
  quartiles(): number[];
  /** The occupied cells of a power-of-two width. It may give `undefined` if there are more than `capacity`. */
  cells(width: number, capacity: number): Cells | undefined;
  distinct(): Distinct;
}

/** A column in memory. Each answer is worked out once, and wider cells are made from the finest so far. */
export function digestOf(values: Float64Array, name: string): Digest {
  const moments = finiteMoments(values, name);
  let quartiles: number[] | undefined;
  let distinct: Distinct | undefined;
  let pyramid: CellPyramid | undefined;
  return {
    moments,
    resolution: 0,
    quartiles: () => (quartiles ??= quantiles(values, [0.25, 0.75])),
    distinct: () => (distinct ??= distinctSources(present(values, moments), undefined)),
    cells(width, capacity) {
      if (pyramid && pyramid.finest.width <= width) return pyramid.at(width);
      const near = (moments.max - moments.min) / width + 2 <= Math.min(capacity, MOST_NEAR_CELLS);
      const cells = near
        ? gatherNearCells(values, width, TERMS, moments)
        : gatherCells(values, undefined, width, TERMS, capacity);
      if (cells) pyramid = new CellPyramid(cells);
      return cells;
    },
  };
}

/** The moments of a column, which is refused if a value is infinite. */
export function finiteMoments(values: Float64Array, name: string): Moments {
  const moments = momentsOf(values);
  requireFinite(values, name, moments);
  return moments;
}

function present(values: Float64Array, { count }: Moments): Float64Array {
  return count === values.length ? values : values.filter((value) => !Number.isNaN(value));
}
