// The pipeline that stands behind each method of `classify` and `regress`.
import { DEFAULT, type Decision, GIVEN } from '../../core/decisions.ts';
import { KernelkitError, show } from '../../core/errors.ts';
import type { Estimator } from '../../core/estimator.ts';
import { optionError } from '../../core/options.ts';
import { type Kernel, type KernelName, onSphere } from '../../machines/kernels.ts';
import { stepEstimators } from '../../workflow/estimators.ts';
import { parseStep, type StepName, type StepSpec, traitsOf } from '../../workflow/steps.ts';
import type { AssessmentSettings, Method, Task } from './options.ts';

/** The definitions of the methods that can be named. One that serves both tasks has the task after its step's name. */
export function methodsFor(task: Task): Estimator<object>[] {
  return [...stepEstimators.values()]
    .map((each) => ({ ...each, name: each.name.replace(`-${task}`, '') }))
    .filter(({ role, name }) => role === task && name !== 'blend');
}

export const DEFAULT_METHOD = 'auto';

export const methodNames = (task: Task) => ['auto', ...methodsFor(task).map(({ name }) => name)] as Method[];

export const SUPERVISED_POWER = 'auto';

const FOR_COMPOSITIONS = { classifier: 'svm', regressor: 'svr' } as const;

function stepName(method: Method, task: Task = 'regressor'): StepName {
  const name = method === 'auto' ? 'blend' : method;
  return (stepEstimators.has(`${name}-${task}`) ? `${name}-${task}` : name) as StepName;
}

const takes = (method: Method, option: string) => Object.hasOwn(traitsOf(stepName(method)).options, option);

/** The method that was given; or else the default if it takes the `own` options, or the first that does. */
export function chooseMethod(
  task: Task,
  settings: AssessmentSettings,
  own: object,
  isComposition: boolean,
): Decision & { value: Method } {
  const names = methodNames(task);
  const given = settings.method as Method | undefined;
  if (given !== undefined && !names.includes(given))
    throw optionError('method', names.map(show).join(' or '), given);
  const usual: Method = isComposition ? FOR_COMPOSITIONS[task] : DEFAULT_METHOD;
  const options = [...Object.keys(own), ...(settings.weights === undefined ? [] : ['weights'])];
  const candidates = given
    ? [given === 'auto' ? usual : given]
    : settings.trend
      ? ['kriging' as const]
      : [usual, ...names.slice(1)];
  const value = candidates.find((method) => options.every((option) => takes(method, option)));
  if (value) {
    const reason = `The method is ${value}, which takes option ${options[0] ?? 'trend'}.`;
    return { option: 'method', value, reason: given ? GIVEN : value === usual ? DEFAULT : reason };
  }
  const method = candidates.find((each) => takes(each, options[0])) ?? candidates[0];
  const unsuited = options.find((option) => !takes(method, option)) as string;
  const owner = names.find((each) => takes(each, unsuited));
  const remedy = owner ? `Leave it out, or pass method: '${owner}'.` : 'Leave it out.';
  throw new KernelkitError('invalid-option', `Option ${unsuited} does not apply to ${method}. ${remedy}`);
}

/** The method's own step. */
export function modelStep(
  task: Task,
  method: Method,
  own: object,
  { seed, quantile }: Partial<AssessmentSettings>,
): StepSpec {
  return {
    step: stepName(method, task),
    ...(takes(method, 'cost') && { cost: 'auto' }),
    ...(takes(method, 'seed') && { seed }),
    ...(takes(method, 'quantile') && quantile && { quantile }),
    ...own,
  };
}

/** What the steps before a model depend on. */
export interface Preparation
  extends Pick<
    AssessmentSettings,
    'power' | 'zeros' | 'replacement' | 'scale' | 'alpha' | 'spread' | 'impute'
  > {
  geometry: 'radial' | 'clr' | 'none';
  /** The predictors that are dates. */
  dates: readonly string[];
}

/** Refuses options that the geometry has no use for. */
export function checkPreparation(given: AssessmentSettings, used: readonly Preparation['geometry'][]): void {
  const owners = { power: 'radial', zeros: 'clr', replacement: 'clr', categories: 'none' } as const;
  for (const [name, owner] of Object.entries(owners)) {
    const value = given[name as keyof typeof owners];
    if (value === undefined || used.includes(owner) || (Array.isArray(value) && value.length === 0)) continue;
    throw new KernelkitError('invalid-option', `Option ${name} applies only with geometry: '${owner}'.`);
  }
}

/** The steps that prepare the columns for a model, and then the model. */
export function stepsFor(model: StepSpec, preparation: Preparation): StepSpec[] {
  const { geometry, power = SUPERVISED_POWER, zeros, replacement, impute, dates } = preparation;
  const isMachine = 'kernel' in traitsOf(model.step).options;
  const kernel = model.kernel as Kernel | KernelName | undefined;
  if ((typeof kernel === 'object' ? kernel?.type : kernel) === 'precomputed') {
    throw optionError('kernel', 'one that is computed from rows', 'precomputed');
  }
  const scale = scaleSteps(preparation, isMachine && geometry === 'none' ? 'standardize' : 'none');
  if (geometry === 'none') {
    const calendar: StepSpec[] = dates.length ? [{ step: 'dates', columns: dates }] : [];
    const fill: StepSpec[] = impute ? [{ step: 'impute', indicators: true }] : [];
    return [...calendar, ...scale, ...fill, { step: 'one-hot', indicators: impute }, model];
  }
  const fill: StepSpec[] = impute ? [{ step: 'impute' }] : [];
  if (geometry === 'clr') return [...fill, { step: 'clr', zeros, replacement }, ...scale, model];
  // A machine chooses the power for itself, from Gram matrices that it needs anyway.
  if (isMachine && scale.length === 0) return [...fill, { ...model, kernel: onSphere(kernel, { power }) }];
  return [...fill, { step: 'radial', power }, ...scale, model];
}

export function scaleSteps({ scale, alpha, spread }: Preparation, usual = 'none'): StepSpec[] {
  if (alpha !== undefined || spread !== undefined) {
    if (scale === undefined || scale === 'kdi') return [{ step: 'kdi', alpha, spread }];
    throw optionError('scale', '"kdi" when an alpha or a spread is given', scale);
  }
  const given = scale ?? usual;
  const name = typeof given === 'string' ? given : given.step;
  if (name === 'none') return [];
  if (name === 'kdi' || name === 'standardize') return [parseStep(given)];
  throw optionError('scale', '"kdi", "standardize" or "none"', name);
}
