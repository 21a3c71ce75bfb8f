import { areaY, dot, line, ruleX, ruleY } from '@observablehq/plot';
import { requireLength } from '../core/checks.ts';
import type { Column, Data } from '../core/columns.ts';
import { toVector } from '../core/input.ts';
import { encodeLabels, type Label } from '../core/labels.ts';
import { gather } from '../core/table.ts';
import { descendingOrder } from '../numeric/vectors.ts';
import type { ProjectedBayesModel } from '../pursuit/bayes/model.ts';
import type { HyperplaneModel } from '../pursuit/hyperplane/model.ts';
import type { IcaModel } from '../pursuit/ica/model.ts';
import type { PursuitRegressionModel } from '../pursuit/regression/model.ts';
import { densityGrid } from '../smoothing/density-grid.ts';
import type { Figure, Panel } from './figure.ts';
import { byGroup, COLORS, groupColors } from './theme.ts';
import { firstOf, rowNumbers, thinLine, thinPoints } from './thin.ts';

const MOST_SOURCES = 16;
const MOST_TERMS = 5;

/**
 * Each source of `data` against `time`, or against the row number. Draws the first 16.
 *
 * @example renderSvg(plotSources(channels, fitIca(channels), time))
 */
export function plotSources(data: Data, model: IcaModel, time?: Column): Figure {
  const { columns, names, rowCount } = model.transform(data);
  const x = time ? toVector(time, 'time') : rowNumbers(rowCount);
  requireLength(x, rowCount, 'time');
  const shown = columns.slice(0, MOST_SOURCES);
  const panels = shown.map((source, k): Panel => {
    const rows = thinLine(source, 1400);
    const last = k === shown.length - 1;
    return {
      height: last ? 108 : 76,
      marginTop: 4,
      marginRight: 20,
      marginBottom: last ? 36 : 4,
      x: last ? { label: time ? 'time' : 'row' } : { axis: null },
      y: { ticks: 3, label: null },
      title: `${names[k]}, negentropy ${model.negentropies[k].toFixed(2)}${model.loadings ? `, loadings ${describe(model.loadings[k], model.columns.names)}` : ''}`,
      marks: [
        line(rows, { x: gather(x, rows), y: gather(source, rows), stroke: COLORS.blue, strokeWidth: 0.8 }),
      ],
    };
  });
  return {
    title: 'Independent sources',
    subtitle: firstOf(shown.length, columns.length, 'sources'),
    panels,
    columns: 1,
  };
}

/**
 * The rows of each class in a classifier's two most useful projections.
 *
 * @example renderSvg(plotProjection(measurements, species, fitProjectedBayes(measurements, species)))
 */
export function plotProjection(data: Data, labels: ArrayLike<Label>, model: ProjectedBayesModel): Figure {
  const { columns, names, rowCount } = model.transform(data);
  const { classes, codes } = encodeLabels(labels, rowCount);
  const axes = model.directions.length > 0 ? names : model.columns.names;
  const [x, y = rowNumbers(rowCount)] = columns;
  const rows = thinPoints(x, y);
  const fill = byGroup(Array.from(rows, (row) => String(classes[codes[row]])));
  const panel: Panel = {
    height: 520,
    inset: 8,
    x: { label: axes[0] },
    y: { label: axes[1] ?? 'row' },
    color: groupColors(classes.map(String)),
    marks: [dot(rows, { x: gather(x, rows), y: gather(y, rows), fill, ...dotStyle(rows.length) })],
  };
  const title = `Classes in the ${model.directions.length > 0 ? 'most useful projections' : 'first columns'}`;
  return { title, subtitle: firstOf(2, columns.length, 'dimensions that the model uses'), panels: [panel] };
}

/**
 * Each term's curve through its partial residuals, for the first 5 terms, and the residuals of the whole fit.
 *
 * @example renderSvg(plotRidges(covariates, carbon, fitPursuitRegression(covariates, carbon)))
 */
export function plotRidges(data: Data, y: Column, model: PursuitRegressionModel): Figure {
  const predicted = model.predict(data);
  const target = toVector(y, 'y');
  requireLength(target, predicted.length, 'y');
  const residuals = target.map((value, row) => value - predicted[row]);
  const [projections, contributions] = [model.transform(data), model.contributions(data)];
  const panels = model.terms.slice(0, MOST_TERMS).map(({ direction, curve }, k): Panel => {
    const partial = contributions.columns[k].map((value, row) => value + residuals[row]);
    return {
      title: describe(direction, model.columns.names),
      x: { label: projections.names[k] },
      y: { label: 'effect' },
      marks: [
        backdrop(projections.columns[k], partial),
        line(curve.x, { ...curve, stroke: COLORS.blue, strokeWidth: 2 }),
      ],
    };
  });
  const subtitle = firstOf(panels.length, model.terms.length, 'terms');
  panels.push({
    title: 'Residuals',
    x: { label: 'predicted' },
    y: { label: 'actual − predicted' },
    marks: [backdrop(predicted, residuals), ruleY([0])],
  });
  return {
    title: 'Ridge curves, with the largest weights of their directions',
    subtitle,
    panels,
    columns: 2,
  };
}

/**
 * The density of the rows' signed distances from the hyperplane, which splits them at 0.
 *
 * @example renderSvg(plotHyperplane(points, fitHyperplane(points)))
 */
export function plotHyperplane(data: Data, model: HyperplaneModel): Figure {
  const { x, density } = densityGrid(model.distance(data), { bandwidth: model.bandwidth });
  const side = Array.from(x, (distance) => (distance > 0 ? '1' : '0'));
  const panel: Panel = {
    title: describe(model.direction, model.columns.names),
    x: { label: 'distance from the hyperplane' },
    y: { label: 'density', zero: true },
    color: groupColors(['0', '1'], 'cluster'),
    marks: [areaY(x, { x, y: density, fill: byGroup(side), fillOpacity: 0.7 }), ruleX([0])],
  };
  return { title: `Minimum-density split, of depth ${model.depth.toFixed(2)}`, panels: [panel] };
}

function dotStyle(count: number) {
  return count > 500 ? { r: 2, fillOpacity: 0.6 } : { r: 3, fillOpacity: 0.8 };
}

/** Grey points behind a curve. */
function backdrop(x: Float64Array, y: Float64Array) {
  const rows = thinPoints(x, y, 800);
  return dot(rows, { x: gather(x, rows), y: gather(y, rows), fill: COLORS.grey, r: 1.6, fillOpacity: 0.5 });
}

/** A direction's three largest weights, as in `0.82 age − 0.40 water + …`. */
function describe(direction: readonly number[], names: readonly string[]): string {
  const order = descendingOrder(direction.map(Math.abs));
  const parts = order
    .slice(0, 3)
    .map((j) => `${direction[j] < 0 ? '−' : '+'} ${Math.abs(direction[j]).toFixed(2)} ${names[j]}`);
  return `${parts.join(' ').replace(/^\+ /, '')}${order.length > 3 ? ' + …' : ''}`;
}
