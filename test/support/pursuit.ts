import { existsSync } from 'node:fs';
import { createRandom } from '../../src/core/random.ts';
import { toTable } from '../../src/index.ts';
import { dot } from '../../src/numeric/vectors.ts';
import { readShared, sharedPath } from './shared.ts';

/** A draw from a mixture of normals, each given as [share, mean, standard deviation]. */
function mixture(...parts) {
  const mean = parts.reduce((sum, [share, centre]) => sum + share * centre, 0);
  const variance = parts.reduce(
    (sum, [share, centre, sd]) => sum + share * ((centre - mean) ** 2 + sd ** 2),
    0,
  );
  return (random) => {
    let part = 0;
    for (let left = random.uniform(); left >= parts[part][0] && part < parts.length - 1; part++)
      left -= parts[part][0];
    const [, centre, sd] = parts[part];
    return (centre + sd * random.normal()) / Math.sqrt(variance);
  };
}

const exponential = (random) => -Math.log(1 - random.uniform());

/** Six unlike distributions of variance 1: uniform, exponential, Laplace and three normal mixtures. */
const SOURCES = [
  (random) => Math.sqrt(12) * random.uniform(),
  exponential,
  (random) => (exponential(random) - exponential(random)) / Math.SQRT2,
  mixture([0.5, -2, 1], [0.5, 2, 1]),
  mixture([0.75, -1, 1], [0.25, 3, 1]),
  mixture([0.25, -3, 0.7], [0.5, 0, 0.7], [0.25, 3, 0.7]),
];

/** Random blends `x` of `count` sources. `mixing` has a row for each column of `x`. */
export function blendedSources(rows, count, seed, draws = SOURCES) {
  const random = createRandom(seed);
  const sources = Array.from({ length: count }, (_, k) =>
    new Float64Array(rows).map(() => draws[k % draws.length](random)),
  );
  const mixing = sources.map(() => new Float64Array(count).map(random.normal));
  const x = mixing.map((weights) =>
    new Float64Array(rows).map((_, row) =>
      weights.reduce((sum, weight, k) => sum + weight * sources[k][row], 0),
    ),
  );
  return { x, mixing, sources };
}

/** From 0, if unmixing × mixing only scales and reorders the sources, to 1. Both are given as rows. */
export function amariIndex(unmixing, mixing) {
  const product = unmixing.map((weights) =>
    Array.from(mixing[0], (_, k) =>
      Math.abs(weights.reduce((sum, weight, j) => sum + weight * mixing[j][k], 0)),
    ),
  );
  const lines = [...product, ...product.map((_, k) => product.map((row) => row[k]))];
  const leak = lines.reduce((sum, line) => sum + line.reduce((a, b) => a + b) / Math.max(...line) - 1, 0);
  return leak / (2 * product.length * (product.length - 1));
}

/** Correlated normal columns, and a target of two ridge functions plus noise of standard deviation 0.3. */
export function twoRidges(rows, count, seed) {
  const random = createRandom(seed);
  const common = new Float64Array(rows).map(random.normal);
  const x = Array.from({ length: count }, () => common.map((value) => 0.5 * value + random.normal()));
  const truth = common.map((_, row) => {
    const [a, b, c, d] = x.slice(0, 4).map((column) => column[row]);
    return 2 * Math.tanh(a + b - c) + Math.cos(0.8 * (c - d) + 0.3 * a);
  });
  return { x, truth, y: truth.map((value) => value + 0.3 * random.normal()) };
}

/**
 * A real table whose last column is the target, with every fourth row held out. Labels become 1, 2, ….
 * `undefined` if the file is not at hand.
 */
export function heldOut(name, without = []) {
  if (!existsSync(sharedPath(`data/${name}.csv`))) return undefined;
  const entries = Object.entries(readShared(`data/${name}.csv`)).filter(([key]) => !without.includes(key));
  const [targetName, cells] = entries.pop();
  const classes = targetName === 'class' && [...new Set(cells)];
  const target = Float64Array.from(cells, (cell) => (classes ? classes.indexOf(cell) + 1 : cell));
  const { columns } = toTable(Object.fromEntries(entries));
  const train = (values) => values.filter((_, row) => row % 4 !== 0);
  const test = (values) => values.filter((_, row) => row % 4 === 0);
  return { x: columns.map(train), y: train(target), test: columns.map(test), actual: test(target) };
}

export function correlation(first, second) {
  const [a, b] = [first, second].map((values) => {
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    return Float64Array.from(values, (value) => value - mean);
  });
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}
