// Two blobs show their valley best on the line through their centres. Every point counts there,
// however many columns there are, so it finds valleys that nearest neighbours are too noisy to show.

/** Some points, and how they lie about their centre. */
export interface Spread {
  rows: number[];
  centre: Float64Array;
  /** The squared distance of each from the centre. */
  squares: Float64Array;
  /** The correlation of sparseness with distance from the centre: high in a blob, low in a piece of a curve. */
  roundness: number;
}

/** The dip, in standard errors, that is taken for chance: more where it is the only sign of any clusters. */
const CHANCE = 1.3;
const CHANCE_ALONE = 2;
/** Bins from one centre to the other, and to either foot of the triangle that smooths their counts. */
const BINS = 32;
const FOOT = 10;

export function spreadOf(rows: number[], columns: readonly Float64Array[], sparseness: Float64Array): Spread {
  const count = rows.length;
  const centre = new Float64Array(columns.length);
  const squares = new Float64Array(count);
  for (let j = 0; j < columns.length; j++) {
    const column = columns[j];
    let sum = 0;
    for (let i = 0; i < count; i++) sum += column[rows[i]];
    centre[j] = sum / count;
    for (let i = 0; i < count; i++) squares[i] += (column[rows[i]] - centre[j]) ** 2;
  }
  let [x, y, xx, yy, xy] = [0, 0, 0, 0, 0];
  for (let i = 0; i < count; i++) {
    const [distance, log] = [Math.sqrt(squares[i]), sparseness[rows[i]]];
    x += distance;
    y += log;
    xx += squares[i];
    yy += log * log;
    xy += distance * log;
  }
  const roundness = (count * xy - x * y) / Math.sqrt((count * xx - x * x) * (count * yy - y * y));
  return { rows, centre, squares, roundness };
}

/** By how many standard errors the dip between two groups is deeper than chance would make it. */
export function dipBetween(a: Spread, b: Spread, columns: readonly Float64Array[]): number {
  const both = a.rows.length + b.rows.length;

  const rows = a.rows.concat(b.rows);
  // A point pulls its own centre, which in many columns would part any two groups. That pull is taken back.
  const along = new Float64Array(both);
  along.set(a.squares.map((square) => square / (a.rows.length - 1)));
  along.set(
    b.squares.map((square) => -square / (b.rows.length - 1)),
    a.rows.length,
  );
  let square = 0;
  for (let j = 0; j < columns.length; j++) {
    const [column, origin, step] = [columns[j], a.centre[j], b.centre[j] - a.centre[j]];
    for (let i = 0; i < both; i++) along[i] += (column[rows[i]] - origin) * step;
    square += step * step;
  }
  // The heights reach a quarter of the way beyond each centre.
  const heights = new Float64Array(1.5 * BINS);
  for (const length of along) {
    const bin = Math.floor((length / square + 0.25) * BINS);
    for (let k = Math.max(0, bin - FOOT + 1); k < Math.min(heights.length, bin + FOOT); k++)
      heights[k] += 1 - Math.abs(k - bin) / FOOT;
  }
  // The root of such a smoothed count has variance 1/6, so a difference of two has 1/3.
  const roots = heights.map((height) => Math.sqrt(height + 1));
  const after = roots.slice();
  for (let k = after.length - 2; k >= 0; k--) after[k] = Math.max(after[k], after[k + 1]);
  let [before, dip] = [0, 0];
  for (let k = 0; k < roots.length; k++) {
    before = Math.max(before, roots[k]);
    dip = Math.max(dip, Math.min(before, after[k]) - roots[k]);
  }
  return dip * Math.sqrt(3) - (both < columns[0].length ? CHANCE : CHANCE_ALONE);
}
