import { areaY, line, ruleY, vector } from '@observablehq/plot';
import { concatenate } from '../core/arrays.ts';
import { DAY } from '../core/dates.ts';
import { toDigits } from '../core/errors.ts';
import { extentOf } from '../numeric/moments.ts';
import { median, quantiles } from '../numeric/quantile.ts';
import { pointsAlong, spanOf, widthsOf } from '../smoothing/curve-points.ts';
import type { Interval } from '../smoothing/density/input.ts';
import type { DensityModel } from '../smoothing/density.ts';
import { densityGrid } from '../smoothing/density-grid.ts';
import { evenPoints, hull, paddedExtent } from '../smoothing/grid-axis.ts';
import {
  axisOf,
  bandwidthCaption,
  type Curve,
  type CurvePlotOptions,
  colorOf,
  groupLegend,
  isDated,
  logAxisOf,
  MOST_RATIO,
  nameOf,
  percent,
  thinned,
  tickFormatFor,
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
const MOST_BANDWIDTHS = { plain: 300, warped: 120 };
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
  const panels = names.slice(0, MOST_PANELS).map((name) => {
    const panel = panelOf(
      name,
      curves.filter((curve) => nameOf(curve) === name),
      options,
    );
    return { ...panel, color: groupLegend(curves, options) };
  });
  return {
    title: `Density of ${names.length === 1 ? names[0] : 'each column'}${options.by ? `, by ${options.by}` : ''}`,
    subtitle:
      firstOf(panels.length, names.length, 'columns') ?? bandwidthCaption(curves, options, options.adjust),
    panels,
  };
}

function panelOf(name: string, curves: readonly Curve<DensityModel>[], options: DensityPlotOptions): Panel {
  const models = curves.map(({ model }) => model);
  const dated = isDated(curves[0], options);
  const logarithmic = !options.extent && !dated && needsLogAxis(models);
  const { extent, hidden } = options.extent
    ? { extent: options.extent, hidden: 0 }
    : shownExtent(models, logarithmic);
  const perUnit = (x: number) => (logarithmic ? x * Math.LN10 : dated ? DAY : 1);
  const peaks: number[] = [];
  const layers = curves.flatMap((curve) => {
    const { model } = curve;
    const span = within(options.trim ? model.extent : spanOf([model]), extent);
    const { x: at, density } = densityAlong(model, span, logarithmic, options.adjust);
    const { rows, x, y } = thinned(
      at,
      density.map((height, i) => height * perUnit(at[i])),
      options.adjust && MOST_SKETCHED,
    );
    peaks.push(extentOf(y).max);
    const color = colorOf(curve, rows.length);
    return [
      curves.length <= MOST_FILLED && areaY(rows, { x, y, fill: color, fillOpacity: 0.18 }),
      line(rows, { x, y, stroke: color, strokeWidth: 1.75 }),
      curves.length === 1 && !options.adjust && !logarithmic && rugOf(model, extent, density),
    ];
  });
  // One group that is all but a single value would flatten the others.
  const ceiling =
    MOST_TALLER *
    median(
      peaks,
      models.map((model) => model.toState().values.length),
    );
  const capped = peaks.some((peak) => peak > ceiling) && ceiling > 0;
  const unit = logarithmic ? ' per factor of 10' : dated ? ' per day' : '';
  const label = labelOf(name, models, dated);
  const { period } = models[0];
  return {
    clip: capped,
    insetBottom: 9,
    x: logarithmic
      ? logAxisOf(label, extent, hidden)
      : {
          ...axisOf(label, extent, hidden, dated),
          ticks:
            period && !dated && !options.extent
              ? Array.from(evenPoints(extent, period % 8 ? 5 : 9))
              : undefined,
        },
    y: {
      label: `density${unit}${capped ? ' (the tallest peaks are cut off)' : ''}`,
      grid: true,
      zero: true,
      nice: true,
      domain: capped ? [0, ceiling] : undefined,
      tickFormat: tickFormatFor(capped ? ceiling : Math.max(...peaks)),
    },
    marks: [ruleY([0]), ...layers.filter((mark) => mark !== false)],
  };
}

/** The column's name, and what the curves cannot show of it. */
function labelOf(name: string, models: readonly DensityModel[], dated?: boolean): string {
  const ends = new Set(models.flatMap(({ extent }) => extent));
  if (ends.size === 1 && !dated) return `${name} (every value is ${[...ends]})`;
  const { min, max } = extentOf(Float64Array.from(models, ({ zeroShare }) => toDigits(zeroShare, 2)));
  if (max === 0) return name;
  return `${name} (${min < max ? `${percent(min)} to ` : ''}${percent(max)} are 0, and not drawn)`;
}

/** Whether warped, positive values are so skewed that a linear axis would show them as a spike. */
function needsLogAxis(models: readonly DensityModel[]): boolean {
  if (models.some(({ extent }) => extent[0] < 0) || models.every(({ warp }) => warp === 'none')) return false;
  const [low, high] = positiveRange(models, 0.05);
  return high / low > MOST_RATIO;
}

/** The range of the positive values of all the groups, without the share `tail` on either side. */
function positiveRange(models: readonly DensityModel[], tail: number): number[] {
  const values = concatenate(models.map((model) => model.toState().values));
  const weights = models.length === 1 ? models[0].toState().weights : undefined;
  return quantiles(
    values.map((value) => value || Number.NaN),
    [tail, 1 - tail],
    weights,
  );
}

/** The range of the fitted values, without the share `tail` on either side. */
function middleOf(model: DensityModel, tail: number): Interval {
  const { values, weights } = model.toState();
  const [low, high] = quantiles(values, [tail, 1 - tail], weights);
  return [low, high];
}

function densityAlong(
  model: DensityModel,
  extent: Interval,
  logarithmic: boolean,
  adjust: number | undefined,
) {
  const state = model.toState();
  const { values, weights, bandwidth, kernel, bounds } = state;
  if (adjust && extent[0] < extent[1] && !state.warp && !state.period && !state.zeroShare) {
    const size = Math.ceil(Math.min(4096, 200 + (2 * (extent[1] - extent[0])) / (bandwidth * adjust)));
    return densityGrid(values, { weights, bandwidth, adjust, kernel, bounds, extent, size });
  }
  const x = logarithmic
    ? evenPoints([Math.log(extent[0]), Math.log(extent[1])], MOST_SKETCHED).map(Math.exp)
    : pointsAlong([model], extent);
  const estimate = adjust ? model.estimate.withBandwidth(bandwidth * adjust) : model.estimate;
  return { x, density: estimate.pdf(x) };
}

/** The stretch of the axis to show, and the most of any density that it hides. */
function shownExtent(
  models: readonly DensityModel[],
  logarithmic: boolean,
): { extent: Interval; hidden: number } {
  if (logarithmic) {
    const [low, high] = positiveRange(models, 0);
    return { extent: [low / 1.5, high * 1.5], hidden: 0 };
  }
  const whole = spanOf(models);
  const widths = models.map((model) => widthsOf(model, model.quantile([(1 + model.zeroShare) / 2]))[0]);
  const longest = Math.max(
    ...widths.map((width, k) => width * MOST_BANDWIDTHS[models[k].warp === 'none' ? 'plain' : 'warped']),
  );
  let body = { extent: whole, hidden: 0 };
  for (const tail of models[0].period ? [] : TAILS) {
    if (body.extent[1] - body.extent[0] <= (tail > 0.05 ? 5 : 1) * longest) break;
    const [low, high] = hull(
      models.map((model, k) => {
        const [min, max] = middleOf(model, tail);
        return paddedExtent({ min, max }, widths[k]);
      }),
    );
    const extent = within([low, high], whole);
    const outside = (model: DensityModel) => {
      const [below, upTo] = model.cdf(extent);
      return (extent[0] > whole[0] ? below : 0) + 1 - upTo;
    };
    body = { extent, hidden: Math.max(...models.map(outside)) };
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
