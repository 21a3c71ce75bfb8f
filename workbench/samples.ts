// Tables to try the workbench on. All are simulated, from fixed seeds.
import { createRandom, type Random } from '../src/core/random.ts';
import type { Typed } from './call.ts';

type Row = Record<string, string | number>;

export interface Sample {
  name: string;
  title: string;
  description: string;
  /** The view that it opens in. */
  view: string;
  /** The flags that views start from. */
  presets?: Record<string, Typed>;
  rows(random: Random): Row[];
}

const rowsOf = (count: number, row: (index: number) => Row) =>
  Array.from({ length: count }, (_, i) => row(i));
const rounded = (value: number, decimals = 0) => Number(value.toFixed(decimals));

function houses({ normal, index }: Random): Row[] {
  return rowsOf(2000, () => {
    const district = index(3);
    const area = Math.exp(4.5 + 0.15 * district + 0.4 * normal());
    const income = Math.exp(10.4 + 0.2 * district + 0.7 * normal());
    const age = Math.abs((index(3) ? 20 : 85) + 12 * normal());
    const worth = 0.8 * Math.log(area) + 0.3 * Math.log(income) + ((age - 55) / 90) ** 2;
    return {
      income: rounded(income),
      area: rounded(area, 1),
      age: rounded(age),
      district: ['harbour', 'old town', 'hills'][district],
      price: 100 * rounded(Math.exp(1 + worth + 0.1 * normal())),
    };
  });
}

function geyser({ normal, uniform }: Random): Row[] {
  return rowsOf(400, () => {
    const long = uniform() < 0.62;
    const minutes = long ? 4.3 + 0.42 * normal() : 2 + 0.25 * normal();
    const waiting = 62 + 13 * Math.tanh(2 * (minutes - 3)) + 2 * minutes + 5 * normal();
    return { eruption: rounded(minutes, 2), waiting: rounded(waiting) };
  });
}

function microphones({ normal }: Random): Row[] {
  const mixing = [
    [1, 0.8, 0.6],
    [0.7, -1, 0.9],
    [0.5, 0.9, -1],
  ];
  return rowsOf(1500, (i) => {
    const sources = [Math.sin(i / 17), (i % 190) / 95 - 1, 3 * Math.exp(-(((i % 131) - 40) ** 2) / 18)];
    const [left, middle, right] = mixing.map((weights) =>
      rounded(
        weights.reduce((sum, weight, k) => sum + weight * sources[k], 0.02 * normal()),
        4,
      ),
    );
    return { left, middle, right };
  });
}

function grapes({ normal }: Random): Row[] {
  return rowsOf(450, (i) => {
    const along = normal();
    const across = (i % 3) * 1.5 + 0.6 * along ** 2 + 0.35 * normal();
    return {
      sugar: rounded(21 + 1.5 * along + across, 1),
      acidity: rounded(7 + 0.6 * along - 0.5 * across, 2),
      tannin: rounded(2 + 0.3 * normal() + 0.1 * across, 2),
      weight: rounded(1.8 + 0.2 * normal(), 2),
      variety: ['early', 'middle', 'late'][i % 3],
    };
  });
}

/** Three towns of three villages each, so that there are clusters at two scales. */
function villages({ normal }: Random): Row[] {
  const turn = (thirds: number, radius: number) =>
    [Math.cos, Math.sin].map((f) => radius * f((2 * Math.PI * thirds) / 3));
  return rowsOf(1800, (i) => {
    const [town, village] = [turn(i % 3, 22), turn((Math.floor(i / 3) % 3) + 0.4 * (i % 3), 4.5)];
    const [east, north] = [0, 1].map((axis) => rounded(town[axis] + village[axis] + 0.9 * normal(), 2));
    return { east, north };
  });
}

function microbes({ normal, uniform }: Random): Row[] {
  const diets = ['grain', 'mixed', 'fruit'];
  const usual = Array.from({ length: 80 }, () => 1.3 * normal());
  const shifts = diets.map(() => usual.map(() => (uniform() < 0.3 ? 1.6 * normal() : 0)));
  return rowsOf(90, (i) => {
    const depth = 0.8 * normal();
    const counts = usual.map((level, j) => [
      `taxon_${j + 1}`,
      Math.floor(Math.exp(depth + level + shifts[i % 3][j] + 0.8 * normal())),
    ]);
    return { sample_id: `S${i + 1}`, ...Object.fromEntries(counts), diet: diets[i % 3] };
  });
}

export const SAMPLES: readonly Sample[] = [
  {
    name: 'houses',
    title: 'House prices',
    description: 'Skewed columns to scale, and a price to predict.',
    view: 'scale',
    presets: { scale: { target: 'price' } },
    rows: houses,
  },
  {
    name: 'geyser',
    title: 'Geyser eruptions',
    description: 'A density with two modes, and a curve to smooth.',
    view: 'density',
    rows: geyser,
  },
  {
    name: 'microphones',
    title: 'Three microphones',
    description: 'Three signals, mixed together, to pull apart.',
    view: 'separate',
    rows: microphones,
  },
  {
    name: 'grapes',
    title: 'Grape varieties',
    description: 'Three classes with curved boundaries.',
    view: 'predict',
    rows: grapes,
  },
  {
    name: 'villages',
    title: 'Towns and villages',
    description: 'Points that cluster at two scales.',
    view: 'cluster',
    rows: villages,
  },
  {
    name: 'microbes',
    title: 'Gut microbes',
    description: 'Counts of 80 taxa, about half of them zero, under three diets.',
    view: 'compositions',
    rows: microbes,
  },
];

/** A sample as a CSV file, whose name says that it is simulated. */
export function sampleFile({ name, rows }: Sample): File {
  const table = rows(createRandom(1));
  const lines = [Object.keys(table[0]), ...table.map(Object.values)].map((cells) => `${cells.join(',')}\n`);
  return new File(lines, `simulated-${name}.csv`);
}
