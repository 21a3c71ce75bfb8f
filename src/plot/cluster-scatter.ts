import { line, text } from '@observablehq/plot';
import type { DbscanModel } from '../clustering/dbscan.ts';
import type { MeanShiftModel } from '../clustering/mean-shift.ts';
import type { ClusterTreeModel } from '../clustering/tree.ts';
import type { Data } from '../core/columns.ts';
import { toDigits } from '../core/errors.ts';
import { matchTable } from '../core/input.ts';
import { gather, Table } from '../core/table.ts';
import { type Extent, extentOf } from '../numeric/moments.ts';
import { principalComponents } from '../numeric/principal-components.ts';
import { multiplyColumns } from '../numeric/products.ts';
import { median } from '../numeric/quantile.ts';
import { geographicAxes } from '../numeric/sphere.ts';
import { standardize } from '../numeric/standardize.ts';
import type { PipelineModel } from '../workflow/pipeline/model.ts';
import { withNearLongitudes } from '../workflow/steps/sphere.ts';
import type { Figure, Panel } from './figure.ts';
import { byGroup, COLORS, PALETTE } from './theme.ts';
import { rowNumbers, thinPoints } from './thin.ts';

export type Clusterer = MeanShiftModel | DbscanModel | ClusterTreeModel;

/** The two axes of a scatter plot, and the length of a unit of x over that of a unit of y if that is fixed. */
interface View {
  axes: { label: string; values: Float64Array }[];
  aspectRatio?: number;
}

/** In pixels. */
const HEIGHT = 520;
/** More numbers than this would hide the points. */
const MOST_NUMBERED = 40;

/** Where each row lies in the picture, and as the clusterer sees it. */
export interface Scatter extends View {
  seen: Table;
  isScaled: boolean;
  domains: number[][];
}

/** The rows to draw, each with its cluster. */
interface Drawn {
  rows: Int32Array;
  labels: Int32Array;
}

/** It depends only on the steps before the clusterer, so it serves every cut of one tree. */
export function scatterOf(data: Data, model: Clusterer | PipelineModel): Scatter {
  const raw = matchTable(data, model.columns);
  const seen = model.kind === 'pipeline' ? model.transform(raw) : raw;
  const view = mapOf(raw) ?? viewOf(raw.columns.length > 2 ? seen : raw);
  return { ...view, domains: domainsOf(view), seen, isScaled: seen !== raw };
}

function thinned({ axes: [x, y], seen }: Scatter, model: Clusterer): Drawn {
  const rows = thinPoints(x.values, y.values);
  return { rows, labels: model.predict(seen.take(rows)) };
}

/** The model's clusters, or the `count` that another cut of its tree gives to some rows. */
export function clusterFigure(
  scatter: Scatter,
  model: Clusterer,
  drawn = thinned(scatter, model),
  count = model.sizes.length,
): Figure {
  const method = { 'cluster-tree': 'the cluster tree', 'mean-shift': 'mean shift', dbscan: 'DBSCAN' }[
    model.kind
  ];
  const setting =
    model.kind === 'dbscan'
      ? `Radius ${toDigits(model.radius)}, ${toDigits(model.minPoints)} points`
      : model.kind === 'mean-shift'
        ? `Bandwidth ${toDigits(model.bandwidth)}`
        : undefined;
  return {
    title: `${count} ${count === 1 ? 'cluster' : 'clusters'} by ${method}`,
    subtitle: setting && scatter.isScaled ? `${setting}, in scaled units` : setting,
    panels: [pointsPanel(scatter, drawn, count)],
  };
}

function pointsPanel({ axes: [x, y], domains }: Scatter, drawn: Drawn, count: number): Panel {
  const points = { x: gather(x.values, drawn.rows), y: gather(y.values, drawn.rows) };
  const labels = Array.from(drawn.labels);
  // Past the palette, colours repeat and a legend would mislead.
  const named = Math.min(count, PALETTE.length);
  const noise = labels.includes(-1) ? ['noise'] : [];
  const color = byGroup(labels.map((label) => (label < 0 ? 'noise' : String(label % named))));
  const numbered = [...new Set(labels)].filter((label) => label >= 0 && label < MOST_NUMBERED && named > 1);
  return {
    height: HEIGHT,
    inset: 10,
    x: { label: x.label, domain: domains[0] },
    y: { label: y.label, domain: domains[1] },
    color: {
      type: 'categorical',
      domain: [...Array.from({ length: named }, (_, label) => String(label)), ...noise],
      range: [...PALETTE.slice(0, named), COLORS.grey],
      label: 'cluster',
      legend: named === count,
    },
    marks: [
      line(labels, {
        ...points,
        z: labels,
        stroke: color,
        curve: asDots,
        strokeWidth: labels.length > 500 ? 4 : 6,
        strokeOpacity: 0.75,
      }),
      text(numbered, {
        ...middlesOf(points, labels, numbered),
        text: String,
        fontSize: 13,
        fontWeight: 'bold',
        fill: COLORS.ink,
        stroke: COLORS.paper,
      }),
    ],
  };
}

/** A curve that makes each point a dot, by its round cap. One path for a cluster is drawn far sooner than a circle for each row. */
const asDots = (path: CanvasPath) => ({
  areaStart() {},
  areaEnd() {},
  lineStart() {},
  lineEnd() {},
  point(x: number, y: number) {
    path.moveTo(x, y);
    path.closePath();
  },
});

/** For each cluster, its own point nearest to its medians, which unlike them is never in the hole of a ring. */
function middlesOf({ x, y }: Record<'x' | 'y', Float64Array>, labels: number[], clusters: number[]) {
  const [across, up] = standardize([x, y]);
  const groups: number[][] = [];
  for (const cluster of clusters) groups[cluster] = [];
  for (const [row, label] of labels.entries()) groups[label]?.push(row);
  const middles = clusters.map((cluster) => {
    const members = groups[cluster];
    const [left, top] = [across, up].map((values) => median(gather(values, members)));
    const offset = (row: number) => (across[row] - left) ** 2 + (up[row] - top) ** 2;
    return members.reduce((best, row) => (offset(row) < offset(best) ? row : best));
  });
  return { x: gather(x, middles), y: gather(y, middles) };
}

/** Ranges that hold the points and keep any aspect ratio, in a frame of about 4 by 3. */
function domainsOf({ axes, aspectRatio }: View): number[][] {
  const [across, up] = axes.slice(0, 2).map(({ values }) => extentOf(values));
  if (!aspectRatio) return [across, up].map(({ min, max }) => [min, max]);
  const height = Math.max(up.max - up.min, ((across.max - across.min) * aspectRatio * 3) / 4);
  const about = ({ min, max }: Extent, length: number) => [
    (min + max - length) / 2,
    (min + max + length) / 2,
  ];
  return [about(across, (height * 4) / 3 / aspectRatio), about(up, height)];
}

/** Longitude across and latitude up, if the table has them. */
function mapOf(table: Table): View | undefined {
  const names = geographicAxes(table)?.map((j) => table.names[j]);
  if (!names) return undefined;
  const { columns } = withNearLongitudes(
    new Table(
      names.map((name) => table.column(name)),
      names,
    ),
  );
  return {
    axes: columns.map((values, j) => ({ label: names[j], values })),
    aspectRatio: Math.cos((median(columns[1]) * Math.PI) / 180),
  };
}

/** The columns themselves, or their two leading components, or the row numbers where that leaves one short. */
function viewOf({ columns, names, rowCount }: Table): View {
  const row = { label: 'row', values: rowNumbers(rowCount) };
  if (columns.length <= 2)
    return { axes: [...columns.map((values, j) => ({ label: names[j], values })), row] };
  const components = principalComponents(columns, 2);
  const scores = multiplyColumns(columns, components.directions, components);
  const label = (k: number) => `component ${k + 1} (${Math.round(100 * components.shares[k])}%)`;
  return { axes: [...scores.map((values, k) => ({ label: label(k), values })), row, row] };
}
