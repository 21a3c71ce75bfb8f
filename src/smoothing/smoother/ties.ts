// Rows with the same x may share part of their error, as replicates of one batch do. They then count as fewer.
import type { SortedPoints } from '../approximate/runs.ts';
import type { Noise } from './noise.ts';

export type Rows = SortedPoints & { y: Float64Array };

/** With fewer values of x than this, as with doses, the scatter of their means may well be the curve. */
export const LEAST_DISTINCT = 20;

export function hasTies(x: Float64Array): boolean {
  for (let i = 1; i < x.length; i++) if (x[i] === x[i - 1]) return true;
  return false;
}

/** Calls `visit` with each distinct x, the weighted mean of its y, and their weight. */
export function eachTie(
  { x, y, weights }: Rows,
  visit: (x: number, mean: number, mass: number) => void,
): void {
  for (let i = 0; i < x.length; ) {
    const first = i;
    let mass = 0;
    let rise = 0;
    for (; i < x.length && x[i] === x[first]; i++) {
      const weight = weights ? weights[i] : 1;
      mass += weight;
      rise += weight * (y[i] - y[first]);
    }
    visit(x[first], y[first] + rise / mass, mass);
  }
}

/** The mean y at each distinct x, with its weight, scaled to a mean of 1. With no ties, the rows themselves. */
export function tieMeans(rows: Rows): Rows {
  let count = 0;
  eachTie(rows, () => count++);
  if (count === rows.x.length) return rows;
  const [x, y, weights] = [0, 1, 2].map(() => new Float64Array(count));
  let tie = 0;
  eachTie(rows, (place, mean, mass) => {
    x[tie] = place;
    y[tie] = mean;
    weights[tie++] = (mass * count) / rows.x.length;
  });
  return { x, y, weights };
}

/** How many times more the means of tied rows scatter than independent errors would make them; 1 unless clearly more. */
export function sharedInflation({ between, within, size }: Noise, rowCount: number): number {
  const count = rowCount / size;
  const error = Math.sqrt(4 / count + 2 / (rowCount - count));
  if (!(count > LEAST_DISTINCT - 0.5 && between > within * Math.exp(2 * error))) return 1;
  // A row's own variance is what it shares, (between − within) / size, and what it does not.
  return between / (within + (between - within) / size);
}
