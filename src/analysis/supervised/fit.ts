// From training rows to a calibrated model, its scores and its importance, by one pass over the folds.
import { calibrate } from '../../workflow/calibrate.ts';
import { scoreFolds, splitFolds } from '../../workflow/cross-validate.ts';
import { importanceOf } from '../../workflow/importance.ts';
import type { PipelineModel } from '../../workflow/pipeline/model.ts';
import { prepare } from '../../workflow/pipeline/recipe.ts';
import { planCalibrated } from '../../workflow/pipeline.ts';
import type { Step, Target } from '../../workflow/steps.ts';
import { type FoldPass, planFoldPass, planSharedPass } from '../../workflow/validation.ts';
import { chooseFolds } from './folds.ts';
import { modelStep, type Preparation, stepsFor } from './methods.ts';
import type { AssessmentSettings, Method, Task } from './options.ts';
import { baselineWarnings, nameOf, planScoreRows } from './score-rows.ts';
import type { TrainingRows } from './training-rows.ts';
import { validatorFor } from './validators.ts';

/** Past this many rows, a blend has three folds: a third of the rows then scores it to about 1%. */
const MANY_ROWS = 20_000;

interface Job {
  task: Task;
  method: Method;
  /** The options of the method's step. */
  own: object;
  settings: AssessmentSettings;
  preparation: Preparation;
}

export function* planFit(
  training: TrainingRows,
  target: Target,
  { task, method, own, settings, preparation }: Job,
) {
  const { selection, coordinates } = training;
  const validator = validatorFor(method, coordinates, settings, own, preparation);
  const last = modelStep(task, method, method === 'kriging' ? { ...own, coordinates } : own, settings);
  const steps = stepsFor(last, preparation) as Step[];
  const name = method === 'auto' ? 'blend' : method;
  const isLarge = method === 'auto' && target.length > MANY_ROWS;
  const {
    folds: count = isLarge ? 3 : 5,
    stratify,
    seed,
    positive,
    threshold,
    targetTransform,
    compare,
  } = settings;
  const prepared = prepare(selection.mixed, target, {
    ...{ steps, folds: count, stratify, seed, positive, threshold, targetTransform: targetTransform as Step },
    weights: settings.weights === undefined ? undefined : selection.numbers(settings.weights),
  });
  const quantile = settings.quantile ?? prepared.recipe.quantile;
  const recipe = { ...prepared.recipe, quantile };
  const { dataset, getFolds, times, copies, decisions } = chooseFolds(
    training,
    prepared,
    { ...settings, folds: count },
    preparation,
  );
  const placed = (model: PipelineModel) =>
    task === 'regressor' && coordinates ? model.with({ coordinates }) : model;
  const unscored = (model: PipelineModel) => ({
    ...{
      steps,
      model: placed(model),
      validation: undefined,
      contenders: [],
      importance: [],
      coverage: undefined,
    },
    ...{ copies, decisions, warnings: [...model.warnings] },
  });
  if (!settings.validate && !validator && !quantile) return unscored(yield* planCalibrated(dataset, recipe));

  yield { stage: `Fitting and scoring ${nameOf(name, preparation)}`, fraction: 0 };
  const folds = getFolds();
  const pass = yield* validator
    ? planSharedPass(dataset, recipe, folds, validator)
    : planFoldPass(dataset, recipe, folds);
  const { model: calibrated, heldOut } = calibrate(pass.model, dataset, pass.heldOut, folds, recipe);
  if (!settings.validate) return unscored(calibrated);

  const model = placed(calibrated);
  const scored = scoreFolds(dataset, folds, splitFolds(heldOut, folds), recipe);
  const { scores, standardErrors } = scored;
  const first = {
    name: nameOf(winnerOf(pass) ?? name, preparation),
    role: 'method' as const,
    scores,
    standardErrors,
  };
  const contenders = yield* planScoreRows(dataset, recipe, folds, {
    first,
    members: pass.members,
    model: last,
    preparation,
    compare,
    times,
  });
  yield { stage: 'Measuring importance', fraction: 0 };
  const validation = { ...scored, model, warnings: [...scored.warnings, ...model.warnings] };
  return {
    steps:
      model.model?.kind === 'kriging' && method === 'auto'
        ? steps.with(-1, { step: 'kriging', coordinates: coordinates ?? [] })
        : steps,
    ...{ model, validation, contenders, copies, decisions },
    importance: importanceOf(dataset, pass, folds, seed),
    coverage:
      quantile && heldOut[0].filter((value, row) => (target[row] as number) <= value).length / target.length,
    warnings: [
      ...(copies
        ? [`${copies} rows repeat another's predictors, so each was kept in the fold of its copies.`]
        : []),
      ...validation.warnings,
      // A robust or quantile fit does not aim at the mean.
      ...(last.loss || quantile ? [] : baselineWarnings(contenders)),
    ],
  };
}

/** The member that was chosen, if the members were not blended. */
function winnerOf({ model, members }: FoldPass): string | undefined {
  return model.model?.kind === 'blend' ? undefined : members.find(({ weight }) => weight === 1)?.name;
}
