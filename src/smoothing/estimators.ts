import * as v from 'valibot';
import { defineEstimator } from '../core/estimator.ts';
import { defineLoader, savedColumns, savedNumber, savedNumbers, savedText } from '../core/model.ts';
import { finite, positive } from '../core/options.ts';
import { MOST_BANDWIDTH } from './density/input.ts';
import { DensityModel, fitOptions } from './density.ts';
import { kernelSchema } from './kernels.ts';
import { SmootherModel, smootherOptions } from './smoother.ts';

const someNumbers = v.pipe(savedNumbers, v.minLength(1));

const shared = {
  columns: v.pipe(
    savedColumns,
    v.check(({ names }) => names.length === 1, 'Expected one column'),
  ),
  weights: v.optional(savedNumbers),
  bandwidth: positive,
  kernel: kernelSchema,
  converged: v.boolean(),
  warnings: savedText,
};

/** Weights are saved with a mean of 1. */
function weightsFit(weights: Float64Array | undefined, count: number): boolean {
  if (!weights) return true;
  const total = weights.reduce((sum, weight) => (weight >= 0 ? sum + weight : Number.NaN), 0);
  return weights.length === count && Math.abs(total / count - 1) < 1e-6;
}

const savedDensity = v.pipe(
  v.object({ ...shared, values: someNumbers, bounds: v.strictTuple([savedNumber, savedNumber]) }),
  v.check(({ values, weights }) => weightsFit(weights, values.length), 'The weights do not fit the values'),
  v.check(
    ({ values, bandwidth, bounds: [low, high] }) =>
      bandwidth <= MOST_BANDWIDTH * (high - low) && values.every((value) => value >= low && value <= high),
    'The bounds do not fit the values',
  ),
);

const tail = v.object({ start: finite, scale: v.pipe(finite, v.notValue(0)) });

const savedSmoother = v.pipe(
  v.object({
    ...shared,
    x: someNumbers,
    y: someNumbers,
    degree: v.picklist([0, 1]),
    inflation: v.optional(positive),
    tails: v.optional(v.pipe(v.array(tail), v.maxLength(2))),
  }),
  v.check(
    ({ x, y, weights }) =>
      y.length === x.length && weightsFit(weights, x.length) && x.every((value, i) => !(value < x[i - 1])),
    'x must ascend, with a y and a weight for each',
  ),
  v.check(
    ({ tails }) =>
      !tails?.[1] || (tails[0].scale < 0 && tails[1].scale > 0 && tails[0].start <= tails[1].start),
    'The tails must not overlap',
  ),
);

const loadDensity = defineLoader(savedDensity, (state) => new DensityModel(state));
const loadSmoother = defineLoader(savedSmoother, (state) => new SmootherModel(state));

export const density = defineEstimator({
  name: 'density',
  role: 'density',
  options: fitOptions,
  load: loadDensity,
  apply: {
    plain: (model) => ({
      placement: 'append',
      takesGaps: true,
      run: (rows) => ({ density: model.pdf(rows), log_density: model.logPdf(rows), cdf: model.cdf(rows) }),
    }),
  },
});

export const smoother = defineEstimator({
  name: 'smoother',
  role: 'regressor',
  options: smootherOptions,
  load: loadSmoother,
  apply: {
    plain: (model) => ({ placement: 'append', takesGaps: true, run: (rows) => ({ ...model.band(rows) }) }),
    level: (model, level) => ({
      placement: 'append',
      takesGaps: true,
      run: (rows) => ({ ...model.band(rows, { level }) }),
    }),
  },
});
