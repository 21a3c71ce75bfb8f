// Simulated microbiome studies: logistic-normal communities, read to some depth.
import type { Random } from '../../src/core/random.ts';

export const TAXA = 60;

export const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));

/** A deviation in the logarithm of each taxon. */
export const deviations = (random: Random, sd: number) => times(TAXA, () => sd * random.normal());

/** Poisson counts of a community whose abundances fall by a factor of 8,000 from first to last, moved by some `shifts`. */
export function read(random: Random, depth: number, ...shifts: number[][]): number[] {
  const weights = times(TAXA, (j) =>
    Math.exp(shifts.reduce((log, shift) => log + shift[j], (-9 * j) / TAXA)),
  );
  const total = weights.reduce((a, b) => a + b);
  return weights.map((weight) => poisson(random, (depth * weight) / total));
}

function poisson(random: Random, mean: number): number {
  if (mean > 50) return Math.round(mean + Math.sqrt(mean) * random.normal());
  let count = 0;
  for (let product = random.uniform(); product > Math.exp(-mean); count++) product *= random.uniform();
  return count;
}

/** An autoregression of order 1 with unit steps. With a `correlation` of 1 it is a random walk. */
export function series(random: Random, length: number, correlation: number): number[] {
  let last = correlation < 1 ? random.normal() / Math.sqrt(1 - correlation ** 2) : 0;
  return times(length, () => (last = correlation * last + random.normal()));
}

/** Groups that take turns for so many rounds. They share a drift, and each has a series of its `own` correlation. */
export function turns(random: Random, groups: number, rounds: number, own: number) {
  const [shared, paths] = [series(random, rounds, 0.9), times(groups, () => series(random, rounds, own))];
  const group = times(groups * rounds, (row) => row % groups);
  return {
    x: group.map((k, row) => 2 * shared[(row - k) / groups] + paths[k][(row - k) / groups]),
    group: group.map((k) => `g${k}`),
  };
}

/** Subjects with these numbers of visits. Subjects differ from each other as much as a subject's visits do. */
export function visits(
  random: Random,
  counts: number[],
  shiftOf = (_subject: number) => deviations(random, 0),
) {
  const subject = counts.flatMap((count, index) => times(count, () => index));
  const own = counts.map((_, index) => [deviations(random, 0.8), shiftOf(index)]);
  return {
    subject,
    counts: subject.map((index) => read(random, 2000, ...own[index], deviations(random, 0.8))),
  };
}

/** A small study by formula, for which vegan's results are known. */
export const vegan = {
  counts: times(23, (i) =>
    times(9, (j) => Math.max(0, ((7 * i * i + 13 * j + 5 * i * j * j) % 23) - 7 + (j === i % 6 ? 9 : 0))),
  ),
  group: times(23, (i) => 'abbccc'[i % 6]),
  age: times(23, (i) => ((7 * i) % 11) + i / 4),
  sex: times(23, (i) => 'fm'[(i * i + Math.floor(i / 3)) % 2]),
};
