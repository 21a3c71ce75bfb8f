import type { KdiOptions } from '../scaling/options.ts';
import { polyExp, type SmoothingKernel } from '../smoothing/kernels.ts';
import { type Flag, flag } from './flags.ts';

/** `gaussian`, or a poly-exponential kernel by its order: `poly-exp` is order 1, and `poly-exp-4` order 4. */
export const kernelFlag: Flag<SmoothingKernel> = {
  takes: 'gaussian|poly-exp-ORDER',
  help: 'the smoothing kernel (default: gaussian)',
  parse(text) {
    if (text.toLowerCase() === 'gaussian') return 'gaussian';
    const match = /^poly-?exp(?:[-:(]?(\d\d?)\)?)?$/i.exec(text);
    if (!match) throw new Error('"gaussian", or "poly-exp-" and an order such as 4');
    return polyExp(Number(match[1] ?? 1));
  },
};

const alphas = flag.values<unknown[]>(
  'NUMBER',
  'the bandwidth in spreads, from 0 (quantile) to inf (min-max); or one for each column, as 1,0.5 (default: 1)',
);

/** The options of the KDI transform that shape its curves. */
export const curveFlags = {
  alpha: {
    ...alphas,
    parse(text: string) {
      const values = alphas.parse(text);
      return (values.length === 1 ? values[0] : values) as KdiOptions['alpha'];
    },
  },
  spread: flag.choice(
    ['sd', 'robust'],
    'the spread that alpha multiplies; robust ignores outliers (default: sd)',
  ),
  kernel: kernelFlag,
};

/** The options for what the KDI transform gives. `distribution` is the library's `output`, which here is a file. */
export const outputFlags = {
  distribution: flag.choice(['uniform', 'normal'], 'values from 0 to 1, or normal scores (default: uniform)'),
  outside: flag.choice(
    ['clamp', 'extrapolate', 'error'],
    'for new values outside the fitted range (default: clamp)',
  ),
};
