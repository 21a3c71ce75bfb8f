// Universal kriging from its bordered equations, and Gaussian fields to try it on.
import { createRandom } from '../../src/core/random.ts';
import { cholesky } from '../../src/numeric/cholesky.ts';

export function directCovariance({ sill, range, smoothness = 0.5 }, distance) {
  const t = distance / range;
  return sill * Math.exp(-t) * { 0.5: 1, 1.5: 1 + t, 2.5: 1 + t + (t * t) / 3 }[smoothness];
}

export const planeDistance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Gaussian elimination with partial pivoting. */
function solve(matrix, right) {
  const rows = matrix.map((row, i) => [...row, right[i]]);
  for (let j = 0; j < rows.length; j++) {
    const pivot = rows.reduce(
      (best, row, i) => (i > j && Math.abs(row[j]) > Math.abs(rows[best][j]) ? i : best),
      j,
    );
    [rows[j], rows[pivot]] = [rows[pivot], rows[j]];
    for (const [i, row] of rows.entries()) {
      if (i !== j) rows[i] = row.map((value, k) => value - (row[j] / rows[j][j]) * rows[j][k]);
    }
  }
  return rows.map((row, i) => row.at(-1) / row[i]);
}

/** Rows are two coordinates and then any covariates. Gives [prediction, variance] at one such `point`. */
export function directKriging(rows, y, covariance, point, distance = planeDistance) {
  const trend = (row) => [1, ...row.slice(2)];
  const towards = (row) => [
    ...rows.map((site) => directCovariance(covariance, distance(site, row))),
    ...trend(row),
  ];
  const matrix = [
    ...rows.map((row, i) => towards(row).with(i, covariance.sill + covariance.nugget)),
    ...trend(point).map((_, j, all) => [...rows.map((row) => trend(row)[j]), ...all.map(() => 0)]),
  ];
  const right = towards(point);
  const weights = solve(matrix, right);
  return [
    y.reduce((sum, value, i) => sum + value * weights[i], 0),
    right.reduce((rest, value, i) => rest - value * weights[i], covariance.sill + covariance.nugget),
  ];
}

/** A nearly Gaussian field of variance 1, as a sum of waves. A Matérn's frequencies follow Student's t with 2ν degrees. */
export function maternField(range, smoothness, seed) {
  const random = createRandom(seed);
  const waves = Array.from({ length: 600 }, () => {
    const scale = range * Math.hypot(...Array.from({ length: 2 * smoothness }, random.normal));
    return [random.normal() / scale, random.normal() / scale, 2 * Math.PI * random.uniform()];
  });
  return (x, y) =>
    waves.reduce((sum, [u, w, phase]) => sum + Math.cos(u * x + w * y + phase), 0) / Math.sqrt(300);
}

/** Sites in a square of side 100, with z = 3 + 2h + the field + noise. */
export function survey(count, field, noise, seed) {
  const random = createRandom(seed);
  const [x, y] = [0, 1].map(() => new Float64Array(count).map(() => 100 * random.uniform()));
  const h = x.map(random.normal);
  return { x, y, h, z: x.map((_, i) => 3 + 2 * h[i] + field(x[i], y[i]) + noise * random.normal()) };
}

/** As {@link survey}, with an exact draw of the field, cut into two parts after `first` rows. */
export function exactSurveys(count, first, covariance, seed) {
  const data = survey(count, () => 0, Math.sqrt(covariance.nugget), seed);
  const { x, y, z } = data;
  const matrix = new Float64Array(count * count).map((_, at) => {
    const [i, j] = [at % count, Math.floor(at / count)];
    return i > j ? 0 : directCovariance(covariance, Math.hypot(x[i] - x[j], y[i] - y[j]));
  });
  const [factor, draws] = [cholesky(matrix, count), x.map(createRandom(seed, 1).normal)];
  for (let j = 0; j < count; j++) for (let i = 0; i <= j; i++) z[j] += factor[j * count + i] * draws[i];
  const part = (from, to) =>
    Object.fromEntries(Object.entries(data).map(([name, all]) => [name, all.slice(from, to)]));
  return [part(0, first), part(first)];
}
