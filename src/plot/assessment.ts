import { barX, cell, dot, line, ruleY, text } from '@observablehq/plot';
import type { Assessment } from '../analysis/supervised/assess.ts';
import type { ScoreRow } from '../analysis/supervised/score-rows.ts';
import type { Data } from '../core/columns.ts';
import { toVector } from '../core/input.ts';
import { encodeLabels, type Label } from '../core/labels.ts';
import { gather, Table } from '../core/table.ts';
import { extentOf } from '../numeric/moments.ts';
import { descendingOrder } from '../numeric/vectors.ts';
import type { ProjectedBayesModel } from '../pursuit/bayes/model.ts';
import type { PursuitRegressionModel } from '../pursuit/regression/model.ts';
import { krigingOf } from '../spatial/regression-kriging.ts';
import { SCORE_LABELS, type ScoreName } from '../workflow/scoring.ts';
import type { Figure, Panel } from './figure.ts';
import { importancePanels } from './importance.ts';
import { plotVariogram } from './maps.ts';
import { plotProjection, plotRidges } from './pursuit.ts';
import { fitText } from './svg.ts';
import { COLORS } from './theme.ts';
import { thinPoints } from './thin.ts';

const HEIGHT = 320;
/** A confusion matrix shows the commonest classes, up to this many. */
const MOST_CLASSES = 15;
const MOST_TERMS = 3;
const ROLE_COLORS = {
  method: COLORS.blue,
  member: COLORS.sky,
  comparison: COLORS.sky,
  baseline: COLORS.grey,
};

/**
 * What `classify` or `regress` found: the scores beside the baselines', the predictions against the truth, the
 * most important columns with their curves, and for projection pursuit its projections.
 *
 * @example renderSvg(plotAssessment(classify(penguins, 'species')))
 */
export function plotAssessment(assessment: Assessment): Figure {
  const { method, model, validation, contenders, rows, selection } = assessment;
  const actual = model.classes ? selection.labels() : selection.numbers();
  const predictions = validation?.predictions ?? model.predict(selection.mixed);
  const panels =
    actual instanceof Float64Array
      ? errorPanels(actual, predictions as Float64Array)
      : [confusionPanel(actual, predictions as Label[])];
  if (validation) panels.unshift(scorePanel(contenders, model.classes ? 'balancedAccuracy' : 'rSquared'));
  panels.push(...importancePanels(assessment), ...modelPanels(selection.mixed, actual, assessment));
  return {
    title: `Predicting ${selection.target ?? 'the target'} by ${contenders[0]?.name ?? method}`,
    subtitle: validation
      ? `Scores and predictions are of ${rows.length} held-out rows, in ${validation.foldScores.length} folds`
      : 'Predictions are of rows that the model was fitted on',
    columns: panels.length === 7 || panels.length === 8 ? 4 : undefined,
    panels: panels.map((panel) => ({ ...panel, height: HEIGHT })),
  };
}

/** The pictures that the final model draws of itself. */
function modelPanels(data: Data, target: ArrayLike<Label>, { method, model: pipeline }: Assessment): Panel[] {
  if (krigingOf(pipeline)) return [...plotVariogram(pipeline).panels];
  if (method === 'projected-bayes') {
    const [panel] = plotProjection(
      pipeline.transform(data),
      target,
      pipeline.model as ProjectedBayesModel,
    ).panels;
    return [{ ...panel, title: 'Training rows in the best two projections' }];
  }
  if (method !== 'pursuit') return [];
  const y = pipeline.targetTransform?.transform?.(new Table([toVector(target, 'target')])).columns[0];
  const model = pipeline.model as PursuitRegressionModel;
  const { panels } = plotRidges(pipeline.transform(data), y ?? toVector(target, 'target'), model);
  return panels.slice(0, Math.min(MOST_TERMS, model.terms.length));
}

function scorePanel(contenders: readonly ScoreRow[], name: ScoreName): Panel {
  const bars = contenders.map(({ name: label, role, scores, standardErrors }) => {
    const [score = 0, error] = [scores[name], standardErrors[name] || 0];
    // R² has no floor, and one very poor model must not squeeze the others' bars.
    const [low, end, high] = [score - error, score, score + error].map((x) => Math.min(1, Math.max(0, x)));
    return { label, role, low, end, high, caption: `${label}: ${score.toFixed(3)}` };
  });
  const band = (HEIGHT - 64) / bars.length;
  const inset = Math.max(0, band / 2 - 8);
  return {
    title: `Held-out ${SCORE_LABELS[name]}`,
    marginLeft: 12,
    x: { domain: [0, 1], label: 'lines span ± one standard error', labelArrow: 'none', grid: true },
    y: { domain: bars.map(({ label }) => label), axis: null, padding: 0 },
    marks: [
      bars.map((bar) =>
        barX([bar], {
          x: 'end',
          y: 'label',
          fill: ROLE_COLORS[bar.role],
          insetTop: inset,
          insetBottom: inset,
        }),
      ),
      ruleY(bars, { x1: 'low', x2: 'high', y: 'label', strokeWidth: 1.5 }),
      text(bars, { x: 0, y: 'label', text: 'caption', textAnchor: 'start', dy: -16, dx: 2 }),
    ],
  };
}

function confusionPanel(actual: ArrayLike<Label>, predicted: readonly Label[]): Panel {
  const { classes, codes, counts } = encodeLabels(actual, predicted.length);
  const shown = descendingOrder(counts)
    .slice(0, MOST_CLASSES)
    .sort((a, b) => a - b);
  const tallies = classes.map(() => new Map<Label, number>());
  for (const [row, label] of predicted.entries()) {
    tallies[codes[row]].set(label, (tallies[codes[row]].get(label) ?? 0) + 1);
  }
  const cells = shown.flatMap((y) =>
    shown.map((x) => {
      const count = tallies[y].get(classes[x]) ?? 0;
      return { x, y, count, shade: 0.05 + (0.55 * count) / counts[y] };
    }),
  );
  const tickFormat = (code: number) => fitText(String(classes[code]), 76, 10);
  const longest = Math.max(...shown.map((code) => tickFormat(code).length));
  const slanted = longest * shown.length >= 30;
  const axis = { type: 'band', domain: shown, tickFormat, tickSize: 0, padding: 0.04 } as const;
  return {
    title: shown.length < classes.length ? `Rows of the ${shown.length} commonest classes` : 'Rows by class',
    marginLeft: 28 + 6 * longest,
    marginBottom: slanted ? 34 + 5.3 * longest : 38,
    x: { ...axis, label: 'predicted', tickRotate: slanted ? -60 : 0 },
    y: { ...axis, label: 'actual' },
    marks: [
      cell(cells, { x: 'x', y: 'y', fill: COLORS.blue, fillOpacity: { value: 'shade', scale: null } }),
      text(
        cells.filter(({ count }) => count > 0),
        { x: 'x', y: 'y', text: ({ count }) => String(count), fontSize: shown.length > 7 ? 8 : 12 },
      ),
    ],
  };
}

function errorPanels(actual: Float64Array, predicted: Float64Array): Panel[] {
  const rows = thinPoints(predicted, actual, 1200);
  const [x, y] = [gather(predicted, rows), gather(actual, rows)];
  const style = { fill: COLORS.blue, r: rows.length > 500 ? 1.6 : 2.5, fillOpacity: 0.5 };
  const { min, max } = extentOf(actual);
  const diagonal = line([min, max], { x: (value) => value, y: (value) => value, strokeDasharray: '4 3' });
  const axes = (label: string) => ({ inset: 4, x: { label: 'predicted' }, y: { label } });
  return [
    {
      title: 'Actual against predicted',
      ...axes('actual'),
      marks: [dot(rows, { x, y, ...style }), diagonal],
    },
    {
      title: 'Residuals',
      ...axes('actual − predicted'),
      marks: [dot(rows, { x, y: y.map((value, i) => value - x[i]), ...style }), ruleY([0])],
    },
  ];
}
