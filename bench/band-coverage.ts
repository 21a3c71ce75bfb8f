// npx tsx bench/band-coverage.ts
// How often the default smoother's 95% band holds the true curve, in seeded simulations.
import { createRandom, type Random } from '../src/core/random.ts';
import { fitSmoother } from '../src/index.ts';
import { evenPoints } from '../src/smoothing/grid-axis.ts';

const DRAWS = 100;
const AT = evenPoints([0.02, 0.98], 49);

type Noise = (random: Random, x: number, previous: number) => number;
const wave = (x: number) => Math.sin(4 * Math.PI * x);
const normal: Noise = (random) => 0.3 * random.normal();

const designs: Record<string, { curve(x: number): number; noise: Noise; even?: boolean }> = {
  'Sine wave': { curve: wave, noise: normal },
  'Straight line': { curve: (x) => 2 * x, noise: normal },
  'Narrow peak': { curve: (x) => x + 2 * Math.exp(-200 * (x - 0.5) ** 2), noise: normal },
  'Noise that grows with x': { curve: wave, noise: (random, x) => (0.05 + 0.6 * x) * random.normal() },
  'Skewed noise': { curve: wave, noise: (random) => -0.3 * (Math.log(1 - random.uniform()) + 1) },
  'Time series, lag-one correlation 0.6': {
    curve: wave,
    noise: (random, _x, previous) => 0.6 * previous + 0.24 * random.normal(),
    even: true,
  },
};

function coverage({ curve, noise, even }: (typeof designs)[string], count: number): string {
  let covered = 0;
  for (let draw = 0; draw < DRAWS; draw++) {
    const random = createRandom(draw);
    const x = even ? evenPoints([0, 1], count) : new Float64Array(count).map(random.uniform);
    let error = 0;
    const y = x.map((value) => {
      error = noise(random, value, error);
      return curve(value) + error;
    });
    const { lower, upper } = fitSmoother(x, y).band(AT);
    covered += AT.filter((t, i) => lower[i] <= curve(t) && curve(t) <= upper[i]).length;
  }
  return `${((100 * covered) / DRAWS / AT.length).toFixed(1)}%`;
}

const COUNTS = [100, 500, 2000];
console.log(`| Data | ${COUNTS.map((count) => `${count} rows`).join(' | ')} |\n| --- | --: | --: | --: |`);
for (const [name, design] of Object.entries(designs)) {
  console.log(`| ${name} | ${COUNTS.map((count) => coverage(design, count)).join(' | ')} |`);
}
