import type { Assessment } from '../../analysis/supervised/assess.ts';
import type { ScoreRow } from '../../analysis/supervised/score-rows.ts';
import { optionsOf } from '../../core/decisions.ts';
import type { Kernel } from '../../machines/kernels.ts';
import { describeCovariance } from '../../spatial/kriging/variogram.ts';
import { krigingOf } from '../../spatial/regression-kriging.ts';
import { SCORE_LABELS, type ScoreName } from '../../workflow/scoring.ts';
import { aligned, brief, counted, listed } from '../framework/messages.ts';
import type { SupervisedContext } from './flags.ts';

/** The columns that are listed by their importance. */
const LEADERS = 5;
const RARE_SCORES = ['precision', 'recall', 'averagePrecision'] as const;

export function reportAssessment(context: SupervisedContext, assessment: Assessment): void {
  const { method, model, validation, contenders, importance, coverage, steps, copies, selection } =
    assessment;
  const { names, target, rows, leftOut } = selection;
  const options: Record<string, unknown> = optionsOf(assessment.decisions);
  const { geometry, group, time, coordinates, quantile = 0.5 } = options;
  const chosen = chosenValues(assessment);
  const settings = Object.entries(chosen).map(([name, value]) => `${name} ${brief(value)}`);
  const folds = validation?.foldScores.length;
  const [unit, order] = [group, time].map((name) => (name === 'none' ? undefined : name));
  const kept = coordinates
    ? ', with spatial blocks kept whole'
    : unit
      ? `, with each ${unit} kept whole`
      : order
        ? ', each a stretch of time'
        : '';
  const classes = model.classes ? ` (${counted(model.classes.length, 'class', 'classes')})` : '';
  const { scores, standardErrors, positive } = validation ?? {};
  const leaders = importance.filter(({ value }) => value > 0).slice(0, LEADERS);
  const kriging = krigingOf(model);
  const fitted = contenders[0]?.name ?? method;
  context.report(
    {
      method,
      geometry,
      target,
      rows: rows.length,
      rowsLeftOut: leftOut,
      columns: names,
      classes: model.classes,
      chosen,
      folds,
      group: unit,
      time: order,
      copies,
      scores,
      standardErrors,
      positive,
      coverage,
      contenders,
      importance,
      steps,
      variogram: kriging?.variogram,
    },
    `Fitted ${fitted.replace(/^blend/, 'a blend of models')} to ${target}${classes} on ${counted(rows.length, 'row')} of ${names.length > 12 ? counted(names.length, 'column') : listed(names)}.`,
    ...(settings.length ? [`Settings: ${settings.join(', ')}.`] : []),
    ...(kriging ? [`${describeCovariance(kriging)}.`] : []),
    folds
      ? `Scores and predictions are of held-out rows, in ${folds} folds${kept} (± standard error):`
      : 'The predictions are of rows that the model was fitted on, and flatter it.',
    ...scoreLines(
      contenders,
      model.classes
        ? ['accuracy', 'balancedAccuracy', 'auroc', 'logLoss']
        : ['rmse', 'meanAbsoluteError', 'rSquared'],
    ),
    ...(scores && model.classes
      ? [
          `${positive === undefined ? 'Over the classes' : `For ${positive}`}: ${RARE_SCORES.map((name) => `${SCORE_LABELS[name]} ${scores[name]?.toFixed(3)}`).join(', ')}.`,
        ]
      : []),
    ...(coverage === undefined
      ? []
      : [
          `Those scores judge a mean. As a ${quantile} quantile, the predictions cover ${coverage.toFixed(3)} of the held-out rows.`,
        ]),
    ...(leaders.length
      ? [
          `Importance, as the rise in ${model.classes ? 'log loss' : 'RMSE'} when a column is shuffled: ${leaders.map(({ name, value }) => `${name} ${brief(value, 3)}`).join(', ')}.`,
        ]
      : []),
  );
}

/** The table of scores, each with its standard error. */
function scoreLines(contenders: readonly ScoreRow[], names: readonly ScoreName[]): string[] {
  if (contenders.length === 0) return [];
  // Errors in the target's units get the decimals that show the method's own to three digits.
  const decimalsOf = (name: ScoreName) =>
    name === 'rmse' || name === 'meanAbsoluteError'
      ? Math.max(0, 2 - Math.floor(Math.log10(contenders[0].scores[name] || 1)))
      : 3;
  const cell = ({ scores, standardErrors }: ScoreRow, name: ScoreName) =>
    [scores[name], standardErrors[name]]
      .filter((value): value is number => Number.isFinite(value))
      .map((value) =>
        decimalsOf(name) > 8 || Math.abs(value) > 1e9 ? brief(value, 3) : value.toFixed(decimalsOf(name)),
      )
      .join(' ± ');
  return aligned([
    ['', ...names.map((name) => SCORE_LABELS[name])],
    ...contenders.map((each) => [labelOf(each), ...names.map((name) => cell(each, name))]),
  ]);
}

function labelOf({ name, weight }: ScoreRow): string {
  return weight === undefined
    ? name
    : `  ${name}, ${weight > 0 ? `weight ${weight.toFixed(2)}` : 'not used'}`;
}

/** The parts of the library's models that say what a fit settled on. */
interface Settled {
  kernel?: Kernel;
  geometry?: { power?: number };
  cost?: number;
  epsilon?: number;
  penalty?: number;
  terms?: readonly unknown[];
  directions?: readonly unknown[];
}

/** The values that the final fit used, whether they were given or chosen. */
function chosenValues({ model: pipeline }: Assessment): Record<string, number> {
  const { kernel, cost, epsilon, penalty, terms, directions } = pipeline.model as Settled;
  const map = pipeline.steps.find(({ kind }) => kind === 'composition') as Settled | undefined;
  const values = {
    power: kernel?.power ?? map?.geometry?.power,
    gamma: kernel?.gamma,
    kappa: kernel?.kappa,
    cost,
    epsilon,
    penalty,
    terms: terms?.length,
    dimensions: directions?.length,
    threshold: pipeline.threshold?.value,
  };
  return Object.fromEntries(Object.entries(values).filter((entry): entry is [string, number] => !!entry[1]));
}
