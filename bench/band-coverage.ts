// npx tsx bench/band-coverage.ts [PATTERN]
// How often the default smoother's 95% band holds the true curve, in seeded simulations;
// and in brackets, the band's mean width and the curve's root mean squared error.
import { createRandom, type Random } from '../src/core/random.ts';
import { fitSmoother } from '../src/index.ts';
import { evenPoints } from '../src/smoothing/grid-axis.ts';

const DRAWS = 100;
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

interface Design {
  curve?(x: number): number;
  noise?: Noise;
  place?: Placing;
}

const designs: Record<string, Design> = {
  'Sine wave': {},
  'Straight line': { curve: (x) => 2 * x },
  'Narrow peak': { curve: (x) => x + 2 * Math.exp(-200 * (x - 0.5) ** 2) },
  'Noise that grows with x': { noise: (random, { x }) => (0.05 + 0.6 * x) * random.normal() },
  'Skewed noise': { noise: (random) => -0.3 * (Math.log(1 - random.uniform()) + 1) },
  'Heavy-tailed noise (t, 3 degrees of freedom)': { noise: student },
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
  const { curve = wave, noise = normal, place = (random) => random.uniform() } = design;
  let [covered, width, error] = [0, 0, 0];
  for (let draw = 0; draw < DRAWS; draw++) {
    const random = createRandom(draw);
    const x = new Float64Array(count).map((_, index) => place(random, index, count));
    let previous = 0;
    const y = x.map((value, index) => {
      previous = noise(random, { x: value, index, previous });
      return curve(value) + previous;
    });
    const { fit, lower, upper } = fitSmoother(x, y).band(AT);
    for (const [i, t] of AT.entries()) {
      covered += Number(lower[i] <= curve(t) && curve(t) <= upper[i]);
      width += upper[i] - lower[i];
      error += (fit[i] - curve(t)) ** 2;
    }
  }
  const all = DRAWS * AT.length;
  return `${((100 * covered) / all).toFixed(0)}% (${(width / all).toFixed(2)}, ${Math.sqrt(error / all).toFixed(3)})`;
}

const COUNTS = [100, 500, 2000];
const wanted = new RegExp(process.argv[2] ?? '');
console.log(`| Data | ${COUNTS.map((count) => `${count} rows`).join(' | ')} |\n| --- | --: | --: | --: |`);
for (const [name, design] of Object.entries(designs).filter(([each]) => wanted.test(each))) {
  console.log(`| ${name} | ${COUNTS.map((count) => coverage(design, count)).join(' | ')} |`);
}
