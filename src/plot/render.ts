import { plot } from '@observablehq/plot';
import * as v from 'valibot';
import { described, optionError, parseOptions, whole } from '../core/options.ts';
import type { Figure, Panel } from './figure.ts';
import { drawLegend, type Legend, legendOf } from './legend.ts';
import { append, FONT_SIZE, fitText, SVG_NAMESPACE, setAttributes, textWidth, wrapText } from './svg.ts';
import { COLORS, PALETTE, THEMES } from './theme.ts';

export type { Figure, LegendItem, Panel } from './figure.ts';
export { byGroup, COLORS, groupColors, PALETTE } from './theme.ts';
export { thinLine, thinPoints } from './thin.ts';

export interface RenderOptions {
  /** Makes the elements. By default the page's own. */
  document?: Document;
  /** Pixels that the panels of a row share. By default 720, or 960 for three or more columns. */
  width?: number;
  /** `'light'` (default) or `'dark'`. */
  theme?: 'light' | 'dark';
}

const OPTIONS = {
  document: v.optional(described(v.any(), 'a DOM document')),
  width: v.optional(whole(200, 20_000)),
  theme: v.optional(v.picklist(['light', 'dark']), 'light'),
};

const PADDING = 16;
const MARGIN_LEFT = 48;
const PANEL_TITLE_HEIGHT = 20;
const FONT = 'system-ui, -apple-system, "Segoe UI", "Liberation Sans", sans-serif';

/**
 * Draws a figure as one self-contained SVG element, with its titles, legends and background inside it.
 *
 * @example document.body.append(renderFigure(figure, { theme: 'dark' }))
 */
export function renderFigure(figure: Figure, options: RenderOptions = {}): SVGSVGElement {
  const { document = globalThis.document, theme, width: wanted } = parseOptions(OPTIONS, options);
  if (!document?.createElementNS) throw optionError('document', 'a DOM document', document);
  const { ink, paper } = THEMES[theme];
  const count = figure.panels.length;
  const columns = Math.max(1, Math.min(count, figure.columns ?? (count === 4 ? 2 : 3)));
  const panelWidth = Math.floor(((wanted ?? (columns > 2 ? 960 : 720)) - 2 * PADDING) / columns);
  const charts = figure.panels.map((panel) => drawPanel(panel, panelWidth, document));

  const svg: SVGSVGElement = document.createElementNS(SVG_NAMESPACE, 'svg');
  const background = append(svg, 'rect', { fill: paper });
  const content = append(svg, 'g', { transform: `translate(${PADDING},${PADDING})` });
  const { lefts, width } = columnPlaces(charts, columns);
  let top = drawHeading(content, figure, charts, width);
  for (let start = 0; start < count; start += columns) {
    top = drawRow(content, charts.slice(start, start + columns), lefts, top);
  }

  const size = { width: width + 2 * PADDING, height: top + 2 * PADDING - 4 };
  setAttributes(background, size);
  setAttributes(svg, {
    ...size,
    viewBox: `0 0 ${size.width} ${size.height}`,
    role: 'img',
    'aria-label': figure.title ?? figure.panels[0]?.title ?? 'Chart',
    color: ink,
    fill: 'currentColor',
    'font-family': FONT,
    'font-size': FONT_SIZE,
    style: `max-width:100%;height:auto;--plot-background:${paper}`,
  });
  // Editors and converters do not read CSS variables.
  for (const paint of ['fill', 'stroke']) {
    for (const element of svg.querySelectorAll(`[${paint}="${COLORS.paper}"]`)) {
      element.setAttribute(paint, paper);
    }
  }
  return svg;
}

type Chart = ReturnType<typeof drawPanel>;

function drawPanel({ title, ...panel }: Panel, available: number, document: Document) {
  const { width = available, marginLeft = panel.margin ?? MARGIN_LEFT, color } = panel;
  const options = {
    height: panel.aspectRatio ? undefined : Math.round(Math.min(400, Math.max(200, 0.68 * width))),
    ...(panel.margin === undefined && { marginTop: 26, marginBottom: 38 }),
    ...panel,
    width,
    marginLeft,
    document,
    figure: false,
  };
  const discrete = color?.type === 'categorical' && !color.scheme;
  const element = plot({
    ...options,
    color: color && { ...(discrete && { range: PALETTE }), ...color, legend: false },
  });
  element.querySelector('style')?.remove();
  for (const name of ['class', 'font-family', 'font-size']) element.removeAttribute(name);
  const scale = color?.legend ? element.scale('color') : undefined;
  const ticks = element.querySelectorAll('[aria-label="y-axis tick label"] text');
  const widestTick = Math.max(0, ...Array.from(ticks, (tick) => textWidth(tick.textContent ?? '')));
  return {
    element,
    title,
    width,
    height: Number(element.getAttribute('height')),
    /** How far long tick labels stick out to the left. */
    overhang: Math.ceil(Math.max(0, widestTick + 10 - marginLeft)),
    legend: scale && legendOf(scale, color?.label ?? undefined),
  };
}

/** Where each column of panels starts, and the width of them all. */
function columnPlaces(charts: Chart[], columns: number) {
  const lefts: number[] = [];
  let width = 0;
  for (let column = 0; column < columns; column++) {
    const members = charts.filter((_, index) => index % columns === column);
    lefts.push(width + Math.max(0, ...members.map((chart) => chart.overhang)));
    width = lefts[column] + Math.max(100, ...members.map((chart) => chart.width));
  }
  return { lefts, width };
}

/** Draws the titles and each distinct legend, and returns their height. */
function drawHeading(parent: Element, figure: Figure, charts: Chart[], width: number): number {
  let top = 0;
  const write = (text: string | undefined, size: number, style: Record<string, string | number>) => {
    for (const line of text ? wrapText(text, width, size) : []) {
      append(parent, 'text', { y: top + size, 'font-size': size, ...style }, line);
      top += size + 6;
    }
  };
  write(figure.title, 15, { 'font-weight': 'bold' });
  write(figure.subtitle, 12, { 'fill-opacity': 0.72 });
  const legends: (Legend | undefined)[] = charts.map((chart) => chart.legend);
  if (figure.legend?.length) legends.unshift({ items: figure.legend });
  for (const legend of new Map(legends.map((each) => [JSON.stringify(each), each])).values()) {
    if (legend) top += drawLegend(parent, legend, top + 2, width) + 2;
  }
  return top;
}

/** Places a row of panels under their titles, and returns where the row ends. */
function drawRow(parent: Element, charts: Chart[], lefts: number[], top: number): number {
  const y = top + 4 + (charts.some((chart) => chart.title) ? PANEL_TITLE_HEIGHT : 0);
  for (const [column, { element, title, width }] of charts.entries()) {
    const x = lefts[column];
    const style = { 'font-size': 12, 'font-weight': 'bold' };
    if (title) append(parent, 'text', { x, y: y - 4, ...style }, fitText(title, width - 12, 12));
    setAttributes(element, { x, y, overflow: 'visible' });
    parent.appendChild(element);
  }
  return y + Math.max(...charts.map((chart) => chart.height));
}
