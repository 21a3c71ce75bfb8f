import { type Clustering, treeOf } from '../../src/analysis/cluster.ts';
import type { Drawing } from '../../src/cli/framework/host.ts';
import type { ClusterTreeModel } from '../../src/clustering/tree.ts';
import { sampleRows } from '../../src/core/sample-rows.ts';
import type { Scatter } from '../../src/plot/cluster-scatter.ts';
import type { Figure } from '../../src/plot/figure.ts';
import { SLIDER_CLUSTERS } from '../call.ts';
import type { Run } from './execute.ts';

/** How a figure is to stand on the page. */
export interface Display {
  width: number;
  theme: 'light' | 'dark';
  /** The height of each panel, in place of the figure's own. */
  height?: number;
  /** Sketch a density at this multiple of its bandwidth. */
  adjust?: number;
  /** Draw a cluster tree's sampled rows at this number of clusters. */
  clusters?: number;
}

/** Panels narrower than this many pixels are stacked instead. */
const NARROWEST_PANEL = 230;
/** The rows that are drawn while a slider moves. A budget: a thousand take about 5 ms to draw and paint. */
const SKETCHED_ROWS = 2000;

// A worker has no DOM, so it draws as the command line does, and the page is left free.
const loadPlots = () => import('../../src/plot/node.ts');

/** A figure is made once, however often it is drawn. */
const figures = new WeakMap<Drawing, Figure>();

async function figureOf(drawing: Drawing): Promise<Figure> {
  const figure = figures.get(drawing) ?? (await drawing(await loadPlots()));
  figures.set(drawing, figure);
  return figure;
}

/** A density's figure at another bandwidth, along the same axis. */
async function sketchOf(drawing: Drawing, adjust: number): Promise<Figure> {
  const [plots, { panels }] = await Promise.all([loadPlots(), figureOf(drawing)]);
  const extent = panels.length === 1 ? (panels[0].x?.domain as [number, number]) : undefined;
  const sketch = await drawing({
    ...plots,
    plotDensity: (curves, options) =>
      plots.plotDensity(curves, { ...options, extent: extent ?? options?.extent, adjust }),
  });
  return { ...sketch, panels: sketch.panels.map((panel, k) => ({ ...panel, x: panels[k].x })) };
}

/** The points of a tree's figure are placed once, for all its cuts. */
const scatters = new WeakMap<Clustering['selection'], Scatter>();

/** A cluster tree's figure, or that of its sampled rows at another number of clusters. */
async function cutOf(result: Clustering, clusters: number | undefined): Promise<Figure> {
  const { clusterFigure, scatterOf } = await import('../../src/plot/cluster-scatter.ts');
  const { selection, model, clusterer } = result as Clustering &
    Record<'model' | 'clusterer', ClusterTreeModel>;
  const { tree } = treeOf(result);
  // A tree keeps the splits that it has made, so after this one the slider can jump to any stop.
  if (!scatters.has(selection)) tree.cutSample(SLIDER_CLUSTERS);
  const scatter = scatters.get(selection) ?? scatterOf(selection.data, model);
  scatters.set(selection, scatter);
  if (!clusters) return clusterFigure(scatter, clusterer);
  const { rows, labels } = tree.cutSample(clusters);
  const shown = sampleRows(rows.length, SKETCHED_ROWS);
  const drawn = { rows: shown.map((i) => rows[i]), labels: shown.map((i) => labels[i]) };
  return clusterFigure(scatter, clusterer, drawn, clusters);
}

/** A command's figure, as `--plot` writes it. */
export async function drawFile(drawing: Drawing): Promise<string> {
  return (await loadPlots()).renderSvg(await figureOf(drawing));
}

/** The same figure in the page's width and colours. The page has its own heading for it. */
export async function drawForPage({ drawing, clustering }: Run, display: Display) {
  if (!drawing) return undefined;
  const { width, theme, height, adjust, clusters } = display;
  const figure = await (clustering?.clusterer.kind === 'cluster-tree'
    ? cutOf(clustering, clusters)
    : adjust
      ? sketchOf(drawing, adjust)
      : figureOf(drawing));
  if (figure.panels.length === 0) return undefined;
  const fitting = Math.max(1, Math.floor(width / NARROWEST_PANEL));
  const columns = fitting < (figure.columns ?? 3) ? fitting : figure.columns;
  const panels =
    height && (fitting > 2 || figure.panels.length === 1)
      ? figure.panels.map((panel) => ({ ...panel, height: Math.min(height, width) }))
      : figure.panels;
  return (await loadPlots()).renderSvg(
    { ...figure, title: undefined, panels, columns },
    { width: Math.max(280, width), theme },
  );
}
