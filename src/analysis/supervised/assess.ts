// What `classify` and `regress` share: from any table to a model, its scores and its explanation.
import type { Data } from '../../core/columns.ts';
import { DEFAULT, type Decision, GIVEN } from '../../core/decisions.ts';
import { showAll } from '../../core/errors.ts';
import type { Plan } from '../../core/plan.ts';
import { intervalOptions } from '../../numeric/error-distribution.ts';
import { normalQuantile } from '../../numeric/normal.ts';
import { quantiles } from '../../numeric/quantile.ts';
import type { Role, Selection } from '../../schema/select.ts';
import type { Sheet } from '../../schema/sheet.ts';
import { krigingOf } from '../../spatial/regression-kriging.ts';
import type { CrossValidation } from '../../workflow/cross-validate.ts';
import type { Importance } from '../../workflow/importance.ts';
import { hasGaps } from '../../workflow/pipeline/dataset.ts';
import type { PipelineModel } from '../../workflow/pipeline/model.ts';
import { planOnRows } from '../../workflow/pipeline/row-errors.ts';
import type { Step, Target } from '../../workflow/steps.ts';
import { decisionsOf } from '../decisions.ts';
import { chooseGeometry, type Geometry } from '../geometry.ts';
import { planFit } from './fit.ts';
import { checkPreparation, chooseMethod, type Preparation } from './methods.ts';
import { type AssessmentSettings, type Method, resolveOptions, type Task } from './options.ts';
import { withPredictions } from './output.ts';
import type { ScoreRow } from './score-rows.ts';
import { readTarget } from './target.ts';
import { chooseTrainingRows } from './training-rows.ts';

export interface Assessment {
  method: Method;
  /** The pipeline as plain data, for `fitPipeline`. No step stands for kriging around a `trend`, so that is left out. */
  steps: Step[];
  /** That pipeline, fitted on every training row. */
  model: PipelineModel;
  /** The zero-based rows that it was fitted on: those with a target. */
  rows: Int32Array;
  /** Their held-out predictions and scores, unless `validate` was false. */
  validation: CrossValidation | undefined;
  /** The table of scores: the method first, then its members, any comparisons and the baselines. */
  contenders: ScoreRow[];
  /** The input columns, from the most important down. A taxon's `name` is short, and any other column's is its own. */
  importance: (Importance & { name: string })[];
  /** With a `quantile`, the share of held-out targets at or below their predictions. */
  coverage: number | undefined;
  /** The table with each row's held-out prediction, or else the final model's. */
  readonly output: Sheet;
  /** The number of rows that were kept in one fold with a copy, for want of a `group`. */
  copies: number;
  decisions: Decision[];
  /** Sentences about how cells were read, and about the rows that were left out. */
  notes: string[];
  warnings: string[];
  /** The predictors, the target and the training rows, as they were read. */
  selection: Selection;
}

export function* planAssessment(
  task: Task,
  data: Data,
  target: Role | undefined,
  options?: object,
): Plan<Assessment> {
  const { settings, own, given } = resolveOptions(task, options);
  const { sheet, parts, taxa, geometry, decisions } = geometryOf(data, target, settings, own);
  const chosen = chooseMethod(task, settings, own, geometry !== 'none');
  const method = chosen.value;
  const krige =
    method === 'kriging' ? 'always' : method === 'auto' && task === 'regressor' ? 'if allowed' : 'never';
  const training = chooseTrainingRows(sheet, target, settings, { parts, krige });
  const { selection } = training;
  const y = readTarget(task, training);
  const preparation = preparationOf(selection, settings, geometry);
  const job = { task, method, own, settings, preparation };
  const { warnings, ...fitted } = yield* planOnRows(selection.rows, planFit(training, y, job));
  const repeats = `${fitted.copies} rows repeat another's predictors, so each was kept in the fold of its copies.`;
  const shortNames = new Map(parts?.map((part, j) => [part, taxa?.[j]]));
  let output: Sheet | undefined;
  return {
    method,
    ...fitted,
    importance: fitted.importance.map((each) => ({
      ...each,
      name: shortNames.get(each.column) ?? each.column,
    })),
    rows: selection.rows,
    selection,
    get output() {
      output ??= withPredictions(selection, fitted.model, fitted.validation);
      return output;
    },
    decisions: withGiven(given, [chosen, ...decisions, ...training.decisions, ...fitted.decisions]),
    notes: [
      ...training.notes,
      ...preparationNotes(selection, preparation),
      ...(fitted.validation && fitted.copies ? [repeats] : []),
    ],
    warnings: [
      ...selection.warnings,
      ...(fitted.validation ? training.warnings : []),
      ...warnings,
      ...boundWarnings(fitted, y),
    ],
  };
}

function geometryOf(data: Data, target: Role | undefined, settings: AssessmentSettings, own: object) {
  const { compare, scale, alpha, spread, coordinates, categories = [] } = settings;
  const axes = Array.isArray(coordinates) ? coordinates : [];
  const roles = [
    target,
    settings.group,
    settings.groups,
    settings.time,
    settings.weights,
    ...categories,
    ...axes,
  ];
  // A comparison takes the options of both geometries.
  const asked = compare
    ? { geometry: settings.geometry ?? 'radial', power: undefined, zeros: undefined }
    : {};
  const chosen = chooseGeometry(
    data,
    { ...settings, ...own, ...asked, scale: scale ?? alpha ?? spread },
    { roles, keepTotals: true },
  );
  checkPreparation(settings, compare ? ['radial', 'clr'] : [chosen.geometry]);
  return chosen;
}

function preparationOf(
  { names, schema, data }: Selection,
  settings: AssessmentSettings,
  geometry: Geometry,
): Preparation {
  // A composition has many parts and seldom a gap, so its model fills them only if training had some.
  const impute = settings.impute && (geometry === 'none' || hasGaps(data));
  return { ...settings, geometry, impute, dates: names.filter((_, j) => schema[j].type === 'date') };
}

function preparationNotes({ names, schema, data }: Selection, { dates, geometry }: Preparation): string[] {
  const categories = names.filter((_, j) => schema[j].type === 'category');
  const gappy = data.names.filter((_, j) => data.columns[j].includes(Number.NaN));
  const marked = geometry === 'none' ? ', and marked them by indicators' : '';
  return [
    ...(categories.length ? [`One-hot coded ${showAll(categories)}.`] : []),
    ...(dates.length
      ? [`Took ${showAll(dates)} as a trend, with any cycles of the day, week and year.`]
      : []),
    ...(gappy.length ? [`Filled the gaps in ${showAll(gappy)} with medians${marked}.`] : []),
  ];
}

/** Kriging's intervals are symmetric, so for a skewed target they pass below 0 more often than their lower tail should. */
function boundWarnings({ model, validation }: Pick<Assessment, 'model' | 'validation'>, y: Target): string[] {
  if (!krigingOf(model) || model.targetTransform || !validation || y.some((value) => Number(value) < 0))
    return [];
  const tail = (1 - intervalOptions.level.default) / 2;
  const [low] = quantiles(validation.predictions as Float64Array, [tail]);
  if (low + normalQuantile(tail) * Number(validation.scores.rmse) >= 0) return [];
  return [
    "The target is never negative, but the lower ends of many intervals will be. To keep them in its range, pass targetTransform: 'kdi'.",
  ];
}

/** What was decided, and every other option that was given. */
function withGiven(given: Record<string, unknown>, decided: readonly Decision[]): Decision[] {
  const others = Object.entries(given).filter(([name]) => !decided.some(({ option }) => option === name));
  return [
    ...decided.map((each) =>
      each.option in given && each.reason === DEFAULT ? { ...each, reason: GIVEN } : each,
    ),
    ...decisionsOf(Object.fromEntries(others), given),
  ];
}
