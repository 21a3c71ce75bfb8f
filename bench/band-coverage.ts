// npx tsx bench/band-coverage.ts [PATTERN]
// How often the smoother's 95% band holds the true curve, in seeded simulations: on average, and in brackets at the
// x where it does so least.
import { createRandom, type Random } from '../src/core/random.ts';
import { fitSmoother } from '../src/index.ts';
import { evenPoints } from '../src/smoothing/grid-axis.ts';

const DRAWS = 200;
const AT = evenPoints([0.02, 0.98], 49);

/** The error of a row. `previous` is that of the row before. */
type Noise = (random: Random, row: { x: number; index: number; previous: number }) => number;
type Placing = (random: Random, index: number, count: number) => number;

const wave = (x: number) => Math.sin(4 * Math.PI * x);
const normal: Noise = (random) => 0.3 * random.normal();
const even: Placing = (_random, index, count) => index / (count - 1);
const fives: Placing = (_random, index, count) => Math.floor(index / 5) / (count / 5 - 1);
const student: Noise = (random) =>
  (0.3 * random.normal()) / Math.hypot(random.normal(), random.normal(), random.normal());

const series = (correlation: number): Design => ({
  noise: (random, { previous }) =>
    correlation * previous + 0.3 * Math.sqrt(1 - correlation ** 2) * random.normal(),
  place: even,
});

function outcomes(logOdds: (x: number) => number): Design {
  const curve = (x: number) => 1 / (1 + Math.exp(-logOdds(x)));
  return {
    curve,
    noise: (random, { x }) => Number(random.uniform() < curve(x)) - curve(x),
    family: 'binomial',
  };
}

interface Design {
  family?: 'binomial';
  curve?(x: number): number;
  noise?: Noise;
  place?: Placing;
  robust?: boolean;
}

const designs: Record<string, Design> = {
  'Sine wave': {},
  'Straight line': { curve: (x) => 2 * x },
  'Narrow peak': { curve: (x) => x + 2 * Math.exp(-200 * (x - 0.5) ** 2) },
  'Noise that grows with x': { noise: (random, { x }) => (0.05 + 0.6 * x) * random.normal() },
  'Noise that steps from 0.05 to 1': { noise: (random, { x }) => (x < 0.5 ? 0.05 : 1) * random.normal() },
  'Skewed noise': { noise: (random) => -0.3 * (Math.log(1 - random.uniform()) + 1) },
  'Heavy-tailed noise (t, 3 degrees of freedom)': { noise: student },
  '5% wild values, robust': {
    noise: (random) => 0.3 * random.normal() + (random.uniform() < 0.05 ? 10 : 0),
    robust: true,
  },
  '0/1, logistic': outcomes((x) => 13 * (x - 0.5)),
  '0/1, rare': outcomes((x) => 3 * x - 5),
  '0/1, sine wave in the log odds': outcomes((x) => 2 * wave(x)),
  'Log-normal x': { curve: (x) => Math.sqrt(x), place: (random) => Math.exp(random.normal() - 2) },
  'Five rows at each x': { place: fives },
  'Five rows at each x, with correlated errors': {
    noise: (random, { index, previous }) =>
      index % 5 ? 0.8 * previous + 0.18 * random.normal() : 0.3 * random.normal(),
    place: fives,
  },
  'Time series, independent errors': series(0),
  'Time series, lag-one correlation 0.3': series(0.3),
  'Time series, lag-one correlation 0.6': series(0.6),
  'Time series, lag-one correlation 0.85': series(0.85),
};

function coverage(design: Design, count: number): string {
  const { curve = wave, noise = normal, place = (random) => random.uniform(), robust, family } = design;
  const covered = new Float64Array(AT.length);
  for (let draw = 0; draw < DRAWS; draw++) {
    const random = createRandom(draw);
    const x = new Float64Array(count).map((_, index) => place(random, index, count));
    let previous = 0;
    const y = x.map((value, index) => {
      previous = noise(random, { x: value, index, previous });
      return family ? Math.round(curve(value) + previous) : curve(value) + previous;
    });
    const { lower, upper } = fitSmoother(x, y, { robust, family }).band(AT);
    for (const [i, t] of AT.entries()) covered[i] += Number(lower[i] <= curve(t) && curve(t) <= upper[i]);
  }
  const percent = (count: number) => `${((100 * count) / DRAWS).toFixed(0)}%`;
  return `${percent(covered.reduce((sum, count) => sum + count) / AT.length)} (${percent(Math.min(...covered))})`;
}

const COUNTS = [100, 1000];
const wanted = new RegExp(process.argv[2] ?? '');
console.log(`| Data | ${COUNTS.map((count) => `${count} rows`).join(' | ')} |\n| --- | --: | --: |`);
for (const [name, design] of Object.entries(designs).filter(([each]) => wanted.test(each))) {
  console.log(`| ${name} | ${COUNTS.map((count) => coverage(design, count)).join(' | ')} |`);
}
