import * as v from 'valibot';
import type { LogRatioOptions } from '../composition/log-ratios.ts';
import { fitComposition } from '../composition/model.ts';
import { KernelkitError, show } from '../core/errors.ts';
import type { Label } from '../core/labels.ts';
import { described, optionError, parseOptions } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import type { Table } from '../core/table.ts';
import { type ProjectedBayesOptions, planProjectedBayes } from '../pursuit/bayes.ts';
import { planHyperplane } from '../pursuit/hyperplane.ts';
import { planIca } from '../pursuit/ica.ts';
import { type PursuitRegressionOptions, planPursuitRegression } from '../pursuit/regression.ts';
import type { Frame } from './frame.ts';
import type { Stage } from './stage.ts';
import { fitImputer, fitStandardizer } from './steps/columnwise.ts';
import { fitDiscriminant, fitGaussianBayes } from './steps/gaussian-classes.ts';
import { fitLeastSquares } from './steps/least-squares.ts';
import { fitEncoder, type OneHotOptions, oneHotOptions } from './steps/one-hot.ts';
import { fitPca } from './steps/pca.ts';

/** What a step does: transform each column apart, transform whole rows, or end the pipeline as its model. */
export type Role = 'columns' | 'rows' | 'classifier' | 'regressor' | 'clusterer';

/** A regression's numbers or a classifier's labels. */
export type Target = Float64Array | Label[];

type Fit<Options> = (table: Table, options: Options, target: never) => Stage | Plan<Stage>;

interface Traits<Options> {
  /** Whether a fit costs far more than reading its rows. */
  iterative?: boolean;
  /** Whether it cross-validates inside, and so takes each row's group among its options. */
  grouped?: boolean;
  /** The sets of options that the pipeline must choose among, if some option is `'auto'`. */
  choices?(options: Options): readonly object[] | undefined;
  /** Fits several sets of options at once, for far less than one by one. */
  fitEach?(table: Table, choices: Options[]): Stage[];
}

const recipe = <Options>(role: Role, fit: Fit<Options>, traits: Traits<Options> = {}) => ({
  role,
  fit,
  ...traits,
});

interface RadialStepOptions {
  /** As for `radial`, or `'auto'` to choose among 1, 1/2, 1/4 and 1/8 by cross-validation. Default 1. */
  power?: number | 'auto';
}

const POWERS = [0.25, 0.5, 0.125, 1];

const recipes = {
  impute: recipe('columns', fitImputer),
  standardize: recipe('columns', fitStandardizer),
  radial: recipe(
    'rows',
    (table, { power, ...rest }: RadialStepOptions) =>
      fitComposition(table, { ...rest, power: power as number, map: 'radial' }),
    { choices: ({ power }) => (power === 'auto' ? POWERS.map((power) => ({ power })) : undefined) },
  ),
  clr: recipe('rows', (table, options: LogRatioOptions) => fitComposition(table, { ...options, map: 'clr' })),
  pca: recipe('rows', fitPca),
  'least-squares': recipe('regressor', fitLeastSquares),
  discriminant: recipe('classifier', fitDiscriminant),
  'gaussian-bayes': recipe('classifier', fitGaussianBayes),
  ica: recipe('rows', planIca, { iterative: true }),
  'projected-bayes': recipe(
    'classifier',
    (table, options: ProjectedBayesOptions, labels: Label[]) => planProjectedBayes(table, labels, options),
    { iterative: true },
  ),
  'kernel-bayes': recipe(
    'classifier',
    (table, options: Pick<ProjectedBayesOptions, 'priors'>, labels: Label[]) =>
      planProjectedBayes(table, labels, { ...options, project: false }),
  ),
  pursuit: recipe(
    'regressor',
    (table, options: PursuitRegressionOptions, y: Float64Array) => planPursuitRegression(table, y, options),
    { iterative: true },
  ),
  hyperplane: recipe('clusterer', planHyperplane),
};

/** The options of each step, by its name. */
export type StepOptions = { 'one-hot': OneHotOptions } & {
  [Name in keyof typeof recipes]: NonNullable<Parameters<(typeof recipes)[Name]['fit']>[1]>;
};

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
  return step === 'one-hot' ? 'columns' : recipes[step].role;
}

export function isModel(step: StepSpec): boolean {
  return roleOf(step) !== 'columns' && roleOf(step) !== 'rows';
}

export function parseStep(given: unknown): StepSpec {
  const spec = (typeof given === 'string' ? { step: given } : { ...(given as object) }) as StepSpec;
  if (spec.step === 'one-hot' || Object.hasOwn(recipes, spec.step)) return spec;
  throw optionError('steps', `named one-hot, ${Object.keys(recipes).join(', ')}`, spec.step ?? given);
}

/** Checks the names of the steps and their order. */
export function parseSteps(given: readonly unknown[]): StepSpec[] {
  const steps = given.map(parseStep);
  const early = steps.slice(0, -1).find(isModel);
  const encoding = steps.findLastIndex(({ step }) => step === 'one-hot');
  const blocker = steps.find(
    (each, k) => k < encoding && (roleOf(each) === 'rows' || each.step === 'one-hot'),
  );
  if (!early && !blocker) return steps;
  const fault = early ? `${show(early.step)} must be last` : `one-hot cannot follow ${show(blocker?.step)}`;
  throw new KernelkitError('invalid-option', `Option steps is out of order: ${fault}.`);
}

/** Whether fitting these steps on one fold plainly takes long enough to start workers for. */
export function areSlow(steps: readonly StepSpec[], { numbers, rowCount }: Frame & { rowCount: number }) {
  const large = rowCount >= 500 || rowCount * numbers.columns.length > 50_000;
  return large && steps.some(({ step }) => traitsOf(step).iterative);
}

export function choicesOf({ step, ...options }: StepSpec): readonly object[] | undefined {
  return traitsOf(step).choices?.(options);
}

/** What a step learns from, beside its columns. */
export interface Supervision {
  target?: Target;
  /** Each row's group or spatial block. */
  groups?: Int32Array;
}

/** Fits one step. It gives nothing for a column-wise step that has no numeric columns to work on. */
export function* planStage(
  { step, ...options }: StepSpec,
  { numbers, text }: Frame,
  { target, groups }: Supervision = {},
): Plan<Stage | undefined> {
  if (step === 'one-hot') return fitEncoder(text, parseOptions(oneHotOptions, options).maxCategories);
  if (numbers.columns.length === 0) {
    if (text.size > 0) return undefined;
    throw new KernelkitError('insufficient-data', `There are no columns left for the ${step} step.`);
  }
  const settings = groups && recipes[step].grouped ? { ...options, groups } : options;
  const fitted = (recipes[step].fit as Fit<object>)(numbers, settings, target as never);
  return 'kind' in fitted ? fitted : yield* fitted;
}

/** Gives the fit of any of some variants of one step, by its index. */
export function variantFitter(variants: readonly StepSpec[], frame: Frame, supervision: Supervision) {
  const { fitEach } = traitsOf(variants[0].step);
  const choices = variants.map(({ step, ...options }) => options);
  const stages = frame.numbers.columns.length > 0 ? fitEach?.(frame.numbers, choices) : undefined;
  return (index: number) => stages?.[index] ?? runPlan(planStage(variants[index], frame, supervision));
}

function traitsOf(step: StepName): Traits<object> {
  return step === 'one-hot' ? {} : (recipes[step] as Traits<object>);
}
