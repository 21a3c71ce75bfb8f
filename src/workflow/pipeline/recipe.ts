import * as v from 'valibot';
import type { Data } from '../../core/columns.ts';
import type { Label } from '../../core/labels.ts';
import { described, optionError, parseOptions } from '../../core/options.ts';
import { type FoldOptions, foldOptions } from '../folds.ts';
import { CLASS_SCORES, REGRESSION_SCORES, type ScoreName } from '../scoring.ts';
import { parseStep, parseSteps, type Step, type StepSpec, stepList } from '../steps.ts';
import { type Dataset, labelsOf, toDataset } from './dataset.ts';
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
}

/** Checked options, in a form that can be sent to another thread. */
export interface Recipe {
  steps: StepSpec[];
  targetTransform: StepSpec | undefined;
  /** What is tuned, in the order of the steps. */
  axes: Axis[];
  score: ScoreName;
  folds: number;
  stratify: boolean;
  seed: number;
}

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
  const suitable = scoresFor(dataset);
  const { folds, stratify, seed, score = suitable[0] } = settings;
  if (!suitable.includes(score)) throw optionError('score', `${suitable.join(' or ')} for this model`, score);
  const targetTransform = settings.targetTransform ? parseStep(settings.targetTransform) : undefined;
  return { dataset, recipe: { steps, targetTransform, axes, score, folds, stratify, seed } };
}

export function scoresFor(dataset: Dataset): readonly ScoreName[] {
  return labelsOf(dataset) ? CLASS_SCORES : REGRESSION_SCORES;
}
