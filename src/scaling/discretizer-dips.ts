// Whether a column has more than one mode. The transform alone makes dips, by gathering a tail or an end into a bump.
import { sampleRows } from '../core/sample-rows.ts';
import { gather } from '../core/table.ts';
import { Locator } from '../numeric/locator.ts';
import { distinctSources, runningTotals } from '../smoothing/sums/distinct.ts';

/** Enough to hold 16 values of a component with 0.1% of the rows. */
const MOST_ROWS = 16_384;

/** About the 95% point of the greater excess among uniform values, the least favourable single mode; by simulation. */
const criticalExcess = (rowCount: number) => Math.min(1.9, 0.45 * Math.log(rowCount));

/**
 * Whether the values themselves dip at any of the cuts. With one mode, no interval is less dense than both of its
 * neighbours; so a dip is an interval about a cut that is significantly less dense than one on each side.
 *
 * @see Dümbgen and Walther, "Multiscale inference about a density", 2008
 */
export function hasDip(column: Float64Array, cuts: readonly number[]): boolean {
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
    const [side, dip] = [Math.abs(ranks[far] - ranks[edge]), Math.abs(ranks[other] - ranks[edge])];
    const evenDip = (side + dip) * ((values[edge] - values[other]) / (values[far] - values[other]));
    if (!(dip < evenDip)) return 0;
    const logRatio = side * Math.log(side / (side + dip - evenDip)) + dip * Math.log(dip / evenDip);
    return Math.sqrt(2 * logRatio) - Math.sqrt(2 * Math.log(present.length / Math.min(side, evenDip))) || 0;
  };

  return cuts.some((cut) => {
    const above = Math.min(Math.max(1, byValue.countUpTo(cut)), values.length - 1);
    const [lows, highs] = [endsFrom(above - 1, -1), endsFrom(above, 1)];
    return lows.some((from, i) =>
      highs.some((to, j) => {
        const left = Math.max(0, ...lows.slice(i + 1).map((far) => excess(far, from, to)));
        const right = left && Math.max(0, ...highs.slice(j + 1).map((far) => excess(far, to, from)));
        return right > 0 && Math.max(left, right) > criticalExcess(present.length);
      }),
    );
  });
}
