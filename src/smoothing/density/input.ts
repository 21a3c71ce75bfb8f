import * as v from 'valibot';
import type { Column, ColumnSpec } from '../../core/columns.ts';
import { cellError } from '../../core/errors.ts';
import { described, flag, list, optionError, positive, type Settings } from '../../core/options.ts';
import type { BandwidthRule } from '../bandwidth.ts';
import { kernelOption, type SmoothingKernel } from '../kernels.ts';
import type { Choice } from '../rules/search.ts';
import { type Sample, toSamples } from '../sample.ts';

export interface DensityOptions {
  /** The kernel's standard deviation in data units, or a rule that chooses it. `'sheather-jones'` by default. */
  bandwidth?: number | BandwidthRule;
  /** Multiplies the bandwidth. 1 by default. */
  adjust?: number;
  /** `'gaussian'` (the default) or `polyExp(order)`. */
  kernel?: SmoothingKernel;
  /** A weight for each value, none negative. Equal by default. */
  weights?: Column;
  /** Whether the weights count repeats of each value, so that rules go by their sum. By default only their ratios matter. */
  counts?: boolean;
  /** Limits that the values cannot pass, in data units; `null` or an infinity for an open side. None by default. */
  bounds?: readonly [low: number | null, high: number | null];
}

export type Interval = readonly [low: number, high: number];

/** A bandwidth more than this many times the distance between two bounds would need too many reflections. */
export const MOST_BANDWIDTH = 10;

const side = (open: number) =>
  v.pipe(
    v.nullable(v.number()),
    v.transform((value) => value ?? open),
  );

const boundsSchema = described(
  v.pipe(
    v.strictTuple([side(-Infinity), side(Infinity)]),
    v.check(([low, high]) => low < high),
  ),
  '[low, high] with low below high, and null for an open side',
);

/** All but the bandwidth, since not every function takes every rule. */
export const densityOptions = {
  adjust: v.optional(positive, 1),
  kernel: kernelOption,
  weights: v.optional(list),
  counts: v.optional(flag, false),
  bounds: v.optional(boundsSchema, [null, null]),
};

/** Checks the values against the options, and settles the bandwidth. */
export function readDensity<Rule extends string>(
  { values, columns }: { values: Float64Array; columns: ColumnSpec },
  settings: Settings<typeof densityOptions> & { bandwidth: number | Rule },
  choose: (sample: Sample, rule: number | Rule, kernel: SmoothingKernel) => Choice,
) {
  const [sample] = toSamples([[columns.names[0], values]], settings.weights, settings.counts);
  const [low, high] = settings.bounds;
  if (sample.range.min < low || sample.range.max > high)
    requireWithin(values, columns.names[0], settings.bounds);
  const choice = choose(sample, settings.bandwidth, settings.kernel);
  const base =
    typeof settings.bandwidth === 'number' ? choice.bandwidth : Math.min(choice.bandwidth, high - low);
  const bandwidth = adjusted(base, settings.adjust);
  if (bandwidth > MOST_BANDWIDTH * (high - low)) {
    throw optionError(
      'bandwidth',
      `at most ${MOST_BANDWIDTH} times the distance between the bounds`,
      bandwidth,
    );
  }
  return { sample, columns, ...choice, bandwidth };
}

/** Refuses a value outside the bounds. */
export function requireWithin(values: Float64Array, name: string, [low, high]: Interval): void {
  for (let row = 0; row < values.length; row++) {
    if (!(values[row] < low || values[row] > high)) continue;
    const complaint = `is ${values[row]}, outside the bounds [${low}, ${high}]. Widen them or remove the row.`;
    throw cellError('out-of-range', row, name, complaint);
  }
}

/** The product, if numbers can hold the sums that it leads to. */
export function adjusted(bandwidth: number, adjust: number): number {
  const product = bandwidth * adjust;
  if (product >= 1e-300 && product <= 1e300) return product;
  throw optionError('bandwidth', 'from 1e-300 to 1e300 once adjusted', product);
}
