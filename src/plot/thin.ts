import { createRandom, sequence } from '../core/random.ts';
import { extentOf } from '../numeric/moments.ts';

/**
 * The rows to draw in a scatter plot: all of them, or about `most` in ascending order. A seeded sample
 * shows where the points are dense, and one point from each cell of a grid keeps the outliers.
 */
export function thinPoints(x: Float64Array, y: Float64Array, most = 3000): Int32Array {
  if (x.length <= most) return sequence(x.length);
  const side = Math.ceil(Math.sqrt(most / 3));
  const [column, line] = [x, y].map((values) => {
    const { min, max } = extentOf(values);
    return (row: number) => Math.floor(((values[row] - min) / (max - min || 1)) * (side - 0.5));
  });
  const random = createRandom(0);
  const stride = x.length / (most * (2 / 3));
  const seen = new Uint8Array(side * side);
  const rows: number[] = [];
  for (let row = 0, drawn = 0, next = 0; row < x.length; row++) {
    const cell = line(row) * side + column(row);
    const sampled = row >= next;
    if (sampled) next = (++drawn + random.uniform()) * stride;
    if (Number.isNaN(cell) || (seen[cell] && !sampled)) continue;
    seen[cell] = 1;
    rows.push(row);
  }
  return Int32Array.from(rows);
}

/** The rows to draw in a line: all of them, or the lowest and highest of each of `most` / 2 runs, so peaks stay. */
export function thinLine(y: ArrayLike<number>, most = 2000): Int32Array {
  if (y.length <= most) return sequence(y.length);
  const run = Math.ceil((2 * y.length) / most);
  const rows: number[] = [];
  for (let start = 0; start < y.length; start += run) {
    let [low, high] = [start, start];
    for (let row = start; row < Math.min(start + run, y.length); row++) {
      if (y[row] < y[low] || Number.isNaN(y[low])) low = row;
      if (y[row] > y[high] || Number.isNaN(y[high])) high = row;
    }
    rows.push(Math.min(low, high));
    if (low !== high) rows.push(Math.max(low, high));
  }
  return Int32Array.from(rows);
}

/** 1, 2, …, for the second axis of data that have only one. */
export function rowNumbers(count: number): Float64Array {
  return new Float64Array(count).map((_, row) => row + 1);
}

/** The subtitle of a figure that leaves some things out. */
export function firstOf(shown: number, count: number, things: string): string | undefined {
  return shown < count ? `The first ${shown} of ${count} ${things}` : undefined;
}
