import { createRandom } from '../../src/core/random.ts';
import { directDot } from './matrices.ts';

const sum = (values) => values.reduce((a, b) => a + b, 0);
const mean = (values) => sum(values) / values.length;
const squaredDistance = (x, y) => sum(x.map((value, j) => (value - y[j]) ** 2));

/** A kernel with all its parameters, as a function of two rows. */
export function directKernel({ type, gamma, kappa, degree, constant, power }) {
  const profile = {
    rbf: (x, y) => Math.exp(-gamma * squaredDistance(x, y)),
    laplacian: (x, y) => Math.exp(-gamma * sum(x.map((value, j) => Math.abs(value - y[j])))),
    exponential: (x, y) => Math.exp(-gamma * Math.sqrt(squaredDistance(x, y))),
    polynomial: (x, y) => (gamma * directDot(x, y) + constant) ** degree,
    linear: directDot,
    'von-mises-fisher': (x, y) => Math.exp(kappa * (directDot(x, y) - 1)),
    geodesic: (x, y) =>
      Math.exp(-gamma * (x.every((value, j) => value === y[j]) ? 0 : Math.acos(directDot(x, y)))),
  }[type];
  const map = (row) => {
    const raised = row.map((part) => part ** power);
    return raised.map((part) => part / Math.hypot(...raised));
  };
  return power ? (x, y) => profile(map(x), map(y)) : profile;
}

export function directGram(rows, kernel, against = rows) {
  const between = directKernel(kernel);
  return rows.map((x) => against.map((y) => between(x, y)));
}

/** The unbiased MMD² between the rows labelled `a` and those labelled `b`. */
export function directMmd(matrix, labels, a, b) {
  const between = (g, h) =>
    mean(matrix.flatMap((row, i) => row.filter((_, j) => i !== j && labels[i] === g && labels[j] === h)));
  return between(a, a) + between(b, b) - 2 * between(a, b);
}

/** The unbiased HSIC of Song and others. */
export function directHsic(first, second) {
  const n = first.length;
  const [k, l] = [first, second].map((matrix) => matrix.map((row, i) => row.with(i, 0)));
  const [kSums, lSums] = [k.map(sum), l.map(sum)];
  const trace = sum(k.map((row, i) => directDot(row, l[i])));
  const rest = (sum(kSums) * sum(lSums)) / (n - 1) / (n - 2) - (2 * directDot(kSums, lSums)) / (n - 2);
  return (trace + rest) / (n * (n - 3));
}

/** Rows of positive values, of which about the share `zeros` is 0. The first column has none. */
export function sparseRows(count, width, zeros, seed = 1) {
  const random = createRandom(seed);
  const draw = (_, j) => (j && random.uniform() < zeros ? 0 : Math.exp(random.normal() / 2));
  return Array.from({ length: count }, () => Array.from({ length: width }, draw));
}

/** Overlapping Gaussian classes around a circle, and a smooth function of the rows with noise. */
export function blobs(count, classCount, { width = 2, spread = 0.6, seed = 1 } = {}) {
  const random = createRandom(seed);
  const labels = Array.from({ length: count }, (_, row) => row % classCount);
  const rows = labels.map((label) => {
    const angle = (2 * Math.PI * label) / classCount;
    const centre = [Math.cos(angle), Math.sin(angle)];
    return Array.from({ length: width }, (_, j) => (centre[j] ?? 0) + spread * random.normal());
  });
  const truth = rows.map(([x, y]) => Math.sin(2 * x) + y * y);
  return { rows, labels, truth, target: truth.map((value) => value + 0.1 * random.normal()) };
}
