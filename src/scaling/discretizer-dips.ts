// Whether a column has more than one mode. The transform alone makes dips, by gathering a tail or an end into a bump.
import { sampleRows } from '../core/sample-rows.ts';
import { gather } from '../core/table.ts';
import { Locator } from '../numeric/locator.ts';
import { distinctSources, runningTotals } from '../smoothing/sums/distinct.ts';

/** Enough to hold 16 values of a component with 0.2% of the rows. */
const MOST_ROWS = 8192;

// The excess that each side of a dip needs. By simulation, uniform and long-tailed values then pass about 5% of the time.
const greaterExcess = (rowCount: number) => Math.min(1.9, 0.45 * Math.log(rowCount));
/** A cut that is `depth` standard errors deep in the transformed density is some evidence in itself. */
const lesserExcess = (depth: number) => 0.4 - Math.min(2, depth) / 2;

/**
 * Whether the values themselves dip at any of the cuts. With one mode, no interval is less dense than both of its
 * neighbours; so a dip is an interval about a cut that is significantly less dense than one on each side.
 *
 * @see Dümbgen and Walther, "Multiscale inference about a density", 2008
 */
export function hasDip(column: Float64Array, cuts: readonly { at: number; depth: number }[]): boolean {
  const present = gather(column, sampleRows(column.length, MOST_ROWS)).filter(
    (value) => !Number.isNaN(value),
  );
  const { values, weights } = distinctSources(present, undefined);
  // A flag's two values, and a point mass with most of the rows, are components of their own.
  if (values.length < 3 || weights.some((count) => 2 * count > present.length)) return true;
  // Half of the rows at a value count to either side of it, so that rounding makes no dips.
  const totals = runningTotals(weights);
  const ranks = weights.map((count, i) => totals[i] + count / 2);
  const [byRank, byValue] = [new Locator(ranks), new Locator(values)];

  /** The values at growing numbers of rows from one, down (−1) or up (1) to the end. */
  const endsFrom = (start: number, sign: number) => {
    const ends = new Set([start]);
    for (let rows = 1; rows < 2 * present.length; rows *= Math.SQRT2)
      ends.add(Math.max(0, byRank.countUpTo(ranks[start] + sign * rows) - 1));
    return [...ends];
  };

  /**
   * In standard errors, how much denser the side from `edge` to `far` is than the dip from `edge` to `other`, less
   * what the best of so many intervals of that size would show by chance.
   */
  const excess = (far: number, edge: number, other: number) => {
    const side = Math.abs(ranks[far] - ranks[edge]);
    const dip = Math.abs(ranks[other] - ranks[edge]);
    const evenDip = (side + dip) * ((values[edge] - values[other]) / (values[far] - values[other]));
    if (!(dip < evenDip)) return -Infinity;
    const logRatio = side * Math.log(side / (side + dip - evenDip)) + dip * Math.log(dip / evenDip);
    return (
      Math.sqrt(2 * Math.max(0, logRatio)) - Math.sqrt(2 * Math.log(present.length / Math.min(side, evenDip)))
    );
  };

  /** The greatest excess of any side that ends past `ends[edge]`. */
  const bestSide = (ends: number[], edge: number, other: number) => {
    let best = -Infinity;
    for (let far = edge + 1; far < ends.length; far++)
      best = Math.max(best, excess(ends[far], ends[edge], other));
    return best;
  };

  return cuts.some(({ at, depth }) => {
    const above = Math.min(Math.max(1, byValue.countUpTo(at)), values.length - 1);
    const [lows, highs] = [endsFrom(above - 1, -1), endsFrom(above, 1)];
    return lows.some((from, i) =>
      highs.some((to, j) => {
        const left = bestSide(lows, i, to);
        if (!(left > lesserExcess(depth))) return false;
        const right = bestSide(highs, j, from);
        return right > lesserExcess(depth) && Math.max(left, right) > greaterExcess(present.length);
      }),
    );
  });
}
