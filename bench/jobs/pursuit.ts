import { createRandom } from '../../src/core/random.ts';
import {
  accuracy,
  adjustedRandIndex,
  fitHyperplane,
  fitIca,
  fitProjectedBayes,
  fitPursuitRegression,
  rSquared,
  Table,
} from '../../src/index.ts';
import { splitColumns } from '../../src/numeric/products.ts';
import { amariIndex, blendedSources, heldOut, twoRidges } from '../../test/support/pursuit.ts';
import { type Agreement, defineJob } from '../harness/job.ts';

type Matrix = Float64Array[];
type Split = { x: Matrix; y: Float64Array; test: Matrix; actual: Float64Array };

/** The methods differ, so answers are compared by a score, and ours may fall short of theirs by `slack`. */
function scored<Given>(name: string, score: (answer: Float64Array, inputs: Given) => number, slack: number) {
  return (ours: Float64Array, theirs: Float64Array, inputs: Given): Agreement => {
    const [own, other] = [score(ours, inputs), score(theirs, inputs)];
    const [shown, its] = [own, other].map((value) => Math.abs(value).toPrecision(3));
    return { ok: !(own < other - slack), note: `${name} ${shown}; its ${its}` };
  };
}

const byAmari = scored(
  'Amari index',
  (answer, { mixing, count }: { mixing: Matrix; count: number }) => {
    const indices = splitColumns(answer, count * count).map((unmixing, k) =>
      amariIndex(splitColumns(unmixing, count), mixing.slice(k * count, (k + 1) * count)),
    );
    return -indices.reduce((sum, index) => sum + index) / indices.length;
  },
  0,
);
const byAccuracy = scored('accuracy', (answer, { actual }: Split) => accuracy(actual, answer), 0.03);
const byRSquared = scored(
  'R²',
  (answer, { actual }: Split) => (answer.every(Number.isFinite) ? rSquared(actual, answer) : Number.NaN),
  0.005,
);

/** Separates one blend of `count` sources for each seed. The blends' columns lie side by side. */
function icaJob(name: string, rows: number, count: number, seeds: number[], slow: boolean) {
  return defineJob({
    name,
    slow,
    inputs() {
      const blends = seeds.map((seed) => blendedSources(rows, count, seed));
      return { x: blends.flatMap(({ x }) => x), mixing: blends.flatMap(({ mixing }) => mixing), count };
    },
    run:
      ({ x }) =>
      () =>
        seeds.flatMap((_, k) => {
          const blend = new Table(x.slice(k * count, (k + 1) * count));
          const model = fitIca(blend);
          model.transform(blend);
          return model.unmixing;
        }),
    peers: [
      { name: 'FKSUM', run: 'pursuit.R:fksum_ica', target: 20, agree: byAmari },
      { name: 'FKSUM, binned', run: 'pursuit.R:fksum_binned_ica', agree: byAmari },
      { name: 'R fastICA (a cheaper objective)', run: 'pursuit.R:fast_ica', target: 0.2, agree: byAmari },
    ],
  });
}

function bayesJob(name: string, table: string, slow: boolean) {
  return defineJob<Split>({
    name,
    slow,
    inputs: () => heldOut(`tabular/${table}`),
    run:
      ({ x, y, test }) =>
      () =>
        fitProjectedBayes(new Table(x), y).predict(new Table(test)),
    peers: [{ name: 'OPNB', run: 'pursuit.R:opnb', target: 5, agree: byAccuracy }],
  });
}

function regressionJob(name: string, split: () => Split | undefined, terms: number, slow: boolean) {
  return defineJob({
    name,
    slow,
    inputs() {
      const rows = split();
      return rows && { ...rows, terms };
    },
    run:
      ({ x, y, test }) =>
      () =>
        fitPursuitRegression(new Table(x), y, { terms }).predict(new Table(test)),
    peers: [
      { name: 'FKSUM', run: 'pursuit.R:fksum_regression', target: 20, agree: byRSquared },
      { name: 'R ppr', run: 'pursuit.R:ppr_regression', agree: byRSquared },
    ],
  });
}

function simulatedRidges(): Split {
  const [{ x, y }, fresh] = [twoRidges(20_000, 10, 1), twoRidges(2000, 10, 2)];
  return { x, y, test: fresh.x, actual: fresh.y };
}

const hyperplaneJob = defineJob({
  name: 'Minimum-density hyperplane, 20,000 × 10',
  inputs() {
    const random = createRandom(1);
    const groups = new Float64Array(20_000).map(() => +(random.uniform() < 0.4));
    const x = Array.from({ length: 10 }, (_, j) => groups.map((group) => random.normal() + group * (j % 4)));
    return { x, groups };
  },
  run:
    ({ x }) =>
    () =>
      fitHyperplane(new Table(x)).labels,
  peers: [
    {
      name: 'FKSUM',
      run: 'pursuit.R:fksum_hyperplane',
      agree: scored('adjusted Rand index', (labels, { groups }) => adjustedRandIndex(groups, labels), 0.01),
    },
  ],
});

const CLASSIFICATIONS = [
  'wine',
  'vehicle',
  'sonar',
  'digits',
  'pendigits',
  'satimage',
  'yale_b_faces',
  'phoneme',
];
const REGRESSIONS = ['tabular/concrete', 'tabular/california_housing', 'soil/macedonia_soc'];

export default [
  icaJob('ICA, 20,000 × 8', 20_000, 8, [1], false),
  regressionJob('Pursuit regression, 20,000 × 10, 2 terms', simulatedRidges, 2, false),
  hyperplaneJob,
  icaJob('ICA, five blends of six unlike sources, 2,000 rows each', 2000, 6, [1, 2, 3, 4, 5], true),
  ...CLASSIFICATIONS.map((table) =>
    bayesJob(`Projected naive Bayes, fit and predict, ${table}`, table, table !== 'pendigits'),
  ),
  ...REGRESSIONS.map((table) =>
    regressionJob(
      `Pursuit regression, 3 terms, fit and predict, ${table.split('/')[1]}`,
      () => heldOut(table, ['id', 'X', 'Y']),
      3,
      true,
    ),
  ),
];
