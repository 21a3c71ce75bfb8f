import * as v from 'valibot';
import type { Data } from '../../core/columns.ts';
import { KernelkitError, showAll } from '../../core/errors.ts';
import type { Label } from '../../core/labels.ts';
import { described, flag, list, optionError, parseOptions, proportion } from '../../core/options.ts';
import { stepEstimators } from '../estimators.ts';
import { type FoldOptions, foldCount, foldOptions } from '../folds.ts';
import { positiveOption } from '../scores.ts';
import { CLASS_SCORES, REGRESSION_SCORES, type ScoreName } from '../scoring.ts';
import { parseStep, parseSteps, roleOf, type Step, type StepSpec, stepList, traitsOf } from '../steps.ts';
import { type Dataset, toDataset } from './dataset.ts';
import { type Axis, toAxes } from './grid.ts';

/** A pipeline as plain data. The fold options apply wherever it is cross-validated or tuned. */
export interface PipelineOptions extends FoldOptions {
  /** Transforms, then at most one model. Default: impute, one-hot, standardize. */
  steps?: readonly Step[];
  /** A `kdi` or `standardize` step for a regression's target. Predictions are mapped back. Default none. */
  targetTransform?: Step;
  /**
   * Values to choose among by cross-validation: of one option, as in `{ 'pca.components': [2, 5] }`, or of
   * several together, as in `{ kdi: [{ alpha: 0 }, { alpha: 3, spread: 'robust' }] }`. Default none.
   */
  grid?: Readonly<Record<string, readonly unknown[]>>;
  /** What the choice goes by. Default `'rmse'` for a regression and `'accuracy'` for a classifier. */
  score?: ScoreName;
  /** A weight for each row, in the model's loss and in the scores. Default: 1 each. */
  weights?: ArrayLike<number>;
  /** The class that precision, recall and `threshold` refer to. Default: the rarer of two. */
  positive?: Label;
  /**
   * Of two classes, `positive` is predicted where its probability is at least this. `'auto'` takes the highest
   * held-out F1. Default: the more probable class is predicted.
   */
  threshold?: number | 'auto';
  /** Whether a regression is cross-validated too, which gives it `predictInterval`. Default false. */
  calibrate?: boolean;
}

/** Checked options, in a form that can be sent to another thread. */
export interface Recipe {
  steps: StepSpec[];
  targetTransform: StepSpec | undefined;
  /** What is tuned, in the order of the steps. */
  axes: Axis[];
  score: ScoreName;
  threshold?: number | 'auto';
  /** The quantile that a regression's predictions are calibrated to. */
  quantile?: number;
  calibrate: boolean;
  folds: number;
  stratify: boolean;
  seed: number;
}

export const thresholdOptions = {
  ...positiveOption,
  threshold: v.optional(v.union([proportion, v.picklist(['auto'])])),
};

const pipelineOptions = {
  steps: v.optional(stepList, ['impute', 'one-hot', 'standardize']),
  targetTransform: v.optional(v.unknown()),
  grid: v.optional(
    described(
      v.record(v.string(), v.pipe(v.array(v.unknown()), v.minLength(1))),
      "arrays of values by step and option, such as { 'svm.cost': [1, 10] }",
    ),
    {},
  ),
  score: v.optional(v.picklist([...CLASS_SCORES, ...REGRESSION_SCORES])),
  weights: v.optional(list),
  calibrate: v.optional(flag, false),
  ...thresholdOptions,
  ...foldOptions,
};

/** Checks a pipeline's options, and converts its data. */
export function prepare(
  data: Data,
  target: ArrayLike<Label> | undefined,
  options: PipelineOptions | undefined,
): { dataset: Dataset; recipe: Recipe } {
  const settings = parseOptions(pipelineOptions, options);
  const steps = parseSteps(settings.steps);
  const axes = toAxes(steps, settings.grid);
  const dataset = toDataset(data, target, steps, settings);
  const dates = dataset.columns.names.filter((_, j) => dataset.columns.schema?.[j].type === 'date');
  for (const step of steps) if (step.step === 'dates') step.columns ??= dates;
  const suitable = scoresFor(dataset);
  const { stratify, seed, threshold, calibrate, score = suitable[0] } = settings;
  if (!suitable.includes(score)) throw optionError('score', `${suitable.join(' or ')} for this model`, score);
  const targetTransform = settings.targetTransform ? parseStep(settings.targetTransform) : undefined;
  if (threshold !== undefined && dataset.labels?.classes.length !== 2) {
    throw optionError('threshold', 'left out unless there are two classes', threshold);
  }
  const model = steps[steps.length - 1];
  if (dataset.weights && !('weights' in traitsOf(model.step).options)) {
    const able = [...stepEstimators.values()].filter(
      ({ role, options }) => role === roleOf(model) && 'weights' in options,
    );
    throw new KernelkitError(
      'invalid-option',
      `Option weights does not apply to ${model.step}, but to ${showAll(able.map(({ name }) => name))}.`,
    );
  }
  const quantile = (model.quantile ?? (model.loss === 'quantile' ? 0.5 : undefined)) as number | undefined;
  const folds = foldCount(settings);
  return {
    dataset,
    recipe: { steps, targetTransform, axes, score, threshold, quantile, calibrate, folds, stratify, seed },
  };
}

export function scoresFor(dataset: Dataset): readonly ScoreName[] {
  return dataset.labels ? CLASS_SCORES : REGRESSION_SCORES;
}
