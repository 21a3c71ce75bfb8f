import { createRandom } from '../../src/core/random.ts';
import {
  auroc,
  crossValidate,
  fitKdi,
  fitKdiEach,
  fitPipeline,
  loadModel,
  makeFolds,
  regress,
  type Step,
  saveModel,
  Table,
  tuneKdi,
} from '../../src/index.ts';
import { ALPHAS } from '../../src/scaling/choices.ts';
import { defineJob, within } from '../harness/job.ts';

/** Eight columns from normal to very skewed, and a target that levels off in each. */
function houses(rows: number) {
  const random = createRandom(1);
  const column = (j: number) =>
    Float64Array.from({ length: rows }, () => Math.exp(((j + 1) / 5) * random.normal()));
  const x = Array.from({ length: 8 }, (_, j) => column(j));
  const y = x[0].map((_, row) => x.reduce((sum, each) => sum + Math.log1p(each[row]), random.normal()));
  const fold = new Float64Array(rows);
  for (const [k, { test }] of makeFolds(rows).entries()) for (const row of test) fold[row] = k;
  return { x, y, fold };
}

const alphaSearch = (rows: number, slow: boolean) =>
  defineJob({
    name: `Choose among 20 alphas, 5 folds, ${rows.toLocaleString('en')} × 8`,
    slow,
    inputs: () => ({ ...houses(rows), alphas: Float64Array.from(ALPHAS) }),
    run:
      ({ x, y }) =>
      () => {
        const { minMax, candidates, quantile } = tuneKdi(new Table(x), y, { spread: 'sd' });
        return [minMax, ...candidates, quantile].map(({ score }) => score);
      },
    peers: [
      {
        name: 'kditransform, scikit-learn',
        run: 'workflow.py:alpha_search',
        target: 20,
        agree: within(0.02),
      },
    ],
  });

/** The built pool, since a worker thread cannot run TypeScript. */
async function pooled(threads: number) {
  const built = new URL('../../dist/parallel/node.js', import.meta.url).href;
  const { createPool }: typeof import('../../src/parallel/node.ts') = await import(built);
  return createPool({ threads });
}

/** Six folds on two threads, beside the same on one. `toTarget` turns the numbers into classes if need be. */
function twoThreads(name: string, rows: number, model: Step, toTarget = (value: number) => value) {
  const on =
    (threads: number) =>
    async ({ x, y }: ReturnType<typeof houses>) => {
      const pool = await pooled(threads);
      const [data, target] = [Object.fromEntries(x.entries()), y.map(toTarget)];
      const options = { steps: ['kdi', model], folds: 6 } as const;
      return async () => (await pool.crossValidate(data, target, options)).predictions as Float64Array;
    };
  return defineJob({
    name: `Cross-validate ${name} on two threads, 6 folds, ${rows.toLocaleString('en')} × 8`,
    inputs: () => houses(rows),
    run: on(2),
    peers: [{ name: 'kernelkit, one thread', run: on(1), target: 1.6, agree: within(0) }],
  });
}

const RECORDS = 1000;

export default [
  alphaSearch(20_000, false),
  alphaSearch(200_000, true),
  defineJob({
    name: 'Fit 20 alphas, 1,000,000 × 8',
    inputs: () => ({ x: houses(1e6).x }),
    run:
      ({ x }) =>
      () =>
        fitKdiEach(
          new Table(x),
          ALPHAS.map((alpha) => ({ alpha })),
        )[10].bandwidths,
    peers: [
      {
        name: 'kernelkit, one alpha',
        run:
          ({ x }) =>
          () =>
            fitKdi(new Table(x), { alpha: ALPHAS[10] }).bandwidths,
        target: 0.33,
        agree: within(0),
      },
    ],
  }),
  defineJob({
    name: 'Cross-validate least squares, 5 folds, 500,000 × 8',
    inputs: () => houses(500_000),
    run:
      ({ x, y }) =>
      () =>
        crossValidate(new Table(x), y, { steps: ['standardize', 'least-squares'] })
          .predictions as Float64Array,
    peers: [{ name: 'scikit-learn', run: 'workflow.py:cross_validate', agree: within(1e-9) }],
  }),
  defineJob({
    name: 'Score 1,000 single records, KDI and least squares',
    inputs: () => ({ ...houses(20_000), count: RECORDS }),
    run({ x, y }) {
      const table = new Table(x, [...'abcdefgh']);
      const model = loadModel(
        saveModel(fitPipeline(table, y, { steps: [{ step: 'kdi', spread: 'sd' }, 'least-squares'] })),
        'pipeline',
      );
      const records = table.toRecords().slice(0, RECORDS);
      return () => records.map((record) => model.predict(record)[0] as number);
    },
    peers: [{ name: 'kditransform, scikit-learn', run: 'workflow.py:single_records', agree: within(0.05) }],
  }),
  defineJob({
    name: 'Score 1,000 single records, with intervals, by the blend of 3,000 × 8',
    inputs: () => houses(3000),
    run({ x, y }) {
      const table = new Table(x, [...'abcdefgh']);
      const model = loadModel(saveModel(regress(table, y).model), 'pipeline');
      const records = table.toRecords().slice(0, RECORDS);
      return () => records.map((record) => model.predictInterval(record).upper[0]);
    },
    peers: [],
  }),
  defineJob({
    name: 'AUROC, 1,000,000 rows',
    inputs() {
      const { x, y } = houses(1e6);
      return { labels: y.map((value) => Number(value > 7)), scores: x[7] };
    },
    run:
      ({ labels, scores }) =>
      () => [auroc(labels, scores)],
    peers: [{ name: 'scikit-learn', run: 'workflow.py:area_under_curve', agree: within(1e-12) }],
  }),
  twoThreads('projected naive Bayes', 30_000, 'projected-bayes', (value) =>
    Math.min(6, Math.floor(value / 2)),
  ),
  twoThreads('SVR', 8000, { step: 'svr', cost: 1 }),
];
