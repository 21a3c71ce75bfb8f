import { createRandom } from '../src/core/random.ts';

type Draw = (random: ReturnType<typeof createRandom>) => number;

const normal =
  (mean: number, sd: number): Draw =>
  (random) =>
    mean + sd * random.normal();
const uniform =
  (low: number, high: number): Draw =>
  (random) =>
    low + (high - low) * random.uniform();
const exponential =
  (start: number, mean: number): Draw =>
  (random) =>
    start - mean * Math.log(1 - random.uniform());
const logNormal =
  (mean: number, sd: number): Draw =>
  (random) =>
    Math.exp(mean + sd * random.normal());

/** Mixtures for the discretizer: the share and the distribution of each component. */
export const MIXTURES: Record<string, [number, Draw][]> = {
  '0.55 N(1, 0.75²) + 0.30 N(4, 1) + 0.15 U(0, 20)': [
    [0.55, normal(1, 0.75)],
    [0.3, normal(4, 1)],
    [0.15, uniform(0, 20)],
  ],
  '0.6 N(0, 1) + 0.4 N(5, 1)': [
    [0.6, normal(0, 1)],
    [0.4, normal(5, 1)],
  ],
  '0.8 Exp(1) + 0.2 (10 + 4 Exp(1))': [
    [0.8, exponential(0, 1)],
    [0.2, exponential(10, 4)],
  ],
  '0.5 LogN(0, 0.4²) + 0.3 LogN(2, 0.3²) + 0.2 LogN(3.5, 0.3²)': [
    [0.5, logNormal(0, 0.4)],
    [0.3, logNormal(2, 0.3)],
    [0.2, logNormal(3.5, 0.3)],
  ],
  'N(0, 1)': [[1, normal(0, 1)]],
  'U(0, 1)': [[1, uniform(0, 1)]],
  'LogN(0, 1)': [[1, logNormal(0, 1)]],
};

/** A seeded sample of a mixture, and the component of each value. */
export function drawMixture(components: [number, Draw][], rowCount: number, seed: number) {
  const random = createRandom(seed);
  const labels = Float64Array.from({ length: rowCount }, () => {
    let label = 0;
    for (let rest = random.uniform(); rest > components[label][0] + 1e-12; ) rest -= components[label++][0];
    return label;
  });
  return { x: labels.map((label) => components[label][1](random)), labels };
}
