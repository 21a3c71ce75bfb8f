// npx tsx bench/test-level.ts [DRAWS] [PATTERN]
// Prints how often testEffect rejects a true null hypothesis at 0.05 in simulated studies, and its drivers' false discovery rate.
import { type EffectOptions, testEffect } from '../src/analysis/test-effect.ts';
import { createRandom, type Random } from '../src/core/random.ts';
import { deviations, read, series, TAXA, times, turns, visits } from '../test/support/studies.ts';

const [draws, pattern] = [Number(process.argv[2] ?? 1000), new RegExp(process.argv[3] ?? '')];

type Study = (random: Random) => [data: object, target: ArrayLike<unknown>, options?: EffectOptions];

const halves = (size: number, first = size / 2) => times(size, (row) => (row < first ? 'a' : 'b'));

const depths =
  (ratio: number, geometry: EffectOptions['geometry'] = 'radial'): Study =>
  (random) => {
    const group = halves(30);
    const depth = (label: string) => (label === 'a' ? ratio : 1) * 1000 * Math.exp(0.4 * random.normal());
    return [group.map((label) => read(random, depth(label), deviations(random, 1))), group, { geometry }];
  };

/** Age moves every taxon, and decides the group the more, the greater its `strength`. */
function confounded(
  random: Random,
  size: number,
  strength: number,
  shift = (_label: string) => deviations(random, 0),
): ReturnType<Study> {
  const [age, slopes] = [times(size, random.normal), deviations(random, 0.5 * strength)];
  const group = age.map((years) => (strength * years + random.normal() > 0 ? 'a' : 'b'));
  const counts = age.map((years, row) =>
    read(
      random,
      2000,
      slopes.map((slope) => slope * years),
      shift(group[row]),
      deviations(random, 1),
    ),
  );
  return [counts, group, { covariates: { age }, geometry: 'radial' }];
}

const subjects =
  (first: number[], second: number[], shift?: (random: Random, isFirst: boolean) => number[]): Study =>
  (random) => {
    const { subject, counts } = visits(
      random,
      [...first, ...second],
      shift && ((index) => shift(random, index < first.length)),
    );
    return [
      counts,
      subject.map((index) => (index < first.length ? 'a' : 'b')),
      { blocks: subject, geometry: 'radial' },
    ];
  };

const drifting = (random: Random, length: number, correlation: number) => {
  const paths = times(TAXA, () => series(random, length, correlation));
  return times(length, (t) =>
    read(
      random,
      2000,
      paths.map((path) => 0.4 * path[t]),
      deviations(random, 0.4),
    ),
  );
};

const twoSeries =
  (length: number, correlation: number): Study =>
  (random) => [{ x: series(random, length, correlation) }, series(random, length, correlation)];

const inTurn =
  (groups: number, rounds: number, correlation: number): Study =>
  (random) => {
    const { x, group } = turns(random, groups, rounds, correlation);
    return [{ x }, group];
  };

const nulls: Record<string, Study> = {
  'Equal depths': depths(1),
  'Depths 1.3 to 1, clr': depths(1.3, 'clr'),
  'Tenfold depths': depths(10),
  'Tenfold depths, clr': depths(10, 'clr'),
  'Tenfold depths, Bray-Curtis': depths(10, 'bray-curtis'),
  'Tenfold depths, Jaccard': depths(10, 'jaccard'),
  'A confounder': (random) => confounded(random, 40, 1),
  'A strong confounder, in 100 samples': (random) => confounded(random, 100, 2),
  'Subjects: 12 × 10 visits against 12 × 2': subjects(
    times(12, () => 10),
    times(12, () => 2),
  ),
  'Subjects: 6 × 1 visit against 18 × 6': subjects(
    times(6, () => 1),
    times(18, () => 6),
  ),
  'Subjects: 1 to 8 visits each': (random) =>
    subjects(
      times(8, () => 1 + random.index(8)),
      times(12, () => 1 + random.index(8)),
    )(random),
  'Subjects: 1 to 4 visits against 3 to 8': (random) =>
    subjects(
      times(8, () => 1 + random.index(4)),
      times(14, () => 3 + random.index(6)),
    )(random),
  'Series: two random walks of 200': twoSeries(200, 1),
  'Series: two of 50, autocorrelation 0.8': twoSeries(50, 0.8),
  'Series: two of 100, autocorrelation 0.4': twoSeries(100, 0.4),
  'Series: before and after, 100 of autocorrelation 0.7': (random) => [
    { x: series(random, 100, 0.7) },
    halves(100),
  ],
  'Series: before and after, a random walk of 100': (random) => [{ x: series(random, 100, 1) }, halves(100)],
  'Series: a trend, and 100 of autocorrelation 0.9': (random) => [
    { x: series(random, 100, 0.9) },
    times(100, (t) => t),
    { method: 'hsic' },
  ],
  'Series: before and after, a community that drifts for 60 days': (random) => [
    drifting(random, 60, 0.9),
    halves(60),
    { geometry: 'radial' },
  ],
  'Turns: 6 treatments in 20 blocks': inTurn(6, 20, 0),
  'Turns: 4 series of 30, autocorrelation 0.7': inTurn(4, 30, 0.7),
  'Turns: 2 random walks of 50': inTurn(2, 50, 1),
  'Turns: 4 random walks of 30': inTurn(4, 30, 1),
  'Series: time within 12 subjects that drift': (random) => [
    times(12, () => drifting(random, 6, 0.8)).flat(),
    times(72, (row) => row % 6),
    { blocks: times(72, (row) => Math.floor(row / 6)), method: 'hsic', geometry: 'radial' },
  ],
};

/** Eight middling taxa are four times as abundant in one group, or a quarter. */
const changed = times(8, (k) => 12 + 4 * k);
const change = (isFirst: boolean) =>
  times(TAXA, (j) => (isFirst && changed.includes(j) ? (j % 8 ? 1.4 : -1.4) : 0));

const alternatives: Record<string, Study> = {
  'Drivers: 20 against 20': (random) => [
    halves(40).map((label) => read(random, 2000, change(label === 'a'), deviations(random, 1))),
    halves(40),
    { geometry: 'radial' },
  ],
  'Drivers: tenfold depths': (random) => [
    halves(40).map((label) =>
      read(random, label === 'a' ? 20_000 : 2000, change(label === 'a'), deviations(random, 1)),
    ),
    halves(40),
    { geometry: 'radial' },
  ],
  'Drivers: a confounder': (random) => confounded(random, 40, 1, (label) => change(label === 'a')),
  'Drivers: 12 × 10 visits against 12 × 2': subjects(
    times(12, () => 10),
    times(12, () => 2),
    (_, isFirst) => change(isFirst),
  ),
};

function print(
  studies: Record<string, Study>,
  headings: string[],
  measure: (result: ReturnType<typeof testEffect>) => number[],
) {
  console.log(`| Study | ${headings.join(' | ')} |\n|---|${'--:|'.repeat(headings.length)}`);
  for (const [name, study] of Object.entries(studies).filter(([name]) => pattern.test(name))) {
    const results = times(draws, (seed) => {
      const [data, target, options] = study(createRandom(seed, 18));
      return measure(testEffect(data, target, { ...options, permutations: 99, seed }));
    });
    const means = headings.map((_, k) => results.reduce((sum, each) => sum + each[k], 0) / draws);
    console.log(`| ${name} | ${means.map((mean) => mean.toFixed(3)).join(' | ')} |`);
  }
}

print(nulls, ['p ≤ 0.05', 'Any driver'], ({ pValue, drivers }) => [+(pValue <= 0.05), +(drivers.length > 0)]);
print(alternatives, ['False discovery rate', 'Found'], ({ drivers }) => {
  const found = drivers.filter(({ column }) => changed.includes(Number(column.slice(1)) - 1)).length;
  return [(drivers.length - found) / Math.max(1, drivers.length), found / changed.length];
});
