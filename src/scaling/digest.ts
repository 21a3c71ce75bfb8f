import { requireFinite } from '../core/checks.ts';
import { type Moments, momentsOf } from '../numeric/moments.ts';
import { bracket, quantiles } from '../numeric/quantile.ts';
import { type Cells, gatherCells } from '../smoothing/sums/cells.ts';
import { type Distinct, distinctSources } from '../smoothing/sums/distinct.ts';
import { TERMS } from './curves/polynomials.ts';
import { gatherNearCells } from './near-cells.ts';
import { CellPyramid } from './summary/cells.ts';

/** So many cells stay in the cache even if most are empty. */
const MOST_NEAR_CELLS = 4096;
/** In a shorter column, a sample seldom settles the interquartile range, and saves little when it does. */
const LEAST_SAMPLED = 8192;
export const QUARTILES = [0.25, 0.75];

/** What fitting asks of a column, which its values or a summary of them can answer. */
export interface Digest {
  readonly moments: Moments;
  /** The width below which the values cannot be told apart; 0 if they are known exactly. */
  readonly resolution: number;
  /** The interquartile range. */
  iqr(): number;
  /** The least and the greatest that it can be, as far as is known without a pass over the values. */
  iqrBounds(): number[];
  /** The occupied cells of a power-of-two width. It may give `undefined` if there are more than `capacity`. */
  cells(width: number, capacity: number): Cells | undefined;
  distinct(): Distinct;
}

/** A column in memory. Each answer is worked out once, and wider cells are made from the finest so far. */
export function digestOf(values: Float64Array, name: string): Digest {
  const moments = finiteMoments(values, name);
  let quartiles: number[] | undefined;
  const iqr = () => {
    quartiles ??= quantiles(values, QUARTILES);
    return quartiles[1] - quartiles[0];
  };
  let brackets: number[][] | undefined;
  let distinct: Distinct | undefined;
  let pyramid: CellPyramid | undefined;
  return {
    moments,
    resolution: 0,
    iqr,
    iqrBounds() {
      if (moments.count < LEAST_SAMPLED) return [iqr(), iqr()];
      brackets ??= bracket(values, undefined, QUARTILES);
      const [lower, upper] = brackets;
      return [upper[0] - lower[1], upper[1] - lower[0]];
    },
    distinct: () => (distinct ??= distinctSources(present(values, moments), undefined)),
    cells(width, capacity) {
      if (pyramid && pyramid.finest.width <= width) return pyramid.at(width);
      const near = (moments.max - moments.min) / width + 2 <= Math.min(capacity, MOST_NEAR_CELLS);
      const cells = near
        ? gatherNearCells(values, width, moments)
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
