import { KERNEL_NAMES } from '../../machines/kernels.ts';
import type { Context } from '../framework/context.ts';
import { type Flag, type Flags, flag, shared } from '../framework/flags.ts';
import { sampleFlags } from '../input/samples.ts';
import { machineFlags } from '../machines/flags.ts';

const KERNELS = KERNEL_NAMES.filter((name) => name !== 'precomputed');

/** Flags of both commands that are options of `classify` and `regress` in the library. */
export const supervisedOptions = {
  folds: flag.number('the number of folds (default: 5)', 'N'),
  blockSize: flag.number("the side of a block, in the coordinates' units (default: 8 blocks a fold)"),
  validate: flag.switch('cross-validate (the default); --no-validate only fits', true),
  maxIterations: flag.number('projection pursuit: the most steps of the search', 'N'),
  rank: flag.number('kernel machines: approximate the kernel through N rows, for large tables', 'N'),
  seed: shared.seed,
};

export const supervisedFlags = {
  target: shared.target,
  columns: flag.names('the predictors (default: every column of numbers or categories)'),
  exclude: shared.exclude,
  categories: flag.names('columns of numbers that are category codes'),
  impute: flag.switch('fill gaps with medians (default: only if most rows have a gap)', true),
  scale: flag.choice(
    ['standardize', 'kdi', 'none'],
    'how to scale the numbers (default: standardize for kernel machines)',
  ),
  alpha: flag.value<number | 'auto'>('NUMBER|auto', "the KDI transform's bandwidth; implies --scale kdi"),
  spread: flag.choice(['sd', 'robust'], "the KDI transform's spread; implies --scale kdi"),
  group: flag.text(
    'NAME|none',
    'keep rows that share a value in one fold (default: a column named like subject)',
  ),
  coordinates: flag.names('keep rows that lie in one spatial block in one fold', 'X,Y'),
  ...sampleFlags,
  ...machineFlags,
  kernel: {
    ...flag.choice(KERNELS, `kernel machines: one of ${KERNELS.join(', ')} (default: rbf)`),
    takes: 'NAME',
  },
  power: flag.value<number | 'auto'>(
    'NUMBER|auto',
    'radial: raise each part to this power first (default: auto)',
  ),
  model: shared.model,
  plot: shared.plot,
};

export type SupervisedContext = Context<Flags, typeof supervisedFlags>;

/** A word, or a number for each class, as in `healthy=1,ill=5`. */
export function byClass(takes: string, help: string): Flag<string | Record<string, number>> {
  const entry = (item: string) => [item.replace(/=[^=]*$/, '').trim(), Number(item.replace(/^.*=/, ''))];
  return {
    takes,
    help,
    parse: (text) => (text.includes('=') ? Object.fromEntries(text.split(',').map(entry)) : text),
  };
}
