import type { PlotOptions } from '@observablehq/plot';

/** One entry of a legend. */
export interface LegendItem {
  label: string;
  color: string;
  /** The mark that the entry stands for. `'square'` by default. */
  shape?: 'square' | 'dot' | 'line' | 'dashed';
}

/**
 * One chart: the options of `Plot.plot`, which takes it as it is. With `color: {legend: true}` its colour
 * scale, discrete or continuous, joins the figure's legend.
 */
export interface Panel extends Omit<PlotOptions, 'title' | 'subtitle' | 'caption'> {
  title?: string;
}

/** A picture as plain data, which `renderFigure` turns into SVG. */
export interface Figure {
  title?: string;
  /** A line of smaller text under the title. */
  subtitle?: string;
  /** Entries for layers of constant colour. They come before those of the panels' colour scales. */
  legend?: readonly LegendItem[];
  panels: readonly Panel[];
  /** Panels in a row. By default up to 3, chosen to fill the rows. */
  columns?: number;
}
