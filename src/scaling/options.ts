import * as v from 'valibot';
import { showAll } from '../core/errors.ts';
import { described, optionError, parseOptions, type Settings } from '../core/options.ts';
import { kernelOption, type SmoothingKernel } from '../smoothing/kernels.ts';

export interface KdiOptions {
  /**
   * The bandwidth, as a multiple of each column's spread: 0 gives the quantile transform and `Infinity`
   * min-max scaling. 1 by default. An array gives one for each column; an object names those that are not 1.
   */
  alpha?: number | readonly number[] | Readonly<Record<string, number>>;
  /**
   * `'sd'`, or `'robust'` for min(sd, IQR / 1.349), which a few wild values cannot set. By default the standard
   * deviation is halved until it is nearest the robust spread, as far as the model stays small.
   */
  spread?: 'sd' | 'robust';
  /** `'gaussian'` (the default) or `polyExp(order)`. */
  kernel?: SmoothingKernel;
  /** `'uniform'` (the default) gives values from 0 to 1; `'normal'` gives their normal scores, within ±5.2. */
  output?: 'uniform' | 'normal';
  /** What becomes of a value outside the fitted range: `'clamp'` (the default), `'extrapolate'` or `'error'`. */
  outside?: 'clamp' | 'extrapolate' | 'error';
}

const oneAlpha = v.pipe(v.number(), v.minValue(0));

export const outputSchema = v.picklist(['uniform', 'normal']);
export const outsideSchema = v.picklist(['clamp', 'extrapolate', 'error']);

/** The options that shape the curve. */
export const curveOptions = {
  alpha: v.optional(
    described(
      v.union([oneAlpha, v.array(oneAlpha), v.record(v.string(), oneAlpha)]),
      'a number from 0 to Infinity, or one for each column',
    ),
    1,
  ),
  spread: v.optional(v.picklist(['sd', 'robust'])),
  kernel: kernelOption,
};

export const kdiOptions = {
  ...curveOptions,
  output: v.optional(outputSchema, 'uniform'),
  outside: v.optional(outsideSchema, 'clamp'),
};

export type KdiSettings = Omit<Settings<typeof kdiOptions>, 'alpha'> & { alphas: readonly number[] };

/** Checks the options, and gives each of the named columns its alpha. */
export function resolveKdiOptions(options: KdiOptions, names: readonly string[]): KdiSettings {
  const { alpha, ...settings } = parseOptions(kdiOptions, options);
  if (settings.kernel !== 'gaussian' && settings.kernel.coefficients[0] === 0) {
    throw optionError('kernel', 'a kernel whose first coefficient is positive', settings.kernel.coefficients);
  }
  if (typeof alpha === 'number') return { ...settings, alphas: names.map(() => alpha) };
  if (Array.isArray(alpha)) {
    if (alpha.length === names.length) return { ...settings, alphas: alpha };
    throw optionError('alpha', `one number, or one for each of the ${names.length} columns`, alpha);
  }
  const stranger = Object.keys(alpha).find((name) => !names.includes(name));
  if (stranger !== undefined) throw optionError('alpha', `keyed by the columns ${showAll(names)}`, stranger);
  return { ...settings, alphas: names.map((name) => (Object.hasOwn(alpha, name) ? alpha[name] : 1)) };
}
