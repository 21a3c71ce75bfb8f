// From training rows to a calibrated model, its scores and its importance, by one pass over the folds.
import { DEFAULT } from '../../core/decisions.ts';
import { type Fold, firstFolds, testedRows } from '../../core/folds.ts';
import { gather } from '../../core/table.ts';
import { calibrate } from '../../workflow/calibrate.ts';
import { scoreFolds } from '../../workflow/cross-validate.ts';
import { FOLDS } from '../../workflow/folds.ts';
import { importanceOf } from '../../workflow/importance.ts';
import { type Dataset, takeRows } from '../../workflow/pipeline/dataset.ts';
import type { PipelineModel } from '../../workflow/pipeline/model.ts';
import { prepare, type Recipe } from '../../workflow/pipeline/recipe.ts';
import { planCalibrated } from '../../workflow/pipeline.ts';
import type { Step, Target } from '../../workflow/steps.ts';
import { splitFolds } from '../../workflow/validated.ts';
import { type FoldPass, planFoldPass, planSharedPass } from '../../workflow/validation.ts';
import { chooseFolds, onTrainingRows } from './folds.ts';
import { modelStep, type Preparation, stepsFor } from './methods.ts';
import type { AssessmentSettings, Method, Task } from './options.ts';
import { nameOf, planScoreRows } from './score-rows.ts';
import type { TrainingRows } from './training-rows.ts';
import { validatorFor } from './validators.ts';

/** A blend of more rows has fewer folds. Each then holds out over 6,000 rows, which fix a score to about 1% (1/√n). */
export const LARGE = { rows: 20_000, folds: 3 };

/** The least of n errors is the 1 / (n + 1) quantile, so fewer have no 5% and 95% points. */
const FEWEST_ERRORS = 19;
/** With this many, the coverage of a 90% interval has a standard deviation of 2%. */
const ENOUGH_ERRORS = 200;

interface Job {
  task: Task;
  method: Method;
  /** The options of the method's step. */
  own: object;
  settings: AssessmentSettings;
  preparation: Preparation;
}

export function* planFit(training: TrainingRows, target: Target, job: Job) {
  const { method, own, settings, preparation } = job;
  const validator = validatorFor(method, training.coordinates, settings, own, preparation);
  const { recipe, last, folding, decisions } = setUp(training, target, job);
  const { dataset, copies, times } = folding;
  const finish = (fitted: PipelineModel) => {
    const { coordinates } = training;
    const won = method === 'auto' && fitted.model?.kind === 'kriging';
    const steps = won ? recipe.steps.with(-1, { step: 'kriging', coordinates }) : recipe.steps;
    return { steps: steps as Step[], model: fitted.with({ coordinates }), copies, decisions };
  };
  const unscored = (fitted: PipelineModel) => ({
    ...finish(fitted),
    validation: undefined,
    coverage: undefined,
    contenders: [],
    importance: [],
    warnings: fitted.warnings,
  });
  if (!settings.validate && !validator && !recipe.quantile)
    return unscored(
      yield* dataset.labels || dataset.rowCount < FEWEST_ERRORS
        ? planCalibrated(dataset, recipe)
        : planWithIntervals(dataset, recipe, folding.getFolds()),
    );

  const name = method === 'auto' ? 'blend' : method;
  yield { stage: `Fitting and scoring ${nameOf(name, preparation)}`, fraction: 0 };
  const folds = folding.getFolds();
  const pass = yield* validator
    ? planSharedPass(dataset, recipe, folds, validator)
    : planFoldPass(dataset, recipe, folds);
  const { model, heldOut } = calibrate(pass.model, dataset, pass.heldOut, folds, recipe);
  if (!settings.validate) return unscored(model);

  const scored = scoreFolds(dataset, folds, splitFolds(heldOut, folds), recipe);
  const first = { name: nameOf(winnerOf(pass) ?? name, preparation), scored };
  const comparison = {
    first,
    members: pass.members,
    model: last,
    preparation,
    compare: settings.compare,
    times,
  };
  const table = yield* planScoreRows(dataset, recipe, folds, comparison);
  yield { stage: 'Measuring importance', fraction: 0 };
  const fitted = finish(model);
  const validation = { ...scored, model: fitted.model, warnings: [...scored.warnings, ...model.warnings] };
  return {
    ...fitted,
    validation,
    contenders: table.rows,
    importance: importanceOf(dataset, pass, folds, recipe.seed),
    coverage:
      recipe.quantile &&
      heldOut[0].filter((value, row) => Number(target[row]) <= value).length / target.length,
    warnings: [...validation.warnings, ...table.warnings],
  };
}

/** Fits a regression, and takes its intervals from just the first folds (split conformal prediction). */
function* planWithIntervals(dataset: Dataset, recipe: Recipe, folds: readonly Fold[]) {
  const first = firstFolds(folds, ENOUGH_ERRORS, dataset.rowCount);
  const { model, heldOut } = yield* planFoldPass(dataset, recipe, first);
  const rows = testedRows(first);
  return calibrate(model, takeRows(dataset, rows), [gather(heldOut[0], rows)], [], recipe).model;
}

/** The pipeline, the converted rows and their folds. */
function setUp(training: TrainingRows, target: Target, { task, method, own, settings, preparation }: Job) {
  const { selection, coordinates } = training;
  const { stratify, seed, positive, threshold, weights } = settings;
  const count = settings.folds ?? (method === 'auto' && target.length > LARGE.rows ? LARGE.folds : FOLDS);
  const folds = onTrainingRows(count, selection);
  const last = modelStep(task, method, method === 'kriging' ? { ...own, coordinates } : own, settings);
  const prepared = prepare(selection.mixed, target, {
    steps: stepsFor(last, preparation) as Step[],
    targetTransform: settings.targetTransform as Step,
    weights: weights === undefined ? undefined : selection.numbers(weights),
    folds,
    stratify,
    seed,
    positive,
    threshold,
  });
  const folding = chooseFolds(training, prepared, { ...settings, folds }, preparation);
  return {
    recipe: { ...prepared.recipe, quantile: settings.quantile ?? prepared.recipe.quantile },
    last,
    folding,
    decisions: [...folding.decisions, { option: 'folds', value: count, reason: DEFAULT }],
  };
}

/** The member that was chosen, if the members were not blended. */
function winnerOf({ model, members }: FoldPass): string | undefined {
  return model.model?.kind === 'blend' ? undefined : members.find(({ weight }) => weight === 1)?.name;
}
