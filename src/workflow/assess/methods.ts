// The pipeline that stands behind each method of `classify` and `regress`.
import * as v from 'valibot';
import { type LogRatioOptions, zeroOptions } from '../../composition/log-ratios.ts';
import { KernelkitError } from '../../core/errors.ts';
import { described, flag, optionError, type Settings } from '../../core/options.ts';
import { type Kernel, type KernelName, onSphere, positiveOrAuto } from '../../machines/kernels.ts';
import { oneHotOptions } from '../steps/one-hot.ts';
import { parseStep, type Step, type StepSpec } from '../steps.ts';

const SOLVER = ['kernel', 'cost', 'rank', 'tolerance', 'cacheSize', 'seed'];

/** The options that each method takes. */
export const CLASSIFIERS = {
  'projected-bayes': ['dimensions', 'penalty', 'priors', 'maxIterations', 'seed'],
  'kernel-bayes': ['priors'],
  svm: [...SOLVER, 'classWeight'],
  discriminant: ['penalty'],
};

export const REGRESSORS = {
  pursuit: ['terms', 'loss', 'quantile', 'degree', 'maxIterations', 'seed'],
  svr: [...SOLVER, 'epsilon'],
  'kernel-ridge': ['kernel', 'penalty', 'rank', 'seed'],
  'least-squares': ['penalty'],
};

export type ClassifierName = keyof typeof CLASSIFIERS;
export type RegressorName = keyof typeof REGRESSORS;
export type Method = ClassifierName | RegressorName;

const TAKES: Record<Method, readonly string[]> = { ...CLASSIFIERS, ...REGRESSORS };

/** How the columns are prepared for the model. `zeros` and `replacement` belong to clr. */
export interface PreparationOptions extends LogRatioOptions {
  /** `'radial'` or `'clr'` if each row is a composition. Default `'none'`. */
  geometry?: 'radial' | 'clr' | 'none';
  /** The power of the radial map. Default `'auto'`, which chooses it inside the training rows. */
  power?: number | 'auto';
  /**
   * A `kdi` or `standardize` step for the numeric columns, or `'none'`. Default: `'standardize'` for a kernel
   * machine on columns that are no composition. The other methods standardise for themselves.
   */
  scale?: Step | 'none';
  /** Whether to fill missing numbers with their column's median. Default false: they are refused. */
  impute?: boolean;
  /** Numeric columns that hold category codes. Text columns are always one-hot coded. Default none. */
  categories?: readonly string[];
}

export const preparationOptions = {
  geometry: v.optional(v.picklist(['radial', 'clr', 'none'])),
  power: v.optional(positiveOrAuto),
  ...zeroOptions,
  scale: v.optional(described(v.union([v.string(), v.looseObject({})]), 'a step or "none"')),
  impute: v.optional(flag, false),
  categories: oneHotOptions.columns,
};

export type Preparation = Settings<typeof preparationOptions>;

/** The method's own step. An option of one of the other `methods` is refused by the name of its owner. */
export function modelStep(method: Method, options: object, seed: number, methods: object): StepSpec {
  for (const name of Object.keys(options).filter((each) => !TAKES[method].includes(each))) {
    const owners = Object.keys(methods).filter((each) => TAKES[each as Method].includes(name));
    const remedy = owners.length ? `Leave it out, or pass method: '${owners[0]}'.` : 'Leave it out.';
    throw new KernelkitError('invalid-option', `Option ${name} does not apply to ${method}. ${remedy}`);
  }
  return {
    step: method,
    ...(TAKES[method].includes('cost') && { cost: 'auto' }),
    ...(TAKES[method].includes('seed') && { seed }),
    ...options,
  };
}

/** Refuses options that the geometry has no use for. */
export function checkPreparation(given: Preparation, used: readonly Preparation['geometry'][]): void {
  const owners = { power: 'radial', zeros: 'clr', replacement: 'clr', categories: 'none' } as const;
  for (const [name, owner] of Object.entries(owners)) {
    const value = given[name as keyof typeof owners];
    if (value === undefined || used.includes(owner) || (Array.isArray(value) && value.length === 0)) continue;
    throw new KernelkitError('invalid-option', `Option ${name} applies only with geometry: '${owner}'.`);
  }
}

/** The steps that prepare the columns for a model, and then the model. */
export function stepsFor(model: StepSpec, preparation: Preparation): StepSpec[] {
  const { geometry, power = 'auto', zeros, replacement, impute, categories } = preparation;
  const isMachine = TAKES[model.step as Method].includes('kernel');
  const kernel = model.kernel as Kernel | KernelName | undefined;
  if ((typeof kernel === 'object' ? kernel?.type : kernel) === 'precomputed') {
    throw optionError('kernel', 'one that is computed from rows', 'precomputed');
  }
  const scale = scaleSteps(preparation.scale ?? (isMachine && geometry === 'none' ? 'standardize' : 'none'));
  const fill: StepSpec[] = impute ? [{ step: 'impute' }] : [];
  if (geometry === 'none') return [...scale, ...fill, { step: 'one-hot', columns: categories }, model];
  if (geometry === 'clr') return [...fill, { step: 'clr', zeros, replacement }, ...scale, model];
  // A machine chooses the power for itself, from Gram matrices that it needs anyway.
  if (isMachine && scale.length === 0) return [...fill, { ...model, kernel: onSphere(kernel, { power }) }];
  return [...fill, { step: 'radial', power }, ...scale, model];
}

function scaleSteps(given: unknown): StepSpec[] {
  if (given === 'none') return [];
  const name = typeof given === 'string' ? given : (given as StepSpec).step;
  if (name === 'kdi' || name === 'standardize') return [parseStep(given)];
  throw optionError('scale', '"kdi", "standardize" or "none"', name);
}
