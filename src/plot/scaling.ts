import { cell, line, type Markish, rectY, ruleX, ruleY, text } from '@observablehq/plot';
import type { Data } from '../core/columns.ts';
import { matchTable } from '../core/input.ts';
import type { Table } from '../core/table.ts';
import { Locator } from '../numeric/locator.ts';
import { quantiles } from '../numeric/quantile.ts';
import type { ColumnScale } from '../scaling/column-scale.ts';
import type { DiscretizerModel } from '../scaling/discretizer-model.ts';
import type { KdiModel } from '../scaling/kdi-model.ts';
import type { Figure, Panel } from './figure.ts';
import { COLORS } from './theme.ts';
import { firstOf } from './thin.ts';

const MOST_COLUMNS = 12;
const MOST_CORRELATED = 60;
const BARS = 48;
const CURVE_POINTS = 100;

/**
 * Each column before and after scaling, with the curve between them. Draws the first 12 that vary.
 *
 * @example renderSvg(plotScaling(data, fitKdi(data)))
 */
export function plotScaling(data: Data, model: KdiModel): Figure {
  const { columns } = matchTable(data, model.columns);
  const varying = [...columns.keys()].filter((j) => model.curves[j].min < model.curves[j].max);
  const panels = varying.slice(0, MOST_COLUMNS).flatMap((j): Panel[] => {
    const scale = model.curves[j];
    const ends = [scale.at(scale.min), scale.at(scale.max)];
    const row = { height: 170, x: axisFor(scale.name, scale.min, scale.max) };
    return [
      {
        ...row,
        title: `${shortName(scale.name)}: before`,
        ...histogram(columns[j], scale.min, scale.max, COLORS.grey),
      },
      { ...row, title: 'curve', y: { label: 'scaled' }, marks: curveMarks(scale, ends) },
      {
        ...row,
        title: 'after',
        x: { label: 'scaled' },
        ...histogram(columns[j], ends[0], ends[1], COLORS.blue, scale),
      },
    ];
  });
  return {
    title: 'The kernel density integral transform',
    subtitle: firstOf(MOST_COLUMNS, varying.length, 'columns'),
    legend: [
      { label: 'KDI', color: COLORS.blue, shape: 'line' },
      { label: 'straight scaling', color: COLORS.grey, shape: 'dashed' },
    ],
    panels,
    columns: 3,
  };
}

/**
 * Each column's histogram with the edges and centres of its bins. Draws the first 12 that vary.
 *
 * @example renderSvg(plotBins(data, fitDiscretizer(data)))
 */
export function plotBins(data: Data, model: DiscretizerModel): Figure {
  const { columns, names } = matchTable(data, model.columns);
  const varying = [...columns.keys()].filter((j) => model.edges[j][0] < model.edges[j][1]);
  const panels = varying.slice(0, MOST_COLUMNS).map((j): Panel => {
    const edges = model.edges[j];
    const [low, high] = rangeToDraw(columns[j], edges);
    const { y, marks } = histogram(columns[j], low, high, COLORS.grey);
    const beyond = columns[j].filter((value) => value < low || value > high).length;
    const centers = model.centers[j].filter((center) => center >= low && center <= high);
    marks.push(
      ruleX(edges.slice(1, -1), { stroke: COLORS.vermilion, strokeWidth: 2 }),
      ruleX(centers, { stroke: COLORS.blue, strokeDasharray: '4 3' }),
    );
    return {
      title: `${shortName(names[j])}: ${edges.length - 1} bin${edges.length > 2 ? 's' : ''}`,
      x: axisFor(names[j], low, high, beyond),
      y,
      marks,
    };
  });
  return {
    title: 'Natural bins',
    subtitle: firstOf(MOST_COLUMNS, varying.length, 'columns'),
    legend: [
      { label: 'edge', color: COLORS.vermilion, shape: 'line' },
      { label: 'centre', color: COLORS.blue, shape: 'dashed' },
    ],
    panels,
  };
}

/**
 * A correlation matrix as a heat map. Draws the first 60 columns.
 *
 * @example renderSvg(plotCorrelation(kdiCorrelation(data)))
 */
export function plotCorrelation(matrix: Table): Figure {
  const names = matrix.names.slice(0, MOST_CORRELATED);
  const cells = names
    .flatMap((_, x) => names.map((_, y) => ({ x, y, value: matrix.columns[x][y] })))
    .filter(({ value }) => !Number.isNaN(value));
  const labels = names.map((name) => shortName(name));
  const margin = 16 + 7 * Math.max(...labels.map((label) => label.length));
  const side = Math.max(14, Math.min(56, 560 / names.length));
  const axis = { domain: [...names.keys()], tickFormat: (j: number) => labels[j], tickSize: 0, label: null };
  const figures = text(side > 30 ? cells : [], {
    x: 'x',
    y: 'y',
    text: ({ value }) => value.toFixed(2),
    fill: ({ value }) => (Math.abs(value) > 0.6 ? 'white' : 'black'),
  });
  const panel: Panel = {
    width: margin + side * names.length + 20,
    height: margin * 0.75 + side * names.length + 20,
    marginLeft: margin,
    marginBottom: margin * 0.75,
    x: { ...axis, tickRotate: -45 },
    y: axis,
    color: { scheme: 'BuRd', domain: [-1, 1], legend: true, label: 'correlation' },
    marks: [cell(cells, { x: 'x', y: 'y', fill: 'value' }), figures],
  };
  return {
    title: 'KDI correlations',
    subtitle: firstOf(names.length, matrix.names.length, 'columns'),
    panels: [panel],
  };
}

/** Long names, such as lineages, mostly differ at their ends. */
function shortName(name: string): string {
  const letters = [...name];
  return letters.length > 24 ? `${letters.slice(0, 5).join('')}…${letters.slice(-18).join('')}` : name;
}

function axisFor(name: string, low: number, high: number, beyond = 0): Panel['x'] {
  const size = Math.max(-low, high);
  const label = shortName(name) + (beyond ? ` (${beyond} far off)` : '');
  if (size < 1e5) return { label };
  // A prefix such as M leaves few digits, which cannot tell apart ticks that are close for their size.
  return high - low > size / 10 ? { label, ticks: 4, tickFormat: '~s' } : { label, ticks: 2 };
}

/** A column's range or, if a few far values take up most of it, the part that has the others and every cut. */
function rangeToDraw(values: Float64Array, edges: readonly number[]): number[] {
  const [min, max] = [edges[0], edges[edges.length - 1]];
  const inner = [...quantiles(values, [0.005, 0.995]), ...edges.slice(1, -1)];
  const [low, high] = [Math.min(...inner), Math.max(...inner)];
  const margin = (high - low) / 4;
  if (!(margin > 0 && max - min > 3 * (high - low))) return [min, max];
  return [Math.max(min, low - margin), Math.min(max, high + margin)];
}

/** Bars from `low` to `high`, of the values as they are or after a `scale`. Its edges are mapped back, which spares mapping every value. */
function histogram(values: Float64Array, low: number, high: number, fill: string, scale?: ColumnScale) {
  const edges = Float64Array.from({ length: BARS + 1 }, (_, bar) =>
    bar < BARS ? low + bar * ((high - low) / BARS) : high,
  );
  const [least, most] = scale ? [scale.min, scale.max] : [low, high];
  const inner = new Locator(edges.slice(1, -1).map((edge) => scale?.invert(edge) ?? edge));
  const counts = new Int32Array(BARS);
  for (let row = 0; row < values.length; row++)
    if (values[row] >= least && values[row] <= most) counts[inner.countUpTo(values[row])]++;
  const bars = Array.from(counts, (y, bar) => ({ x1: edges[bar], x2: edges[bar + 1], y }));
  const drawn = rectY(
    bars.filter(({ y }) => y > 0),
    { x1: 'x1', x2: 'x2', y: 'y', fill, stroke: fill, strokeWidth: 0.5 },
  );
  return { y: { label: 'rows', ticks: 4 }, marks: [ruleY([0], { strokeOpacity: 0.3 }), drawn] as Markish[] };
}

/** Points even in the input and points even in the output, so that both flat and steep parts are smooth. */
function curveMarks(scale: ColumnScale, [low, high]: number[]) {
  const shares = Array.from({ length: CURVE_POINTS }, (_, i) => i / CURVE_POINTS);
  const x = Float64Array.from([
    ...shares.map((share) => scale.min + share * (scale.max - scale.min)),
    ...shares.map((share) => scale.invert(low + share * (high - low))),
    scale.max,
  ]).sort();
  return [
    line(
      [
        [scale.min, low],
        [scale.max, high],
      ],
      { stroke: COLORS.grey, strokeDasharray: '4 3' },
    ),
    line(x, { x, y: scale.transform(x), stroke: COLORS.blue, strokeWidth: 2 }),
  ];
}
