import * as v from 'valibot';
import type { Column, Data } from '../core/columns.ts';
import { KernelkitError } from '../core/errors.ts';
import { encodeLabels, type Label } from '../core/labels.ts';
import { flag, parseOptions, type Settings } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { type Contender, lostTo, nameOf, rivalsOf } from './assess/contenders.ts';
import {
  CLASSIFIERS,
  type ClassifierName,
  checkPreparation,
  type Method,
  modelStep,
  type PreparationOptions,
  preparationOptions,
  REGRESSORS,
  type RegressorName,
  stepsFor,
} from './assess/methods.ts';
import { groupCopies } from './copies.ts';
import { type CrossValidation, planCrossValidation } from './cross-validate.ts';
import { type FoldOptions, foldOptions } from './folds.ts';
import type { PipelineModel } from './pipeline/model.ts';
import { planPipeline } from './pipeline.ts';
import { constantScores } from './scoring.ts';
import type { Step, StepOptions, StepSpec } from './steps.ts';

export interface AssessmentOptions extends PreparationOptions, FoldOptions {
  /** Whether to score the plain radial map, the powered one and clr too. It implies a composition. Default false. */
  compare?: boolean;
  /** `false` only fits the model, in a fraction of the time, and gives no scores. Default true. */
  validate?: boolean;
}

/** A method, and any of the options of its step. */
type WithMethod<Name extends Method> = { [Each in Name]: { method?: Each } & StepOptions[Each] }[Name];

/** `method` is `'projected-bayes'` by default, and `'svm'` for a composition. */
export type ClassifyOptions = AssessmentOptions & WithMethod<ClassifierName>;

/** `method` is `'pursuit'` by default, and `'svr'` for a composition. */
export type RegressOptions = AssessmentOptions &
  WithMethod<RegressorName> & {
    /** A `kdi` or `standardize` step for the target. Predictions are mapped back. Default none. */
    targetTransform?: Step;
  };

export interface Assessment {
  method: Method;
  /** The pipeline as plain data, for `fitPipeline`. */
  steps: Step[];
  /** That pipeline, fitted on every row. */
  model: PipelineModel;
  /** Its held-out predictions and scores, unless `validate` was false. */
  validation: CrossValidation | undefined;
  /** The method first, then any comparisons and the baselines, all on the same folds. */
  contenders: Contender[];
  /** The number of rows that were kept in one fold with a copy, for want of `groups`. */
  copies: number;
  warnings: string[];
}

/**
 * Fits a classifier, and cross-validates it beside plainer ones. Text columns are one-hot coded.
 *
 * @example const { model, contenders } = classify(measurements, species, { method: 'svm' })
 */
export function classify(data: Data, labels: ArrayLike<Label>, options?: ClassifyOptions): Assessment {
  return runPlan(planClassify(data, labels, options));
}

/**
 * Fits a regression, and cross-validates it beside least squares and the mean. Text columns are one-hot coded.
 *
 * @example const { model, contenders } = regress(covariates, carbon, { coordinates: { x, y } })
 */
export function regress(data: Data, y: Column, options?: RegressOptions): Assessment {
  return runPlan(planRegress(data, y, options));
}

export function* planClassify(data: Data, labels: ArrayLike<Label>, options: ClassifyOptions = {}) {
  const { settings, model } = resolve(options, CLASSIFIERS, 'projected-bayes', 'svm');
  requireRepeats(labels);
  const baselines: Method[] =
    model.step === 'projected-bayes' ? ['kernel-bayes', 'discriminant'] : ['discriminant'];
  return yield* planAssessment({ data, target: labels, model, baselines, settings });
}

export function* planRegress(data: Data, y: Column, { targetTransform, ...options }: RegressOptions = {}) {
  const { settings, model } = resolve(options, REGRESSORS, 'pursuit', 'svr');
  const target = y as ArrayLike<Label>;
  return yield* planAssessment({
    data,
    target,
    model,
    baselines: ['least-squares'],
    settings,
    targetTransform,
  });
}

const commonOptions = {
  ...preparationOptions,
  ...foldOptions,
  compare: v.optional(flag, false),
  validate: v.optional(flag, true),
};

/** Splits the options into those of the method's step and the rest. */
function resolve(options: object, methods: object, usual: Method, forCompositions: Method) {
  const entries = { method: v.optional(v.picklist(Object.keys(methods) as Method[])), ...commonOptions };
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const part = (common: boolean) => Object.fromEntries(given.filter(([name]) => name in entries === common));
  const { method, ...parsed } = parseOptions(entries, part(true));
  const { compare, validate, geometry = compare ? 'radial' : 'none' } = parsed;
  if (compare && (geometry === 'none' || !validate)) {
    const clash = validate ? "geometry: 'none'" : 'validate: false';
    throw new KernelkitError('invalid-option', `Option compare cannot be given with ${clash}.`);
  }
  const settings = { ...parsed, geometry };
  checkPreparation(settings, compare ? ['radial', 'clr'] : [geometry]);
  const chosen = method ?? (geometry === 'none' ? usual : forCompositions);
  return { settings, model: modelStep(chosen, part(false), settings.seed, methods) };
}

/** Labels that hardly ever repeat are measurements or identifiers, and could not be cross-validated. */
function requireRepeats(labels: ArrayLike<Label>): void {
  const { classes, codes } = encodeLabels(labels, labels?.length, 'target');
  if (classes.length <= Math.max(20, codes.length / 2)) return;
  throw new KernelkitError(
    'invalid-data',
    `The target has ${classes.length} distinct values in ${codes.length} rows, which is too many for classes. To predict a number, use regress.`,
  );
}

interface Job {
  data: Data;
  target: ArrayLike<Label>;
  model: StepSpec;
  baselines: Method[];
  settings: Settings<typeof commonOptions>;
  targetTransform?: Step;
}

function* planAssessment(job: Job): Plan<Assessment> {
  const { data, target, model, baselines, settings, targetTransform } = job;
  const { folds, stratify, groups, coordinates, blockSize, seed } = settings;
  const twins = groups || coordinates ? undefined : groupCopies(data, target);
  const copies = twins?.filter((twin, row) => twin !== row).length ?? 0;
  const folding = { folds, stratify, groups: groups ?? twins, coordinates, blockSize, seed };
  const method = model.step as Method;
  const steps = stepsFor(model, settings) as Step[];
  if (!settings.validate) {
    const fitted = yield* planPipeline(data, target, { ...folding, steps, targetTransform });
    return {
      method,
      steps,
      model: fitted,
      validation: undefined,
      contenders: [],
      copies,
      warnings: [...fitted.warnings],
    };
  }
  const name = nameOf(method, settings);
  yield { stage: `Fitting and scoring ${name}`, fraction: 0 };
  const validation = yield* planCrossValidation(data, target, {
    ...folding,
    steps,
    targetTransform,
    refit: true,
  });
  const { scores, standardErrors } = validation;
  const contenders: Contender[] = [{ name, role: 'method', scores, standardErrors }];
  const rivals = rivalsOf(model, baselines, settings).filter((each) => each.name !== name);
  for (const { steps, ...rival } of rivals) {
    yield { stage: `Scoring ${rival.name}`, fraction: 0 };
    const { scores, standardErrors } = yield* planCrossValidation(data, target, {
      ...folding,
      steps: steps as Step[],
    });
    contenders.push({ ...rival, scores, standardErrors });
  }
  const isClassifier = method in CLASSIFIERS;
  contenders.push({
    name: isClassifier ? 'commonest class' : 'mean',
    role: 'baseline',
    scores: constantScores(target, isClassifier),
    standardErrors: {},
  });
  const warnings = [
    ...(copies
      ? [`${copies} rows repeat another's predictors, so each was kept in the fold of its copies.`]
      : []),
    ...validation.warnings,
    // A robust or quantile fit does not aim at the mean.
    ...(model.loss || model.quantile ? [] : lostTo(contenders)),
  ];
  return {
    method,
    steps,
    model: validation.model as PipelineModel,
    validation,
    contenders,
    copies,
    warnings,
  };
}
