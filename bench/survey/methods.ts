import * as kk from '../../src/index.ts';
import { toOnnx } from '../../src/onnx/index.ts';
import { makeData, type SurveyData } from './tables.ts';

interface Method<Fitted = unknown> {
  /** The usual size. */
  rows: number;
  columns?: number;
  /** An exact Gram method, whose cost grows with the square of the rows or faster. */
  quadratic?: boolean;
  fit(data: SurveyData): Fitted;
  /** What a model is then used for, on as many rows. */
  use?(model: Fitted, data: SurveyData): unknown;
}

const method = <Fitted>(
  size: Pick<Method, 'rows' | 'columns' | 'quadratic'>,
  fit: Method<Fitted>['fit'],
  use?: Method<Fitted>['use'],
) => ({ ...size, fit, use }) as Method;

const COLUMN = { rows: 200_000, columns: 1 };
const LONG = { rows: 100_000 };
const MEDIUM = { rows: 10_000 };
const GRAM = { rows: 500, quadratic: true };
const RANK = { rank: 100 };
const STEPS = { steps: ['kdi', 'least-squares'] } as const;

const predict = (model: { predict(data: kk.Data): unknown }, { table }: SurveyData) => model.predict(table);
const transform = (model: { transform(data: kk.Data): unknown }, { table }: SurveyData) =>
  model.transform(table);
const thereAndBack = (model: kk.KdiModel | kk.IcaModel, { table }: SurveyData) =>
  model.inverseTransform(model.transform(table));

/** Every public method, with default options unless its name says otherwise. */
export const METHODS: Record<string, Method> = {
  kernelSum: method(COLUMN, ({ x }) => kk.kernelSum(x, { bandwidth: 0.1 })),
  'kernelSum, order 1': method(COLUMN, ({ x }) => kk.kernelSum(x, { bandwidth: 0.1, kernel: kk.polyExp(1) })),
  fitDensity: method(
    COLUMN,
    ({ x }) => kk.fitDensity(x),
    (model, { x }) => [model.logPdf(x), model.quantile(model.cdf(x))],
  ),
  densityGrid: method(COLUMN, ({ x }) => kk.densityGrid(x)),
  densityGrid2d: method(COLUMN, ({ x, y }) => kk.densityGrid2d(x, y)),
  fitSmoother: method(
    COLUMN,
    ({ x, y }) => kk.fitSmoother(x, y),
    (model, { x }) => model.band(x),
  ),
  'fitSmoother, robust': method(COLUMN, ({ x, y }) => kk.fitSmoother(x, y, { robust: true })),
  'fitSmoother, logistic': method(
    COLUMN,
    ({ x, y }) =>
      kk.fitSmoother(
        x,
        y.map((value) => +(value > 0)),
      ),
    (model, { x }) => model.band(x),
  ),
  fitKdi: method(LONG, ({ table }) => kk.fitKdi(table), thereAndBack),
  'fitKdi, robust, normal': method(
    LONG,
    ({ table }) => kk.fitKdi(table, { spread: 'robust', output: 'normal' }),
    thereAndBack,
  ),
  'fitKdi, alpha 0': method(LONG, ({ table }) => kk.fitKdi(table, { alpha: 0 }), thereAndBack),
  createKdiSummary: method(
    LONG,
    ({ table }) => kk.createKdiSummary().add(table),
    (summary) => summary.fit(),
  ),
  fitDiscretizer: method(LONG, ({ table }) => kk.fitDiscretizer(table), transform),
  kdiCorrelation: method(LONG, ({ table }) => kk.kdiCorrelation(table)),
  tuneKdi: method(MEDIUM, ({ table, y }) => kk.tuneKdi(table, y)),
  fitIca: method(MEDIUM, ({ table }) => kk.fitIca(table), thereAndBack),
  fitProjectedBayes: method(MEDIUM, ({ table, labels }) => kk.fitProjectedBayes(table, labels), predict),
  fitPursuitRegression: method(MEDIUM, ({ table, y }) => kk.fitPursuitRegression(table, y), predict),
  fitHyperplane: method(MEDIUM, ({ table }) => kk.fitHyperplane(table), predict),
  histogramScale: method(MEDIUM, ({ table }) => kk.histogramScale(table)),
  fitClusterTree: method(MEDIUM, ({ table }) => kk.fitClusterTree(table), predict),
  fitMeanShift: method(MEDIUM, ({ table }) => kk.fitMeanShift(table), predict),
  fitDbscan: method(MEDIUM, ({ table }) => kk.fitDbscan(table), predict),
  radial: method(LONG, ({ parts }) => kk.radial(parts, { power: 0.5 })),
  'replaceZeros and ilr': method(LONG, ({ parts }) => kk.ilr(kk.replaceZeros(parts))),
  gram: method(GRAM, ({ table }) => kk.gram(table)),
  fitKernelPca: method(GRAM, ({ table }) => kk.fitKernelPca(table), transform),
  fitSvm: method(GRAM, ({ table, labels }) => kk.fitSvm(table, labels), predict),
  fitSvr: method(GRAM, ({ table, y }) => kk.fitSvr(table, y), predict),
  fitKernelRidge: method(GRAM, ({ table, y }) => kk.fitKernelRidge(table, y), predict),
  mmdTest: method({ ...GRAM, rows: 200 }, ({ table, labels }) => kk.mmdTest(table, labels)),
  hsicTest: method({ ...GRAM, rows: 200 }, ({ table, y }) => kk.hsicTest(table, y)),
  'fitKernelPca, rank 100': method(MEDIUM, ({ table }) => kk.fitKernelPca(table, RANK), transform),
  'fitSvm, rank 100': method(MEDIUM, ({ table, labels }) => kk.fitSvm(table, labels, RANK), predict),
  'fitKernelRidge, rank 100': method(MEDIUM, ({ table, y }) => kk.fitKernelRidge(table, y, RANK), predict),
  fitPipeline: method(LONG, ({ table, y }) => kk.fitPipeline(table, y, STEPS), predict),
  crossValidate: method(LONG, ({ table, y }) => kk.crossValidate(table, y, STEPS)),
  fitLearnedKernel: method(GRAM, ({ table, y }) => kk.fitLearnedKernel(table, y), predict),
  fitKriging: method(
    { rows: 2000, columns: 2 },
    ({ table, y }) => kk.fitKriging(table, y),
    (model, { table }) => model.predictInterval(table),
  ),
  scale: method(LONG, ({ mixed }) => kk.scale(mixed)),
  discretize: method(LONG, ({ mixed }) => kk.discretize(mixed)),
  correlate: method(LONG, ({ mixed }) => kk.correlate(mixed)),
  density: method(LONG, ({ mixed }) => [...kk.density(mixed).tables()]),
  jointDensity: method(COLUMN, ({ x, y }) => kk.jointDensity({ x, y })),
  smooth: method(LONG, ({ mixed, y }) => kk.smooth(mixed, y, { columns: ['x1'], by: 'site' })),
  separate: method(MEDIUM, ({ mixed }) => kk.separate(mixed)),
  cluster: method(MEDIUM, ({ mixed }) => kk.cluster(mixed)),
  ordinate: method(GRAM, ({ parts }) => kk.ordinate(parts)),
  testEffect: method({ ...GRAM, rows: 200 }, ({ parts, labels }) => kk.testEffect(parts, labels)),
  classify: method(
    { rows: 2000 },
    ({ mixed, labels }) => kk.classify(mixed, labels).model,
    (model, { mixed }) => [kk.createApplier(model).apply(mixed), toOnnx(model)],
  ),
  regress: method(
    { rows: 2000 },
    ({ mixed, y }) => kk.regress(mixed, y).model,
    (model, { mixed }) => [model.predictInterval(mixed), toOnnx(model)],
  ),
};

/** A part of a method is repeated for this long. */
export const BUDGET_MS = 300;

export type Times = Record<'fit' | 'use' | 'file', number>;

const isModel = (result: unknown): result is kk.Model => typeof (result as kk.Model).toState === 'function';

/** The best time, in ms, of the runs that fit in a budget. */
function best(work: () => unknown, budget: number): number {
  let least = Infinity;
  for (
    let spent = 0, runs = 0;
    runs === 0 || (spent < budget && runs < 50) || (runs < 2 && spent < 5 * budget);
    runs++
  ) {
    const start = performance.now();
    work();
    const ms = performance.now() - start;
    least = Math.min(least, ms);
    spent += ms;
  }
  return least;
}

/** A method on one table. `round` fits and uses it once, and `time` gives the ms of each part. */
export function prepare(name: string, kind: string, rows: number) {
  const { columns, fit, use } = METHODS[name];
  const data = makeData(kind, rows, columns);
  return {
    round() {
      const model = fit(data);
      return use?.(model, data);
    },
    time(budget: number): Times {
      let model: unknown;
      const fitMs = best(() => (model = fit(data)), budget);
      const useMs = use ? best(() => use(model, data), budget) : 0;
      const fileMs = isModel(model)
        ? best(() => kk.loadModel(kk.saveModel(model as kk.Model)), budget / 4)
        : 0;
      return { fit: fitMs, use: useMs, file: fileMs };
    },
  };
}
