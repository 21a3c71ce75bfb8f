import { areaY, dot, line, ruleY, vector } from '@observablehq/plot';
import type { Label } from '../core/labels.ts';
import { gather } from '../core/table.ts';
import { extentOf } from '../numeric/moments.ts';
import { quantiles } from '../numeric/quantile.ts';
import { type CurveModel, DAY, pointsAlong, spanOf } from '../smoothing/curve-points.ts';
import type { DensityModel } from '../smoothing/density.ts';
import { densityGrid } from '../smoothing/density-grid.ts';
import type { Interval } from '../smoothing/density-input.ts';
import type { BandOptions, SmootherModel } from '../smoothing/smoother.ts';
import type { Figure, Panel } from './figure.ts';
import { byGroup, COLORS, groupColors } from './theme.ts';
import { firstOf, thinLine, thinPoints } from './thin.ts';

/** One of several curves in a figure, and the group of rows that it was fitted to. */
export interface Curve<Model> {
  model: Model;
  group?: Label;
}

export interface CurvePlotOptions {
  /** The title of the groups' legend. None by default. */
  by?: string;
  /** The names of the columns that hold milliseconds since 1970, to be shown as dates. None by default. */
  dates?: readonly string[];
  /** The ends of the horizontal axis. By default it holds the data, but for very long tails. */
  extent?: Interval;
}

export interface DensityPlotOptions extends CurvePlotOptions {
  /** End each curve at its own data. `false` by default. */
  trim?: boolean;
  /** Draw binned curves at this multiple of each bandwidth, quickly enough for a slider. By default they are exact. */
  adjust?: number;
}

export interface SmootherPlotOptions extends CurvePlotOptions, BandOptions {
  /** The name of y. `'y'` by default. */
  target?: string;
}

const MOST_PANELS = 24;
/** More curves than this hide each other if they are filled. */
const MOST_FILLED = 6;
/** The most points in the line of a binned curve. */
const MOST_SKETCHED = 600;
const MOST_IN_RUG = 1000;
/** An axis more bandwidths long than this shows a density as a spike, so it gives up some of the tails. */
const MOST_BANDWIDTHS = 300;
const TAILS = [0.0005, 0.005, 0.025, 0.05];

/**
 * A density, or several: a panel for each column, with its groups overlaid.
 *
 * @example renderSvg(plotDensity(fitDensity({ eruptions })))
 */
export function plotDensity(
  densities: DensityModel | readonly Curve<DensityModel>[],
  options: DensityPlotOptions = {},
): Figure {
  const curves = 'kind' in densities ? [{ model: densities }] : densities;
  const names = [...new Set(curves.map(nameOf))];
  const panels = names.slice(0, MOST_PANELS).map((name): Panel => {
    const own = curves.filter((curve) => nameOf(curve) === name);
    const { extent, hidden } = options.extent ? { extent: options.extent, hidden: 0 } : bodyOf(own);
    const dated = options.dates?.includes(name);
    const layers = own.flatMap((curve) => {
      const { model } = curve;
      const span = within(options.trim ? model.extent : spanOf([model]), extent);
      const { x: at, density } = densityAlong(model, span, options.adjust);
      const { rows, x, y } = thinned(
        at,
        density.map((height) => height * (dated ? DAY : 1)),
        options.adjust && MOST_SKETCHED,
      );
      const color = colorOf(curve, rows.length);
      return [
        own.length <= MOST_FILLED && areaY(rows, { x, y, fill: color, fillOpacity: 0.18 }),
        line(rows, { x, y, stroke: color, strokeWidth: 1.75 }),
        own.length === 1 && rugOf(model, extent),
      ];
    });
    return {
      x: {
        label: hidden ? `${name} (the outer ${percent(hidden)} is cut off)` : name,
        domain: extent,
        type: dated ? 'utc' : 'linear',
      },
      y: { label: dated ? 'density per day' : 'density', grid: true, zero: true, nice: true },
      color: legendOf(curves, options),
      marks: [ruleY([0]), ...layers.filter((mark) => mark !== false)],
    };
  });
  return {
    title: `Density of ${names.length === 1 ? names[0] : 'each column'}${options.by ? `, by ${options.by}` : ''}`,
    subtitle: firstOf(panels.length, names.length, 'columns') ?? bandwidthOf(curves, options, options.adjust),
    panels,
  };
}

/**
 * A smoother, or one for each group, with its points and its confidence band.
 *
 * @example renderSvg(plotSmoother(fitSmoother({ dose }, response), { target: 'response' }))
 */
export function plotSmoother(
  smoothers: SmootherModel | readonly Curve<SmootherModel>[],
  options: SmootherPlotOptions = {},
): Figure {
  const curves = 'kind' in smoothers ? [{ model: smoothers }] : smoothers;
  const { target = 'y', level = 0.95, extent = spanOf(curves.map(({ model }) => model)) } = options;
  const name = nameOf(curves[0]);
  const layers = curves.map((curve) => {
    const { model } = curve;
    const data = model.toState();
    const shown = thinPoints(data.x, data.y, Math.ceil(3000 / curves.length));
    const at = pointsAlong([model], within(model.extent, extent));
    const { rows, x, y } = thinned(at, model.predict(at));
    const { lower, upper } = model.band(x, { level });
    // Where the data are sparse the band can be far taller than they are, and would flatten the picture.
    const { min, max } = extentOf(Float64Array.from([...gather(data.y, shown), ...y]));
    const cut = (edge: Float64Array) =>
      edge.map((value) => Math.max(min - (max - min) / 4, Math.min(max + (max - min) / 4, value)));
    const color = colorOf(curve, rows.length);
    const fill = curve.group === undefined ? COLORS.grey : colorOf(curve, shown.length);
    const few = shown.length * curves.length < 600;
    return [
      dot(shown, {
        x: gather(data.x, shown),
        y: gather(data.y, shown),
        fill,
        r: few ? 2.2 : 1.4,
        fillOpacity: few ? 0.7 : 0.35,
      }),
      areaY(rows, { x, y1: cut(lower), y2: cut(upper), fill: color, fillOpacity: 0.22 }),
      line(rows, { x, y, stroke: color, strokeWidth: 2 }),
    ];
  });
  const panel: Panel = {
    height: 440,
    clip: true,
    inset: 4,
    x: { label: name, domain: extent, type: options.dates?.includes(name) ? 'utc' : 'linear' },
    y: { label: target, grid: true },
    color: legendOf(curves, options),
    marks: [0, 1, 2].flatMap((depth) => layers.map((marks) => marks[depth])),
  };
  return {
    title: `${target} against ${name}${options.by ? `, by ${options.by}` : ''}`,
    subtitle: [`${percent(level)} pointwise confidence band`, bandwidthOf(curves, options)]
      .filter(Boolean)
      .join('. '),
    panels: [panel],
  };
}

const nameOf = ({ model }: Curve<CurveModel>) => model.columns.names[0];
const percent = (share: number) => `${Number((100 * share).toPrecision(4))}%`;

function within([low, high]: Interval, [least, most]: Interval): Interval {
  return [Math.min(most, Math.max(low, least)), Math.max(least, Math.min(high, most))];
}

function densityAlong(model: DensityModel, extent: Interval, adjust: number | undefined) {
  if (adjust === undefined || extent[0] === extent[1]) {
    const x = pointsAlong([model], extent);
    return { x, density: model.pdf(x) };
  }
  const { values, weights, bandwidth, kernel, bounds } = model.toState();
  const size = Math.ceil(Math.min(4096, 200 + (2 * (extent[1] - extent[0])) / (bandwidth * adjust)));
  return densityGrid(values, { weights, bandwidth, adjust, kernel, bounds, extent, size });
}

function thinned(x: Float64Array, y: Float64Array, most?: number) {
  const rows = thinLine(y, most);
  return { rows, x: gather(x, rows), y: gather(y, rows) };
}

function colorOf({ group }: Curve<CurveModel>, count: number) {
  return group === undefined ? COLORS.blue : byGroup(Array(count).fill(String(group)));
}

function legendOf(curves: readonly Curve<CurveModel>[], { by }: CurvePlotOptions) {
  return curves[0].group === undefined
    ? undefined
    : groupColors(new Set(curves.map(({ group }) => String(group))), by);
}

function bandwidthOf(
  curves: readonly Curve<CurveModel>[],
  { dates }: CurvePlotOptions,
  adjust = 1,
): string | undefined {
  if (curves.length > 1) return undefined;
  const dated = dates?.includes(nameOf(curves[0]));
  return `Bandwidth ${Number(((adjust * curves[0].model.bandwidth) / (dated ? DAY : 1)).toPrecision(3))}${dated ? ' days' : ''}`;
}

/** The stretch of the axis to show, and the most of any density that it hides. */
function bodyOf(curves: readonly Curve<DensityModel>[]): { extent: Interval; hidden: number } {
  const models = curves.map(({ model }) => model);
  const whole = spanOf(models);
  const longest = MOST_BANDWIDTHS * Math.max(...models.map(({ bandwidth }) => bandwidth));
  let body = { extent: whole, hidden: 0 };
  for (const tail of TAILS) {
    if (body.extent[1] - body.extent[0] <= longest) break;
    const ends = models.flatMap((model) => {
      const { values, weights } = model.toState();
      return quantiles(values, [tail, 1 - tail], weights).map(
        (end, side) => end + (side ? 3 : -3) * model.bandwidth,
      );
    });
    const extent = within([Math.min(...ends), Math.max(...ends)], whole);
    const hidden = Math.max(
      ...models.map((model) => model.cdf(extent).reduce((below, upTo) => 1 - (upTo - below))),
    );
    body = { extent, hidden: Number(hidden.toPrecision(1)) };
  }
  return body;
}

/** A tick for each value, if they are few and weigh the same. */
function rugOf(model: DensityModel, [low, high]: Interval) {
  const { values, weights } = model.toState();
  const shown =
    values.length <= MOST_IN_RUG && !weights ? values.filter((value) => value >= low && value <= high) : [];
  return vector(shown, {
    x: shown,
    frameAnchor: 'bottom',
    anchor: 'start',
    shape: 'spike',
    r: 0,
    length: 8,
    strokeWidth: 1,
    strokeOpacity: 0.4,
  });
}
