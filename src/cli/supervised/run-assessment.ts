import { optionError } from '../../core/options.ts';
import type { Plan } from '../../core/plan.ts';
import { type Selection, select } from '../../schema/select.ts';
import type { Sheet } from '../../schema/sheet.ts';
import type { Assessment, AssessmentOptions } from '../../workflow/assess.ts';
import { brief, counted, listed } from '../framework/messages.ts';
import { unifiedLabels } from '../input/spellings.ts';
import { impliedGeometry } from '../machines/flags.ts';
import type { SupervisedContext } from './flags.ts';
import { warnOfNesting } from './leaks.ts';
import { besideRows, matchFeatures, predictionColumns, predictRows, takesGaps } from './predictions.ts';
import { chosenValues, scoreLines } from './summary.ts';
import { readTrainingRows } from './training-rows.ts';

/** What tells `classify` from `regress`. */
export interface Problem<Target> {
  target(rows: Selection): Target;
  plan(data: object, target: Target, options: AssessmentOptions): Plan<Assessment>;
  /** Adds to the summary. */
  report?(target: Target, assessment: Assessment): void;
}

/** Reads, fits, scores, writes and reports. */
export async function runAssessment<Target extends ArrayLike<string | number | boolean>>(
  context: SupervisedContext,
  problem: Problem<Target>,
): Promise<void> {
  const { coordinates, power, zeros } = context.flags;
  const implied = impliedGeometry(context.flags) ?? (context.options.compare ? 'radial' : undefined);
  const { rows, group, ...preparation } = await readTrainingRows(context, implied);
  context.report({ geometry: preparation.geometry });
  const labelsOf = (name: string) => unifiedLabels(context, rows, name);
  const features = {
    ...rows.mixed,
    ...Object.fromEntries(preparation.categories.map((name) => [name, labelsOf(name)])),
  };
  const target = problem.target(rows);
  const assessment = await context.run(
    problem.plan(features, target, {
      ...context.options,
      ...preparation,
      ...kernelOptions(context.flags),
      power,
      zeros,
      scale: scaleOf(context.flags),
      groups: group === undefined ? undefined : labelsOf(group),
      coordinates: coordinates && Object.fromEntries(coordinates.map((name) => [name, rows.numbers(name)])),
    }),
  );
  const table = withPredictions(context, rows, assessment);
  if (assessment.validation && (context.flags.group ?? group ?? coordinates) === undefined)
    warnOfNesting(context, rows, target);
  context.warn(...assessment.warnings);
  await context.save(assessment.model);
  await context.plot((plots) => plots.plotAssessment(features, target, assessment, rows.target));
  report(context, rows, assessment, group);
  problem.report?.(target, assessment);
  await context.write(table);
}

/** The kernel, if a flag describes one. `--degree` is the method's own unless the kernel is polynomial. */
function kernelOptions({ kernel, gamma, kappa, degree, constant }: SupervisedContext['flags']): object {
  const own = kernel === 'polynomial' ? { gamma, kappa, constant, degree } : { gamma, kappa, constant };
  const given = Object.entries({ type: kernel, ...own }).filter(([, value]) => value !== undefined);
  return {
    kernel: given.length > 0 ? { type: 'rbf', ...Object.fromEntries(given) } : undefined,
    degree: kernel === 'polynomial' ? undefined : degree,
  };
}

function scaleOf({ scale, alpha, spread }: SupervisedContext['flags']): AssessmentOptions['scale'] {
  if (alpha === undefined && spread === undefined) return scale;
  if (scale === undefined || scale === 'kdi') return { step: 'kdi', alpha, spread };
  throw optionError('scale', '"kdi" when an alpha or a spread is given', scale);
}

/** The file with each row's held-out prediction. Rows that have none get the final model's, if they can. */
function withPredictions(
  context: SupervisedContext,
  rows: Selection,
  { model, validation }: Assessment,
): Sheet {
  const heldOut = validation && predictionColumns(validation.predictions, validation.probabilities);
  if (heldOut && rows.leftOut === 0) return besideRows(rows, model, heldOut);
  const all = select(rows.sheet, {
    columns: rows.names,
    text: [...model.categorical],
    complete: !takesGaps(model),
  });
  context.rows = all;
  const features = matchFeatures(all, model, (sentence) => context.warn(sentence));
  const columns = predictRows(model, features);
  // Both lists of rows ascend, and every training row is among the others.
  for (let i = 0, at = 0; heldOut && i < rows.rows.length; i++) {
    while (all.rows[at] !== rows.rows[i]) at++;
    for (const name in columns) columns[name][at] = heldOut[name][i];
  }
  const extra = all.rows.length - rows.rows.length;
  if (extra > 0) context.note(`Predicted ${extra} of them by the model that was fitted on the rest.`);
  return besideRows(all, model, columns);
}

function report(context: SupervisedContext, rows: Selection, assessment: Assessment, group?: string): void {
  const { method, model, validation, contenders, steps, copies } = assessment;
  const { coordinates } = context.flags;
  const chosen = chosenValues(assessment);
  const settings = Object.entries(chosen).map(([name, value]) => `${name} ${brief(value)}`);
  const folds = validation?.foldScores.length;
  const kept = coordinates
    ? ', with spatial blocks kept whole'
    : group
      ? `, with each ${group} kept whole`
      : '';
  const classes = model.classes ? ` (${counted(model.classes.length, 'class', 'classes')})` : '';
  context.report(
    {
      method,
      target: rows.target,
      rows: rows.rows.length,
      columns: rows.names,
      classes: model.classes,
      chosen,
      folds,
      group,
      copies,
      scores: validation?.scores,
      standardErrors: validation?.standardErrors,
      contenders,
      steps,
    },
    `Fitted ${method} to ${rows.target}${classes} on ${counted(rows.rows.length, 'row')} of ${rows.names.length > 12 ? counted(rows.names.length, 'column') : listed(rows.names)}.`,
    ...(settings.length ? [`Settings: ${settings.join(', ')}.`] : []),
    folds
      ? `Scores and predictions are of held-out rows, in ${folds} folds${kept} (± standard error):`
      : 'Nothing was held out: the predictions are of rows that the model was fitted on, and flatter it.',
    ...scoreLines(contenders),
  );
}
