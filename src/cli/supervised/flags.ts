import { DEFAULT_KERNEL } from '../../analysis/sample-space.ts';
import { LARGE } from '../../analysis/supervised/fit.ts';
import {
  DEFAULT_METHOD,
  methodNames,
  methodsFor,
  SUPERVISED_POWER,
} from '../../analysis/supervised/methods.ts';
import type { Task } from '../../analysis/supervised/options.ts';
import { KERNEL_NAMES } from '../../machines/kernels.ts';
import { BLOCKS_PER_FOLD, FOLDS } from '../../workflow/folds.ts';
import type { Context } from '../framework/context.ts';
import { type Flags, flag, shared } from '../framework/flags.ts';
import { counted } from '../framework/messages.ts';
import { methodFlags } from '../framework/method-flags.ts';
import { geometryFlag, tableFlags, zerosFlag as zeros } from '../input/samples.ts';
import { kernelFlags } from '../machines/kernel.ts';

const KERNELS = KERNEL_NAMES.filter((name) => name !== 'precomputed');

const commonOptions = {
  columns: flag.names('the predictors (default: every column of numbers, categories or dates)'),
  exclude: shared.exclude,
  types: shared.types,
  categories: flag.names('columns of numbers that are category codes'),
  impute: flag.switch('fill and mark gaps (the default); --no-impute leaves their rows out', true),
  scale: flag.choice(
    ['standardize', 'kdi', 'none'],
    'how to scale the numbers (default: standardize for kernel machines)',
  ),
  alpha: flag.value('NUMBER|auto', "the KDI transform's bandwidth; implies --scale kdi"),
  spread: flag.choice(['sd', 'robust'], "the KDI transform's spread; implies --scale kdi"),
  weights: flag.text('NAME', "the column of each row's weight"),
  folds: flag.number(
    `the number of folds (default: ${FOLDS}; ${LARGE.folds} for a blend of over ${counted(LARGE.rows, 'row')})`,
    'N',
  ),
  group: flag.text(
    'NAME|none',
    'keep rows that share a value in one fold (default: a column of subjects, if there is one)',
  ),
  time: flag.text(
    'NAME|rows|none',
    'make each fold a stretch of time (default: if neighbouring errors are alike)',
  ),
  coordinates: flag.names('keep rows that lie in one spatial block in one fold', 'X,Y'),
  blockSize: flag.number(
    `the side of a block, in the coordinates' units (default: ${BLOCKS_PER_FOLD} blocks a fold)`,
  ),
  validate: flag.switch('score and explain the model (the default); --no-validate only fits', true),
  geometry: geometryFlag,
  power: flag.value(
    'NUMBER|auto',
    `radial: raise each part to this power first (default: ${SUPERVISED_POWER})`,
  ),
  zeros,
  compare: flag.switch('score the plain radial map, the powered one and clr on the same folds'),
  seed: shared.seed,
};

/** The flags that are options of `classify` or `regress` in the library, with the command's `own`. */
export function supervisedOptions(task: Task, own: Flags) {
  return {
    method: flag.name(methodNames(task), DEFAULT_METHOD),
    ...commonOptions,
    ...methodFlags(methodsFor(task)),
    ...own,
  };
}

export const supervisedFlags = {
  target: shared.target,
  ...tableFlags,
  ...kernelFlags,
  kernel: flag.name(KERNELS, DEFAULT_KERNEL, 'kernel machines: one of'),
  model: shared.model,
  plot: shared.plot,
};

export type SupervisedContext = Context<typeof commonOptions, typeof supervisedFlags>;
