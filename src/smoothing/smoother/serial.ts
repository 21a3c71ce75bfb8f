// In a time series neighbouring errors are alike. Methods that assume otherwise take them for the curve.
import { scatteredRows, sequence } from '../../core/random.ts';
import { median } from '../../numeric/quantile.ts';
import { FIELDS, MASS, mergePoints, type SortedPoints, X, Y } from '../runs.ts';

const LEAST_POINTS = 60;
const MOST_COMPARED = 20_000;

/** The mean x, mean y and weight (scaled to a mean of 1) of each run of points no wider than `width`. */
export function blockMeans(points: SortedPoints, width: number) {
  const runs = mergePoints(points, width);
  const count = runs.length / FIELDS;
  const [x, y, weights] = [X, Y, MASS].map((field) => {
    const column = new Float64Array(count);
    const scale = field === MASS ? count / points.x.length : 1;
    for (let run = 0; run < count; run++) column[run] = scale * runs[run * FIELDS + field];
    return column;
  });
  return { x, y, weights };
}

/**
 * Whether y wanders at the scale of single points. Its typical squared distance from the line through the two
 * points k places away is level in k for independent noise, grows as k⁴ for a smooth curve, and at most as k here.
 */
export function wanders({ x, y }: { x: Float64Array; y: Float64Array }): boolean {
  if (x.length < LEAST_POINTS) return false;
  const inner = x.length - 8;
  const rows = inner > MOST_COMPARED ? scatteredRows(inner, MOST_COMPARED).sort() : sequence(inner);
  const distances = [1, 2, 4].map((k) =>
    Float64Array.from(rows, (row) => {
      const i = row + 4;
      const share = (x[i] - x[i - k]) / (x[i + k] - x[i - k]);
      const residual = y[i] - y[i - k] - share * (y[i + k] - y[i - k]);
      return residual ** 2 / (1 + share ** 2 + (1 - share) ** 2);
    }),
  );
  const growth = (from: number, to: number) => {
    const [one, two, four] = distances.map((all) =>
      median(all.subarray(from * rows.length, to * rows.length)),
    );
    return [two / one, four / two];
  };
  const error = 1 / Math.sqrt(rows.length);
  const [first, second] = growth(0, 1);
  const grows = first > 1 + 3 * error && first * second > 1 + 7 * error;
  // A curve that is fast in one stretch and slow in another can look like this too, but not in each third.
  const everywhere = [0, 1, 2]
    .map((k) => growth(k / 3, (k + 1) / 3))
    .every(([a, b]) => a > 1 + error && a * b > 1 + 4 * error && a * b < 12);
  return grows && everywhere && first < 3.5 && second < Math.min(3, 1.5 * first);
}

/**
 * How many times the correlation of neighbouring residuals multiplies the variance of their mean, were they
 * a first-order autoregression. It is 1 unless the correlation is three standard errors above zero.
 */
export function varianceInflation(residuals: SortedPoints): number {
  const { y } = blockMeans(residuals, 0);
  let squares = y[0] * y[0];
  let products = 0;
  let squaredProducts = 0;
  for (let i = 1; i < y.length; i++) {
    const product = y[i] * y[i - 1];
    squares += y[i] * y[i];
    products += product;
    squaredProducts += product * product;
  }
  return products > 3 * Math.sqrt(squaredProducts) ? (squares + products) / (squares - products) : 1;
}
