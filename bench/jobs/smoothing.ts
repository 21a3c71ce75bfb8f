// @ts-expect-error: fast-kde has no types.
import { density1d, density2d } from 'fast-kde';
import { createRandom, type Random } from '../../src/core/random.ts';
import { densityGrid, densityGrid2d, fitDensity, fitSmoother, polyExp } from '../../src/index.ts';
import { evenPoints } from '../../src/smoothing/grid-axis.ts';
import { type Agreement, defineJob, within } from '../harness/job.ts';

function draw(count: number, seed: number, value: (random: Random, row: number) => number): Float64Array {
  const random = createRandom(seed);
  return new Float64Array(count).map((_, row) => value(random, row));
}

const normal = (count: number, seed = 1) => draw(count, seed, (random) => random.normal());
const million = () => ({ x: normal(1e6), bandwidth: 0.06 });
const GRID = { size: 1024, extent: [-6, 6] } as const;

const trend = (x: number) => Math.sin(2 * x) + x / 3;

function noisyTrend(count: number) {
  const x = draw(count, 1, (random) => 10 * random.uniform());
  return { x, y: draw(count, 2, (random, row) => trend(x[row]) + 0.5 * random.normal()) };
}

const overData = (x: Float64Array) => {
  const model = fitSmoother(x, x, { bandwidth: 1 });
  return evenPoints(model.extent, 1000);
};

/** Rules differ between libraries, so curves are compared by their distance from the true one. */
function asNearTheTrend(ours: Float64Array, theirs: Float64Array, { x }: { x: Float64Array }): Agreement {
  const at = overData(x);
  const [own, other] = [ours, theirs].map((curve) =>
    Math.sqrt(curve.reduce((sum, value, i) => sum + (value - trend(at[i])) ** 2, 0) / at.length),
  );
  return { ok: own < 1.2 * other, note: `RMSE ${own.toPrecision(2)}; its ${other.toPrecision(2)}` };
}

/** On what a page usually holds: a plain array. fast-kde's own rule is Scott's. */
const arrays = [100, 10_000, 1e6].flatMap((count) =>
  [count ** -0.2, 'scott' as const].map((bandwidth) => {
    const given = bandwidth === 'scott' ? undefined : bandwidth;
    return defineJob({
      name: `Density grid, plain array of ${count.toLocaleString('en')}, ${given ? 'given bandwidth' : "Scott's rule"}`,
      inputs: () => ({ x: normal(count) }),
      run: ({ x }) => {
        const values = Array.from(x);
        return () => densityGrid(values, { bandwidth, ...GRID }).density;
      },
      peers: [{ name: 'fast-kde', run: ({ x }) => fastKde(Array.from(x), given), agree: within(2e-3) }],
    });
  }),
);

function fastKde(x: ArrayLike<number>, bandwidth: number | undefined) {
  return () => {
    const masses = density1d(x, { bandwidth, bins: GRID.size, extent: GRID.extent }).grid();
    for (let i = 0; i < masses.length; i++) masses[i] *= (GRID.size - 1) / 12;
    return masses;
  };
}

const densities = [
  defineJob({
    name: 'Density grid, 1e6 values, given bandwidth',
    inputs: million,
    run:
      ({ x, bandwidth }) =>
      () =>
        densityGrid(x, { bandwidth, ...GRID }).density,
    peers: [
      { name: 'fast-kde', run: ({ x, bandwidth }) => fastKde(x, bandwidth), agree: within(2e-3) },
      { name: 'KDEpy', run: 'smoothing.py:density_grid', agree: within(2e-3) },
      { name: 'R density', run: 'smoothing.R:density_grid', agree: within(2e-3) },
    ],
  }),
  defineJob({
    name: 'Density grid, 1e6 values, default rule',
    inputs: () => ({ x: normal(1e6) }),
    run:
      ({ x }) =>
      () =>
        densityGrid(x, GRID).density,
    peers: [
      { name: 'KDEpy (ISJ)', run: 'smoothing.py:density_grid_by_rule', agree: within(0.01) },
      { name: 'R density (SJ)', run: 'smoothing.R:density_grid_by_rule', agree: within(0.01) },
    ],
  }),
  defineJob({
    name: 'Density on a 256 × 256 grid, 1e6 points',
    inputs: () => ({ x: normal(1e6), y: normal(1e6, 2), bandwidth: 0.15 }),
    run:
      ({ x, y, bandwidth }) =>
      () =>
        densityGrid2d(x, y, { bandwidth, size: 256, extent: [GRID.extent, GRID.extent] }).density,
    peers: [
      {
        name: 'fast-kde',
        run: ({ x, y, bandwidth }) => {
          const points = Array.from(x, (value, row) => [value, y[row]]);
          return () =>
            density2d(points, { bandwidth, bins: 256, extent: GRID.extent })
              .grid()
              .map((mass: number) => mass * (255 / 12) ** 2);
        },
        agree: within(3e-3),
      },
      { name: 'KDEpy', run: 'smoothing.py:density_grid_2d', agree: within(3e-3) },
    ],
  }),
  ...(['gaussian', polyExp(1)] as const).map((kernel) =>
    defineJob({
      name: `Exact ${kernel === 'gaussian' ? 'Gaussian' : 'order-1'} density of 1e6 values at 1,024 points`,
      inputs: million,
      run: ({ x, bandwidth }) => {
        const at = evenPoints(GRID.extent, GRID.size);
        return () => fitDensity(x, { bandwidth, kernel }).pdf(at);
      },
      peers: [
        {
          name: 'FKSUM (order 1)',
          run: 'smoothing.R:exact_density',
          target: 5,
          agree: within(kernel === 'gaussian' ? 0.01 : 1e-9),
        },
      ],
    }),
  ),
];

const smoothers = (['corrected-cv', 'plug-in'] as const).map((bandwidth) =>
  defineJob({
    name: `Smoother, 1e5 points, ${bandwidth} bandwidth`,
    inputs: () => noisyTrend(1e5),
    run: ({ x, y }) => {
      const at = overData(x);
      return () => fitSmoother(x, y, { bandwidth }).predict(at);
    },
    peers:
      bandwidth === 'plug-in'
        ? [{ name: 'KernSmooth', run: 'smoothing.R:plug_in_smoother', agree: asNearTheTrend }]
        : [{ name: 'FKSUM', run: 'smoothing.R:validated_smoother', target: 10, agree: asNearTheTrend }],
  }),
);

const unmatched = [
  defineJob({
    name: 'Default density of 1e6 log-normal values, with its warp',
    inputs: () => ({ x: normal(1e6).map(Math.exp) }),
    run: ({ x }) => {
      const at = evenPoints([0, 20], GRID.size);
      return () => fitDensity(x).pdf(at);
    },
    peers: [],
  }),
  defineJob({
    name: 'Local logistic smoother with its band, 1e5 points',
    inputs: () => noisyTrend(1e5),
    run: ({ x, y }) => {
      const [at, outcomes] = [overData(x), y.map((value) => Number(value > 1.5))];
      return () => fitSmoother(x, outcomes).band(at).upper;
    },
    peers: [],
  }),
];

export default [...densities, ...arrays, ...smoothers, ...unmatched];
