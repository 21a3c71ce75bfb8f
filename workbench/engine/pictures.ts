import type { Figure } from '../../src/plot/figure.ts';
import type { Run } from './execute.ts';

/** How a figure is to stand on the page. */
export interface Display {
  width: number;
  theme: 'light' | 'dark';
  /** The height of each panel, in place of the figure's own. */
  height?: number;
  /** Show only the panel with this index. */
  panel?: number;
  /** Sketch a density at this multiple of its bandwidth. */
  adjust?: number;
}

/** Panels narrower than this many pixels are stacked instead. */
const NARROWEST_PANEL = 230;

// A worker has no DOM, so it draws as the command line does, and the page is left free.
const loadPlots = () => import('../../src/plot/node.ts');

/** The figure of a run, as `--plot` writes it. */
export async function drawFile({ drawing }: Run): Promise<string> {
  const plots = await loadPlots();
  return drawing ? plots.renderSvg(await drawing(plots)) : '';
}

/** The same figure in the page's width and colours. The page has its own heading for it. */
export async function drawForPage({ drawing }: Run, { width, theme, height, panel, adjust }: Display) {
  if (!drawing) return undefined;
  const plots = await loadPlots();
  const whole = await drawing({
    ...plots,
    plotDensity: (curves, options) => plots.plotDensity(curves, { ...options, adjust }),
  });
  const figure: Figure =
    panel === undefined
      ? whole
      : { panels: whole.panels.slice(panel, panel + 1).map(({ title, ...rest }) => rest) };
  if (figure.panels.length === 0) return undefined;
  const fitting = Math.max(1, Math.floor(width / NARROWEST_PANEL));
  const columns = fitting < (figure.columns ?? 3) ? (figure.columns ? 1 : fitting) : figure.columns;
  const panels = height && fitting > 2 ? figure.panels.map((panel) => ({ ...panel, height })) : figure.panels;
  return plots.renderSvg(
    { ...figure, title: undefined, panels, columns },
    { width: Math.max(280, width), theme },
  );
}
