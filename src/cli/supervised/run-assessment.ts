import { optionError } from '../../core/options.ts';
import type { Plan } from '../../core/plan.ts';
import { type Selection, select } from '../../io/select.ts';
import type { Sheet } from '../../io/sheet.ts';
import type { Assessment, AssessmentOptions } from '../../workflow/assess.ts';
import { brief, counted, listed } from '../messages.ts';
import { run } from '../run.ts';
import type { SupervisedContext } from './flags.ts';
import { featuresOf, matchFeatures, predictionColumns } from './predictions.ts';
import { chosenValues, scoreLines } from './summary.ts';
import { chooseTrainingRows } from './training-rows.ts';

/** What tells `classify` from `regress`. */
export interface Problem<Target> {
  target(rows: Selection): Target;
  plan(data: object, target: Target, options: AssessmentOptions): Plan<Assessment>;
}

/** Reads, fits, scores, writes and reports. */
export async function runAssessment<Target extends ArrayLike<string | number | boolean>>(
  context: SupervisedContext,
  problem: Problem<Target>,
): Promise<void> {
  const { group, coordinates } = context.flags;
  const { rows, categories, impute } = chooseTrainingRows(context, await context.read());
  const [features, target] = [featuresOf(rows, categories), problem.target(rows)];
  const assessment = await run(
    problem.plan(features, target, {
      ...context.options,
      categories,
      impute,
      scale: scaleOf(context.flags),
      groups: group === undefined ? undefined : rows.labels(group),
      coordinates: coordinates && Object.fromEntries(coordinates.map((name) => [name, rows.numbers(name)])),
    }),
  );
  context.warn(...assessment.warnings);
  await context.save(assessment.model);
  await context.plot(async () => {
    const { plotAssessment, renderSvg } = await import('../../plot/node.ts');
    return renderSvg(plotAssessment(features, target, assessment, rows.target));
  });
  report(context, rows, assessment);
  await context.write(withPredictions(context, rows, assessment, impute));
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
  impute: boolean,
): Sheet {
  const heldOut = validation && predictionColumns(validation.predictions, validation.probabilities);
  if (heldOut && rows.leftOut === 0) return rows.append(heldOut);
  const all = select(rows.sheet, { columns: rows.names, text: [...model.categorical], complete: !impute });
  context.rows = all;
  const features = matchFeatures(all, model, (sentence) => context.warn(sentence));
  const columns = predictionColumns(model.predict(features), model.classes && model.predictProba(features));
  // Both lists of rows ascend, and every training row is among the others.
  for (let i = 0, at = 0; heldOut && i < rows.rows.length; i++) {
    while (all.rows[at] !== rows.rows[i]) at++;
    for (const name in columns) columns[name][at] = heldOut[name][i];
  }
  const extra = all.rows.length - rows.rows.length;
  if (extra > 0) context.note(`Predicted ${extra} of them by the model that was fitted on the rest.`);
  return all.append(columns);
}

function report(context: SupervisedContext, rows: Selection, assessment: Assessment): void {
  const { method, model, validation, contenders, steps } = assessment;
  const { group, coordinates } = context.flags;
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
      scores: validation?.scores,
      standardErrors: validation?.standardErrors,
      contenders,
      steps,
    },
    `Fitted ${method} to ${rows.target}${classes} on ${counted(rows.rows.length, 'row')} of ${listed(rows.names, 8)}.`,
    ...(settings.length ? [`Settings: ${settings.join(', ')}.`] : []),
    folds
      ? `Scores and predictions are of held-out rows, in ${folds} folds${kept} (± standard error):`
      : 'Nothing was held out: the predictions are of rows that the model was fitted on, and flatter it.',
    ...scoreLines(contenders),
  );
}
