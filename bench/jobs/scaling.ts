import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  adjustedRandIndex,
  createKdiSummary,
  fitDiscretizer,
  fitKdi,
  kdiCorrelation,
  Table,
} from '../../src/index.ts';
import { toOnnx } from '../../src/onnx/index.ts';
import { samples } from '../../test/support/samples.ts';
import { type Agreement, defineJob, within } from '../harness/job.ts';
import { drawMixture, MIXTURES } from '../mixtures.ts';

const logNormal = (rows: number, columns = 8) =>
  Array.from({ length: columns }, (_, j) => samples.normal(rows, j + 1).map(Math.exp));

/** kditransform's default kernel is not the Gaussian, and it interpolates between 1,000 quantiles. */
const roughly = within(0.05);

/** For scalers that differ by design: both put the first column's values in one order. */
function sameOrder(ours: Float64Array, theirs: Float64Array): Agreement {
  const ok = ours
    .subarray(1, 10_000)
    .every((value, i) => (value - ours[i]) * (theirs[i + 1] - theirs[i]) >= 0);
  return { ok, note: ok ? 'same order' : 'another order' };
}

/** kditransform has only the standard deviation as its spread, so it is compared with that. */
const scaling = (label: string, rows: number, target?: number) =>
  ([undefined, 'sd'] as const).map((spread) =>
    defineJob({
      name: `KDI fit and transform, ${label} × 8${spread ? ', spread sd' : ''}`,
      inputs: () => ({ x: logNormal(rows) }),
      run({ x }) {
        const table = new Table(x);
        return () => fitKdi(table, { spread }).transform(table).columns;
      },
      peers: [
        spread
          ? { name: 'kditransform', run: 'scaling.py:kditransform', target, agree: roughly }
          : { name: 'QuantileTransformer', run: 'scaling.py:quantile_transformer', target, agree: sameOrder },
      ],
    }),
  );

const ALPHAS = Array.from({ length: 20 }, (_, i) => 10 ** ((2 * i) / 19 - 1));

export default [
  ...scaling('1e6', 1e6, 25),
  ...scaling('20,640', 20_640),
  defineJob({
    name: 'Exported KDI transform in Python, 1e6 × 8',
    inputs(folder) {
      const [x, graph] = [logNormal(1e6), join(folder, 'kdi.onnx')];
      writeFileSync(graph, toOnnx(fitKdi(new Table(x))));
      return { x, graph };
    },
    run: 'scaling.py:exported',
    peers: [{ name: 'QuantileTransformer', run: 'scaling.py:quantile_transform', agree: sameOrder }],
  }),
  defineJob({
    name: 'KDI inverse, 1e5 × 8',
    inputs() {
      const x = logNormal(1e5);
      return { x, levels: [...fitKdi(new Table(x)).transform(new Table(x)).columns] };
    },
    run({ x, levels }) {
      const model = fitKdi(new Table(x));
      return () => model.inverseTransform(new Table(levels)).columns;
    },
    peers: [{ name: 'kditransform', run: 'scaling.py:inverse', agree: sameOrder }],
  }),
  defineJob({
    name: 'KDI summary and 20 alphas, 1e6 × 8',
    inputs: () => ({ x: logNormal(1e6) }),
    run:
      ({ x }) =>
      () => {
        const summary = createKdiSummary().add(new Table(x));
        return ALPHAS.map((alpha) => summary.fit({ alpha }).bandwidths[0]);
      },
    peers: [],
  }),
  defineJob({
    name: 'Discretizer, 1e5 values',
    inputs: () => drawMixture(Object.values(MIXTURES)[0], 1e5, 1),
    run:
      ({ x }) =>
      () =>
        fitDiscretizer(x).transform(x).columns,
    peers: [
      {
        name: 'kditransform',
        run: 'scaling.py:discretize',
        agree(ours, theirs, { labels }) {
          const [own, other] = [ours, theirs].map((bins) => adjustedRandIndex(labels, bins));
          return { ok: own > other - 0.02, note: `ARI ${own.toFixed(3)} and ${other.toFixed(3)}` };
        },
      },
    ],
  }),
  defineJob({
    name: 'KDI correlation, 1e4 × 100',
    inputs: () => ({ x: logNormal(1e4, 100) }),
    run:
      ({ x }) =>
      () =>
        kdiCorrelation(new Table(x)).columns,
    peers: [{ name: 'kditransform and NumPy', run: 'scaling.py:correlate', agree: roughly }],
  }),
];
