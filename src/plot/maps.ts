import { dot, line, type RenderFunction, type ScaleOptions, scale } from '@observablehq/plot';
import { KernelkitError } from '../core/errors.ts';
import type { Model } from '../core/model.ts';
import { gather, Table } from '../core/table.ts';
import { encodePng } from '../io/png.ts';
import { extentOfGrid, pointAt } from '../io/raster/grid.ts';
import type { MapPreview } from '../io/raster/preview.ts';
import { quantiles } from '../numeric/quantile.ts';
import { semivariance } from '../spatial/covariance.ts';
import type { KrigingModel } from '../spatial/kriging/model.ts';
import { describeCovariance } from '../spatial/kriging/variogram.ts';
import { krigingOf } from '../spatial/regression-kriging.ts';
import type { Figure, Panel } from './figure.ts';
import { SVG_NAMESPACE, setAttributes } from './svg.ts';
import { COLORS } from './theme.ts';
import { thinPoints } from './thin.ts';

/** Colours span these quantiles, as GIS programs stretch a band by default. */
const STRETCH = [0.02, 0.98];
const CURVE_POINTS = 100;
/** A map is drawn in its own proportions, up to this many times as tall as it is wide. */
const TALLEST = 1.5;

export interface MapPlotOptions {
  /** The predictions at the two ends of the colours. Default: their 2nd and 98th percentiles. */
  domain?: readonly [number, number];
}

/**
 * A map's first band and the width of its intervals. With a kriging `model`, also its sites and its variogram.
 *
 * @example renderSvg(plotMap(map.preview, model))
 */
export function plotMap(map: MapPreview, model?: Model, { domain }: MapPlotOptions = {}): Figure {
  const { columns, names } = map.bands;
  const kriging = model && krigingOf(model);
  const panels = [
    {
      ...mapPanel(
        map,
        columns[0],
        { scheme: 'viridis', label: names[0], ...(domain && { domain }) },
        kriging,
      ),
      title: 'Prediction',
    },
  ];
  if (names.includes('lower') && names.includes('upper')) {
    const lower = map.bands.column('lower');
    const widths = map.bands.column('upper').map((upper, cell) => upper - lower[cell]);
    const panel = mapPanel(map, widths, { scheme: 'YlOrRd', label: 'upper − lower' }, kriging);
    panels.push({
      ...panel,
      title: kriging ? 'Uncertainty, and the sites' : 'Uncertainty',
      marks: [panel.marks, kriging && sitesMark(kriging)],
    });
  }
  return {
    subtitle: kriging && describeCovariance(kriging),
    panels: kriging ? [...panels, variogramPanel(kriging)] : panels,
  };
}

/**
 * The sample variogram of a kriging model's residuals, and the fitted curve.
 *
 * @example renderSvg(plotVariogram(fitKriging({ x, y }, carbon)))
 */
export function plotVariogram(model: Model): Figure {
  const kriging = krigingOf(model);
  if (!kriging) throw new KernelkitError('invalid-model', 'Only a kriging model has a variogram.');
  return { subtitle: describeCovariance(kriging), panels: [variogramPanel(kriging)] };
}

function variogramPanel({ variogram, metric }: KrigingModel): Panel & { title: string } {
  const { lags, anisotropy, range } = variogram;
  const end = 1.03 * (lags.at(-1)?.distance ?? range);
  const x = Array.from({ length: CURVE_POINTS + 1 }, (_, step) => (end * step) / CURVE_POINTS);
  const label =
    metric === 'great-circle' ? 'distance, km' : anisotropy ? 'distance along the longest range' : 'distance';
  return {
    title: 'Variogram of the residuals',
    height: 300,
    x: { label, ticks: 4, tickFormat: end >= 1e4 ? '~s' : undefined },
    y: { label: 'semivariance', zero: true, nice: true },
    r: { range: [0, 5] },
    marks: [
      line(x, {
        x,
        y: x.map((distance) => semivariance(variogram, distance)),
        stroke: COLORS.blue,
        strokeWidth: 2,
      }),
      dot([...lags], { x: 'distance', y: 'semivariance', r: 'pairs', fill: COLORS.ink, fillOpacity: 0.7 }),
    ],
  };
}

function sitesMark({
  sites: {
    columns: [x, y = x],
  },
}: KrigingModel) {
  const rows = thinPoints(x, y, 2500);
  return dot(rows, {
    x: gather(x, rows),
    y: gather(y, rows),
    r: rows.length > 500 ? 0.6 : 1.3,
    fill: 'black',
    clip: true,
  });
}

/** One band as a picture, since a mark for each cell would make a file of many megabytes. */
function mapPanel(
  map: MapPreview,
  values: Float64Array,
  colors: ScaleOptions,
  kriging?: KrigingModel,
): Panel {
  const present = values.filter(Number.isFinite);
  const domain = present.length > 0 ? quantiles(present, STRETCH) : [0, 1];
  const color = { type: 'linear', domain, clamp: true, ...colors } as const;
  const { apply } = scale({ color });
  const planes = [0, 1, 2].map(() => new Float64Array(values.length));
  for (const [cell, value] of values.entries()) {
    if (Number.isFinite(value))
      for (const [j, level] of levelsOf(apply(value)).entries()) planes[j][cell] = level;
  }
  const opacity = values.map((value) => (Number.isFinite(value) ? 255 : 0));
  const png = encodePng({ ...map, pixels: new Table(planes), opacity });
  const href = `data:image/png;base64,${btoa(Array.from(png, (byte) => String.fromCharCode(byte)).join(''))}`;
  const picture: RenderFunction = (_index, { x, y }, _values, _dimensions, { document }) => {
    const [origin, right, below] = [
      [0, 0],
      [1, 0],
      [0, 1],
    ].map(([i, j]) => {
      const [east, north] = pointAt(map.transform, i, j);
      return [x?.(east), y?.(north)];
    });
    const matrix = [
      right[0] - origin[0],
      right[1] - origin[1],
      below[0] - origin[0],
      below[1] - origin[1],
      ...origin,
    ];
    const image = document.createElementNS(SVG_NAMESPACE, 'image');
    setAttributes(image, {
      href,
      width: map.width,
      height: map.height,
      transform: `matrix(${matrix})`,
      'image-rendering': 'pixelated',
    });
    return image as SVGElement;
  };
  const [[left, right], [bottom, top]] = extentOfGrid(map);
  // A degree of longitude is shorter than one of latitude.
  const aspectRatio =
    kriging?.metric === 'great-circle' ? 1 / Math.max(0.1, Math.cos(((bottom + top) * Math.PI) / 360)) : 1;
  const spare = Math.max(0, (aspectRatio * (top - bottom)) / TALLEST - (right - left)) / 2;
  return {
    aspectRatio: 1 / aspectRatio,
    margin: 6,
    x: { domain: [left - spare, right + spare], axis: null },
    y: { domain: [bottom, top], axis: null },
    color: { ...color, legend: true },
    marks: [picture],
  };
}

/** The red, green and blue of `#rrggbb` or `rgb(r, g, b)`, the two forms that D3's schemes give. */
function levelsOf(color: string): number[] {
  if (color.startsWith('#')) return [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
  return color.slice(4, -1).split(',').map(Number);
}
