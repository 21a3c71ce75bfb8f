import { areaY, line, ruleY, vector } from '@observablehq/plot';
import { extentOf } from '../numeric/moments.ts';
import { median, quantiles } from '../numeric/quantile.ts';
import { DAY, pointsAlong, spanOf } from '../smoothing/curve-points.ts';
import type { Interval } from '../smoothing/density/input.ts';
import type { DensityModel } from '../smoothing/density.ts';
import { densityGrid } from '../smoothing/density-grid.ts';
import {
  axisOf,
  bandwidthCaption,
  type Curve,
  type CurvePlotOptions,
  colorOf,
  groupLegend,
  nameOf,
  thinned,
  within,
} from './curves.ts';
import type { Figure, Panel } from './figure.ts';
import { firstOf } from './thin.ts';

export interface DensityPlotOptions extends CurvePlotOptions {
  /** End each curve at its own data. `false` by default. */
  trim?: boolean;
  /** Draw binned curves at this multiple of each bandwidth, quickly enough for a slider. By default they are exact. */
  adjust?: number;
}

const MOST_PANELS = 24;
/** More curves than this hide each other if they are filled. */
const MOST_FILLED = 6;
/** The most points in the line of a binned curve. */
const MOST_SKETCHED = 600;
/** The axis ends at this many times the peak of a typical row's group. */
const MOST_TALLER = 6;
const MOST_IN_RUG = 1000;
const RUG_PLACES = 700;
/** A curve below this share of its peak cannot be told from the axis. */
const FAINT = 0.01;
/** An axis more bandwidths long than this shows a density as a spike, so it gives up some of the tails. */
const MOST_BANDWIDTHS = 300;
const TAILS = [0.0005, 0.005, 0.025, 0.05, 0.1, 0.25];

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
    const { extent, hidden } = options.extent ? { extent: options.extent, hidden: 0 } : shownExtent(own);
    const dated = options.dates?.includes(name);
    const constant = !dated && new Set(own.flatMap(({ model }) => model.extent)).size === 1;
    const peaks: number[] = [];
    const layers = own.flatMap((curve) => {
      const { model } = curve;
      const span = within(options.trim ? model.extent : spanOf([model]), extent);
      const { x: at, density } = densityAlong(model, span, options.adjust);
      const { rows, x, y } = thinned(
        at,
        density.map((height) => height * (dated ? DAY : 1)),
        options.adjust && MOST_SKETCHED,
      );
      peaks.push(extentOf(y).max);
      const color = colorOf(curve, rows.length);
      return [
        own.length <= MOST_FILLED && areaY(rows, { x, y, fill: color, fillOpacity: 0.18 }),
        line(rows, { x, y, stroke: color, strokeWidth: 1.75 }),
        own.length === 1 && !options.adjust && rugOf(model, extent, density),
      ];
    });
    // One group that is all but a single value would flatten the others.
    const ceiling =
      MOST_TALLER *
      median(
        peaks,
        own.map(({ model }) => model.toState().values.length),
      );
    const capped = peaks.some((peak) => peak > ceiling) && ceiling > 0;
    const label = `${dated ? 'density per day' : 'density'}${capped ? ' (the tallest peaks are cut off)' : ''}`;
    return {
      clip: capped,
      insetBottom: 9,
      x: axisOf(
        constant ? `${name} (every value is ${own[0].model.extent[0]})` : name,
        extent,
        hidden,
        dated,
      ),
      y: { label, grid: true, zero: true, nice: true, domain: capped ? [0, ceiling] : undefined },
      color: groupLegend(curves, options),
      marks: [ruleY([0]), ...layers.filter((mark) => mark !== false)],
    };
  });
  return {
    title: `Density of ${names.length === 1 ? names[0] : 'each column'}${options.by ? `, by ${options.by}` : ''}`,
    subtitle:
      firstOf(panels.length, names.length, 'columns') ?? bandwidthCaption(curves, options, options.adjust),
    panels,
  };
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

/** The stretch of the axis to show, and the most of any density that it hides. */
function shownExtent(curves: readonly Curve<DensityModel>[]): { extent: Interval; hidden: number } {
  const models = curves.map(({ model }) => model);
  const whole = spanOf(models);
  const longest = MOST_BANDWIDTHS * Math.max(...models.map(({ bandwidth }) => bandwidth));
  let body = { extent: whole, hidden: 0 };
  for (const tail of TAILS) {
    if (body.extent[1] - body.extent[0] <= (tail > 0.05 ? 5 : 1) * longest) break;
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
    body = { extent, hidden };
  }
  return body;
}

/** A tick under the axis for each value; of many values, only for those that the curve is too low to show. */
function rugOf(model: DensityModel, [low, high]: Interval, heights: Float64Array) {
  const { values } = model.toState();
  const places = new Map<number, number>();
  const perUnit = RUG_PLACES / (high - low);
  for (let i = 0; i < values.length; i++) {
    if (values[i] >= low && values[i] <= high) places.set(Math.floor((values[i] - low) * perUnit), values[i]);
  }
  const ticks = Float64Array.from(places.values());
  const faint = FAINT * heights.reduce((most, height) => Math.max(most, height), 0);
  const densities = values.length > MOST_IN_RUG ? model.pdf(ticks) : undefined;
  const x = densities ? ticks.filter((_, i) => densities[i] < faint) : ticks;
  const style = { shape: 'spike', r: 0, length: 7, strokeWidth: 1, strokeOpacity: 0.5 } as const;
  return vector(x, { x, frameAnchor: 'bottom', anchor: 'start', ...style });
}
