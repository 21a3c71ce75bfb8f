// An autoregression for a series of points in feature space, which is known only by its inner products.
// bench/test-level.ts measures the level that it leaves the test with.
import { gather } from '../../core/table.ts';
import { addScaled, dot } from '../../numeric/vectors.ts';

type InnerProduct = (i: number, j: number) => number;

/** A filter applied to every window of each series in turn. Each must be at least as long as the filter. */
export function innovations(values: Float64Array, series: number[][], filter: Float64Array): Float64Array {
  const filtered = new Float64Array(series.reduce((sum, { length }) => sum + length + 1 - filter.length, 0));
  let next = 0;
  for (const units of series) {
    const own = gather(values, units);
    const sums = filtered.subarray(next, next + own.length + 1 - filter.length);
    for (const [k, weight] of filter.entries()) addScaled(sums, weight, own.subarray(k));
    next += sums.length;
  }
  return filtered;
}

/** The nearest frequencies that a fit leaves, from which the spectrum at those that it took is judged. */
const NEAR_FREQUENCIES = 2;

/** At half the frequency a random walk has this many times the power, and a stationary series less. */
const STEEPEST_RISE = 4;

/** What a fit took from some series, besides their means. */
export interface Fitted {
  vectors: readonly Float64Array[];
  /** Whether they change quickly, as those of groups that take turns do. */
  alternates: boolean;
}

/**
 * The weights that take a window of some series to its last value's innovation. The series are the `residuals` of a
 * fit of their means and some other vectors. Such a fit takes some frequencies of a series with it, and a filter of
 * what is left would leave a drift to pass for an effect. So that part is put back, at the top of its likely range.
 */
export function whiteningFilter(
  product: InnerProduct,
  series: number[][],
  residuals: (values: Float64Array) => Float64Array,
  { vectors: fitted, alternates }: Fitted = { vectors: [], alternates: false },
): Float64Array {
  const count = series.reduce((sum, { length }) => sum + length, 0);
  const slowWaves = (length: number) =>
    Array.from({ length }, (_, k) => {
      const wave = new Float64Array(count);
      for (const units of series) {
        for (const [t, unit] of units.entries())
          wave[unit] = Math.cos((Math.PI * (k + 1) * (t + 0.5)) / units.length);
      }
      return wave;
    });
  // The means take the lowest frequencies, and so do slow vectors. Those beside a fast one's are its slow modulations.
  const slow = slowWaves(NEAR_FREQUENCIES + (alternates ? 0 : fitted.length));
  const beside = (vector: Float64Array) => slow.map((wave) => wave.map((value, i) => value * vector[i]));
  const bands = [slow, ...(alternates ? [fitted.flatMap(beside)] : [])].map((waves) => waves.map(residuals));
  const sums = bands.map(() => 0);
  let [trace, squares] = [0, 0];
  for (const units of series) {
    const row = new Float64Array(units.length);
    const own = bands.map((waves) => waves.map((wave) => gather(wave, units)));
    for (const [t, i] of units.entries()) {
      for (let u = 0; u < row.length; u++) row[u] = product(i, units[u]);
      trace += product(i, i);
      squares += dot(row, row);
      for (const [band, waves] of own.entries())
        for (const wave of waves) sums[band] += wave[t] * dot(row, wave);
    }
  }
  // The independent coordinates, over all the series, that would give sums as steady as these (Satterthwaite).
  const dimensions = trace ** 2 / squares;
  const [lostToMeans, lostToFitted = lostToMeans] = bands.map((waves, band) => {
    const power = sums[band] / waves.reduce((sum, wave) => sum + dot(wave, wave), 0);
    const rise = Math.min(STEEPEST_RISE, Math.max(1, (power * count) / trace));
    // Two standard errors of the logarithm of a χ².
    return power * rise * Math.exp(2 * Math.sqrt(2 / (NEAR_FREQUENCIES * dimensions))) || 0;
  });

  const length = count / series.length;
  const size = 1 + Math.floor(Math.sqrt(length));
  const products = Array.from({ length: size }, () => new Float64Array(size));
  for (const units of series) {
    const windows = units.length + 1 - size;
    // Each window's products at one lag are a stretch of the series' own, so they are differences of running sums.
    const running = new Float64Array(units.length + 1);
    for (let lag = 0; lag < size && windows > 0; lag++) {
      for (let t = 0; t + lag < units.length; t++) {
        const [i, j] = [units[t], units[t + lag]];
        const along = fitted.reduce((sum, vector) => sum + vector[i] * vector[j], 0);
        running[t + 1] = running[t] + product(i, j) + lostToMeans / units.length + lostToFitted * along;
      }
      for (let a = 0; a + lag < size; a++) {
        products[a][a + lag] += running[a + windows] - running[a];
        products[a + lag][a] = products[a][a + lag];
      }
    }
  }
  return burg(products, length * dimensions);
}

/** Burg's recursion on the sums of products at each two lags, to the order that is best by Akaike's criterion. */
function burg(products: Float64Array[], observations: number): Float64Array {
  const most = products.length - 1;
  const inner = (a: Float64Array, b: Float64Array) =>
    a.reduce((sum, weight, k) => sum + weight * dot(products[k], b), 0);
  let forward = new Float64Array(most + 1).fill(1, most);
  let best = { filter: Float64Array.of(1), criterion: Infinity };
  for (let order = 1, criterion = 0; order <= most; order++) {
    const backward = forward.slice();
    backward.subarray(most - order).reverse();
    const reflection =
      (2 * inner(forward, backward)) / (inner(forward, forward) + inner(backward, backward)) || 0;
    forward = forward.map((weight, k) => weight - reflection * backward[k]);
    criterion += observations * Math.log(1 - reflection ** 2) + 2;
    if (criterion < best.criterion) best = { filter: forward.slice(most - order), criterion };
  }
  return best.filter;
}
