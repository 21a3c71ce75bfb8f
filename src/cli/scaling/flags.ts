import type { KdiOptions } from '../../scaling/options.ts';
import { polyExp, type SmoothingKernel } from '../../smoothing/kernels.ts';
import { type Flag, flag } from '../framework/flags.ts';

/** A smoothing kernel: `gaussian`, or `polyExp` with an order, in any of the ways that it may be typed. */
export const kernelFlag: Flag<SmoothingKernel> = {
  takes: 'gaussian|polyExpN',
  help: 'the kernel; N is an order, as in polyExp4 (default: gaussian)',
  parse(text) {
    if (/^gaussian$/i.test(text)) return 'gaussian';
    const match = /^poly-?exp[-:(]?(\d\d?)?\)?$/i.exec(text);
    if (!match) throw new Error('"gaussian", or "polyExp" and an order, as in polyExp4');
    return polyExp(Number(match[1] ?? 1));
  },
};

const alphaList = flag.values<(number | string)[]>('', '');

/** The flags that shape the KDI transform's curve. */
export const curveFlags = {
  alpha: {
    takes: 'NUMBER',
    help: 'the bandwidth, in spreads: 0 gives quantiles and inf min-max scaling. For each column: 1,2 or a=1,b=2 (default: 1)',
    parse(text) {
      const items = alphaList.parse(text);
      const pairs = items.map((item) => /^(.+)=(.+)$/.exec(String(item)));
      if (!pairs.every((pair) => pair !== null)) return items.length === 1 ? items[0] : items;
      return Object.fromEntries(pairs.map(([, name, value]) => [name.trim(), alphaList.parse(value)[0]]));
    },
  } as Flag<KdiOptions['alpha']>,
  spread: flag.choice(
    ['sd', 'robust'],
    'robust is not set by a few wild values (default: the sd, halved until it is nearest that)',
  ),
  kernel: kernelFlag,
};

/** The flags for what the KDI transform gives. `distribution` is the library's `output`, which here names a file. */
export const outputFlags = {
  distribution: flag.choice(
    ['uniform', 'normal'],
    'values from 0 to 1, or their normal scores (default: uniform)',
  ),
  outside: flag.choice(
    ['clamp', 'extrapolate', 'error'],
    'what the model does with a new value past the fitted range (default: clamp)',
  ),
};
