import * as v from 'valibot';
import { KernelkitError, show } from '../core/errors.ts';
import type { Estimator, Role } from '../core/estimator.ts';
import type { Label } from '../core/labels.ts';
import { described, optionError, parseOptions } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { type Listed, stepEstimators } from './estimators.ts';
import type { Frame } from './pipeline/frame.ts';
import { fitEncoder, type OneHotOptions, oneHotOptions } from './steps/one-hot.ts';
import type { Stage } from './steps/stage.ts';

/** A regression's numbers or a classifier's labels. */
export type Target = Float64Array | Label[];

/** The options of each step, by its name. */
export type StepOptions = { 'one-hot': OneHotOptions } & {
  [Each in Listed as [OptionsOf<Each>] extends [never] ? never : Each['name']]: OptionsOf<Each>;
};

type OptionsOf<Each extends Listed> = Parameters<NonNullable<Each['fit']>>[2];

export type StepName = keyof StepOptions;

/** A step of a pipeline: its name, or its name and options, as in `{ step: 'kdi', alpha: 3 }`. */
export type Step = StepName | { [Name in StepName]: { step: Name } & StepOptions[Name] }[StepName];

/** A step in the one form that the code works with. Its options are checked when it is fitted. */
export type StepSpec = { step: StepName } & Record<string, unknown>;

export const stepList = described(
  v.pipe(v.array(v.unknown()), v.minLength(1)),
  "an array of steps, such as ['standardize', { step: 'svm', cost: 10 }]",
);

export function roleOf({ step }: StepSpec): Role {
  return traitsOf(step).role;
}

export function isModelStep(step: StepSpec): boolean {
  return roleOf(step) !== 'transformer';
}

export function parseStep(given: unknown): StepSpec {
  const spec = (typeof given === 'string' ? { step: given } : { ...(given as object) }) as StepSpec;
  if (spec.step === 'one-hot' || stepEstimators.has(spec.step)) return spec;
  throw optionError('steps', `named one-hot, ${[...stepEstimators.keys()].join(', ')}`, spec.step ?? given);
}

/** Checks the names of the steps and their order. */
export function parseSteps(given: readonly unknown[]): StepSpec[] {
  const steps = given.map(parseStep);
  const early = steps.slice(0, -1).find(isModelStep);
  const encoding = steps.findLastIndex(({ step }) => step === 'one-hot');
  const blocker = steps.find((each, k) => k < encoding && !traitsOf(each.step).columnwise);
  if (!early && !blocker) return steps;
  const fault = early ? `${show(early.step)} must be last` : `one-hot cannot follow ${show(blocker?.step)}`;
  throw new KernelkitError('invalid-option', `Option steps is out of order: ${fault}.`);
}

/** Whether fitting these steps on one fold plainly takes long enough to start workers for. */
export function areSlow(steps: readonly StepSpec[], { numbers, rowCount }: Frame & { rowCount: number }) {
  const large = rowCount >= 3000 || rowCount * numbers.columns.length > 200_000;
  return large && steps.some(({ step }) => traitsOf(step).iterative);
}

/** The steps, less a plain `standardize` that the model after it would only repeat. They predict the same. */
export function withoutRepeats(steps: StepSpec[]): StepSpec[] {
  const [before, model] = steps.slice(-2);
  const isPlain = before.step === 'standardize' && Object.keys(before).length === 1;
  return isPlain && model && traitsOf(model.step).standardises ? steps.toSpliced(-2, 1) : steps;
}

export function choicesOf({ step, ...options }: StepSpec): readonly object[] | undefined {
  return traitsOf(step).choices?.(options);
}

/** What a step learns from, beside its columns. */
interface Supervision {
  target?: Target;
  /** Each row's group or spatial block. */
  groups?: Int32Array;
  weights?: Float64Array;
}

/** Fits one step. It gives nothing for a column-wise step that has no numeric columns to work on. */
export function* planStage(
  { step, ...options }: StepSpec,
  { numbers, text }: Frame,
  { target, groups, weights }: Supervision = {},
): Plan<Stage | undefined> {
  if (step === 'one-hot') return fitEncoder(text, parseOptions(oneHotOptions, options));
  if (numbers.columns.length === 0) {
    if (text.size > 0) return undefined;
    throw new KernelkitError('insufficient-data', `There are no columns left for the ${step} step.`);
  }
  const estimator = traitsOf(step) as Required<Estimator<object>>;
  const settings = {
    ...options,
    ...(groups && 'groups' in estimator.options && { groups }),
    ...(weights && estimator.role !== 'transformer' && { weights }),
  };
  const fitted = estimator.fit(numbers, target as never, settings);
  return 'kind' in fitted ? fitted : yield* fitted;
}

/** Gives the fit of any of some variants of one step, by its index. */
export function variantFitter(variants: readonly StepSpec[], frame: Frame, supervision: Supervision) {
  const { fitEach } = traitsOf(variants[0].step);
  const choices = variants.map(({ step, ...options }) => options);
  const stages = frame.numbers.columns.length > 0 ? fitEach?.(frame.numbers, choices) : undefined;
  return (index: number) => stages?.[index] ?? runPlan(planStage(variants[index], frame, supervision));
}

export function traitsOf(step: StepName): Estimator<object> {
  return stepEstimators.get(step) ?? { name: step, role: 'transformer', options: oneHotOptions };
}
