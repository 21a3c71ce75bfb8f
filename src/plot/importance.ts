import { barX, dot, line, ruleX } from '@observablehq/plot';
import type { Assessment } from '../analysis/supervised/assess.ts';
import { descendingOrder } from '../numeric/vectors.ts';
import { partialDependence } from '../workflow/dependence.ts';
import type { Panel } from './figure.ts';
import { fitText } from './svg.ts';
import { byGroup, COLORS, groupColors } from './theme.ts';

const MOST_BARS = 12;
const MOST_CURVES = 3;
/** Of more classes than this, those whose probability moves most are drawn. */
const MOST_CLASSES = 6;

/** The most important columns as bars, and the partial dependence on the first few. */
export function importancePanels(assessment: Assessment): Panel[] {
  const { importance, model } = assessment;
  const leaders = importance.filter(({ value }) => value > 0).slice(0, MOST_BARS);
  if (leaders.length === 0) return [];
  const bars: Panel = {
    title: 'Importance',
    ...labelledRows(leaders.map(({ name }) => name)),
    x: {
      label: `rise in ${model.classes ? 'log loss' : 'RMSE'} when shuffled`,
      labelArrow: 'none',
      grid: true,
      ticks: 4,
    },
    marks: [barX(leaders, { x: 'value', y: (_, k) => k, fill: COLORS.blue }), ruleX([0])],
  };
  // One part of a composition cannot be set while the others stay as they are.
  const curves = model.isComposition ? [] : leaders.slice(0, MOST_CURVES);
  return [bars, ...curves.map(({ column }) => curvePanel(assessment, column))];
}

function curvePanel({ model, selection, validation }: Assessment, column: string): Panel {
  const { values, means } = partialDependence(model, selection.mixed, column);
  const { classes = [] } = model;
  const swings = means.map((curve) => Math.max(...curve) - Math.min(...curve));
  const positive = validation?.positive;
  const shown =
    positive === undefined ? descendingOrder(swings).slice(0, MOST_CLASSES) : [classes.indexOf(positive)];
  const isDate = selection.schema[selection.names.indexOf(column)].type === 'date';
  const points = shown.flatMap((k) =>
    Array.from(means[k], (mean, i) => ({
      at: isDate ? new Date(values[i]) : values[i],
      i,
      mean,
      group: String(classes[k]),
    })),
  );
  const paint = shown.length > 1 ? byGroup('group') : COLORS.blue;
  const label = classes.length
    ? `mean probability${positive === undefined ? '' : ` of ${positive}`}`
    : 'mean prediction';
  const common = {
    title: `Effect of ${column}`,
    inset: 6,
    ...(shown.length > 1 && { color: groupColors(classes.map(String)) }),
  };
  if (values instanceof Float64Array) {
    const marks = [
      line(points, { x: 'at', y: 'mean', stroke: paint }),
      dot(points, { x: 'at', y: 'mean', fill: paint, r: 2 }),
    ];
    return {
      ...common,
      x: { label: column, ticks: Math.max(...values.map(Math.abs)) < 1e4 ? 4 : 2 },
      y: { label, grid: true },
      marks,
    };
  }
  const marks = [dot(points, { x: 'mean', y: 'i', fill: paint, r: 4 })];
  return { ...common, ...labelledRows(values), x: { label, grid: true, ticks: 4 }, marks };
}

/** A band for each label. Labels that are cut short may be alike, so the scale goes by their places. */
function labelledRows(labels: readonly string[]) {
  const short = labels.map((label) => fitText(label, 110, 10));
  return {
    marginLeft: 16 + 6 * Math.max(...short.map(({ length }) => length)),
    y: { domain: [...labels.keys()], tickFormat: (k: number) => short[k], tickSize: 0, label: null },
  };
}
