import { requireFinite } from '../core/checks.ts';
import { sampleRows } from '../core/sample-rows.ts';
import { gather } from '../core/table.ts';
import { extentOf, type Moments, momentsOf } from '../numeric/moments.ts';
import { quantiles } from '../numeric/quantile.ts';
import { type Cells, gatherCells } from '../smoothing/sums/cells.ts';
import { type Distinct, distinctSources } from '../smoothing/sums/distinct.ts';
import { TERMS } from './curves/polynomials.ts';
import { gatherNearCells } from './near-cells.ts';
import { CellPyramid } from './summary/cells.ts';

/** So many cells stay in the cache even if most are empty. */
const MOST_NEAR_CELLS = 4096;
/** A sample of an eighth of the rows, within these. The least seldom settles the spread, and the most usually does. */
const SAMPLED = { least: 1024, most: 3072 };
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
  let bounds: number[] | undefined;
  let distinct: Distinct | undefined;
  let pyramid: CellPyramid | undefined;
  return {
    moments,
    resolution: 0,
    iqr,
    iqrBounds() {
      bounds ??= sampledBounds(values) ?? [iqr(), iqr()];
      return bounds;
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

/** Bounds on the interquartile range from a sample, with a margin of 4.6 standard errors about each quartile. */
function sampledBounds(values: Float64Array): number[] | undefined {
  if (values.length < 8 * SAMPLED.least) return undefined;
  const sample = gather(values, sampleRows(values.length, Math.min(SAMPLED.most, values.length >> 3)));
  const margin = 2 / Math.sqrt(extentOf(sample).count);
  if (!(margin < QUARTILES[0])) return undefined;
  const [a, b, c, d] = quantiles(
    sample,
    QUARTILES.flatMap((share) => [share - margin, share + margin]),
  );
  return [c - b, d - a];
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
