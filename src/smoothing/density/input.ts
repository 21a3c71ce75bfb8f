import * as v from 'valibot';
import type { Column } from '../../core/columns.ts';
import { cellError } from '../../core/errors.ts';
import { described, flag, list, optionError, positive, type Settings } from '../../core/options.ts';
import { kernelOption, type SmoothingKernel } from '../kernels.ts';
import type { Choice } from '../rules/search.ts';
import { type Sample, toSamples } from '../sample.ts';

/** The options that every density takes. */
export interface KernelEstimateOptions {
  /** Multiplies the bandwidth. 1 by default. */
  adjust?: number;
  /** `'gaussian'` (the default) or `polyExp(order)`. */
  kernel?: SmoothingKernel;
  /** A weight for each value, none negative. Equal by default. */
  weights?: Column;
  /** Whether the weights count repeats of each value, so that rules go by their sum. By default only their ratios matter. */
  counts?: boolean;
  /**
   * Limits that the values cannot pass, in data units; `null` or an infinity for an open side.
   * By default none; but with no `bandwidth`, values that pile up at zero and are never negative are bounded there.
   */
  bounds?: Ends;
}

export type Interval = readonly [low: number, high: number];

export const OPEN: Interval = [-Infinity, Infinity];

/** A bandwidth more than this many times the distance between two bounds would need too many reflections. */
export const MOST_BANDWIDTH = 10;

type Ends = readonly [low: number | null, high: number | null];

const toInterval = ([low, high]: Ends): Interval => [low ?? -Infinity, high ?? Infinity];

/** Whether something is two numbers in ascending order. `null` counts as an infinity. */
export function isInterval(given: unknown): given is Ends {
  if (!Array.isArray(given) || given.length !== 2 || given.includes(undefined)) return false;
  const [low, high] = toInterval(given as unknown as Ends);
  return typeof low === 'number' && typeof high === 'number' && low < high;
}

const boundsSchema = described(
  v.pipe(v.custom<Ends>(isInterval), v.transform(toInterval)),
  '[low, high] with low below high, and null for an open side',
);

/** All but the bandwidth, since not every function takes every rule. */
export const densityOptions = {
  adjust: v.optional(positive, 1),
  kernel: kernelOption,
  weights: v.optional(list),
  counts: v.optional(flag, false),
  bounds: v.optional(boundsSchema),
};

/** The values that a density is estimated from. One outside the bounds is refused. */
export function readSample(
  values: Float64Array,
  name: string,
  settings: Settings<typeof densityOptions>,
): Sample {
  const { weights, counts, bounds = OPEN } = settings;
  const [sample] = toSamples([[name, values]], weights, counts);
  if (sample.range.min < bounds[0] || sample.range.max > bounds[1]) requireWithin(values, name, bounds);
  return sample;
}

/** A choice of bandwidth, adjusted. A rule's is first held to the distance between the bounds. */
export function withinBounds(
  choice: Choice,
  [low, high]: Interval,
  { bandwidth: rule, adjust }: { bandwidth?: unknown; adjust: number },
): Choice {
  const bandwidth = adjusted(
    typeof rule === 'number' ? rule : Math.min(choice.bandwidth, high - low),
    adjust,
  );
  if (bandwidth <= MOST_BANDWIDTH * (high - low)) return { ...choice, bandwidth };
  throw optionError(
    'bandwidth',
    `at most ${MOST_BANDWIDTH} times the distance between the bounds`,
    bandwidth,
  );
}

/**
 * A lower bound of zero if no value is negative, though the estimate would expect one to be: a kernel within one
 * bandwidth of zero has about a third of its area below it.
 */
export function boundedAtZero({ values, range, size, weights }: Sample, bandwidth: number): Interval {
  let near = 0;
  if (range.min >= 0 && range.min < bandwidth && range.max > 0)
    for (let i = 0; i < values.length; i++) if (values[i] < bandwidth) near += weights ? weights[i] : 1;
  return near * size < 3 * values.length ? OPEN : [0, Infinity];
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
