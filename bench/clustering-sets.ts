// Generated tables with known clusters, for checking the parameter-free choices. Label −1 is background noise.
import { createRandom, type Random } from '../src/core/random.ts';

export interface Labelled {
  columns: Float64Array[];
  truth: number[];
}

type Draw = (row: number) => [label: number, point: number[]];
type Family = (random: Random) => Draw;

const vector = (width: number, draw: () => number) => Array.from({ length: width }, draw);

/** Round Gaussian clusters whose centres are at least `gap` times their mean standard deviation apart. */
function blobs(
  count: number,
  width: number,
  gap: number,
  { spreads = [1], shares = [1], noise = 0, heavy = false } = {},
): Family {
  return (random) => {
    const spread = (label: number) => spreads[label % spreads.length];
    const centres: number[][] = [];
    let side = gap;
    while (centres.length < count) {
      side *= 1.002;
      const centre = vector(width, () => side * random.uniform());
      const clear = (other: number[], label: number) =>
        Math.hypot(...other.map((value, j) => value - centre[j])) >=
        (gap * (spread(label) + spread(centres.length))) / 2;
      if (centres.every(clear)) centres.push(centre);
    }
    const urn = centres.flatMap((_, label) => Array(shares[label % shares.length]).fill(label));
    return (row) => {
      if (random.uniform() < noise) return [-1, vector(width, () => (side + 12) * random.uniform() - 6)];
      const label = urn[row % urn.length];
      // Dividing by the root of an exponential value gives Student's t with two degrees of freedom.
      const size = spread(label) / (heavy ? Math.sqrt(-Math.log(1 - random.uniform())) : 1);
      return [label, centres[label].map((value) => value + size * random.normal())];
    };
  };
}

/** Curves in the plane, each blurred by `blur`. */
function curves(count: number, blur: number, at: (label: number, along: number) => number[]): Family {
  return (random) => (row) => [
    row % count,
    at(row % count, random.uniform()).map((value) => value + blur * random.normal()),
  ];
}

const polar = (radius: number, turns: number) =>
  [Math.cos, Math.sin].map((wave) => radius * wave(2 * Math.PI * turns));

const changed =
  (family: Family, change: (point: number[]) => number[]): Family =>
  (random) => {
    const draw = family(random);
    return (row) => {
      const [label, point] = draw(row);
      return [label, change(point)];
    };
  };

const single =
  (width: number, draw: (random: Random) => number): Family =>
  (random) =>
  () => [0, vector(width, () => draw(random))];

/** Normal columns with a `loading` on one common factor, each then put through `change`. */
const factor =
  (width: number, loading: number, change: (value: number, column: number) => number): Family =>
  (random) =>
  () => {
    const common = loading * random.normal();
    return [0, vector(width, () => common + Math.sqrt(1 - loading ** 2) * random.normal()).map(change)];
  };

/** Two normal groups `gap` apart along every column at once, with a `share` of the rows in the second. */
const overlapping =
  (width: number, gap: number, share: number): Family =>
  (random) =>
  () => {
    const label = +(random.uniform() < share);
    return [label, vector(width, () => (label * gap) / Math.sqrt(width) + random.normal())];
  };

/** Yes-or-no answers: each group has its own pattern, and a share of the cells is drawn afresh. */
const patterns =
  (count: number, width: number, redrawn: number): Family =>
  (random) => {
    const usual = Array.from({ length: count }, () => vector(width, () => random.index(2)));
    return (row) => [
      row % count,
      usual[row % count].map((flag) => (random.uniform() < redrawn ? random.index(2) : flag)),
    ];
  };

/** One even stretch, from 0 to 1, put into columns. */
const continuum =
  (at: (along: number, random: Random) => number[]): Family =>
  (random) =>
  () => [0, at(random.uniform(), random)];

/** Each family with the numbers of rows that it is drawn at. */
export const families: Record<string, [Family, number[]]> = {
  'two blobs': [blobs(2, 2, 8), [30, 60, 200]],
  'blobs, 1 column': [blobs(3, 1, 6), [90, 600, 5000]],
  'blobs, 2 columns': [blobs(6, 2, 6), [150, 1000, 20_000]],
  'blobs, 8 columns': [blobs(5, 8, 8), [100, 2000]],
  'blobs, 30 columns': [blobs(5, 30, 12), [100, 2000]],
  'overlapping blobs': [blobs(4, 2, 4), [600, 4000]],
  'touching blobs, 6 columns': [blobs(3, 6, 4.5), [150, 600]],
  'unequal overlapping pair, 10 columns': [overlapping(10, 3.5, 0.3), [300, 2000]],
  'patterns of 24 flags': [patterns(4, 24, 0.15), [200, 2000]],
  'heavy-tailed blobs': [blobs(4, 3, 12, { heavy: true }), [300, 3000]],
  'forty blobs': [blobs(40, 2, 6), [1600, 6000]],
  'unequal spreads': [blobs(4, 2, 7, { spreads: [0.3, 1, 2] }), [400, 3000]],
  'unequal sizes': [blobs(5, 3, 8, { shares: [20, 1, 5] }), [1000, 4000]],
  'blobs in noise': [blobs(5, 2, 10, { noise: 0.2 }), [500, 4000]],
  'stretched blobs': [changed(blobs(3, 2, 9), ([x, y]) => [x + y, 0.4 * y]), [300, 3000]],
  'rounded blobs': [changed(blobs(4, 2, 7), (point) => point.map(Math.round)), [300, 5000]],
  moons: [
    curves(2, 0.07, (label, along) =>
      polar(label ? -1 : 1, along / 2).map((value, j) => value + label * [1, 0.5][j]),
    ),
    [200, 3000],
  ],
  rings: [curves(2, 0.05, (label, along) => polar(label ? 1 : 0.5, along)), [500, 4000]],
  spirals: [curves(3, 0.02, (label, along) => polar(0.3 + along, along + label / 3)), [600, 3000]],
  'none: uniform, 1 column': [single(1, (random) => random.uniform()), [30, 300, 5000]],
  'none: uniform, 2 columns': [single(2, (random) => random.uniform()), [30, 300, 5000]],
  'none: uniform, 8 columns': [single(8, (random) => random.uniform()), [50, 2000]],
  'none: normal, 2 columns': [single(2, (random) => random.normal()), [30, 300, 20_000]],
  'none: normal, 30 columns': [single(30, (random) => random.normal()), [50, 1000]],
  'none: log-normal': [single(2, (random) => Math.exp(random.normal())), [100, 3000]],
  'none: Cauchy': [single(1, (random) => random.normal() / random.normal()), [100, 3000]],
  'none: correlated, unlike units': [factor(5, 0.7, (value, j) => 10 ** j * value), [100, 2000]],
  'none: correlated, skewed': [factor(5, 0.7, (value, j) => 10 ** j * Math.exp(value)), [100, 2000]],
  'none: ratings': [factor(8, 0.7, (value) => Math.max(1, Math.min(5, Math.round(3 + value)))), [100, 2000]],
  'none: flags': [single(6, (random) => random.index(2)), [100, 2000]],
  'none: gradient': [
    continuum((along, random) => vector(6, () => 3.5 * along + random.normal())),
    [100, 2000],
  ],
  'none: disc': [continuum((along, random) => polar(Math.sqrt(along), random.uniform())), [100, 2000]],
  'none: rounded': [single(2, (random) => Math.round(1.5 * random.normal())), [100, 3000]],
};

export function generate(family: Family, rowCount: number, seed: number): Labelled {
  const draw = family(createRandom(seed, rowCount));
  const rows = Array.from({ length: rowCount }, (_, row) => draw(row));
  return {
    columns: rows[0][1].map((_, j) => Float64Array.from(rows, ([, point]) => point[j])),
    truth: rows.map(([label]) => label),
  };
}
