import { areaY, dot, line } from '@observablehq/plot';
import { concatenate } from '../core/arrays.ts';
import { gather } from '../core/table.ts';
import { extentOf } from '../numeric/moments.ts';
import { quantiles } from '../numeric/quantile.ts';
import { pointsAlong } from '../smoothing/curve-points.ts';
import type { Interval } from '../smoothing/density/input.ts';
import type { BandOptions, SmootherModel } from '../smoothing/smoother.ts';
import { bandOptions } from '../smoothing/smoother.ts';
import {
  axisOf,
  bandwidthCaption,
  type Curve,
  type CurvePlotOptions,
  colorOf,
  groupLegend,
  isDated,
  nameOf,
  percent,
  thinned,
  within,
} from './curves.ts';
import type { Figure, Panel } from './figure.ts';
import { COLORS } from './theme.ts';
import { thinPoints } from './thin.ts';

export interface SmootherPlotOptions extends CurvePlotOptions, BandOptions {
  /** The name of y. `'y'` by default. */
  target?: string;
}

/** An axis reaches at most this many times the span of the middle 90% of a column beyond it. */
const FENCE = 3;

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
  const { target = 'y', level = bandOptions.level.default } = options;
  const name = nameOf(curves[0]);
  const states = curves.map(({ model }) => model.toState());
  const [xs, ys] = (['x', 'y'] as const).map((axis) =>
    states.map((state) => (state.outliers ? concatenate([state[axis], state.outliers[axis]]) : state[axis])),
  );
  const extent = options.extent ?? rangeWithoutOutliers(xs);
  const lines = curves.map(({ model }) => {
    const at = pointsAlong([model], within(model.extent, extent));
    const { rows, x, y } = thinned(at, model.predict(at));
    return { rows, x, y, ...model.band(x, { level }) };
  });
  const { min, max } = extentOf(concatenate([rangeWithoutOutliers(ys), ...lines.map(({ y }) => y)]));
  // Where the data are sparse the band can be far taller than they are, and would flatten the picture.
  const limits: Interval = [min - (max - min) / 4, max + (max - min) / 4];
  const label = states[0].family ? `probability of ${target}` : target;
  const edges = extentOf(concatenate(lines.flatMap(({ lower, upper }) => [lower, upper])));
  const heights = within([Math.min(min, edges.min), Math.max(max, edges.max)], limits);
  const cut = (edge: Float64Array) => edge.map((value) => Math.max(heights[0], Math.min(heights[1], value)));
  const layers = curves.map((curve, k) => {
    const { rows, x, y, lower, upper } = lines[k];
    const shown = thinPoints(xs[k], ys[k], Math.ceil(3000 / curves.length));
    const color = colorOf(curve, rows.length);
    const fill = curve.group === undefined ? COLORS.grey : colorOf(curve, shown.length);
    const look =
      shown.length * curves.length < 600 ? { r: 2.2, fillOpacity: 0.7 } : { r: 1.4, fillOpacity: 0.35 };
    return [
      dot(shown, { x: gather(xs[k], shown), y: gather(ys[k], shown), fill, ...look }),
      areaY(rows, { x, y1: cut(lower), y2: cut(upper), fill: color, fillOpacity: 0.22 }),
      line(rows, { x, y, stroke: color, strokeWidth: 2 }),
    ];
  });
  const panel: Panel = {
    height: 440,
    clip: true,
    inset: 4,
    x: axisOf(name, extent, options.extent ? 0 : shareOutside(xs, extent), isDated(curves[0], options)),
    y: { ...axisOf(label, heights, shareOutside(ys, heights)), grid: true },
    color: groupLegend(curves, options),
    marks: [0, 1, 2].flatMap((depth) => layers.map((marks) => marks[depth])),
  };
  return {
    title: `${target} against ${name}${options.by ? `, by ${options.by}` : ''}`,
    subtitle: [`${percent(level)} pointwise confidence band`, bandwidthCaption(curves, options)]
      .filter(Boolean)
      .join('. '),
    panels: [panel],
  };
}

/** The least interval that holds some columns, but for values so far out that they would squeeze the rest. */
function rangeWithoutOutliers(columns: readonly Float64Array[]): Interval {
  let [least, most] = [Infinity, -Infinity];
  for (const values of columns) {
    const [low, high] = quantiles(values, [0.05, 0.95]);
    const reach = FENCE * (high - low) || Infinity;
    for (let i = 0; i < values.length; i++) {
      if (values[i] < least && values[i] >= low - reach) least = values[i];
      if (values[i] > most && values[i] <= high + reach) most = values[i];
    }
  }
  return [least, most];
}

function shareOutside(columns: readonly Float64Array[], [low, high]: Interval): number {
  let [outside, count] = [0, 0];
  for (const values of columns) {
    for (let i = 0; i < values.length; i++) if (values[i] < low || values[i] > high) outside++;
    count += values.length;
  }
  return outside / count;
}
