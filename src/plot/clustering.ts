import { dot, line, ruleX, text } from '@observablehq/plot';
import type { DbscanModel } from '../clustering/dbscan.ts';
import type { MeanShiftModel } from '../clustering/mean-shift.ts';
import type { Data } from '../core/columns.ts';
import { KernelkitError, toDigits } from '../core/errors.ts';
import { matchTable } from '../core/input.ts';
import { gather, type Table } from '../core/table.ts';
import { principalComponents } from '../numeric/principal-components.ts';
import { multiplyColumns } from '../numeric/products.ts';
import { type HistogramScale, histogramScale } from '../smoothing/histogram/scale.ts';
import type { PipelineModel } from '../workflow/pipeline/model.ts';
import type { Figure, Panel } from './figure.ts';
import { byGroup, COLORS, PALETTE } from './theme.ts';
import { rowNumbers, thinPoints } from './thin.ts';

type Clustering = MeanShiftModel | DbscanModel;

const HEIGHT = 400;

/**
 * The clustered rows beside the curve H(s) that the radius was chosen from. `model` is mean shift or DBSCAN,
 * or a pipeline that ends in one. More than two columns are shown by their principal components.
 *
 * @example renderSvg(plotClusters(points, fitDbscan(points)))
 */
export function plotClusters(data: Data, model: Clustering | PipelineModel): Figure {
  const last = (model.kind === 'pipeline' ? model.model : model) as Clustering | undefined;
  if (last?.kind !== 'mean-shift' && last?.kind !== 'dbscan') {
    throw new KernelkitError('invalid-model', 'This plot needs a mean shift or DBSCAN model.');
  }
  const raw = matchTable(data, model.columns);
  const seen = model.kind === 'pipeline' ? model.transform(raw) : raw;
  const histogram = last.histogram ?? histogramScale(seen);
  const count = last.sizes.length;
  const method = last.kind === 'dbscan' ? 'DBSCAN' : 'mean shift';
  const setting =
    last.kind === 'dbscan'
      ? `Radius ${toDigits(last.radius)}, ${toDigits(last.minPoints)} points`
      : `Bandwidth ${toDigits(last.bandwidth)}`;
  return {
    title: `${count} ${count === 1 ? 'cluster' : 'clusters'} by ${method}`,
    subtitle: seen === raw ? setting : `${setting}, in scaled units`,
    panels: [
      pointsPanel(raw.columns.length > 2 ? seen : raw, last, seen),
      ...(histogram.scales.length > 0 ? [curvePanel(histogram, last)] : []),
    ],
  };
}

/**
 * H(s) with its critical scales. For a model that chose its radius, dots mark the candidates, in their order.
 *
 * @example renderSvg(plotScaleCurve(histogramScale(points)))
 */
export function plotScaleCurve(source: HistogramScale | Clustering): Figure {
  const [histogram, model] = 'kind' in source ? [source.histogram, source] : [source];
  if (histogram?.scales.length) return { panels: [curvePanel(histogram, model)] };
  throw new KernelkitError(
    'invalid-data',
    'There is no curve to draw. Pass histogramScale(data), of rows that differ.',
  );
}

function curvePanel({ scales, counts, candidates: critical }: HistogramScale, model?: Clustering): Panel {
  const heights = counts.map((count) => Math.max(1, count));
  const tried = (model ? triedBy(model) : []).map(({ x, clusters }) => {
    const above = scales.findIndex((scale) => scale >= x);
    const share = above > 0 ? Math.log(scales[above] / x) / Math.log(scales[1] / scales[0]) : 0;
    const [low, high] = [above - 1, above].map((at) => heights.at(at) ?? 1);
    return { x, clusters, y: low ** share * high ** (1 - share) };
  });
  const fill = (_: unknown, index: number) => (index === 0 ? COLORS.vermilion : COLORS.paper);
  return {
    title: model ? 'Critical scales and candidates' : 'Critical scales',
    height: HEIGHT,
    inset: 12,
    x: {
      type: 'log',
      label: model ? 'bin side s, or radius (dots give their clusters)' : 'bin side s',
      ticks: 5,
      tickFormat: '~g',
    },
    y: { type: 'log', label: 'H(s), bins above average', ticks: 5 },
    marks: [
      ruleX(critical, { x: 'scale', stroke: COLORS.grey, strokeDasharray: '4 3' }),
      line(scales, { x: scales, y: heights, stroke: COLORS.blue }),
      dot(tried, {
        x: 'x',
        y: 'y',
        r: 4.5,
        fill,
        stroke: COLORS.vermilion,
        ariaDescription: 'candidates',
        ariaLabel: () => 'candidate',
      }),
      text(apart(tried, Math.log(scales[scales.length - 1] / scales[0]) / 14), {
        x: 'x',
        y: 'y',
        text: 'clusters',
        dx: 8,
        dy: -8,
        textAnchor: 'start',
      }),
    ],
  };
}

/** The radius in use, and then the alternatives. */
function triedBy(model: Clustering): { x: number; clusters: number }[] {
  const tried = model.candidates.length > 0 ? model.candidates : [{ ...model, clusters: model.sizes.length }];
  return tried.map((each) => ({
    x: 'radius' in each ? each.radius : each.bandwidth,
    clusters: each.clusters,
  }));
}

/** The places that are not within `gap`, on a log scale, of one that is kept before them. */
function apart<Place extends { x: number }>(places: Place[], gap: number): Place[] {
  const kept: Place[] = [];
  for (const place of places)
    if (kept.every(({ x }) => Math.abs(Math.log(x / place.x)) > gap)) kept.push(place);
  return kept;
}

function pointsPanel(table: Table, model: Clustering, seen: Table): Panel {
  const [x, y] = axesOf(table);
  const rows = thinPoints(x.values, y.values);
  const labels = Array.from(model.predict(seen.take(rows)));
  // Past the palette, colours repeat and a legend would mislead.
  const named = Math.min(model.sizes.length, PALETTE.length);
  const noise = labels.includes(-1) ? ['noise'] : [];
  const fill = byGroup(labels.map((label) => (label < 0 ? 'noise' : String(label % named))));
  return {
    title: 'Rows by cluster',
    height: HEIGHT,
    inset: 8,
    x: { label: x.label },
    y: { label: y.label },
    color: {
      type: 'categorical',
      domain: [...Array.from({ length: named }, (_, label) => String(label)), ...noise],
      range: [...PALETTE.slice(0, named), COLORS.grey],
      label: 'cluster',
      legend: named === model.sizes.length,
    },
    marks: [
      dot(rows, {
        x: gather(x.values, rows),
        y: gather(y.values, rows),
        fill,
        r: rows.length > 500 ? 1.7 : 2.6,
        fillOpacity: 0.8,
      }),
    ],
  };
}

/** The columns themselves, or their two leading components, or the row numbers where that leaves one short. */
function axesOf({ columns, names, rowCount }: Table): { label: string; values: Float64Array }[] {
  const row = { label: 'row', values: rowNumbers(rowCount) };
  if (columns.length <= 2) return [...columns.map((values, j) => ({ label: names[j], values })), row];
  const components = principalComponents(columns, 2);
  const scores = multiplyColumns(columns, components.directions, components);
  const label = (k: number) => `component ${k + 1} (${Math.round(100 * components.shares[k])}%)`;
  return [...scores.map((values, k) => ({ label: label(k), values })), row, row];
}
