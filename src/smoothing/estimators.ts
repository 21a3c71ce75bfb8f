import * as v from 'valibot';
import { DAY } from '../core/dates.ts';
import { defineEstimator } from '../core/estimator.ts';
import {
  defineLoader,
  savedColumns,
  savedFinite,
  savedNumber,
  savedNumbers,
  savedText,
} from '../core/model.ts';
import { finite, positive, proportion } from '../core/options.ts';
import { fitOptions } from './density/fit.ts';
import { MOST_BANDWIDTH } from './density/input.ts';
import { toWarp } from './density/warp.ts';
import { DensityModel } from './density.ts';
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

const savedKdiWarp = v.pipe(
  v.object({
    type: v.literal('kdi'),
    centre: savedFinite,
    scale: positive,
    nodes: someNumbers,
    masses: savedNumbers,
    bandwidth: positive,
  }),
  v.check(
    ({ nodes, masses, bandwidth }) =>
      masses.length === nodes.length &&
      masses.every((mass) => mass > 0) &&
      // A Gaussian underflows at 38 standard deviations.
      nodes.some((node) => Math.abs(node) < 30 * bandwidth),
    'Expected a positive mass for each node, and a node near the centre',
  ),
);

const savedDensity = v.pipe(
  v.object({
    ...shared,
    values: someNumbers,
    bounds: v.strictTuple([savedNumber, savedNumber]),
    warp: v.optional(v.union([v.object({ type: v.literal('log') }), savedKdiWarp])),
    period: v.optional(positive),
    zeroShare: v.optional(proportion),
    inferredBound: v.optional(v.literal(true)),
  }),
  v.check(({ values, weights }) => weightsFit(weights, values.length), 'The weights do not fit the values'),
  v.check(
    ({ values, warp, bounds: [low, high] }) =>
      values.every((value) => value >= low && value <= high && (warp?.type !== 'log' || value > 0)),
    'The bounds do not fit the values',
  ),
  v.check(({ bandwidth, warp, bounds }) => {
    const [low, high] = warp ? toWarp(warp).forward(Float64Array.from(bounds)) : bounds;
    return bandwidth <= MOST_BANDWIDTH * (high - low);
  }, 'The bandwidth does not fit the bounds'),
  v.check(
    ({ period, zeroShare, warp, bounds: [low, high] }) =>
      (!zeroShare || low === 0) && (!period || (high - low === period && !warp && !zeroShare)),
    'The bounds do not fit the period or the share of zeros',
  ),
);

const tail = v.object({ start: finite, scale: v.pipe(finite, v.notValue(0)) });

const savedSmoother = v.pipe(
  v.object({
    ...shared,
    x: someNumbers,
    y: someNumbers,
    degree: v.picklist([0, 1]),
    family: v.optional(v.literal('binomial')),
    pilot: v.optional(v.pipe(proportion, v.minValue(0.1))),
    outliers: v.optional(v.object({ x: savedNumbers, y: savedNumbers })),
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
  v.check(
    ({ family, y }) => !family || y.every((value) => value === 0 || value === 1),
    'Expected y of 0 and 1',
  ),
  v.check(({ outliers }) => outliers?.x.length === outliers?.y.length, 'Expected a y for each outlier'),
);

const loadDensity = defineLoader(savedDensity, (state) => new DensityModel(state));
const loadSmoother = defineLoader(savedSmoother, (state) => new SmootherModel(state));

export const density = defineEstimator({
  name: 'density',
  role: 'density',
  options: fitOptions,
  help: {
    bandwidth:
      "the kernel's standard deviation (for dates, in days or as 12h), or a rule (default: chosen with the warp)",
    adjust: 'multiply the bandwidth',
    warp: 'the scale to estimate on, so that kernels widen in a long tail (default: auto, or none with a bandwidth)',
    period: 'for angles or hours: the length of one turn, such as 360 or 24',
    zeroInflated: 'exact zeros are a point mass (default: if they are too many for rounding)',
    counts: 'the weights count repeats of each row',
  },
  load: loadDensity,
  apply: {
    plain: (model) => ({
      placement: 'append',
      takesGaps: true,
      run(rows) {
        // Along dates, a density is per day. A model of format version 1 leaves the type to the rows.
        const unit = (model.columns.schema ?? rows.schema)?.[0].type === 'date' ? DAY : 1;
        return {
          density: model.pdf(rows).map((height) => height * unit),
          log_density: model.logPdf(rows).map((log) => log + Math.log(unit)),
          cdf: model.cdf(rows),
        };
      },
    }),
  },
});

export const smoother = defineEstimator({
  name: 'smoother',
  role: 'regressor',
  options: smootherOptions,
  help: {
    bandwidth: "the kernel's standard deviation (for dates, in days or as 12h), or a rule",
    adjust: 'multiply the bandwidth',
    family: 'binomial fits a local logistic curve, and auto takes it for a 0/1 outcome',
    robust: 'give no weight to rows whose y is far from the curve',
  },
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
